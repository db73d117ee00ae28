"""Pings, and the kicks for latency, silence and idleness."""

from collections.abc import Callable

from vimp_host.clock import Clock
from vimp_host.room.post import Post
from vimp_host.room.roster import Roster
from vimp_host.room.seat import Seat
from vimp_host.room.timers import Timers
from vimp_host.settings.game import GameConfig
from vimp_host.wire.codes import CloseCode, ServerPort, TechCode

_SMOOTHING = 0.1


class Kicks:
    """A seat whose connection is lost is left alone: its grace period decides."""

    def __init__(
        self,
        config: GameConfig,
        clock: Clock,
        timers: Timers,
        roster: Roster,
        post: Post,
        expel: Callable[[Seat, CloseCode], None],
    ) -> None:
        self._config = config
        self._clock = clock
        self._roster = roster
        self._post = post
        self._expel = expel
        timers.define("ping", self._ping_or_kick)
        timers.define("idle", self._kick_idle)

    def ping_all(self) -> None:
        """Out of turn, so a ping that is still on its way is not a missed one."""
        for seat in self._connected():
            self._ping(seat)

    def _ping_or_kick(self) -> None:
        for seat in self._connected():
            if seat.pinged_at is not None:
                seat.missed_pings += 1
            if seat.missed_pings >= self._config.rtt.max_missed_pings:
                self._kick(seat, TechCode.KICK_FOR_MISSED_PINGS, CloseCode.KICK_FOR_MISSED_PINGS)
            else:
                self._ping(seat)

    def ping_newcomers(self) -> None:
        """Prediction needs the round trip from the start."""
        for seat in self._roster.people:
            if not seat.ping_id and seat.extended and seat.ready:
                self._ping(seat)

    def _ping(self, seat: Seat) -> None:
        seat.ping_id += 1
        seat.pinged_at = self._clock.monotonic()
        self._post.send(ServerPort.PING, seat.ping_id, seat)

    def pong(self, seat: Seat, ping_id: object) -> None:
        if seat.pinged_at is None or ping_id != seat.ping_id or isinstance(ping_id, bool):
            return
        seat.rtt = self._clock.monotonic() - seat.pinged_at
        seat.smoothed_rtt += (seat.rtt - seat.smoothed_rtt) * _SMOOTHING
        seat.pinged_at, seat.missed_pings = None, 0
        seat.stats["latency"] = round(seat.rtt)
        if seat.smoothed_rtt > self._config.rtt.max_latency:
            self._kick(seat, TechCode.KICK_FOR_MAX_LATENCY, CloseCode.KICK_FOR_MAX_LATENCY)
        elif seat.extended:
            self._post.queue(ServerPort.ROOM_DATA, {"rtt": round(seat.rtt, 1)}, seat)

    def _kick_idle(self) -> None:
        limits = self._config.idle_kick_timeout
        for seat in self._roster.audience:
            limit = limits.spectator if seat.team == self._config.spectator_team else limits.player
            if limit is not None and self._clock.monotonic() - seat.active_at > limit:
                self._kick(seat, TechCode.KICK_IDLE, CloseCode.KICK_IDLE)

    def _connected(self) -> list[Seat]:
        return [seat for seat in self._roster.people if seat.conn is not None]

    def _kick(self, seat: Seat, reason: TechCode, code: CloseCode) -> None:
        self._post.send(ServerPort.TECH_INFORM_DATA, [reason], seat)
        self._expel(seat, code)
