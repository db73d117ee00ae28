"""The one timer that wakes every room."""

import asyncio
import math
import time
from collections.abc import Callable, Sized
from typing import Protocol

# uvloop's timers count whole milliseconds and may fire early. Whatever is due this soon counts as due now.
EARLY = 0.0015
# Steady input is read in batches this far apart, which is one tick at 120 Hz.
BATCH = 1 / 120
_MAX_HELD = 1024
# A room that wakes right after another finds the caches warm, but must wait for it.
_MOST_TOGETHER = 5

Reader = Callable[[bytes, float], None]


class Sleeper(Protocol):
    due: float

    def wake(self) -> None: ...


class Ticker:
    """Deadlines are absolute, so work never stretches a period. With no room awake, no timer is set."""

    def __init__(self, now: Callable[[], float]) -> None:
        self.requests: Sized = ()
        """The HTTP requests in progress. Each needs many turns of the loop, so none may wait for a pause."""
        self._now = now
        self._rooms: dict[Sleeper, None] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0
        self._held: list[tuple[Reader, bytes, float]] = []
        self._heard_at = 0.0
        self._is_gathering = False
        self._held_before_pause = 0

    def hold(self, read: Reader, data: bytes) -> None:
        """Calls `read` with the data and its time of arrival, before any room next wakes.

        A message costs several times less among others than alone, when the processor's caches are cold.
        """
        stamp = self._now()
        self._held.append((read, data, stamp))
        if self._is_gathering:
            return
        if not self._rooms or len(self._held) >= _MAX_HELD:
            self.release()
        elif stamp - self._heard_at < 3 * BATCH and not self.requests:
            self._is_gathering, self._held_before_pause = True, 0
            self._loop.call_soon(self._gather)
        self._heard_at = stamp

    def release(self) -> None:
        """Whatever must not overtake the held data calls this first."""
        held, self._held, self._held_before_pause = self._held, [], 0
        for read, data, stamp in held:
            read(data, stamp)

    def add(self, room: Sleeper) -> None:
        self._loop = asyncio.get_running_loop()
        self._rooms[room] = None
        self._arm()

    def remove(self, room: Sleeper) -> None:
        self._rooms.pop(room, None)
        self._arm()

    def wait_for_company(self, room: Sleeper, period: float) -> float:
        """How much later a room that wakes every `period` should be, to wake along with a few others."""
        waits = [(other.due - room.due) % period for other in self._rooms if other is not room]
        for wait in waits:
            if sum(abs(math.remainder(wait - other, period)) < EARLY for other in waits) < _MOST_TOGETHER:
                return wait
        return 0.0

    def _gather(self) -> None:
        """Stands in for the timer while input keeps coming. Each pause ends just short of a tick."""
        has_heard, now = len(self._held) > self._held_before_pause, self._now()
        try:
            if self._due <= now + EARLY or len(self._held) >= _MAX_HELD:
                self._wake_rooms()
        finally:
            if has_heard and self._rooms and not self.requests:
                self._heard_at, self._held_before_pause = now, len(self._held)
                if (free := self._due - self._now() - EARLY / 2) > 0:
                    time.sleep(free % BATCH)
                self._loop.call_soon(self._gather)
            else:
                self._is_gathering = False
                self._arm()

    def _fire(self) -> None:
        try:
            self._wake_rooms()
        finally:
            self._arm()

    def _wake_rooms(self) -> None:
        self.release()
        for room in list(self._rooms):
            if room.due <= self._now() + EARLY and room in self._rooms:
                room.wake()
        self._due = min([room.due for room in self._rooms] or [0.0])

    def _arm(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._rooms:
            self._due = min([room.due for room in self._rooms])
            if not self._is_gathering:
                self._timer = self._loop.call_later(max(0.0, self._due - self._now()), self._fire)
