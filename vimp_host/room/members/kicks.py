"""The kicks for latency and silence, and the pings that measure them."""

from collections.abc import Callable

from vimp_host.clock import Clock
from vimp_host.game.setup import Setup
from vimp_host.room.members.outbox import Outbox
from vimp_host.room.members.roster import Roster
from vimp_host.room.members.seat import Seat
from vimp_host.room.timers import NamedTimers
from vimp_host.wire.codes import CloseCode, ServerPort, TechCode

_SMOOTHING = 0.1
_JITTER = 5
"""A smaller change of latency, in milliseconds, is not worth a message to everybody."""


class Kicks:
    """A seat whose connection is lost is left alone: its grace period decides."""

    def __init__(
        self,
        setup: Setup,
        clock: Clock,
        timers: NamedTimers,
        roster: Roster,
        outbox: Outbox,
        expel: Callable[[Seat, CloseCode], None],
    ) -> None:
        self._config, self._now, self._roster = setup.config, clock.monotonic, roster
        self._jitter = 0 if setup.as_0_1 else _JITTER
        self._outbox, self._expel = outbox, expel
        timers.define("ping", self._ping_or_kick)

    def _ping(self, seat: Seat) -> None:
        seat.channel.ping_id += 1
        seat.channel.pinged_at = self._now()
        self._outbox.send(ServerPort.PING, seat.channel.ping_id, seat)

    def ping_all(self) -> None:
        """Out of turn, so a ping that is still on its way is not a missed one."""
        for seat in self._roster.connected:
            self._ping(seat)

    def ping_newcomers(self) -> None:
        """Prediction needs the round trip from the start."""
        for seat in self._roster.people:
            if not seat.channel.ping_id and seat.channel.extended and seat.channel.ready:
                self._ping(seat)

    def pong(self, seat: Seat, ping_id: object) -> None:
        channel = seat.channel
        if channel.pinged_at is None or ping_id != channel.ping_id or isinstance(ping_id, bool):
            return
        channel.rtt = rtt = self._now() - channel.pinged_at
        channel.smoothed_rtt += (rtt - channel.smoothed_rtt) * _SMOOTHING
        channel.pinged_at, channel.missed_pings = None, 0
        shown = seat.stats.get("latency")
        if type(shown) is not int or not shown or abs(rtt - shown) >= self._jitter:
            seat.stats["latency"] = round(rtt)
        if channel.smoothed_rtt > self._config.rtt.max_latency:
            self._kick(seat, TechCode.KICK_FOR_MAX_LATENCY, CloseCode.KICK_FOR_MAX_LATENCY)
        elif channel.extended:
            self._outbox.queue(ServerPort.ROOM_DATA, {"rtt": round(rtt, 1)}, seat)

    def _ping_or_kick(self) -> None:
        for seat in self._roster.connected:
            if seat.channel.pinged_at is not None:
                seat.channel.missed_pings += 1
            if seat.channel.missed_pings >= self._config.rtt.max_missed_pings:
                self._kick(seat, TechCode.KICK_FOR_MISSED_PINGS, CloseCode.KICK_FOR_MISSED_PINGS)
            else:
                self._ping(seat)

    def _kick(self, seat: Seat, reason: TechCode, code: CloseCode) -> None:
        self._outbox.send(ServerPort.TECH_INFORM_DATA, [reason], seat)
        self._expel(seat, code)
