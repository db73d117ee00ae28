"""The one timer that wakes every room."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

# uvloop's timers count whole milliseconds and may fire early. Whatever is due this soon counts as due now.
EARLY = 0.0015
# Steady input is read in batches this far apart, which is under one tick at 120 Hz.
BATCH = 0.008


class Sleeper(Protocol):
    due: float

    def wake(self) -> None: ...


class Ticker:
    """Deadlines are absolute, so work never stretches a period. With no room awake, no timer is set."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._rooms: dict[Sleeper, None] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._heard_at = 0.0
        self._will_pause = False

    def heard(self, stamp: float) -> None:
        """Being woken for one message costs more than the message, so a busy loop lets a few gather."""
        if stamp - self._heard_at < 3 * BATCH and not self._will_pause:
            self._will_pause = True
            asyncio.get_running_loop().call_soon(self._pause)
        self._heard_at = stamp

    def _pause(self) -> None:
        self._will_pause = False
        free = min((room.due for room in self._rooms), default=0.0) - self._now()
        time.sleep(max(0.0, min(BATCH, free)))

    def add(self, room: Sleeper) -> None:
        self._rooms[room] = None
        self._arm()

    def remove(self, room: Sleeper) -> None:
        self._rooms.pop(room, None)
        self._arm()

    def _fire(self) -> None:
        try:
            for room in list(self._rooms):
                if room.due <= self._now() + EARLY and room in self._rooms:
                    room.wake()
        finally:
            self._arm()

    def _arm(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._rooms:
            delay = min(room.due for room in self._rooms) - self._now()
            self._timer = asyncio.get_running_loop().call_later(max(0.0, delay), self._fire)
