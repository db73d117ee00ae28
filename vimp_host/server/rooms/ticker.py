"""The one timer that wakes every room."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Protocol

from vimp_host.server.net.intake import Intake

# uvloop's timers count whole milliseconds and may fire early. Whatever is due this soon counts as due now.
EARLY = 0.0015
# A room that wakes right after another finds the caches warm, but must wait for it.
_MOST_TOGETHER = 5
SLICE = 0.01
"""After this many seconds a room stops at its next tick, and the ticker lets the event loop run."""
# What a room has used counts for half as much after this many seconds.
_HALF_LIFE, _FADE_INTERVAL = 0.5, 0.1
# Until a room has shown that it is cheap, it gives way to those that have.
_FIRST_USAGE = 0.25
# About two fifths of a core. Below it rooms keep their order, since changing places makes frames uneven.
_BUSY = 0.3


class Wakeable(Protocol):
    due: float
    payer: Hashable
    """Rooms with the same one share a turn."""

    def wake(self) -> None: ...


class Ticker:
    """Deadlines are absolute, so work never stretches a period. With no room awake, no timer is set.

    While it is busy, the rooms that have had the least time go first. So a costly one delays itself.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        self.intake = Intake(now)
        """It is read before each wake."""
        self.now = now
        self._rooms: dict[Wakeable, float] = {}
        """With the time that each has had lately."""
        self._faded_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def add(self, room: Wakeable) -> None:
        self._loop = asyncio.get_running_loop()
        self._fade(self.now())
        self._rooms.setdefault(room, _FIRST_USAGE)
        self.intake.start()
        self._arm()

    def remove(self, room: Wakeable) -> None:
        self._rooms.pop(room, None)
        self._arm()

    def alignment_delay(self, room: Wakeable, period: float) -> float:
        """How much later a room that wakes every `period` should be, to wake along with a few others."""
        waits = [(other.due - room.due) % period for other in self._rooms if other is not room]
        for wait in waits:
            if sum(abs(math.remainder(wait - other, period)) < EARLY for other in waits) < _MOST_TOGETHER:
                return wait
        return 0.0

    def _fire(self) -> None:
        self._timer = None
        try:
            self.intake.read()
            started = now = self.now()
            self._fade(now)
            for room in self._in_turn([room for room in self._rooms if room.due <= now + EARLY]):
                if room in self._rooms and now - started < SLICE:
                    room.wake()
                    before, now = now, self.now()
                    if room in self._rooms:
                        self._rooms[room] += now - before
        finally:
            self._arm()

    def _in_turn(self, due: list[Wakeable]) -> list[Wakeable]:
        if len(due) > 1 and sum(self._rooms.values()) > _BUSY:
            totals: dict[Hashable, float] = defaultdict(float)
            for room, usage in self._rooms.items():
                totals[room.payer] += usage
            due.sort(key=lambda room: (totals[room.payer], self._rooms[room]))
        return due

    def _fade(self, now: float) -> None:
        if now - self._faded_at >= _FADE_INTERVAL:
            factor, self._faded_at = 0.5 ** ((now - self._faded_at) / _HALF_LIFE), now
            self._rooms = {room: usage * factor for room, usage in self._rooms.items()}

    def _arm(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._rooms:
            due = min([room.due for room in self._rooms])
            self._timer = self._loop.call_later(max(0.0, due - self.now()), self._fire)
        else:
            self.intake.stop()
