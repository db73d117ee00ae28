"""The events that wait for a room's next wake."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable
from operator import itemgetter

from vimp_host.clock import RealClock
from vimp_host.room.events import PLAY_PORTS, Receive, RoomEvent
from vimp_host.server.net.budgets import Budget

# What one address's requests may take of a wake. The rest wait for the next, in order.
_SECONDS_A_WAKE = 0.004
# With this many put off, an address's further messages are dropped, but for one of each step of a handshake.
MOST_PUT_OFF = 256
_STAMP = itemgetter(0)

# When it arrived, and who pays for it. Nobody does for inputs, nor for the server's own events.
Entry = tuple[float, RoomEvent, Budget | None]


class Inbox:
    """`handle` takes an event and the room's time for it. `heeded` drops what is sent to a closed port."""

    def __init__(
        self,
        handle: Callable[[RoomEvent, float], None],
        heeded: Callable[[Receive], RoomEvent | None],
        clock: RealClock,
        now: Callable[[], float],
        on_drop: Callable[[], object],
    ) -> None:
        self.entries: list[Entry] = []
        self.seconds_charged = 0.0
        """Of the time that this wake has taken."""
        self._handle, self._heeded, self._clock, self._now = handle, heeded, clock, now
        self._on_drop = on_drop
        self._put_off: dict[Budget, deque[RoomEvent]] = defaultdict(deque)
        self._let_past: set[tuple[int, int]] = set()
        """The connections and ports of the messages that were put off beyond the limit."""
        self._spent: dict[Budget, float] = {}

    def __bool__(self) -> bool:
        return bool(self.entries or self._put_off)

    def clear(self) -> None:
        self.entries = []
        self._put_off.clear()

    def begin_wake(self) -> None:
        self.entries.sort(key=_STAMP)
        if self._spent:
            self._spent, self.seconds_charged = {}, 0.0

    def deliver_until(self, time: float) -> None:
        """Each event at its own instant, up to that time of the room's."""
        clock, handle = self._clock, self._handle
        if self._put_off:
            self._deliver_put_off()
        count = bisect_right(self.entries, clock.stamp_of(time), key=_STAMP)
        due, self.entries[:count] = self.entries[:count], ()
        for stamp, event, budget in due:
            if budget is None:
                handle(event, clock.at(stamp))
            else:
                clock.advance_to(clock.at(stamp))
                self._deliver_or_put_off(event, budget)

    def deliver_at_once(self) -> None:
        """For a room that is asleep, whose clock must not move."""
        self._deliver_put_off()
        due, self.entries = self.entries, []
        for _, event, budget in due:
            if budget is None:
                self._handle(event, 0.0)
            else:
                self._deliver_or_put_off(event, budget)

    def _deliver_put_off(self) -> None:
        for budget, queue in list(self._put_off.items()):
            while queue and self._has_time(budget):
                if type(event := queue.popleft()) is Receive:
                    self._let_past.discard((event.conn, event.port))
                self._deliver_paid(event, budget)
            if not queue:
                self._put_off.pop(budget, None)

    def _deliver_or_put_off(self, event: RoomEvent, budget: Budget) -> None:
        if self._has_time(budget):
            self._deliver_paid(event, budget)
        elif len(queue := self._put_off[budget]) < MOST_PUT_OFF or type(event) is not Receive:
            queue.append(event)
        elif event.port in PLAY_PORTS or (event.conn, event.port) in self._let_past:
            self._on_drop()
        else:
            self._let_past.add((event.conn, event.port))
            queue.append(event)

    def _has_time(self, budget: Budget) -> bool:
        return self._spent.get(budget, 0.0) < _SECONDS_A_WAKE

    def _deliver_paid(self, event: RoomEvent, budget: Budget) -> None:
        started, before = self._now(), budget.spent
        kept = self._heeded(event) if type(event) is Receive else event
        if kept is not None:
            self._handle(kept, 0.0)
        budget.charge(took := self._now() - started)
        self._spent[budget] = self._spent.get(budget, 0.0) + budget.spent - before
        self.seconds_charged += took
