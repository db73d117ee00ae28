"""A level's solid cells as merged rectangles, and rays through them."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from vimp_host.native import twin
from vimp_host.world.maps.grids import Rect, merge_cells
from vimp_host.world.maps.levels import Level

# What a cell holds, as bits. A ring of `OUTSIDE` cells surrounds each level and stops rays.
WALL, FLOOR, OUTSIDE = 1, 2, 4


def cell_bits(level: Level) -> bytes:
    cells = level.walls.astype(np.uint8) * WALL | level.floor.astype(np.uint8) * FLOOR
    return np.pad(cells, 1, constant_values=OUTSIDE).tobytes()


class Walls:
    """The walls of one level, in world units."""

    def __init__(self, level: Level, merged: Sequence[tuple[int, int, int, int]], step: float) -> None:
        self.rows, self.columns = level.walls.shape
        self.step, self.width, self.height = step, self.columns * step, self.rows * step
        self.cells: bytes | bytearray = cell_bits(level)
        # Rectangles share these floats, which halves their memory.
        units = [count * step for count in range(max(level.walls.shape) + 1)]
        self.rects = tuple(Rect(units[x], units[y], units[w], units[h]) for x, y, w, h in merged)
        self._numbers = np.zeros(level.walls.shape, np.min_scalar_type(len(merged)))
        for number, (x, y, w, h) in enumerate(merged, 1):
            self._numbers[y : y + h, x : x + w] = number

    def within(self, left: float, top: float, right: float, bottom: float) -> list[Rect]:
        return [self.rects[number - 1] for number in self._numbers_within(left, top, right, bottom)]

    def _numbers_within(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        if not (right >= 0 and bottom >= 0 and left <= self.width and top <= self.height):
            return []
        numbers = self._numbers[self._span(top, bottom, self.height), self._span(left, right, self.width)]
        return [*filter(None, np.unique(numbers).tolist())]

    def _span(self, low: float, high: float, size: float) -> slice:
        return slice(max(0, math.ceil(max(low, 0) / self.step) - 1), int(min(high, size) / self.step) + 1)

    def entry_distance(self, x: float, y: float, dx: float, dy: float) -> float:
        """How far a ray from outside goes before it enters the grid."""
        enters, leaves = 0.0, math.inf
        for origin, direction, size in ((x, dx, self.width), (y, dy, self.height)):
            if direction:
                near, far = sorted((-origin / direction, (size - origin) / direction))
                enters, leaves = max(enters, near), min(leaves, far)
            elif not 0 <= origin < size:
                return math.inf
        return enters if enters < leaves else math.inf


class ChangedWalls(Walls):
    """Authored rectangles stay, unless one of their cells has opened.

    What is left of those is merged anew with the cells that have closed. Browsers do the same.
    """

    def __init__(self, authored: Walls) -> None:
        vars(self).update(vars(authored))
        self._authored = vars(self).pop("rects")
        self.cells: bytearray = bytearray(authored.cells)
        self._toggled = [0] * self.rows
        """Rows of bits."""
        self._holes: Counter[int] = Counter()
        """By an authored rectangle's number, how many of its cells are open."""

    @cached_property
    def rects(self) -> tuple[Rect, ...]:  # type: ignore[override]
        whole = (rect for number, rect in enumerate(self._authored, 1) if number not in self._holes)
        return (*whole, *self._patch)

    def toggle(self, column: int, row: int) -> None:
        index = (row + 1) * (self.columns + 2) + column + 1
        self.cells[index] ^= WALL
        self._toggled[row] ^= 1 << column
        if number := int(self._numbers[row, column]):
            self._holes[number] += -1 if self.cells[index] & WALL else 1
            if not self._holes[number]:
                del self._holes[number]
        for stale in ("rects", "_patch"):
            vars(self).pop(stale, None)

    def within(self, left: float, top: float, right: float, bottom: float) -> list[Rect]:
        numbers = self._numbers_within(left, top, right, bottom)
        return [self._authored[number - 1] for number in numbers if number not in self._holes] + [
            it
            for it in self._patch
            if left <= it.x + it.width and it.x <= right and top <= it.y + it.height and it.y <= bottom
        ]

    @cached_property
    def _patch(self) -> list[Rect]:
        rows, step = list(self._toggled), self.step
        for number in self._holes:
            x, y, width, height = (round(side / step) for side in self._authored[number - 1])
            for row in range(y, y + height):
                rows[row] ^= ((1 << width) - 1) << x
        return [Rect(*(side * step for side in rect)) for rect in merge_cells(rows)]


@twin
def ray_to_wall(walls: Walls, x: float, y: float, angle: float, length: float) -> float:
    dx, dy, step = math.cos(angle), math.sin(angle), walls.step
    if 0 <= x < walls.width and 0 <= y < walls.height:
        distance, column, row = 0.0, int(x / step), int(y / step)
    elif (distance := walls.entry_distance(x, y, dx, dy)) < length:
        column = min(max(int((x + dx * distance) / step), 0), walls.columns - 1)
        row = min(max(int((y + dy * distance) / step), 0), walls.rows - 1)
    else:
        return length
    next_x, gap_x = (((column + (dx > 0)) * step - x) / dx, step / abs(dx)) if dx else (math.inf, 0.0)
    next_y, gap_y = (((row + (dy > 0)) * step - y) / dy, step / abs(dy)) if dy else (math.inf, 0.0)
    cells, stride, stops = walls.cells, walls.columns + 2, WALL | OUTSIDE
    index = (row + 1) * stride + column + 1
    move_x, move_y = 1 if dx > 0 else -1, stride if dy > 0 else -stride
    while not cells[index] & stops:
        if next_x < next_y:
            distance = next_x
            next_x += gap_x
            index += move_x
        else:
            distance = next_y
            next_y += gap_y
            index += move_y
        if distance >= length:
            return length
    return max(0.0, distance) if cells[index] & WALL else length
