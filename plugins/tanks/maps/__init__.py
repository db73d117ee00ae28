"""The maps. Each text file is the west half of one, and the east half is the same turned round, so
neither side has the better ground.

    .  ground    :  paving    #  wall       *  trees          o  crate    @  spawn point
    >  ramp      =  deck      -  railing    H  railing's pier    O  crate on the deck
"""

import math
import re
from pathlib import Path
from typing import Any

STEP = 32
CRATE_SIZE = 24
# The browser paints by these ids.
GROUND_TILES = {"#": 1, "H": 1, "*": 2, ":": 3, ">": 4, "<": 5}
DECK_TILES = {"=": 6, "O": 6, "-": 7, "H": 7}


def load(name: str, theme: str) -> dict[str, Any]:
    west = (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8").split()
    east = [line[::-1].replace(">", "<") for line in reversed(west)]
    picture = [left + right for left, right in zip(west, east, strict=True)]
    paved = [re.sub("@|(?<=:)o|o(?=:)", ":", line) for line in picture]
    data = {
        "step": STEP,
        "map": _tiles(paved, GROUND_TILES),
        "physicsStatic": [1, 2],
        "physicsDynamic": [
            _crate(x, y, level) for level, symbol in enumerate("oO") for x, y in _centres(picture, symbol)
        ],
        "respawns": _respawns(_centres(west, "@"), len(picture[0]) * STEP, len(picture) * STEP),
        "game": {"theme": theme},
    }
    if _centres(picture, ">"):
        data["levels"] = {"1": {"map": _tiles(picture, DECK_TILES), "floor": [6, 7], "walls": [7]}}
        data["ramps"] = [{"tile": 4, "dir": "east"}, {"tile": 5, "dir": "west"}]
    return data


def _tiles(picture: list[str], ids: dict[str, int]) -> list[list[int]]:
    return [[ids.get(symbol, 0) for symbol in line] for line in picture]


def _centres(picture: list[str], wanted: str) -> list[tuple[float, float]]:
    return [
        ((column + 0.5) * STEP, (row + 0.5) * STEP)
        for row, line in enumerate(picture)
        for column, symbol in enumerate(line)
        if symbol == wanted
    ]


def _crate(x: float, y: float, level: int) -> dict[str, Any]:
    return {
        "position": [x - CRATE_SIZE / 2, y - CRATE_SIZE / 2],
        "angle": 0,
        "width": CRATE_SIZE,
        "height": CRATE_SIZE,
        "level": level,
        "density": 30,
        "linearDamping": 6,
        "angularDamping": 8,
    }


def _respawns(points: list[tuple[float, float]], width: float, height: float) -> dict[str, Any]:
    """The front line comes first, and its middle before its ends, so that a small team starts together."""
    front = max(x for x, _ in points), sum(y for _, y in points) / len(points)
    points = sorted(points, key=lambda point: math.dist(point, front))
    return {
        "team1": [[x, y, 0] for x, y in points],
        "team2": [[width - x, height - y, 180] for x, y in points],
    }


MAPS = {
    "outpost": load("outpost", "desert"),
    "overpass": load("overpass", "meadow"),
    "foundry": load("foundry", "works"),
    "grove": load("grove", "meadow"),
    "citadel": load("citadel", "snow"),
}
