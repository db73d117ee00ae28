"""A room's time, timers and randomness. All times are in milliseconds."""

import heapq
import itertools
import random
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from vimp_host.native import twin

_MAX_TIMERS = 20_000


def _instant(time: float) -> float:
    """To the nanosecond, so that 120 steps of 1000/120 end on 1000. `round` would cost five times more."""
    return (time * 1e6 + 0.5) // 1.0 / 1e6


@dataclass(slots=True, eq=False)
class TimerHandle:
    """A call that is due `period` after `start`, once or again and again."""

    call: Callable[[], object] | None
    start: float
    period: float
    repeats: bool = False
    last: bool = False
    fired: int = 0

    @property
    def due(self) -> float:
        return _instant(self.start + self.period * (self.fired + 1))

    def cancel(self) -> None:
        self.call = None


class VirtualClock:
    """Time that moves only when it is told to."""

    def __init__(self, seed: int = 0, epoch: float = 0.0) -> None:
        self.random = random.Random(seed)
        self._epoch = epoch
        self.time = 0.0
        """What `monotonic` gives. Only the clock changes it."""
        self._queue: list[tuple[float, bool, int, TimerHandle]] = []
        self._order = itertools.count()

    def now(self) -> float:
        """Unix time, for stamps. Durations use `monotonic`."""
        return self._epoch + self.time

    def monotonic(self) -> float:
        return self.time

    def set_timeout(self, delay: float, call: Callable[[], object]) -> TimerHandle:
        return self.schedule(TimerHandle(call, self.time, max(0.0, delay)))

    def set_interval(self, period: float, call: Callable[[], object], *, last: bool = False) -> TimerHandle:
        """Repeats without drift. A `last` timer lets others of the same instant go first."""
        if not period > 0:
            raise ValueError(f"an interval must be above 0, not {period}")
        return self.schedule(TimerHandle(call, self.time, period, repeats=True, last=last))

    def schedule(self, timer: TimerHandle) -> TimerHandle:
        if len(self._queue) >= _MAX_TIMERS:
            self._queue[:] = sorted(entry for entry in self._queue if entry[-1].call)
            if len(self._queue) >= _MAX_TIMERS // 2:
                raise OverflowError(f"a room can have {_MAX_TIMERS // 2} timers waiting at once")
        heapq.heappush(self._queue, (timer.due, timer.last, next(self._order), timer))
        return timer

    def waiting(self) -> list[TimerHandle]:
        """The live timers, in the order in which they will fire."""
        return [timer for *_, timer in sorted(self._queue) if timer.call]

    def advance_to(self, target: float) -> float:
        """Fires every timer that is due by `target`, each at its own instant, and returns the time.

        Time never runs back: an earlier target counts as now.
        """
        target = _instant(target) if target > self.time else self.time
        fire_due(self, target)
        if target > self.time:
            self.time = target
        return self.time

    def set_to(self, monotonic: float) -> None:
        """Carries on from another clock's reading, with no timers."""
        self._queue.clear()
        self.time = monotonic


@twin
def fire_due(clock: VirtualClock, target: float) -> None:
    queue = clock._queue
    while queue and queue[0][0] <= target:
        due, last, _, timer = queue[0]
        if (call := timer.call) and timer.repeats:
            timer.fired += 1
            heapq.heapreplace(queue, (timer.due, last, next(clock._order), timer))
        else:
            heapq.heappop(queue)
            timer.call = None
        if call:
            clock.time = due
            call()


class RealClock(VirtualClock):
    """A clock that its driver moves along with the system's.

    `source` gives seconds. Stamp an input with it on arrival, and later `advance_to(clock.at(stamp))`.
    """

    def __init__(self, source: Callable[[], float] = time.perf_counter) -> None:
        super().__init__(secrets.randbits(63), time.time() * 1000)
        self._source = source
        self._origin = source() * 1000

    def at(self, stamp: float) -> float:
        """The room time of a reading of `source`."""
        return stamp * 1000 - self._origin

    def stamp_of(self, monotonic: float) -> float:
        """The reading of `source` at a room time."""
        return (monotonic + self._origin) / 1000

    def cap_lag(self, most: float) -> float:
        """Gives up all but `most` of the time still to catch up, and returns how much that was.

        Room time never includes it, so neither a stall nor a sleep counts against anybody.
        """
        lost = self.at(self._source()) - self.time - most
        if lost <= 0:
            return 0.0
        self.give_up(lost)
        return lost

    def give_up(self, duration: float) -> None:
        """Leaves that much of the system's time out of the room's."""
        self._origin += duration
        self._epoch += duration

    def set_to(self, monotonic: float) -> None:
        self._origin -= monotonic - self.time
        self._epoch -= monotonic - self.time
        super().set_to(monotonic)


Clock = VirtualClock
"""What a room needs of either."""
