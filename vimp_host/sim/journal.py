"""Notes everything that enters a room: for a crash report always, and for a recording on request.

A recording also gets footage, and starts only once somebody has joined.
"""

import traceback
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import msgpack

from vimp_host.clock import Clock
from vimp_host.game.loading import game_file
from vimp_host.game.setup import Setup
from vimp_host.room.events import Checkpointed, Notice, Receive, RoomEvent, RoomSpec, Seated
from vimp_host.room.machine import RoomMachine
from vimp_host.room.sync.replicator import FrameOutlet
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.views import Views
from vimp_host.sim.footage import Clip
from vimp_host.sim.recorder import Recorder, Tape
from vimp_host.sim.records import EVENT_KINDS, Kind, pack_header
from vimp_host.wire.inputs import AimInput, KeyInput, StickInput

MAX_BYTES = 8 << 20
"""The most that a room keeps in memory since its last checkpoint, compressed."""
HASH_INTERVAL = 1000
_BLOCK = 32 << 10
_MAX_UNPACKED = 512
_SECRETS = ("token", "resumeKey")


class Journal:
    """Opens a room's machine and stands at its entrance. `source` is what `load_plugin` was given."""

    def __init__(
        self, setup: Setup, spec: RoomSpec, clock: Clock, recorder: Recorder, *, name: str, source: str | Path
    ) -> None:
        self._source = str(game_file(source) or source)
        self._setup, self._spec, self._clock, self._recorder = setup, spec, clock, recorder
        self._name = f"{setup.plugin.id}-{name}"
        self._pack = msgpack.Packer(unicode_errors="replace").pack
        self._machine: RoomMachine | None = None
        self._tape: Tape | None = None
        self._fresh = bytearray()
        self._unpacked: list[tuple[float, int, RoomEvent]] = []
        """Inputs wait here, since they cannot change and cost far less to pack many at a time."""
        self._taped = 0
        self._blocks: list[bytes] = []
        self._kept = 0
        self._next_hash = 0.0
        self._clip = Clip()

    def open(
        self, outlet: FrameOutlet, checkpoint: bytes | None = None, *, strict: bool = False
    ) -> RoomMachine:
        self._header = partial(pack_header, self._setup, self._spec, self._source, strict)

        def notice(notice: Notice) -> None:
            if type(notice) is Checkpointed:
                self._checkpointed(notice.data)
            elif type(notice) is Seated and not self._tape:
                self._start_tape()
            outlet.notice(notice)

        def film(snapshot: Snapshot, views: Views) -> None:
            outlet.frame(snapshot, views)
            self._film(snapshot, views)

        filmed = self._recorder.records
        frame = film if filmed else outlet.frame
        tap = SimpleNamespace(
            send=outlet.send, frame=frame, flush=outlet.flush, close=outlet.close, notice=notice
        )
        self._machine = RoomMachine(
            self._setup, self._clock, tap, self._spec, checkpoint, strict=strict, filmed=filmed
        )
        return self._machine

    def handle(self, event: RoomEvent, at: float = 0.0) -> None:
        """Moves the clock on to `at` first, if that is later."""
        machine, clock = self._machine, self._clock
        assert machine
        # A replay fires whatever is due before each event, so the live room must too.
        now = clock.advance_to(at)
        self._unpacked.append((now, machine.tick, event))
        if not isinstance(event, (KeyInput, AimInput, StickInput)) or len(self._unpacked) >= _MAX_UNPACKED:
            self._pack_events()
            if len(self._fresh) >= _BLOCK:
                self._seal()
        machine.handle(event)
        if self._tape and machine.asleep:
            self._write_clip()

    def mark(self, *, always: bool = False) -> None:
        """Call it after each wake. Once a second it notes the state's hash and hands on what is new."""
        now = self._clock.monotonic()
        if (always or now >= self._next_hash) and self._machine:
            self._next_hash = now + HASH_INTERVAL
            self._clock.advance_to(now)
            self._note(Kind.HASH, self._machine.state_hash())
            self._write_clip()
            if len(self._fresh) >= _BLOCK:
                self._seal()

    def crashed(self, error: BaseException) -> Path:
        """Saves everything since the last checkpoint, in the background, and says where."""
        trace = "".join(traceback.format_exception(error))
        self._write_clip()
        self._note(Kind.CRASH, type(error).__name__, str(error)[:10_000], trace[-20_000:])
        self._flush()
        blocks, fresh, header = list(self._blocks), bytes(self._fresh), self._header
        if self._kept >= MAX_BYTES:
            fresh = self._pack((Kind.GAP, self._clock.monotonic(), self._tick)) + fresh

        def parts() -> Iterator[bytes]:
            yield header()
            yield from map(zlib.decompress, blocks)
            yield fresh

        return self._recorder.save_crash(self._name, parts(), self._kept + len(fresh))

    def close(self) -> None:
        self._write_clip()
        if self._tape:
            self._recorder.finish(self._tape)
        self._tape = self._machine = None
        self._blocks.clear()

    @property
    def _tick(self) -> int:
        return self._machine.tick if self._machine else 0

    def _pack_events(self) -> None:
        events, self._unpacked = self._unpacked, []
        for time, tick, event in events:
            if type(event) is Receive and type(event.payload) is dict:
                event = event._replace(payload={k: v for k, v in event.payload.items() if k not in _SECRETS})
            self._fresh += self._pack((EVENT_KINDS[type(event)], time, tick) + event)  # noqa: RUF005

    def _note(self, kind: Kind, *data: object) -> None:
        self._pack_events()
        self._fresh += self._pack((kind, self._clock.monotonic(), self._tick, *data))

    def _checkpointed(self, data: bytes) -> None:
        self._write_clip()
        self._fresh, self._taped, self._blocks, self._kept = bytearray(), 0, [], 0
        self._note(Kind.CHECKPOINT, data, zlib.crc32(data))
        if self._tape and self._tape.spent:
            # The old file ends with the checkpoint that the new one starts from.
            self._flush()
            self._recorder.finish(self._tape)
            self._tape, self._taped = None, 0
        if not self._tape and self._machine and any(seat.announced for seat in self._machine.seats):
            self._start_tape()

    def _start_tape(self) -> None:
        """From the round's beginning, unless that is no longer kept."""
        if self._kept >= MAX_BYTES or not (self._machine and self._machine.filmer):
            return
        self._machine.filmer.start_over()
        self._tape, self._taped = self._recorder.start(self._name, partial(self._header, filmed=True)), 0
        for block in self._blocks:
            self._recorder.write(self._tape, zlib.decompress(block))

    def _film(self, snapshot: Snapshot, views: Views) -> None:
        if self._tape and not self._tape.cut and self._machine and self._machine.filmer:
            depth, shot = self._machine.filmer.shoot(snapshot, views)
            if depth:
                self._write_clip()
            self._clip.add(self._clock.monotonic(), depth, shot)

    def _write_clip(self) -> None:
        """After all that came before it. It goes only to the file, as a crash report needs none."""
        self._flush()
        if self._tape and self._clip.packed:
            record = Kind.FOOTAGE, self._clock.monotonic(), self._tick, *self._clip.take()
            self._recorder.write(self._tape, self._pack(record))

    def _flush(self) -> None:
        self._pack_events()
        if self._tape and self._taped < len(self._fresh):
            self._recorder.write(self._tape, bytes(self._fresh[self._taped :]))
            self._taped = len(self._fresh)

    def _seal(self) -> None:
        self._flush()
        if self._kept < MAX_BYTES:
            self._blocks.append(zlib.compress(self._fresh, 1))
            self._kept += len(self._blocks[-1])
        self._fresh, self._taped = bytearray(), 0
