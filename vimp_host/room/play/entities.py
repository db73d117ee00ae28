"""The entities of one class: their ids, and their rows for a snapshot."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from keyword import iskeyword
from typing import Any

from vimp_host.errors import UserError
from vimp_host.game.entity import Entity, shape_of
from vimp_host.native import twin
from vimp_host.room.play.grid import Grid, cells_within
from vimp_host.room.play.writes import report_writes, watch
from vimp_host.wire.schema import Block
from vimp_host.wire.table import Table
from vimp_host.world.shapes import Shape

MAX_ENTITIES = 100_000
_NARROW_IDS = 255
"""While a class of moving entities needs no more, format 5 can carry it."""
_FEW = 256
"""So few still entities are all read at each frame. Of more, `_AUDITED` take their turn."""
_AUDITED = 16
_SCANS_A_FRAME = 100
"""A grid of moving entities makes each write to them slower, which costs about as much as this many scans."""


def row_reader(names: Sequence[str]) -> Callable[[Any], tuple[Any, ...]]:
    """Compiled if it can be: the interpreter reads attributes twice as fast as `attrgetter` does."""
    if all(name.isascii() and name.isidentifier() and not iskeyword(name) for name in names):
        return eval(f"lambda it: ({''.join(f'it.{name},' for name in names)})", {})  # type: ignore[no-any-return]
    return lambda thing: tuple([getattr(thing, name) for name in names])


_cached_reader = lru_cache(maxsize=1024)(row_reader)


@twin
def read_rows(live: Mapping[int, Entity], names: tuple[str, ...]) -> dict[int, tuple[Any, ...]]:
    return dict(zip(live, map(_cached_reader(names), live.values()), strict=True))


@twin
def scan(
    tables: list[dict[int, Entity]], x: float, y: float, distance: float, radius_field: str | None
) -> list[Entity]:
    """Those within a distance along both axes, plus their own radius if a field has it."""
    entities = itertools.chain.from_iterable([table.values() for table in tables])
    if radius_field is None:
        return [it for it in entities if abs(it.x - x) <= distance and abs(it.y - y) <= distance]
    return [
        it
        for it in entities
        if abs(it.x - x) <= (far := distance + getattr(it, radius_field)) and abs(it.y - y) <= far
    ]


def unregistered(thing: object, base: type) -> UserError:
    name = type(thing).__name__
    if not isinstance(thing, base):
        return UserError(f"Expected an instance of an {base.__name__} class, not {thing!r}")
    return UserError(f"{name} has no snapshot key; list it in Plugin(entities=[{name}]), or in `snapshot`")


class Group:
    """Still entities are always in a grid. Recordings of hash version 1 need one that `lags` by a frame.

    Moving ones get a grid only when there are many queries.
    """

    def __init__(self, kind: type[Entity], block: Block, cell_size: float, lags: bool) -> None:
        self.kind, self.block, self.shape = kind, block, shape_of(kind)
        self.live: dict[int, Entity] = {}
        self.born: dict[int, float] = {}
        self.of_actors: bool | None = None
        self.varies = bool(self.shape.size_fields)
        self._reach = 0.0 if self.varies else self.shape.reach
        """No less than that of any entity in the grid."""
        reach = self._reach
        self.reach_of: Callable[[Any], float] = self.shape.reach_reader() if self.varies else lambda _: reach
        radius = getattr(self.shape, "radius", None)
        self._radius_field = radius if isinstance(radius, str) else None
        self._names = names = tuple(field.name for field in block.fields)
        self._read = _cached_reader(names)
        self._cell_size, self._lags = cell_size, lags
        # Nothing tells of a change in a property.
        self._is_plain = not any(hasattr(getattr(kind, name, None), "__get__") for name in ("x", "y", *names))
        self._grid: Grid | None = None
        self._ids = 2**32 if block.kind == "indexed32" else _NARROW_IDS
        self._next_id = self._scans = 0
        self._order: dict[int, int] = {}
        self._count = itertools.count()
        self._written: dict[int, None] = {}
        self._touched: dict[int, int] = {}
        """The still entities that may have changed since the last frame, each with its place in the order."""
        self._unaudited: list[int] = []
        self._last_frame = Table(block, {})
        self._held_back: set[int] = set()
        if not block.hot:
            self._open_grid()

    def add(self, entity: Entity, id: int | None, now: float) -> None:
        if self.of_actors is (id is None):
            raise UserError(
                f"{self.kind.__name__} cannot be both a player's actor and another entity, as an actor's id "
                "is its player's; make a subclass for one of them"
            )
        self.of_actors = id is not None
        entity.id = id = self._free_id() if id is None else id
        self.live[id], self.born[id], self._order[id] = entity, now, next(self._count)
        self._file(id, entity)

    def remove(self, entity: Entity) -> None:
        assert entity.id is not None
        id, entity.id = int(entity.id), None
        order = self._order.pop(id)
        del self.live[id], self.born[id]
        if self._grid:
            self._grid.remove(id)
            self._written.pop(id, None)
        if not self.block.hot:
            self._touched[id] = order

    def serial_of(self, id: int) -> int:
        """Unlike an id, it is never given again."""
        return self._order[id]

    def shape_of(self, entity: Entity) -> Shape:
        return self.shape.of(entity) if self.varies else self.shape

    def around(self, x: float, y: float, radius: float) -> list[Entity]:
        """At least those within `radius`. A grid does not change the order of moving ones."""
        if self._written:
            self._catch_up()
        grid = self._grid
        cells = cells_within(grid.cells, self._cell_size, x, y, radius + self._reach) if grid else None
        if cells is None:
            self._scans += 1
            if self._scans > 3 * _SCANS_A_FRAME and len(self.live) > 64 and self._is_plain and not self._grid:
                self._open_grid()
        tables = [self.live] if cells is None else cells
        if self.varies and not self._radius_field:
            entities = (entity for table in tables for entity in table.values())
            near = [it for it in entities if max(abs(it.x - x), abs(it.y - y)) <= radius + self.reach_of(it)]
        else:
            near = scan(tables, x, y, radius + (0.0 if self.varies else self._reach), self._radius_field)
        if cells is not None and self.block.hot:
            near.sort(key=lambda entity: self._order[entity.id or 0])
        return near

    def table(self, ends_frame: bool) -> Table:
        if not (self.live or self._last_frame.rows or self._touched or self._written or self._scans):
            return self._last_frame
        if not self.block.hot:
            self._catch_up()
        is_tracked = self.block.kind == "indexed32" and self._is_plain and not self._lags
        table = self._patched(ends_frame) if is_tracked and len(self.live) > _FEW else self._read_all()
        if ends_frame:
            # This catches a move that bypassed the attributes, and sets the order that games have relied on.
            if self._grid and not self.block.hot:
                for id in filter(table.rows.__contains__, table.changes_since(self._last_frame).rows):
                    self._grid.remove(id)
                    self._grid.add(id, self.live[id])
                    self._reach = max(self._reach, self.reach_of(self.live[id]))
            elif self._grid:
                self._reach = 0.0 if self.varies else self._reach
                self._written.update(dict.fromkeys(self.live))
            self._last_frame, self._held_back, self._touched = table, set(), {}
            self._scans = self._scans - _SCANS_A_FRAME if self._scans > _SCANS_A_FRAME else 0
        return table

    def _read_all(self) -> Table:
        rows = read_rows(self.live, self._names)
        for id in self._held_back:
            rows.pop(id, None)
        return Table(self.block, rows)

    def _patched(self, ends_frame: bool) -> Table:
        """The last frame's table, with the rows of those that have been written to. Often it is the same."""
        live, before, suspects = self.live, self._last_frame.rows, dict(self._touched)
        if ends_frame:
            self._unaudited = self._unaudited or list(live)
            suspects |= {id: self._order[id] for id in self._unaudited[-_AUDITED:] if id in live}
            del self._unaudited[-_AUDITED:]
        ids = sorted(suspects, key=suspects.__getitem__)
        changes = {id: row for id in ids if id in live and (row := self._read(live[id])) != before.get(id)}
        gone = dict.fromkeys(id for id in ids if id in before and id not in live)
        return self._last_frame.after({**changes, **gone}) if changes or gone else self._last_frame

    def _open_grid(self) -> None:
        report_writes(self.kind)
        self._grid = Grid(self._cell_size, strict=not self.block.hot)
        for id, entity in self.live.items():
            self._file(id, entity)

    def _file(self, id: int, entity: Entity) -> None:
        if self._grid:
            self._grid.add(id, entity)
            if self.block.hot or not self._lags:
                watch(entity, self._written)

    def _catch_up(self) -> None:
        """Files again whatever has been written to."""
        while self._written and self._grid:
            id = int(self._written.popitem()[0])
            if (entity := self.live.get(id)) is not None:
                self._grid.refile(id, entity)
                if self.varies:
                    self._reach = max(self._reach, self.reach_of(entity))
                if not self.block.hot:
                    self._touched[id] = self._order[id]

    def _free_id(self) -> int:
        """Ids go round, skipping those that clients still hold, for as long as there are others."""
        if len(self.live) >= MAX_ENTITIES:
            raise UserError(f"A room holds at most {MAX_ENTITIES:,} of {self.kind.__name__} at once")
        if len(self.live) >= (self._ids if self._ids == _NARROW_IDS else self._ids // 2):
            self._next_id, self._ids = self._ids, 4 * self._ids
        for _ in range(self._ids):
            id, self._next_id = self._next_id, (self._next_id + 1) % self._ids
            if id not in self.live and id not in self._last_frame.rows:
                return id
        # The next frame removes the id's last holder, or it would seem to glide to the new one's place.
        id = min(self._last_frame.rows.keys() - self.live.keys())
        self._held_back.add(id)
        return id
