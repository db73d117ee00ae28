"""Sends each client the changes in the room's data and walls, and in its own player's data and windows."""

import json
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import msgpack

from vimp_host.errors import UserError
from vimp_host.native.basics import having
from vimp_host.room.members import Outbox, Seat
from vimp_host.room.values import plain_number
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.patches import Patch, diff

MAX_BYTES = 64 * 1024


class Copy(NamedTuple):
    """A dict at one frame. Packing it anew is the cheapest way to see any change, however deep."""

    packed: bytes = b"\x80"
    plain: dict[str, Any] = {}  # noqa: RUF012


class _Held(NamedTuple):
    """The names are those of the message."""

    room: Copy = Copy()
    data: Copy = Copy()
    windows: Copy = Copy()
    walls: Copy = Copy()


class DataSync:
    """Data that cannot be sent is an error without `complain`. With it, clients keep the last that could."""

    def __init__(self, outbox: Outbox, complain: Callable[[str], None] | None) -> None:
        self._outbox, self._complain = outbox, complain
        self._pack = msgpack.Packer(default=_number, unicode_errors="replace").pack
        self._room = self._walls = Copy()
        self._held: dict[Seat, _Held] = {}
        self._complained: set[str] = set()

    def forget(self, seat: Seat) -> None:
        """Its client drops what it holds at each first snapshot."""
        self._held.pop(seat, None)

    def forget_walls(self, seat: Seat) -> None:
        """Its client drops them with each map."""
        if seat in self._held:
            self._held[seat] = self._held[seat]._replace(walls=Copy())

    def send(self, room_data: dict[str, Any], walls: dict[str, bool], seats: Sequence[Seat]) -> None:
        is_unused = type(room_data) is dict and not (room_data or walls or self._room.plain or self._held)
        if is_unused and not (having(seats, "data") or having(seats, "windows")):
            return
        room = self._room = self.copy(room_data, self._room, "room.data")
        if walls != self._walls.plain:
            self._walls = Copy(plain=dict(walls))
        # Nearly everybody holds the same of what is shared. A copy is kept so that its id stays its own.
        patches: dict[tuple[int, int], tuple[Patch, Copy]] = {}

        def patch_of(was: Copy, now: Copy) -> Patch:
            if (key := (id(was), id(now))) not in patches:
                patches[key] = diff(was.plain, now.plain), was
            return patches[key][0]

        is_shared = room.plain or walls
        for seat in seats:
            if not ((is_shared or seat.data or seat.windows or seat in self._held) and seat.channel.extended):
                continue
            old = self._held.get(seat, _NOTHING)
            data = self.copy(seat.data, old.data, "player.data")
            windows = self.copy(seat.windows, old.windows, "A player's windows")
            now = self._held[seat] = _Held(room, data, windows, self._walls)
            parts = zip(_Held._fields, old, now, strict=True)
            changes = {name: patch_of(was, copy) for name, was, copy in parts if was is not copy}
            if changes := {name: patch for name, patch in changes.items() if patch}:
                self._outbox.send(ServerPort.GAME_DATA, changes, seat)

    def copy(self, data: object, last: Copy, what: str) -> Copy:
        """It is `last` itself if nothing has changed."""
        try:
            if not isinstance(data, dict):
                raise TypeError(f"it is {data!r}, and not a dict")
            if (packed := self._pack(data)) == last.packed:
                return last
            if len(packed) > MAX_BYTES:
                raise ValueError(f"it takes {len(packed):,} bytes, and the limit is {MAX_BYTES:,}")
            plain = json.loads(json.dumps(msgpack.unpackb(packed, strict_map_key=False), allow_nan=False))
            return Copy(packed, plain)
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            problem = f"{what} cannot be sent: {error}"
        if not self._complain:
            raise UserError(problem)
        if what not in self._complained:
            self._complained.add(what)
            self._complain(problem)
        return last


_NOTHING = _Held()


def _number(value: object) -> float:
    if isinstance(value, Real):
        return plain_number(value)
    hint = "; store its id" if hasattr(value, "id") else ""
    raise TypeError(f"it holds {value!r}, and not only dicts, lists, text, numbers, booleans and None{hint}")
