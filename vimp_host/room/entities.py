"""A round's entities and events, and the snapshot rows that they make."""

from collections.abc import Callable, Sequence
from keyword import iskeyword
from typing import Any

from vimp_host.errors import UserError
from vimp_host.game.entity import Entity, Event, Record, key_of, shape_of
from vimp_host.wire.schema import Block, Schema

Row = tuple[Any, ...]
Rows = dict[int, Row]
Blocks = list[tuple[str, list[Any]]]

# A frame may have to carry a removal for every row that it adds, and counts both in 16 bits.
_MAX_STILL = 30_000


def row_reader(names: Sequence[str]) -> Callable[[Any], Row]:
    """Compiled if it can be: the interpreter reads attributes twice as fast as `attrgetter` does."""
    if all(name.isascii() and name.isidentifier() and not iskeyword(name) for name in names):
        reader: Callable[[Any], Row] = eval(f"lambda it: ({''.join(f'it.{name},' for name in names)})", {})
        return reader
    return lambda thing: tuple([getattr(thing, name) for name in names])


def changes(block: Block, old: Rows, new: Rows) -> list[Any]:
    """The rows that bring a client from `old` to `new`."""
    rows: list[Any] = (
        list(new.items()) if block.hot else [row for row in new.items() if old.get(row[0]) != row[1]]
    )
    if block.kind != "indexedNoNull8" and old.keys() != new.keys():
        rows += [(id, None) for id in old if id not in new]
    return rows


class Group:
    """The entities of one class."""

    def __init__(self, kind: type[Entity], block: Block, cell_size: float) -> None:
        self.kind = kind
        self.block = block
        self.shape = shape_of(kind)
        self.live: dict[int, Entity] = {}
        self.born: dict[int, float] = {}
        self.sent: Rows = {}
        self.columns = {field.name: index for index, field in enumerate(block.fields)}
        self._read = row_reader([field.name for field in block.fields])
        self._ids = 2**32 if block.kind == "indexed32" else 255
        self._next_id = 0
        self._of_actors: bool | None = None
        self._cell_size = cell_size
        self._cells: dict[tuple[int, int], dict[int, Entity]] = {}
        self._cell_of: dict[int, tuple[int, int]] = {}

    def add(self, entity: Entity, id: int | None, now: float) -> None:
        if self._of_actors is (id is None):
            raise UserError(
                f"{self.kind.__name__} cannot be both a player's actor and another entity, as an actor's id "
                "is its player's; make a subclass for one of them"
            )
        self._of_actors = id is not None
        entity.id = id = self._free_id() if id is None else id
        self.live[id] = entity
        self.born[id] = now
        if not self.block.hot:
            self._file(id, entity)

    def remove(self, entity: Entity) -> None:
        assert entity.id is not None
        del self.live[entity.id], self.born[entity.id]
        self._unfile(entity.id)
        entity.id = None

    def rows(self) -> Rows:
        read = self._read
        return {id: read(entity) for id, entity in self.live.items()}

    def collect(self) -> list[Any]:
        if not (self.live or self.sent):
            return []
        old, self.sent = self.sent, self.rows()
        if not self.block.hot and old == self.sent:
            return []
        rows = changes(self.block, old, self.sent)
        if not self.block.hot:
            for id in (id for id, row in rows if row is not None):
                self._unfile(id)
                self._file(id, self.live[id])
        return rows

    def around(self, x: float, y: float, radius: float) -> list[Entity]:
        """At least those within `radius`. Still ones are looked up by where they were last sent."""
        reach = radius + self.shape.reach
        size = self._cell_size
        if self.block.hot or not (2 * reach / size + 2) ** 2 < len(self._cells):
            return [e for e in self.live.values() if abs(e.x - x) <= reach and abs(e.y - y) <= reach]
        rows = range(int((y - reach) // size), int((y + reach) // size) + 1)
        columns = range(int((x - reach) // size), int((x + reach) // size) + 1)
        cells = self._cells
        return [
            e
            for column in columns
            for row in rows
            if (column, row) in cells
            for e in cells[column, row].values()
        ]

    def _free_id(self) -> int:
        """Ids go round, and one is free only once clients have been told of its removal."""
        if len(self.live) < _MAX_STILL:
            for _ in range(min(self._ids, 2 * _MAX_STILL)):
                id, self._next_id = self._next_id, (self._next_id + 1) % self._ids
                if id not in self.live and id not in self.sent:
                    return id
        name = self.kind.__name__
        hint = f"; `class {name}(Entity, still=True)` holds {_MAX_STILL}" if self.block.hot else ""
        raise UserError(f"A room holds at most {min(self._ids, _MAX_STILL)} of {name} at once{hint}")

    def _file(self, id: int, entity: Entity) -> None:
        try:
            cell = int(entity.x // self._cell_size), int(entity.y // self._cell_size)
        except (TypeError, ValueError, OverflowError):
            raise UserError(
                f"{self.kind.__name__}.x and .y must be finite: {entity.x!r}, {entity.y!r}"
            ) from None
        self._cell_of[id] = cell
        self._cells.setdefault(cell, {})[id] = entity

    def _unfile(self, id: int) -> None:
        if cell := self._cell_of.pop(id, None):
            del self._cells[cell][id]
            if not self._cells[cell]:
                del self._cells[cell]


class Entities:
    def __init__(self, schema: Schema, kinds: Sequence[type[Record]], cell_size: float) -> None:
        self._blocks = {kind: schema.blocks[key_of(kind)] for kind in kinds if key_of(kind) in schema.blocks}
        self.groups = {
            kind: Group(kind, block, cell_size)
            for kind, block in self._blocks.items()
            if issubclass(kind, Entity)
        }
        self._event_readers = {
            kind: row_reader([field.name for field in block.fields])
            for kind, block in self._blocks.items()
            if issubclass(kind, Event)
        }
        self._events: dict[str, list[Any]] = {}

    def group_of(self, entity: Entity) -> Group:
        if type(entity) not in self.groups:
            raise _unregistered(entity, Entity)
        return self.groups[type(entity)]

    def groups_of(self, kind: type[Entity]) -> list[Group]:
        if not isinstance(kind, type):
            raise UserError(f"Give a class, such as {type(kind).__name__}, and not one of its instances")
        return [group for known, group in self.groups.items() if issubclass(known, kind)]

    def emit(self, event: Event) -> None:
        if type(event) not in self._event_readers:
            raise _unregistered(event, Event)
        block = self._blocks[type(event)]
        rows = self._events.setdefault(block.key, [])
        if len(rows) >= block.capacity:
            raise UserError(f"A frame holds at most {block.capacity} of {type(event).__name__}")
        rows.append(self._event_readers[type(event)](event))

    def collect(self) -> tuple[Blocks, Blocks]:
        """What changed and what happened since the last frame."""
        events, self._events = list(self._events.items()), {}
        return [
            (group.block.key, rows) for group in self.groups.values() if (rows := group.collect())
        ], events


def _unregistered(thing: object, base: type) -> UserError:
    name = type(thing).__name__
    if not isinstance(thing, base):
        return UserError(f"Expected an instance of an {base.__name__} class, not {thing!r}")
    return UserError(f"{name} has no snapshot key; list it in Plugin(entities=[{name}]), or in `snapshot`")
