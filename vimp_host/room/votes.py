"""Votes: one at a time, one ballot a voter, and a cooldown for each category."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from vimp_host.clock import Clock
from vimp_host.room.post import Post
from vimp_host.room.roster import Roster
from vimp_host.room.seat import Seat
from vimp_host.room.timers import Timers
from vimp_host.settings.game import GameConfig
from vimp_host.wire.codes import ChatCode, ServerPort

_MAX_WAITING = 16


@dataclass
class Vote:
    name: str
    category: str
    params: list[str]
    options: list[str]
    lists_options: bool = False
    """Whether the options go to clients, whose template for this vote has none."""
    starter: int | None = None
    ballots: dict[int, str | None] = field(default_factory=dict)
    """By seat, for everybody who may vote."""


class Votes:
    def __init__(
        self,
        config: GameConfig,
        clock: Clock,
        timers: Timers,
        roster: Roster,
        post: Post,
        on_result: Callable[[Vote, str | None], None],
    ) -> None:
        self._times = config.timers
        self._clock = clock
        self._timers = timers
        self._roster = roster
        self._post = post
        self._on_result = on_result
        self._queue: list[Vote] = []
        self._blocked_until: dict[str, float] = {}
        timers.define("vote", self._finish)

    def propose(self, vote: Vote, starter: Seat | None = None) -> bool:
        now = self._clock.monotonic()
        self._blocked_until = {category: end for category, end in self._blocked_until.items() if end > now}
        taken = [*self._blocked_until, *(other.category for other in self._queue)]
        if vote.category in taken or len(self._queue) >= _MAX_WAITING:
            if starter:
                self._post.announce(ChatCode.VOTE_UNAVAILABLE, to=starter)
            return False
        if starter:
            vote.starter = starter.seat
            self._post.announce(ChatCode.VOTE_CREATED, to=starter)
        self._queue.append(vote)
        if len(self._queue) == 1:
            self._open(vote)
        return True

    def answer(self, voter: Seat, name: str, option: str) -> None:
        for vote in self._queue[:1]:
            if name == vote.name and voter.seat in vote.ballots and option in vote.options:
                vote.ballots[voter.seat] = option
                self._post.announce(ChatCode.VOTE_ACCEPTED, to=voter)

    def forget(self, voter: Seat) -> None:
        for vote in self._queue:
            vote.ballots.pop(voter.seat, None)

    def reset(self) -> None:
        self._timers.stop("vote")
        self._queue.clear()
        self._blocked_until.clear()

    def _open(self, vote: Vote) -> None:
        window: dict[str, Any] = {"name": vote.name}
        if vote.params:
            window["params"] = vote.params
        if vote.lists_options:
            window["values"] = vote.options
        for seat in self._roster.people:
            vote.ballots[seat.seat] = None
            if seat.seat == vote.starter:
                self._post.announce(ChatCode.VOTE_STARTED, to=seat)
            if seat.seat == vote.starter and "Yes" in vote.options:
                vote.ballots[seat.seat] = "Yes"
            elif seat.ready:
                self._post.queue(ServerPort.VOTE_DATA, window, seat)
        self._timers.start("vote", self._times.vote_time)

    def _finish(self) -> None:
        vote = self._queue.pop(0)
        self._blocked_until[vote.category] = self._clock.monotonic() + self._times.time_blocked_vote
        counts = Counter(option for option in vote.ballots.values() if option is not None)
        leaders = [option for option, count in counts.items() if count == max(counts.values())]
        if self._queue:
            self._open(self._queue[0])
        self._on_result(vote, self._clock.random.choice(leaders) if leaders else None)

    def save(self) -> dict[str, Any]:
        return {"queue": [asdict(vote) for vote in self._queue], "blocked": self._blocked_until}

    def load(self, saved: dict[str, Any]) -> None:
        self._queue = [Vote(**vote) for vote in saved["queue"]]
        self._blocked_until = saved["blocked"]
