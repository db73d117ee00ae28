"""What the game has emitted since the last frame, and for whom."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from vimp_host.errors import UserError
from vimp_host.game.entity import Event, Record, has_place, key_of
from vimp_host.room.play.entities import row_reader, unregistered
from vimp_host.wire.frame import Tables
from vimp_host.wire.schema import Schema
from vimp_host.wire.table import Table


class Events(NamedTuple):
    """One frame's, by snapshot key. Each key's events are numbered from 0."""

    tables: Tables
    places: Mapping[str, Sequence[tuple[float, float]]]
    """For the keys whose events have one."""
    addressed: Mapping[str, Mapping[int, Container[int]]]
    """For those that are not for everybody: the numbers of the seats that they are for."""


NO_EVENTS = Events({}, {}, {})


class _Emitted(NamedTuple):
    row: Sequence[Any]
    place: Any
    to: Container[int] | None


class EventQueue:
    def __init__(self, schema: Schema, kinds: Iterable[type[Record]]) -> None:
        self._blocks = schema.blocks
        self._readers = {
            kind: (
                block,
                row_reader([field.name for field in block.fields]),
                has_place(kind) and row_reader("xy"),
            )
            for kind in kinds
            if issubclass(kind, Event) and (block := schema.blocks.get(key_of(kind)))
        }
        self._own: dict[str, list[_Emitted]] = {}
        self._inherited: dict[str, list[_Emitted]] = {}

    def emit(self, event: Event, to: Container[int] | None) -> None:
        if type(event) not in self._readers:
            raise unregistered(event, Event)
        block, read, read_place = self._readers[type(event)]
        emitted = self._own.setdefault(block.key, [])
        if len(emitted) >= block.capacity:
            raise UserError(f"A frame holds at most {block.capacity} of {type(event).__name__}")
        emitted.append(_Emitted(read(event), read_place and read_place(event), to))

    def end_round(self) -> None:
        self._inherited, self._own = self._all(), {}

    def clear(self) -> None:
        self._inherited, self._own = {}, {}

    def take(self) -> tuple[Events, Events]:
        """All of them, and those of the present round."""
        if not (self._own or self._inherited):
            return NO_EVENTS, NO_EVENTS
        own = self._events(self._own) if self._own else NO_EVENTS
        everything = self._events(self._all()) if self._inherited else own
        self.clear()
        return everything, own

    def _all(self) -> dict[str, list[_Emitted]]:
        old, new, blocks = self._inherited, self._own, self._blocks
        return {key: [*old.get(key, ()), *new.get(key, ())][: blocks[key].capacity] for key in old | new}

    def _events(self, emitted: dict[str, list[_Emitted]]) -> Events:
        tables, places, addressed = {}, {}, {}
        for key, some in emitted.items():
            rows, where, to = zip(*some, strict=True)
            tables[key] = Table(self._blocks[key], dict(enumerate(rows)))
            if where[0]:
                places[key] = where
            if private := {number: seats for number, seats in enumerate(to) if seats is not None}:
                addressed[key] = private
        return Events(tables, places, addressed)
