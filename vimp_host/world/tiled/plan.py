"""The walls, floors and ramps of a Tiled map, as the grids of a map object."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vimp_host.world.maps.grids import Mask
from vimp_host.world.maps.ramps import MAX_RAMP_KINDS
from vimp_host.world.maps.report import MapError, Report
from vimp_host.world.tiled.convention import Meaning

# Where several things share a cell, the one with the highest id wins. Ramps take the ids between.
EMPTY, FLOOR, OUTSKIRTS, LEDGE, WALL = 0, 1, 97, 98, 99


class Plan:
    def __init__(self, columns: int, rows: int, report: Report) -> None:
        self.shape = rows, columns
        self.is_painted = np.zeros(self.shape, bool)
        """The cells of the ground that have a picture."""
        self._report = report
        self._grids: dict[int, NDArray[np.uint8]] = defaultdict(lambda: np.zeros(self.shape, np.uint8))
        self._ramps: dict[tuple[int, str, int], int] = {}

    def tile_for(self, meaning: Meaning) -> int:
        """The id of the cells that something covers."""
        level = meaning.level()
        if meaning.role == "ledge":
            if level:
                raise MapError(f"{meaning.where}: only level 0 can be oneWay")
            return LEDGE
        if meaning.role == "wall":
            return WALL
        if meaning.role == "ramp" and (ramp := meaning.ramp()):
            if len(self._ramps) > MAX_RAMP_KINDS:
                raise MapError(f"has more than {MAX_RAMP_KINDS} kinds of ramp, which is the limit")
            return self._ramps.setdefault((level, *ramp), FLOOR + 1 + len(self._ramps))
        if meaning.role == "ramp":
            self._report.warn(
                meaning.where, "is flat; a ramp needs the property dir: north, south, west or east"
            )
        return FLOOR if level and meaning.flag("floor", True) else EMPTY

    @property
    def is_open(self) -> Mask:
        return np.asarray(self._grids[0] != WALL)

    @property
    def level_count(self) -> int:
        return max(self._grids, default=0) + 1

    def paint(self, level: int, column: int, row: int, tiles: NDArray[np.uint8]) -> None:
        _overlay(self._grids[level], column, row, tiles)

    def paint_cells(self, level: int, columns: NDArray[np.intp], rows: NDArray[np.intp], tile: int) -> None:
        inside = (rows >= 0) & (rows < self.shape[0]) & (columns >= 0) & (columns < self.shape[1])
        np.maximum.at(self._grids[level], (rows[inside], columns[inside]), tile)

    def note_picture(self, column: int, row: int, cells: Mask) -> None:
        _overlay(self.is_painted, column, row, cells)

    def keep_to(self, area: Mask) -> None:
        ground = self._grids[0]
        ground[~area & (ground == EMPTY)] = OUTSKIRTS

    def walls(self) -> dict[int, Mask]:
        masks = {level: grid == WALL for level, grid in sorted(self._grids.items())}
        return {level: mask for level, mask in masks.items() if mask.any()}

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"map": self._rows(0), "physicsStatic": [WALL]}
        for key, tile in (("oneWay", LEDGE), ("outskirts", OUTSKIRTS)):
            if (self._grids[0] == tile).any():
                data[key] = [tile]
        ramps = [
            {"tile": tile, "dir": direction, "from": level, "to": target}
            for (level, direction, target), tile in self._ramps.items()
            if (self._grids[level] == tile).any()
        ]
        for level in range(1, self.level_count):
            rising = [tile for (start, _, end), tile in self._ramps.items() if start == level < end]
            table = {"map": self._rows(level), "floor": [FLOOR, *rising, WALL], "walls": [WALL]}
            data.setdefault("levels", {})[str(level)] = table
        return {**data, "ramps": ramps} if ramps else data

    def _rows(self, level: int) -> list[list[int]]:
        return [row.tolist() for row in self._grids[level]]


def _overlay(grid: NDArray[Any], column: int, row: int, cells: NDArray[Any]) -> None:
    inside = cells[max(0, -row) :, max(0, -column) :]
    area = grid[max(0, row) :, max(0, column) :][: inside.shape[0], : inside.shape[1]]
    np.maximum(area, inside[: area.shape[0], : area.shape[1]], out=area)
