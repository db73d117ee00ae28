"""Writes an episode as a recording, by playing it again. Training itself pays nothing for it."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path

from vimp_host.errors import UserError
from vimp_host.game.loading import installed_games
from vimp_host.game.plugin import Plugin
from vimp_host.rl.episode import Conditions, Episode, History
from vimp_host.sim.journal import Journal
from vimp_host.sim.opening import GameSource
from vimp_host.sim.recorder import Recorder, Tape


class _MemoryRecorder(Recorder):
    def __init__(self) -> None:
        super().__init__(None, Path())
        self.data = bytearray()

    @property
    def records(self) -> bool:
        return True

    def start(self, name: str, header: Callable[[], bytes]) -> Tape:
        self.data += header()
        return Tape(Path(), limit=1 << 30)

    def write(self, tape: Tape, data: bytes) -> None:
        self.data += data

    def finish(self, tape: Tape) -> None:
        pass


def save_replay(path: Path, game: GameSource, conditions: Conditions, history: History) -> None:
    recorder = _MemoryRecorder()
    journal = partial(Journal, conditions.setup, recorder=recorder, name="episode", source=_source_of(game))
    episode = Episode.repeat(conditions, history, journal)
    episode.room.note_end()
    episode.close()
    try:
        path.write_bytes(recorder.data)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None


def _source_of(game: GameSource) -> str | Path:
    """Where `vimp-host replay` will look for the game."""
    if not isinstance(game, Plugin):
        return game
    file = getattr(inspect.getmodule(game.game), "__file__", None)
    return file if file and game.id not in installed_games() else game.id
