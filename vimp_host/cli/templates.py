"""The files of a new game: the starter's, or a copy of a bundled game's."""

import keyword
import re
import sys
from importlib.resources import files
from pathlib import Path

from vimp_host.errors import UserError
from vimp_host.spelling import did_you_mean

_STARTER = Path(__file__).with_name("starter")


def starter_files(id: str) -> dict[str, bytes]:
    return {
        "game.py": _filled("game.py", id),
        "pyproject.toml": _filled("pyproject.toml.in", id),
        "test_game.py": _filled("test_game.py.in", id),
    }


def bundled_files(id: str, original: str) -> dict[str, bytes]:
    folder = _folder_of(original)
    source = (folder / "__init__.py").read_text(encoding="utf-8")
    data = (it for it in sorted(folder.rglob("*")) if it.is_file() and it.suffix not in (".py", ".pyc"))
    return {
        "game.py": re.sub(rf'(Plugin\(\s*)"{original}"', rf'\1"{id}"', source).encode(),
        "pyproject.toml": _filled("pyproject.toml.in", id),
        "test_game.py": _filled("test_copy.py.in", id),
        **{file.relative_to(folder).as_posix(): file.read_bytes() for file in data},
    }


def _folder_of(game: str) -> Path:
    bundled = Path(str(files("vimp_host.plugins")))
    folders = {file.parent.name: file.parent for file in sorted(bundled.glob("*/__init__.py"))}
    choices = [name for name, folder in folders.items() if _is_one_file(folder)]
    if game in choices:
        return folders[game]
    if game in folders:
        problem = f"{game} has many files, so it cannot be copied."
    else:
        problem = f"There is no bundled game {game!r}{did_you_mean(game, choices) or '.'}"
    raise UserError(f"{problem} --from takes one of: {', '.join(choices)}.")


def _is_one_file(folder: Path) -> bool:
    """A `make_` script draws a game's art or sounds, and is no part of the game."""
    return all(file.name.startswith(("__init__", "make_")) for file in folder.rglob("*.py"))


def _filled(template: str, id: str) -> bytes:
    package = id.lower().replace("-", "_")
    if keyword.iskeyword(package) or package in (*sys.stdlib_module_names, "vimp_host"):
        package += "_game"
    text = (_STARTER / template).read_text(encoding="utf-8")
    return text.replace("starter_package", package).replace('"starter"', f'"{id}"').encode()
