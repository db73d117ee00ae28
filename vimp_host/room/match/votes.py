"""Votes: one at a time, one ballot a voter, and a cooldown for each category."""

import math
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from vimp_host.clock import Clock
from vimp_host.game.setup import Setup
from vimp_host.room.members import Outbox, Roster, Seat
from vimp_host.room.timers import NamedTimers
from vimp_host.wire.codes import ChatCode, ServerPort

_MAX_WAITING = 16


@dataclass
class Poll:
    name: str
    category: str
    params: list[str]
    options: list[str]
    lists_options: bool = False
    """Whether the options go to clients, whose template for this vote has none."""
    starter: int | None = None
    ballots: dict[int, str | None] = field(default_factory=dict)
    """By seat, for everybody who may vote."""
    needs_second: bool = False
    """Whether it fails if nobody but its starter has voted."""


class Votes:
    """The timer "vote" runs while one is open. Whoever defines it calls `finish`."""

    def __init__(
        self, setup: Setup, clock: Clock, timers: NamedTimers, roster: Roster, outbox: Outbox
    ) -> None:
        self._times, self._clock, self._timers = setup.config.timers, clock, timers
        self._draws_lots = setup.as_0_1
        self._roster, self._outbox = roster, outbox
        self._queue: list[Poll] = []
        self._blocked_until: dict[str, float] = {}

    def propose(self, vote: Poll, starter: Seat | None = None) -> bool:
        now = self._clock.monotonic()
        self._blocked_until = {category: end for category, end in self._blocked_until.items() if end > now}
        taken = [*self._blocked_until, *(other.category for other in self._queue)]
        if vote.category in taken or len(self._queue) >= _MAX_WAITING:
            if starter:
                self._outbox.announce(ChatCode.VOTE_UNAVAILABLE, to=starter)
            return False
        if starter:
            vote.starter = starter.number
            self._outbox.announce(ChatCode.VOTE_CREATED, to=starter)
        self._queue.append(vote)
        if len(self._queue) == 1:
            self._open(vote)
        return True

    def answer(self, voter: Seat, name: str, option: str) -> None:
        for vote in self._queue[:1]:
            if name == vote.name and voter.number in vote.ballots and option in vote.options:
                vote.ballots[voter.number] = option
                self._outbox.announce(ChatCode.VOTE_ACCEPTED, to=voter)

    def forget(self, voter: Seat) -> None:
        for vote in self._queue:
            vote.ballots.pop(voter.number, None)

    def reset(self) -> None:
        self._timers.stop("vote")
        self._queue.clear()
        self._blocked_until.clear()

    def _open(self, vote: Poll) -> None:
        window: dict[str, Any] = {"name": vote.name}
        if vote.params:
            window["params"] = vote.params
        if vote.lists_options:
            window["values"] = vote.options
        for seat in self._roster.people:
            vote.ballots[seat.number] = None
            if seat.number == vote.starter:
                self._outbox.announce(ChatCode.VOTE_STARTED, to=seat)
            if seat.number == vote.starter and "Yes" in vote.options:
                vote.ballots[seat.number] = "Yes"
            elif seat.channel.ready:
                self._outbox.queue(ServerPort.VOTE_DATA, window, seat)
        self._timers.start("vote", self._times.vote_time)

    def finish(self) -> tuple[Poll, str | None]:
        """Ends the open vote, and returns it with its winner. A tie has none."""
        vote = self._queue.pop(0)
        self._blocked_until[vote.category] = self._clock.monotonic() + self._times.time_blocked_vote
        counts = Counter(option for option in vote.ballots.values() if option is not None)
        leaders = [option for option, count in counts.items() if count == max(counts.values())]
        if self._queue:
            self._open(self._queue[0])
        if self._draws_lots:
            return vote, self._clock.random.choice(leaders) if leaders else None
        seconded = any(option and voter != vote.starter for voter, option in vote.ballots.items())
        return vote, leaders[0] if len(leaders) == 1 and (seconded or not vote.needs_second) else None

    def tally(self) -> list[dict[str, Any]]:
        """The open vote, if there is one, as port 21 shows it."""
        if not self._queue:
            return []
        return [
            {
                "name": vote.name,
                "params": vote.params,
                "options": vote.options,
                "counts": [list(vote.ballots.values()).count(option) for option in vote.options],
                "voters": [seat.id for seat in self._roster.people if seat.number in vote.ballots],
                "seconds": math.ceil(self._timers.left("vote") / 1000),
            }
            for vote in self._queue[:1]
        ]

    def save(self) -> dict[str, Any]:
        return {"queue": [asdict(vote) for vote in self._queue], "blocked": self._blocked_until}

    def load(self, saved: dict[str, Any]) -> None:
        self._queue = [Poll(**vote) for vote in saved["queue"]]
        self._blocked_until = saved["blocked"]
