"""The rows that a client would hold, worked out from the room's own tables when somebody reads them."""

from collections.abc import Callable, ItemsView, Iterator, Mapping
from math import floor
from operator import call
from typing import Any

from vimp_host.client.flights import Flights
from vimp_host.client.observation import Row
from vimp_host.native import twin
from vimp_host.room.sync.interest import Sight
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.wire.fields import FLAG, TEXT, Audience, FieldType
from vimp_host.wire.flight import COURSE_FIELDS
from vimp_host.wire.schema import Block
from vimp_host.wire.sync import SINGLE

_MOST_REMEMBERED = 4096
_PUBLIC = Audience.ALL
_NO_SECRETS: Mapping[int, Audience] = {}


class Receiver:
    """Gives a row of one block the values that it has after a trip over the wire."""

    def __init__(self, block: Block) -> None:
        self.key, self._zeros = block.key, block.zeros
        self._steps = [
            [_arrival(it.type) if it.audience <= audience else _hider(it.type) for it in block.fields]
            for audience in Audience
        ]
        self._last: dict[int, tuple[Row, Audience, Row]] = {}

    def receive(self, row: Row, audience: Audience = Audience.ALL) -> Row:
        values = [*map(call, self._steps[audience], row)]
        return values if len(values) == len(self._zeros) else [*values, *self._zeros[len(values) :]]

    def entity(self, id: int, row: Row, audience: Audience) -> Row:
        """The same, but it does the work only if the entity's row has changed."""
        last = self._last.get(id)
        if not (last and last[0] == row and last[1] == audience):
            if len(self._last) >= _MOST_REMEMBERED:
                self._last.clear()
            last = self._last[id] = row, audience, self.receive(row, audience)
        return last[2]


class HeldRows(Mapping[int, Row]):
    """Of one block, at one frame. It never changes."""

    def __init__(
        self,
        receiver: Receiver,
        flights: Flights | None,
        ids: Mapping[int, Any] = {},
        rows: Mapping[int, Row] = {},
        secrets: Mapping[int, Audience] = _NO_SECRETS,
        frame: int = 0,
    ) -> None:
        self.ids = ids
        """In the order in which they came. A projectile's has the frame that brought it, and its course."""
        self._receiver, self._flights = receiver, flights
        self._rows, self._secrets, self._frame = rows, secrets, frame
        self._received: dict[int, Row] | None = None

    def at(self, snapshot: Snapshot, sight: Sight) -> "HeldRows":
        """Those of the next frame."""
        key, ids = self._receiver.key, self.ids
        rows, seen = snapshot.state[key].rows, sight.ids.get(key)
        secrets = sight.secrets.get(key, _NO_SECRETS)
        if rows is self._rows and seen is None and len(ids) == len(rows):
            if secrets == self._secrets and not self._flights:
                return self
        elif ids.keys() != (now := rows.keys() if seen is None else set(seen)):
            ids = {id: course for id, course in ids.items() if id in now}
            # A frame lists what is new to the world before what has only come into sight.
            older = snapshot.baseline[key].rows if seen is not None and key in snapshot.baseline else ()
            for id in sorted(now - ids.keys(), key=lambda id: (id in older, id)):
                ids[id] = self._flights and (snapshot.seq, _course(snapshot, sight, key, id))
        return HeldRows(self._receiver, self._flights, ids, rows, secrets, snapshot.seq)

    def __getitem__(self, id: int) -> Row:
        arrival = self.ids[id]
        row = self._receiver.entity(id, self._rows[id], self._secrets.get(id, _PUBLIC))
        if not self._flights:
            return row
        return self._flights.fly([*row[: -len(COURSE_FIELDS)], *arrival[1]], self._frame - arrival[0])

    def items(self) -> ItemsView[int, Row]:
        if self._flights or self._secrets:
            return super().items()
        if self._received is None:
            entity, rows = self._receiver.entity, self._rows
            self._received = {id: entity(id, rows[id], _PUBLIC) for id in self.ids}
        return self._received.items()

    def __contains__(self, id: object) -> bool:
        return id in self.ids

    def __iter__(self) -> Iterator[int]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)


def _course(snapshot: Snapshot, sight: Sight, key: str, id: int) -> Row:
    table: Any = snapshot.state[key]
    x, y, heading, boost, level, _ = table.course_of(id)
    return x / 100, y / 100, heading, boost / 100, level, sight.shots.get(key, {}).get(id, 0)


def _arrival(type: FieldType) -> Callable[[Any], Any]:
    """A local room has checked that every value fits its field."""
    if type is TEXT:
        return lambda text: text.encode(errors="replace").decode()
    return hundredths if type.is_float else bool if type is FLAG else int


def _hider(type: FieldType) -> Callable[[Any], Any]:
    return lambda _: type.zero


@twin
def hundredths(value: float) -> float:
    (single,) = SINGLE.unpack(SINGLE.pack(value))
    return (floor(single * 100 + 0.5) if single >= 0 else -floor(0.5 - single * 100)) / 100  # type: ignore[no-any-return]
