"""The replay format: a header, then one MessagePack array after another, so a cut loses only the end."""

import dataclasses
import zlib
from collections.abc import Iterator, Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
from pydantic import TypeAdapter, ValidationError

from vimp_host.errors import UserError
from vimp_host.game.setup import HASH_VERSION, Setup
from vimp_host.room import events
from vimp_host.room.events import RoomEvent, RoomSpec
from vimp_host.sim.footage import FOOTAGE_VERSION, scenery_of
from vimp_host.wire.inputs import AimInput, KeyInput, StickInput

MAGIC = msgpack.packb("vimp-replay")
VERSION = 3
SUFFIX = ".replay"
_MAX_RECORD = 256 << 20
# A running room notes a hash every second, so a longer pause is damage, and could take for ever to replay.
_MAX_PAUSE = 120_000


class Kind(IntEnum):
    """A record is `[kind, time, tick, *data]`. Kinds from 10 are the room's events."""

    CHECKPOINT = 0
    HASH = 1
    CRASH = 2
    GAP = 3
    FOOTAGE = 4


EVENT_KINDS: Mapping[type, int] = {
    events.Connect: 10,
    events.Identify: 11,
    events.Receive: 12,
    events.Release: 13,
    events.Disconnect: 14,
    events.Resume: 15,
    events.Announce: 16,
    events.Kick: 17,
    events.Mute: 18,
    events.Restart: 19,
    events.Shut: 20,
    KeyInput: 21,
    AimInput: 22,
    events.MuteNewcomer: 23,
    events.Interrupt: 24,
    StickInput: 25,
}
_EVENTS = {kind: event for event, kind in EVENT_KINDS.items()}


class JournalEntry(NamedTuple):
    kind: int
    time: float
    tick: int
    data: list[Any]

    @property
    def event(self) -> RoomEvent | None:
        event = _EVENTS.get(self.kind)
        if event is events.Receive:
            return events.message_event(*self.data)  # Version 1 holds inputs as their text.
        return event(*self.data) if event else None


def pack_header(setup: Setup, spec: RoomSpec, source: str, strict: bool, *, filmed: bool = False) -> bytes:
    game = {"id": setup.plugin.id, "version": setup.plugin.version, "source": source}
    header = {"version": VERSION, "game": game, "setup": setup.dump(), "room": dataclasses.asdict(spec)}
    if filmed:
        header |= {"footage": FOOTAGE_VERSION, "scenery": scenery_of(setup)}
    return bytes(MAGIC + msgpack.packb(header | {"strict": strict, "hash": setup.hash_version}))


class Recording:
    """A replay file. Its records are read as they are needed, so its size does not matter."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cut = False
        """Whether the file turned out to be cut short, or damaged from some record on."""
        header, self.start = next(self._objects(0), (None, 0))
        if not (isinstance(header, dict) and isinstance(header.get("version"), int)):
            raise UserError(f"{path} is cut short or damaged before its first record.")
        self.hash_version: int = header.get("hash", 1)
        self._require("replay format", header["version"], VERSION)
        self._require("hash version", self.hash_version, HASH_VERSION)
        footage = header.get("footage", 0)
        self._require("footage version", footage, FOOTAGE_VERSION)
        try:
            self.game: dict[str, str] = {key: header["game"][key] for key in ("id", "version", "source")}
            self.setup: dict[str, Any] = header["setup"]
            self.spec = RoomSpec(**header["room"])
            self.scenery: dict[str, Any] | None = header["scenery"] if footage == FOOTAGE_VERSION else None
            """None if it has no footage that can be shown."""
            self.strict = bool(header["strict"])
        except (KeyError, TypeError) as error:
            raise UserError(f"{path} has a damaged header: {error!r}") from None

    def records(
        self, offset: int | None = None, *, footage: bool = False
    ) -> Iterator[tuple[JournalEntry, int]]:
        """Each record from an offset on, with the offset at which it starts. A room needs no `footage`."""
        at, time = offset or self.start, None
        for item, end in self._objects(at):
            if not _is_record(item) or not (
                time is None or item[0] == Kind.GAP or 0 <= item[1] - time <= _MAX_PAUSE
            ):
                self.cut = True
                return
            if footage or item[0] != Kind.FOOTAGE:
                yield JournalEntry(item[0], item[1], item[2], item[3:]), at
            at, time = end, None if item[0] == Kind.GAP else item[1]

    def _require(self, what: str, version: object, known: int) -> None:
        if version not in range(known + 1):
            advice = f"this host reads up to {known}; upgrade vimp-host"
            raise UserError(f"{self.path} has {what} {version}, and {advice}.")

    def _objects(self, offset: int) -> Iterator[tuple[Any, int]]:
        try:
            with self.path.open("rb") as file:
                if file.read(len(MAGIC)) != MAGIC:
                    raise UserError(
                        f"{self.path} is not a replay. `vimp-host serve --record DIR` makes them."
                    )
                end = start = file.seek(max(offset, len(MAGIC)))
                unpacker = msgpack.Unpacker(file, max_buffer_size=_MAX_RECORD, strict_map_key=False)
                for item in unpacker:
                    end = start + unpacker.tell()
                    yield item, end
                self.cut = end < file.tell()
        except OSError as error:
            raise UserError(f"Cannot read {self.path}: {error.strerror}.") from None
        except (ValueError, TypeError, msgpack.BufferFull):
            self.cut = True


_DATA_TYPES: Mapping[int, tuple[type, ...]] = {
    Kind.HASH: (bytes,),
    Kind.CRASH: (str, str, str),
    Kind.GAP: (),
    Kind.FOOTAGE: (float, int, bytes),
}

_INPUTS: Mapping[int, TypeAdapter[Any]] = {
    EVENT_KINDS[it]: TypeAdapter(it) for it in (KeyInput, AimInput, StickInput)
}


def _is_input(adapter: TypeAdapter[Any], data: list[Any]) -> bool:
    """The room trusts these, as they were parsed on their way in."""
    try:
        adapter.validate_python(tuple(data), strict=True)
    except ValidationError:
        return False
    return True


def _is_record(item: Any) -> bool:
    match item:
        case [Kind.CHECKPOINT, float() | int(), int(), bytes(checkpoint), checksum]:
            return bool(zlib.crc32(checkpoint) == checksum)
        case [int(kind), float() | int(), int(), *data] if kind in _INPUTS:
            return _is_input(_INPUTS[kind], data)
        case [int(kind), float() | int(), int(), *data] if kind in _EVENTS:
            event: Any = _EVENTS[kind]
            return 0 <= len(event._fields) - len(data) <= len(event._field_defaults)
        case [int(kind), float() | int(), int(), *data]:
            return tuple(map(type, data)) == _DATA_TYPES.get(kind)
    return False
