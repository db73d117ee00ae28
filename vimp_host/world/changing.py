"""One round's own terrain, whose walls its game may change."""

from collections.abc import Mapping
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vimp_host.errors import UserError
from vimp_host.world.maps.walls import WALL, ChangedWalls
from vimp_host.world.terrain import Rect, Terrain

MAX_CHANGES = 20_000


class ChangingTerrain(Terrain):
    """It shares everything with `authored` until the first change."""

    def __init__(self, authored: Terrain, changes: Mapping[str, bool] | None = None) -> None:
        vars(self).update(vars(authored))
        self.changes: dict[str, bool] = {}
        """By "column,row", whether each tile that differs from the authored map is solid."""
        self._ground: ChangedWalls | None = None
        for tile, solid in (changes or {}).items():
            column, row = tile.split(",")
            self.change(int(column), int(row), solid)

    @cached_property
    def walls(self) -> tuple[tuple[Rect, ...], ...]:  # type: ignore[override]
        return tuple(walls.rects for walls in self._walls)

    @cached_property
    def _open_cells(self) -> NDArray[np.int32]:  # type: ignore[override]
        return self._find_open_cells()

    def change(self, column: int, row: int, solid: bool) -> bool:
        """Makes a tile of the ground solid or open. False if it was so already."""
        if self.edges and (column in (-1, self.columns) or row in (-1, self.rows)):
            # A game that breaks whatever a shot hits must not fail at the edge.
            return False
        column, row = self._checked(column, row)
        x, y, tile = (column + 0.5) * self.step, (row + 0.5) * self.step, f"{column},{row}"
        if bool(self._cell(x, y, 0) & WALL) == solid:
            return False
        if self.ramp_at(x, y):
            raise UserError(f"set_wall cannot change the tile at column {column}, row {row}: it is a ramp")
        if self.changes.pop(tile, None) is None:
            if len(self.changes) >= MAX_CHANGES:
                raise UserError(f"At most {MAX_CHANGES:,} tiles can differ from the map; use a larger step")
            self.changes[tile] = solid
        if not self._ground:
            self._ground, self._navigator = ChangedWalls(self._walls[0]), self._navigator.fork()
            self._walls, self._cells = (
                [self._ground, *self._walls[1:]],
                [self._ground.cells, *self._cells[1:]],
            )
        self._ground.toggle(column, row)
        self._navigator.toggle(column, row)
        for stale in ("walls", "_open_cells"):
            vars(self).pop(stale, None)
        return True

    def _checked(self, column: Any, row: Any) -> tuple[int, int]:
        if not (isinstance(column, Integral) and isinstance(row, Integral)):
            raise UserError(
                f"set_wall takes a column and a row, such as int(x // room.map.step), not {column!r}, {row!r}"
            )
        if not (0 <= int(column) < self.columns and 0 <= int(row) < self.rows):
            size = f"{self.columns} columns and {self.rows} rows"
            raise UserError(f"set_wall({column}, {row}) is outside the map, which has {size}, counted from 0")
        return int(column), int(row)
