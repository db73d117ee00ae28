"""Maps drawn as text."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any

from vimp_host.errors import UserError
from vimp_host.world.maps.limits import size_problem
from vimp_host.world.maps.report import Report, cell_name

ANY_TEAM = "players"
# With no damping, a crate that is pushed once slides for ever.
CRATE_PHYSICS = {"density": 1, "linearDamping": 5, "angularDamping": 8}
_WALL, _CRATE, _GROUND = "#", "o", ". "
_CRATE_SIZE = 0.75  # of a tile, so that a crate fits through a gap of one


def text_map(
    picture: str,
    *,
    step: float = 32,
    teams: Mapping[str, str] | None = None,
    colors: Mapping[str, str] | None = None,
    one_way: str = "",
) -> dict[str, Any]:
    """Makes a map from a picture with one character a tile.

    `#` is a wall, `o` a crate, and `.` or a space is ground. `teams` maps a letter to a team's name, as in
    `{"r": "red"}`; that letter is a spawn point which faces the centre. `@` is a spawn point for any team.
    `colors` paints symbols; any new symbol in it marks ground, which `Terrain.symbol_at` tells apart.
    Each symbol in `one_way` is a ledge, which holds only what comes from above.
    """
    if not isinstance(picture, str):
        raise UserError(
            'text_map takes one text, with a line for each row. For a list, write "\\n".join(rows)'
        )
    report = Report()
    lines = textwrap.dedent("\n".join(line.rstrip() for line in picture.splitlines())).strip("\n").split("\n")
    columns, rows = max(map(len, lines)), len(lines)
    if problem := (size_problem(columns, rows) if columns else "is empty"):
        report.error("the picture", problem)
    report.size("step", step)
    letters = {"@": ANY_TEAM, **_team_letters(teams or {}, report)}
    colors = colors or {}
    taken = [*_WALL, *_CRATE, *_GROUND, *letters]
    if not isinstance(one_way, str) or any(symbol in taken for symbol in one_way):
        report.error("one_way", f'takes symbols of your own, such as "=", not {one_way!r}')
        one_way = ""
    marks = [symbol for symbol in dict.fromkeys([*colors, *one_way]) if symbol not in taken]
    tiles = {symbol: tile for tile, symbol in enumerate([".", _WALL, *marks])}
    for symbol in colors:
        if len(symbol) != 1 or symbol not in tiles:
            report.error("colors", f"paints # and . and symbols of your own, not {symbol!r}")
    report.raise_problems()

    respawns: dict[str, list[list[float]]] = {team: [] for team in letters.values()}
    crates = []
    for row, line in enumerate(lines):
        for column, symbol in enumerate(line):
            x, y = (column + 0.5) * step, (row + 0.5) * step
            if symbol in letters:
                respawns[letters[symbol]].append([x, y, facing_centre(x, y, columns * step, rows * step)])
            elif symbol == _CRATE:
                crates.append(_crate(x, y, step * _CRATE_SIZE))
            elif symbol not in tiles and symbol not in _GROUND:
                known = " ".join([_WALL, _CRATE, ".", *letters, *marks])
                report.error(cell_name(row, column), f"unknown symbol {symbol!r}; use one of {known}")
    report.raise_problems()
    data = {
        "step": step,
        "map": [[tiles.get(symbol, 0) for symbol in line.ljust(columns)] for line in lines],
        "physicsStatic": [1],
        "physicsDynamic": crates,
    }
    extras = {
        "respawns": {team: points for team, points in respawns.items() if points},
        "colors": {str(tiles[symbol]): color for symbol, color in colors.items()},
        "symbols": {str(tiles[symbol]): symbol for symbol in marks},
        "oneWay": [tiles[symbol] for symbol in one_way],
    }
    return data | {key: table for key, table in extras.items() if table}


def facing_centre(x: float, y: float, width: float, height: float) -> int:
    """A spawn point's angle, in whole degrees."""
    return round(math.degrees(math.atan2(height / 2 - y, width / 2 - x))) % 360


def _team_letters(teams: Mapping[str, str], report: Report) -> dict[str, str]:
    # Either way round is plain to a reader, so either works.
    if any(len(key) != 1 for key in teams) and all(len(value) == 1 for value in teams.values()):
        pairs = [(letter, team) for team, letter in teams.items()]
    else:
        pairs = list(teams.items())
    letters: dict[str, str] = {}
    for letter, team in pairs:
        if len(letter) != 1 or letter in _WALL + _CRATE + _GROUND or letter in letters:
            report.error(
                "teams", f"{team!r} needs one letter of its own other than # o and ., not {letter!r}"
            )
        letters[letter] = team
    return letters


def _crate(x: float, y: float, size: float) -> dict[str, Any]:
    return {
        "position": [x - size / 2, y - size / 2],
        "angle": 0,
        "width": size,
        "height": size,
        **CRATE_PHYSICS,
    }
