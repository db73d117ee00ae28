"""A spatial hash of one class's entities."""

from itertools import product
from math import inf

from vimp_host.errors import UserError
from vimp_host.game.entity import Entity
from vimp_host.native import twin

_NOWHERE = (inf, inf)
_FAR = 1e12

Cells = dict[tuple[float, float], dict[int, Entity]]


@twin
def cells_within(
    cells: Cells, size: float, x: float, y: float, half: float
) -> list[dict[int, Entity]] | None:
    """Those that a square touches. None if looking at every entity would be quicker."""
    if not (abs(x) + abs(y) < _FAR and (2 * half / size + 2) * (2 * half / size + 2) < len(cells)):
        return None
    columns = range(int((x - half) // size), int((x + half) // size) + 1)
    rows = range(int((y - half) // size), int((y + half) // size) + 1)
    return [*filter(None, map(cells.get, product(columns, rows)))]


class Grid:
    """If it is `strict`, a place that is not finite is an error. Otherwise no query finds that entity."""

    def __init__(self, cell_size: float, *, strict: bool) -> None:
        self._size, self._strict = cell_size, strict
        self.cells: Cells = {}
        self._cell_of: dict[int, tuple[float, float]] = {}

    def add(self, id: int, entity: Entity) -> None:
        self._cell_of[id] = cell = self._cell_at(entity)
        self.cells.setdefault(cell, {})[id] = entity

    def remove(self, id: int) -> None:
        cell = self._cell_of.pop(id)
        del self.cells[cell][id]
        if not self.cells[cell]:
            del self.cells[cell]

    def refile(self, id: int, entity: Entity) -> None:
        if self._cell_of[id] != self._cell_at(entity):
            self.remove(id)
            self.add(id, entity)

    def _cell_at(self, entity: Entity) -> tuple[float, float]:
        try:
            return int(entity.x // self._size), int(entity.y // self._size)
        except (TypeError, ValueError, OverflowError):
            if not self._strict:
                return _NOWHERE
            name = type(entity).__name__
            raise UserError(f"{name}.x and .y must be finite: {entity.x!r}, {entity.y!r}") from None
