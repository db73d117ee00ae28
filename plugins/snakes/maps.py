"""Arenas: a walled field with round rocks in it."""

import math
from typing import Any

from vimp_host import text_map


def _arena(columns: int, rows: int, rocks: list[tuple[float, float, float]]) -> dict[str, Any]:
    """A rock is its centre, in shares of the field, and its radius in tiles."""

    def symbol(column: int, row: int) -> str:
        x, y = column + 0.5, row + 0.5
        gaps = [math.hypot(x - across * columns, y - down * rows) - size for across, down, size in rocks]
        gap = min(x - 1, y - 1, columns - 1 - x, rows - 1 - y, *gaps)
        return "#" if gap < 0 else "@" if gap > 3 and column % 6 == row % 6 == 0 else "."

    return text_map("\n".join("".join(symbol(x, y) for x in range(columns)) for y in range(rows)))


MAPS = {
    "meadow": _arena(66, 54, []),
    "rockery": _arena(72, 60, [(0.5, 0.5, 3), *((x, y, 2) for x in (0.25, 0.75) for y in (0.25, 0.75))]),
}
