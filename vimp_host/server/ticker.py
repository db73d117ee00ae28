"""The one timer that wakes every room."""

import asyncio
from collections.abc import Callable
from typing import Protocol

# uvloop's timers count whole milliseconds and may fire early. Whatever is due this soon counts as due now.
EARLY = 0.0015


class Sleeper(Protocol):
    due: float

    def wake(self) -> None: ...


class Ticker:
    """Deadlines are absolute, so work never stretches a period. With no room awake, no timer is set."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._rooms: dict[Sleeper, None] = {}
        self._timer: asyncio.TimerHandle | None = None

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
