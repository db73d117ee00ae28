"""Tells an author's files from the engine's and the libraries', and reads them."""

import ast
import linecache
import sysconfig
from pathlib import Path
from typing import NamedTuple

_ENGINE = Path(__file__).resolve().parents[2]
_PYTHON = sysconfig.get_path("stdlib")


class Place(NamedTuple):
    file: str
    line: int
    function: str = ""


def is_engine(file: str) -> bool:
    return Path(file).is_relative_to(_ENGINE) and not Path(file).is_relative_to(_ENGINE / "plugins")


def is_authors(file: str, folder: Path) -> bool:
    """The game's `folder` may hold the virtual environment, or be inside it."""
    if file.startswith("<") or is_engine(file) or not (path := Path(file)).is_absolute():
        return False
    inside = path.is_relative_to(folder)
    parts = path.relative_to(folder).parts if inside else path.parts
    return not {"site-packages", "dist-packages"} & {*parts} and (inside or not path.is_relative_to(_PYTHON))


def tree_of(file: str) -> ast.Module:
    """Empty if it cannot be read."""
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return ast.Module([], [])
