"""Finds a game by its installed name, its file or its folder."""

import ast
import codecs
import importlib
import linecache
import sys
import traceback
import types
import zlib
from importlib.machinery import SourceFileLoader
from importlib.metadata import entry_points
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from vimp_host.errors import UserError
from vimp_host.game.plugin import Plugin
from vimp_host.game.review.advice import add_advice

_GROUP = "vimp_host.games"
_HOST = Path(__file__).parents[1]


def installed_games() -> list[str]:
    return sorted(entry_points(group=_GROUP).names)


def load_plugin(game: str | Path) -> Plugin:
    """A file or folder is read afresh each time, so a reload sees every edit."""
    if file := game_file(game):
        plugin = getattr(_import_file(file), "plugin", None)
    elif found := entry_points(group=_GROUP, name=str(game)):
        plugin = next(iter(found)).load()
    else:
        raise UserError(
            f"There is no game {str(game)!r}. Give a Python file, a folder with a game.py, "
            f"or an installed game: {', '.join(installed_games())}."
        )
    if not isinstance(plugin, Plugin):
        hint = (
            "Remove the comma after it."
            if isinstance(plugin, tuple)
            else "Make it the last line, not indented."
        )
        raise UserError(f'{file or game} must define `plugin = Plugin("name", YourGame)`. {hint}')
    return plugin


def installed_file(game: str) -> Path | None:
    """The module of an installed game, without running it."""
    specs = (find_spec(found.module) for found in entry_points(group=_GROUP, name=game))
    return next((Path(spec.origin).resolve() for spec in specs if spec and spec.origin), None)


def game_file(game: str | Path) -> Path | None:
    """The module that a path stands for, or None if it is no game's path."""
    path = Path(game)
    package = path / "__init__.py"
    # A package that exports nothing leaves it to its game.py.
    exports = package.is_file() and b"plugin" in package.read_bytes()
    choices = [path, package] if exports else [path, path / "game.py"]
    return next((file.resolve() for file in choices if file.is_file() and file.suffix.lower() == ".py"), None)


def _import_file(file: Path) -> types.ModuleType:
    """Imports it inside a package made of its folder, so that its relative imports work."""
    source = file.read_bytes()
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UserError(f"{file} is in UTF-16, which Python cannot read; save it as UTF-8.")
    package = f"_game_{zlib.crc32(bytes(file)):08x}"
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]
    importlib.invalidate_caches()
    linecache.checkcache()

    if file.name == "__init__.py":
        spec = spec_from_file_location(package, file, submodule_search_locations=[str(file.parent)])
    else:
        sys.modules[package] = types.ModuleType(package)
        sys.modules[package].__path__ = [str(file.parent)]
        name = f"{package}.{file.stem.replace('.', '_')}"
        spec = spec_from_file_location(name, file, loader=SourceFileLoader(name, str(file)))
    assert spec
    module = sys.modules[spec.name] = module_from_spec(spec)
    # Cached bytecode is matched by size and whole seconds, so it can hide a quick edit.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(source, file, "exec"), vars(module))
    except UserError as mistake:
        _add_place(mistake, file.parent)
        raise
    except Exception as error:
        add_advice(error)
        raise
    finally:
        sys.dont_write_bytecode = caching
    return module


def _add_place(mistake: UserError, folder: Path) -> None:
    """Starts its message with the line of the game that caused it, unless it names that file."""
    frames = reversed(traceback.extract_tb(mistake.__traceback__))
    places = ((Path(frame.filename), frame.lineno) for frame in frames)
    # The host itself may be installed in a folder under the game's.
    ours = (place for place in places if place[0].is_relative_to(folder))
    file, line = next((place for place in ours if not place[0].is_relative_to(_HOST)), (None, None))
    if file and file.name not in str(mistake):
        mistake.args = (f"{file.name}:{_line_of_field(str(mistake), file, line) or line}: {mistake}",)


def _line_of_field(message: str, file: Path, line: int | None) -> int | None:
    """A class refuses a field, as in "Hero.hp: ...", at its own first line."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ClassDef) and node.lineno == line:
            fields = (it for it in node.body if isinstance(it, ast.AnnAssign))
            named = (it for it in fields if message.startswith(f"{node.name}.{ast.unparse(it.target)}:"))
            return next((it.lineno for it in named), None)
    return None
