"""A checked map in world units, and the questions that games ask of it."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vimp_host.world.maps.grids import Rect, bit_rows, merge_cells
from vimp_host.world.maps.ledges import LedgeRows
from vimp_host.world.maps.levels import (
    Level,
    check_drawing,
    check_edges,
    check_walls_show,
    level_tables,
    read_levels,
)
from vimp_host.world.maps.limits import MAX_WALLS
from vimp_host.world.maps.placements import CrateSpec, Spawn, read_crates, read_spawns
from vimp_host.world.maps.ramps import Ramp, RampBlock, find_blocks, read_ramp_kinds
from vimp_host.world.maps.report import MapError, Report, cell_name, is_tile_id, show
from vimp_host.world.maps.walls import FLOOR, OUTSIDE, WALL, Walls, cell_bits, ray_to_wall
from vimp_host.world.navigation.navigator import Navigator, Waypoint

__all__ = ["CrateSpec", "MapError", "Ramp", "Rect", "Spawn", "Terrain"]

FORMAT_VERSION = 1
_KEYS = (
    *("version", "step", "map", "scale", "setId", "physicsStatic", "physicsDynamic", "respawns", "game"),
    *("levels", "ramps", "levelHeight", "spriteSheet", "layers", "volumes", "colors", "art", "symbols"),
    *("oneWay", "backdrop", "bounded", "outskirts", "shareSpawns"),
)
_RANDOM_TRIES = 200


class Terrain:
    """A map's walls, levels, ramps, crates and spawn points. Rooms share it.

    `scale` applies if the map has none of its own. A map that cannot be played raises `MapError`.
    """

    def __init__(self, data: Mapping[str, Any], *, scale: float = 1) -> None:
        _check_version(data)
        report = Report()
        top = report.table("", data, _KEYS)
        self.data = dict(data)
        self.game: Mapping[str, Any] | None = top.get("game")
        report.table("game", self.game)
        report.table("art", top.get("art"))
        self._symbols = report.table("symbols", top.get("symbols"))
        if not isinstance(top.get("setId", ""), str):
            report.expected("setId", "a name", top["setId"])
        self.scale = report.size("scale", top.get("scale", scale))
        step = report.size("step", top.get("step"))
        self.step = step * self.scale
        self.level_height = report.size("levelHeight", top.get("levelHeight", step)) * self.scale

        tables = level_tables(top, report)
        self.level_count = len(tables)
        levels = read_levels(tables, report) or []
        self.rows, self.columns = (int(side) for side in levels[0].tiles.shape) if levels else (0, 0)
        self.width, self.height = self.columns * self.step, self.rows * self.step
        self._cells: list[bytes | bytearray] = [cell_bits(level) for level in levels]
        kinds = read_ramp_kinds(top.get("ramps"), self.level_count, report)
        self.crates = read_crates(top.get("physicsDynamic"), self.scale, self.level_count, report)
        self.spawns = read_spawns(top.get("respawns"), self.scale, self.level_count, self._top_floor, report)
        check_drawing(tables, report)
        if not levels:
            raise MapError(*report.problems)
        check_edges(levels, report)
        check_walls_show(levels, report)
        blocks = find_blocks(kinds, levels, report)
        self.ledges = LedgeRows(levels[0], report.tile_ids("oneWay", top.get("oneWay")), self.step, report)
        outskirts = report.tile_ids("outskirts", top.get("outskirts"))
        self._outskirts = np.isin(levels[0].tiles, outskirts) if outskirts else np.zeros((1, 1), bool)
        self.edges = _edges(self.width, self.height, self.step) if report.flag("bounded", top) else ()
        """The walls round a bounded map, on every level."""
        self.shares_spawns = report.flag("shareSpawns", top)
        report.raise_problems()

        self._walls = _merge_walls(levels, self.step, report)
        self.walls = tuple(walls.rects for walls in self._walls)
        self._blocks = blocks
        self.ramps = tuple(block.to_ramp(self.step, self.level_height) for block in blocks)
        ramp_numbers = np.zeros((self.rows + 2, self.columns + 2) if blocks else 0, np.uint16)
        for number, block in enumerate(blocks, 1):
            ramp_numbers[1:, 1:][block.cells] = number
        self._ramp_numbers = ramp_numbers.ravel().data
        self._navigator = Navigator(levels, blocks)
        self._open_cells = self._find_open_cells()
        self._check_placements(report)
        self.warnings = report.warnings

    def is_open(self, x: float, y: float, level: int = 0) -> bool:
        """Whether something can stand there: inside the grid, on a floor and not in a wall."""
        return self._cell(x, y, level) == FLOOR

    def symbol_at(self, x: float, y: float) -> str | None:
        """The name that `symbols` gives the ground tile there, such as a text map's own mark."""
        if not self._index(x, y):
            return None
        row, column = self.data["map"][int(y / self.step)], int(x / self.step)
        return self._symbols.get(str(int(row[column]))) if column < len(row) else None

    def has_floor(self, x: float, y: float, level: int) -> bool:
        return level == 0 or bool(self._cell(x, y, level) & FLOOR)

    def landing_level(self, x: float, y: float, level: int) -> int:
        """The highest level below `level` that has a floor there."""
        for below in range(min(level, self.level_count) - 1, 0, -1):
            if self._cell(x, y, below) & FLOOR:
                return below
        return 0

    def ramp_at(self, x: float, y: float) -> Ramp | None:
        number = self._ramp_numbers[self._index(x, y)] if self.ramps else 0
        return self.ramps[number - 1] if number else None

    def wall_distance(self, x: float, y: float, angle: float, length: float, level: int = 0) -> float:
        """How far a ray goes before it meets a wall of `level`; `length` if it meets none."""
        if not (0 <= level < self.level_count and math.isfinite(x + y + angle)):
            return length
        if self.edges and 0 <= x <= self.width and 0 <= y <= self.height:
            for at, heading, size in ((x, math.cos(angle), self.width), (y, math.sin(angle), self.height)):
                if heading:
                    length = min(length, (size * (heading > 0) - at) / heading)
        return ray_to_wall(self._walls[level], x, y, angle, length)

    def walls_in(self, left: float, top: float, right: float, bottom: float, level: int = 0) -> list[Rect]:
        """The walls of `level` that touch an area, in the order of `walls`."""
        return self._walls[level].within(left, top, right, bottom) if 0 <= level < self.level_count else []

    def floors(self, level: int) -> list[Rect]:
        """The floor of `level` as merged rectangles. They are worked out afresh at each call."""
        cells = np.frombuffer(self._cells[level], np.uint8).reshape(self.rows + 2, -1)[1:-1, 1:-1]
        return [
            Rect(*(side * self.step for side in rect)) for rect in merge_cells(bit_rows(cells & FLOOR > 0))
        ]

    def random_point(self, random: Random, margin: float = 0) -> tuple[float, float]:
        """A point on open, flat ground, at least `margin` from walls and edges if such a one turns up."""
        if not len(self._open_cells):
            return self.width / 2, self.height / 2
        for _ in range(_RANDOM_TRIES):
            index = self._open_cells[int(random.random() * len(self._open_cells))]
            row, column = divmod(int(index), self.columns)
            x, y = column + random.random(), row + random.random()
            if self._navigator.is_clear(0, x, y, x, y, margin / self.step):
                return x * self.step, y * self.step
        return (column + 0.5) * self.step, (row + 0.5) * self.step

    def path(self, start: Waypoint, goal: Waypoint, radius: float) -> list[Waypoint]:
        """The (x, y, level) points that take a body of `radius` to `goal`, without `start`; [] if no way.

        The work is bounded, so on a very large map the points may only lead towards a distant goal.
        """
        if not math.isfinite(start[0] + start[1] + goal[0] + goal[1] + radius):
            return []
        step = self.step
        (origin, first_ramp), (target, last_ramp) = self._locate(start), self._locate(goal)
        points = self._navigator.path(origin, target, max(0.0, radius) / step, (first_ramp, last_ramp))
        path = [(x * step, y * step, level) for x, y, level in points]
        if path and math.dist(path[-1][:2], goal[:2]) < step * 1e-9:
            path[-1] = (goal[0], goal[1], path[-1][2])
        return path

    def _find_open_cells(self) -> NDArray[np.int32]:
        return np.flatnonzero(self._navigator.flat_ground & ~self._outskirts).astype(np.int32)

    def _locate(self, point: Waypoint) -> tuple[Waypoint, RampBlock | None]:
        """The nearest point in the grid, in cells, on the level or ramp where it would come to rest."""
        inset = self.step / 1000
        x, y = min(max(point[0], inset), self.width - inset), min(max(point[1], inset), self.height - inset)
        number = self._ramp_numbers[self._index(x, y)] if self.ramps else 0
        block, level = self._blocks[number - 1] if number else None, int(point[2])
        if not (self.has_floor(x, y, level) or (block and block.start <= level <= block.end)):
            level = self.landing_level(x, y, level)
        ramp = block if block and block.start <= level <= block.end else None
        return (x / self.step, y / self.step, level), ramp

    def _index(self, x: float, y: float) -> int:
        column, row = x / self.step, y / self.step
        if 0 <= column < self.columns and 0 <= row < self.rows:
            return (int(row) + 1) * (self.columns + 2) + int(column) + 1
        return 0

    def _cell(self, x: float, y: float, level: int) -> int:
        return self._cells[level][self._index(x, y)] if 0 <= level < len(self._cells) else OUTSIDE

    def _top_floor(self, x: float, y: float) -> int:
        return self.landing_level(x, y, self.level_count)

    def _check_placements(self, report: Report) -> None:
        if self.data.get("respawns") is None:
            report.warn("respawns", "there are no spawn points, so players start on any open cell")
        places = [
            (f"respawns.{team}[{index}]", spawn.x, spawn.y, spawn.level)
            for team, spawns in self.spawns.items()
            for index, spawn in enumerate(spawns)
        ]
        places += [
            (f"physicsDynamic[{i}]", *crate.centre, crate.level) for i, crate in enumerate(self.crates)
        ]
        for where, x, y, level in places:
            cell, name = self._cell(x, y, level), cell_name(int(y / self.step), int(x / self.step))
            if cell & OUTSIDE:
                report.warn(where, "is outside the grid")
            elif cell & WALL:
                report.warn(where, f"is in a wall, at {name}")
            elif not cell & FLOOR:
                report.warn(where, f"has no floor on level {level} at {name}, and will fall")


def _check_version(data: object) -> None:
    if not isinstance(data, Mapping):
        raise MapError(f"a map must be an object with 'step' and 'map', not {show(data)}")
    version = data.get("version", FORMAT_VERSION)
    if not is_tile_id(version) or version < 1:
        raise MapError(f"version: must be a whole number from 1, not {show(version)}")
    if version > FORMAT_VERSION:
        raise MapError(
            f"version: this map has format version {version}, and this host reads up to version "
            f"{FORMAT_VERSION}; upgrade vimp-host"
        )


def _edges(width: float, height: float, step: float) -> tuple[Rect, ...]:
    across = [Rect(-step, y, width + 2 * step, step) for y in (-step, height)]
    return (*across, *(Rect(x, -step, step, height + 2 * step) for x in (-step, width)))


def _merge_walls(levels: Sequence[Level], step: float, report: Report) -> list[Walls]:
    walls, room = [], MAX_WALLS
    for level in levels:
        merged = list(islice(merge_cells(bit_rows(level.walls)), room + 1))
        if len(merged) > room:
            where = level.prefix + "map"
            report.error(
                where, f"the walls make more than {MAX_WALLS:,} separate rectangles, which is the limit"
            )
            report.raise_problems()
        room -= len(merged)
        walls.append(Walls(level, merged, step))
    return walls
