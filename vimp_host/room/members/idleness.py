"""Who is idle, the warning that they get, and the kick that follows."""

import math
from collections.abc import Callable

from vimp_host.clock import Clock
from vimp_host.game.setup import Setup
from vimp_host.room.members.outbox import Outbox
from vimp_host.room.members.roster import Roster
from vimp_host.room.members.seat import Seat
from vimp_host.room.timers import NamedTimers, Ticks
from vimp_host.wire.codes import CloseCode, ServerPort, TechCode

_WATCH_EVERY = 250
_LONGEST_WARNING = 20_000


class Idleness:
    """It defines the timer "idle", at whose checks the kicks fall."""

    def __init__(
        self,
        setup: Setup,
        hosted: bool,
        clock: Clock,
        timers: NamedTimers,
        ticks: Ticks,
        roster: Roster,
        outbox: Outbox,
        expel: Callable[[Seat, CloseCode], None],
    ) -> None:
        self._config, self._hosted, self._excuses = setup.config, hosted, not setup.as_0_1
        self._now, self._timers, self._ticks = clock.monotonic, timers, ticks
        self._roster, self._outbox, self._expel = roster, outbox, expel
        self._frames = max(1, round(_WATCH_EVERY / ticks.frame_time))
        self._period = self._frames * ticks.frame_time
        limits = self._config.idle_kick_timeout
        shortest = min((it for it in (limits.player, limits.spectator) if it is not None), default=math.inf)
        self._never_warned = min(shortest / 2, shortest - 2 * self._period)
        """Idle for less than this, nobody is near a kick."""
        timers.define("idle", self._kick)

    def on_frame(self) -> None:
        if self._ticks.frame % self._frames or not self._excuses:
            return
        now = self._now()
        for seat in self._roster.audience:
            if self._is_busy(seat):
                seat.active_at = now
            elif self._is_waiting(seat):
                # Their clock only stands still, or somebody who keeps being killed would never be idle.
                seat.active_at = min(now, seat.active_at + self._period)
            if seat.channel.warned or now - seat.active_at >= self._never_warned:
                self._warn(seat)

    def _is_busy(self, seat: Seat) -> bool:
        awaits_friends = self._hosted and len(self._roster.people) == 1
        return bool(seat.held or seat.tilt) or seat.keys.aiming or awaits_friends

    def _is_waiting(self, seat: Seat) -> bool:
        return not seat.alive and seat.team != self._config.spectator_team

    def _limit(self, seat: Seat) -> int | None:
        if self._excuses and (self._is_busy(seat) or self._is_waiting(seat)):
            return None
        limits = self._config.idle_kick_timeout
        return limits.spectator if seat.team == self._config.spectator_team else limits.player

    def _warn(self, seat: Seat) -> None:
        seconds, channel = self._seconds_to_kick(seat), seat.channel
        if channel.extended and channel.warned != (seconds is not None):
            channel.warned = seconds is not None
            self._outbox.queue(ServerPort.ROOM_DATA, {"idle": seconds}, seat)

    def _seconds_to_kick(self, seat: Seat) -> int | None:
        """None while it is too early to warn."""
        if (limit := self._limit(seat)) is None:
            return None
        to_limit, to_check = seat.active_at + limit - self._now(), self._timers.left("idle")
        interval = self._config.timers.idle_check_interval
        to_kick = to_check + interval * max(0, (to_limit - to_check) // interval + 1)
        warning = max(2 * self._period, min(_LONGEST_WARNING, limit / 2))
        return math.ceil(to_kick / 1000) if to_kick <= warning else None

    def _kick(self) -> None:
        for seat in self._roster.audience:
            limit, channel = self._limit(seat), seat.channel
            if limit is None or self._now() - seat.active_at <= limit:
                continue
            # Somebody who has only just respawned has had no warning yet.
            if channel.warned or not (self._excuses and channel.extended):
                self._outbox.send(ServerPort.TECH_INFORM_DATA, [TechCode.KICK_IDLE], seat)
                self._expel(seat, CloseCode.KICK_IDLE)
