"""Runs a recording through the real room again."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vimp_host.clock import VirtualClock
from vimp_host.errors import UserError
from vimp_host.game.loading import game_file, load_plugin
from vimp_host.game.plugin import Plugin
from vimp_host.game.preparation import restore
from vimp_host.game.setup import Setup
from vimp_host.room.checkpoint import repeats
from vimp_host.room.events import Checkpointed, Notice
from vimp_host.room.machine import RoomMachine
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.views import Views
from vimp_host.sim.opening import GameSource
from vimp_host.sim.records import JournalEntry, Kind, Recording
from vimp_host.wire.codes import CloseCode
from vimp_host.wire.messages import Message


class BadRecording(UserError):
    """A file that holds no match to run."""


class Diverged(UserError):
    def __init__(self, tick: int, agreed: int) -> None:
        super().__init__(
            f"The replay first differs from the recording at tick {tick}; it last agreed at tick {agreed}."
        )
        self.tick = tick


class Crash(NamedTuple):
    """An exception, as it was recorded."""

    tick: int
    type: str
    message: str
    traceback: str


def source_of(recording: Recording) -> str:
    """Where the game was when it was recorded, or else its installed name."""
    source = recording.game["source"]
    return source if game_file(source) else recording.game["id"]


def setup_for(recording: Recording, game: GameSource | None = None) -> Setup:
    try:
        plugin = game if isinstance(game, Plugin) else load_plugin(game or source_of(recording))
    except UserError as error:
        raise UserError(
            f"{error} Name the recording's game with --game." if game is None else str(error)
        ) from None
    if plugin.id != recording.game["id"]:
        raise UserError(f"{recording.path} is a match of {recording.game['id']!r}, not of {plugin.id!r}.")
    return replace(restore(plugin, recording.setup), hash_version=recording.hash_version)


class Replay:
    """It is the room's outlet, and drops the output. With `verify` a differing state raises `Diverged`."""

    def __init__(self, recording: Recording, setup: Setup, *, verify: bool = True) -> None:
        self.recording, self.setup = recording, setup
        self.clock = VirtualClock()
        self.machine: RoomMachine | None = None
        self.hashes = 0
        self.crash: Crash | None = None
        self.incomplete = False
        """Whether the journal had outgrown its cap, so that the inputs before the crash are missing."""
        self._verify = verify
        self._agreed = 0
        self._checkpoints: deque[bytes] = deque(maxlen=64)
        self._records: Iterator[tuple[JournalEntry, int]] = iter(())
        self._next: JournalEntry | None = None

    @property
    def tick(self) -> int:
        return self.machine.tick if self.machine else self._agreed

    @property
    def ended(self) -> bool:
        return self._next is None

    def start(self, offset: int | None = None, *, filmed: bool = False) -> None:
        """Opens the room at the checkpoint at an offset in the file, by default the first."""
        self.stop()
        self._records = self.recording.records(offset)
        first = next(self._records, (None, 0))[0]
        if first is None or first.kind != Kind.CHECKPOINT:
            raise BadRecording(f"{self.recording.path} is cut short or damaged before its first round.")
        self._agreed = first.tick
        self._read_next()
        spec, strict = self.recording.spec, self.recording.strict
        self.machine = RoomMachine(
            self.setup, self.clock, self, spec, first.data[0], strict=strict, filmed=filmed
        )

    def run_to(self, time: float = math.inf) -> None:
        """To a room time or the recording's end. A game's exception is raised as it was live."""
        while self._next and self._next.time <= time:
            record = self._next
            self._read_next()
            self._apply(record)
        if self._next:
            self.clock.advance_to(time)

    def recorded_crash(self) -> Crash | None:
        """The exception that the recording ends with. It reads to the end, so nothing runs afterwards."""
        while self._next:
            self._read_next()
        return self.crash

    def stop(self) -> None:
        if self.machine:
            self.machine.close()
        self.machine = None

    def send(self, conn: int, message: Message) -> None:
        pass

    def flush(self) -> None:
        pass

    def frame(self, snapshot: Snapshot, views: Views) -> None:
        pass

    def close(self, conn: int, code: CloseCode) -> None:
        pass

    def notice(self, notice: Notice) -> None:
        if isinstance(notice, Checkpointed):
            self._checkpoints.append(notice.data)

    def _read_next(self) -> None:
        self._next = record = next(self._records, (None, 0))[0]
        if record and record.kind == Kind.CRASH:
            self.crash = Crash(record.tick, *record.data)
        elif record and record.kind == Kind.GAP:
            self.incomplete = True
            self.recorded_crash()

    def _apply(self, record: JournalEntry) -> None:
        machine = self.machine
        assert machine
        self.clock.advance_to(record.time)
        if (event := record.event) is not None:
            machine.handle(event)
        elif self._verify and record.kind in (Kind.HASH, Kind.CHECKPOINT):
            if record.kind == Kind.HASH:
                agrees = record.data[0] == machine.state_hash()
            else:
                agrees = any(repeats(record.data[0], ours) for ours in reversed(self._checkpoints))
            if not agrees:
                raise Diverged(record.tick, self._agreed)
            self._agreed = record.tick
            self.hashes += 1


def replay(file: str | Path, game: GameSource | None = None, *, verify: bool = True) -> int:
    """Runs a recording to its end, and returns the last tick. The game's exception is raised again.

    With `verify`, a state that differs from the recorded one is an error too.
    """
    recording = Recording(Path(file))
    run = Replay(recording, setup_for(recording, game), verify=verify)
    try:
        run.start()
        run.run_to()
        if run.incomplete:
            raise UserError(f"{file} lacks the inputs just before its crash: the round outgrew the journal.")
        return run.tick
    finally:
        run.stop()
