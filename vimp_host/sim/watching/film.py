"""Where a watcher's shots come from: a recording's footage, or else the game, run again."""

import zlib
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Generator
from pathlib import Path
from typing import Any, NamedTuple

from vimp_host.errors import UserError
from vimp_host.game.loading import game_file, installed_file
from vimp_host.game.setup import Setup
from vimp_host.room.sync.filmer import Depth
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.views import Views
from vimp_host.sim.footage import Shot, scenery_of, shots_in, shots_of_clip
from vimp_host.sim.records import JournalEntry, Kind, Recording
from vimp_host.sim.replay import BadRecording, Diverged, Replay, setup_for, source_of
from vimp_host.world.maps.images import image_problem

Shots = Generator[Shot, None, None]


class Crashed(UserError):
    def __init__(self, tick: int, kind: str, message: object) -> None:
        super().__init__(f"The game crashed at tick {tick}. {kind}: {message}")


class GameFiles(NamedTuple):
    """Those of the game as it is now on this machine. A recording holds none."""

    assets: Path | None
    images: dict[str, Path]
    move_script: None = None


class Film(ABC):
    """Tabs share it. Times are the room's."""

    def __init__(self, recording: Recording, scenery: dict[str, Any], folder: Path | None) -> None:
        self.recording, self.scenery = recording, scenery
        images = {name: folder / path for name, path in scenery["images"].items()} if folder else {}
        images = {name: path for name, path in images.items() if not image_problem(path)}
        self.files = GameFiles(folder and folder / "assets", images)
        self.rounds: list[float] = []
        self.end = 0.0
        self._keys: list[tuple[float, int]] = []
        """The times from which it can be played, and their offsets in the file."""
        for record, offset in recording.records(footage=True):
            if record.kind == Kind.CHECKPOINT:
                self.rounds.append(record.time)
            self._index(record, offset)
        if not (self.rounds and self._keys):
            raise BadRecording(f"{recording.path} is cut short or damaged before its first round.")

    def key_before(self, time: float) -> float:
        return self._keys[self._key_index(time)][0]

    def map_named(self, name: str) -> dict[str, Any]:
        return {**self.recording.setup["config"]["maps"][name], **self.scenery["maps"][name]}

    @abstractmethod
    def shots(self, time: float) -> Shots:
        """From `key_before(time)` to the end. The first has the map. A `UserError` says why they stop."""

    @abstractmethod
    def _index(self, record: JournalEntry, offset: int) -> None: ...

    def _key_index(self, time: float) -> int:
        return max(0, bisect_right(self._keys, time, key=lambda key: key[0]) - 1)


class Footage(Film):
    """It runs none of the game's Python."""

    def __init__(self, recording: Recording, scenery: dict[str, Any], folder: Path | None) -> None:
        self._maps: dict[int, int] = {}
        """By the offset of each key, that of the clip which has its map."""
        self._last_map = 0
        super().__init__(recording, scenery, folder)

    def shots(self, time: float) -> Shots:
        offset = self._keys[self._key_index(time)][1]
        start, _ = next(self.recording.records(self._maps[offset], footage=True))
        added = {"map": next(shots_of_clip(start.data[2])).changes["map"]}
        needs_key = False
        for record, _ in self.recording.records(offset, footage=True):
            if record.kind == Kind.CRASH:
                raise Crashed(record.tick, *record.data[:2])
            if record.kind != Kind.FOOTAGE or (needs_key and not record.data[1]):
                continue
            try:
                shots, needs_key = shots_of_clip(record.data[2]), False
            except zlib.error:
                added["problem"], needs_key = "A damaged part of the file has been skipped.", True
                continue
            for shot in shots:
                yield shot._replace(changes=added | shot.changes)
                added.pop("map", None)

    def _index(self, record: JournalEntry, offset: int) -> None:
        if record.kind == Kind.FOOTAGE:
            self.end, (start, depth, _) = record.time, record.data
            self._last_map = offset if depth == Depth.ROUND else self._last_map
            if depth and self._last_map:
                self._keys.append((start, offset))
                self._maps[offset] = self._last_map


class Rerun(Film):
    """For a recording with no footage. The game's code must be as it was."""

    def __init__(self, recording: Recording, setup: Setup) -> None:
        self._setup = setup
        super().__init__(recording, scenery_of(setup), setup.assets.parent)
        # A file may end with the start of a round that has no frame.
        while self._keys[1:] and self._keys[-1][0] > self.end - 2000 * setup.frame_seconds:
            self._keys.pop()

    def shots(self, time: float) -> Shots:
        run = _FilmedReplay(self.recording, self._setup)
        problem: dict[str, str] = {}
        try:
            run.start(self._keys[self._key_index(time)][1], filmed=True)
            while not run.ended:
                try:
                    run.run_to(run.clock.monotonic() + self._setup.frame_seconds * 1000)
                except Diverged as error:
                    told = f"This differs from the recorded match, from tick {error.tick} on."
                    problem = problem or {"problem": told}
                taken, run.taken = run.taken, b""
                yield from (shot._replace(changes=shot.changes | problem) for shot in shots_in(taken))
        except Exception as error:
            raise Crashed(run.tick, type(error).__name__, error) from None
        finally:
            run.stop()

    def _index(self, record: JournalEntry, offset: int) -> None:
        self.end = record.time
        if record.kind == Kind.CHECKPOINT:
            self._keys.append((record.time, offset))


class _FilmedReplay(Replay):
    taken = b""

    def frame(self, snapshot: Snapshot, views: Views) -> None:
        if self.machine and self.machine.filmer:
            self.taken += self.machine.filmer.shoot(snapshot, views)[1]


def open_film(recording: Recording, game: str | None = None) -> Film:
    """`game` is its name or path, if it has moved."""
    kinds = (record.kind for record, _ in recording.records(footage=True))
    if not (recording.scenery and Kind.FOOTAGE in kinds):
        return Rerun(recording, setup_for(recording, game))
    source = game or source_of(recording)
    file = game_file(source) or installed_file(source)
    if game and not file:
        raise UserError(f"There is no game {game!r}. Give a Python file, a folder, or an installed game.")
    try:
        recorded = Path(recording.scenery["folder"])
        is_still_there = not game and recorded.is_absolute() and (recorded / "assets").is_dir()
        return Footage(recording, recording.scenery, recorded if is_still_there else file and file.parent)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise BadRecording(f"{recording.path} has a damaged header: {error!r}") from None
