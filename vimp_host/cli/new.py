"""`vimp-host new`."""

import keyword
import re
import shlex
import sys
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument

from vimp_host.errors import UserError

_FILES = {"game.py": "game.py", "pyproject.toml.in": "pyproject.toml", "test_game.py.in": "test_game.py"}


def new(name: Annotated[Path, Argument(help="The folder to make, which also names the game.")]) -> None:
    """Start a game: one playable file, a test and a pyproject.toml."""
    id = name.resolve().name
    if not re.fullmatch(r"[A-Za-z]([A-Za-z0-9_-]{0,62}[A-Za-z0-9])?", id):
        raise UserError(f"{id!r} cannot name a game. Start with a letter, then use letters, digits, _ and -.")
    package = id.lower().replace("-", "_")
    if keyword.iskeyword(package) or package in (*sys.stdlib_module_names, "vimp_host"):
        package += "_game"
    if taken := [file for file in _FILES.values() if (name / file).exists()]:
        raise UserError(f"{name / taken[0]} exists already, so nothing was written.")
    try:
        name.mkdir(parents=True, exist_ok=True)
        for template, file in _FILES.items():
            text = files("vimp_host.cli").joinpath("starter", template).read_text(encoding="utf-8")
            (name / file).write_text(
                text.replace("starter_package", package).replace('"starter"', f'"{id}"'), "utf-8"
            )
    except OSError as error:
        raise UserError(f"Cannot write to {name}: {error.strerror}.") from None
    print(f"Wrote {name / 'game.py'}. Play it, and edit as you play:\n")
    print(f"  vimp-host dev {shlex.quote(str(name))}")
