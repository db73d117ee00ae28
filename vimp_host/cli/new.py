"""`vimp-host new`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from vimp_host.cli.templates import bundled_files, starter_files
from vimp_host.errors import UserError
from vimp_host.shell import quote


def new(
    name: Annotated[Path, Argument(help="The folder to make, which also names the game.")],
    original: Annotated[
        str | None,
        Option("--from", metavar="GAME", help="Copy a bundled game of one file, with its art and sounds."),
    ] = None,
) -> None:
    """Start a game: one playable file, a test and a pyproject.toml."""
    id = name.resolve().name
    if not re.fullmatch(r"[A-Za-z]([A-Za-z0-9_-]{0,62}[A-Za-z0-9])?", id):
        raise UserError(f"{id!r} cannot name a game. Start with a letter, then use letters, digits, _ and -.")
    files = starter_files(id) if original is None else bundled_files(id, original)
    if taken := [file for file in files if (name / file).exists()]:
        raise UserError(f"{name / taken[0]} exists already, so nothing was written.")
    try:
        for file, content in files.items():
            (name / file).parent.mkdir(parents=True, exist_ok=True)
            (name / file).write_bytes(content)
    except OSError as error:
        raise UserError(f"Cannot write to {name}: {error.strerror}.") from None
    print(f"Wrote {name / 'game.py'}. Play it, and edit as you play:\n")
    print(f"  vimp-host dev {quote(name)}")
