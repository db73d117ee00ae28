"""A match: who took part, how it ended, the rematch, and what goes into players' profiles."""

import json
import math
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from vimp_host.errors import UserError
from vimp_host.game.info import Entry, standings
from vimp_host.room.events import Earned, MatchEnded
from vimp_host.room.plain import shown, state_text
from vimp_host.room.seat import Seat

if TYPE_CHECKING:
    from vimp_host.room.machine import RoomMachine

_MAX_QUITTERS = 64
_CONTESTED_AFTER = 60_000


class Match:
    def __init__(self, machine: "RoomMachine") -> None:
        self._machine = machine
        self._clock = machine.clock
        self._number = 0
        self._started_at = self._clock.monotonic()
        self._quitters: dict[int, tuple[float, Entry]] = {}
        self._rows: list[dict[str, Any]] | None = None
        self._want_rematch: list[int] = []
        self.over = False
        self.keep: dict[str, Any] = {}
        self.options = machine.setup.info.resolve_options(machine.spec.options)
        machine.timers.define("results", self._close_results)

    def begin(self) -> None:
        self.over = False
        self.keep = {}
        self._want_rematch = []
        self._clear_scores()
        self._machine.rotation.restart_timer()
        self._machine.restart_round()

    def reset_scores(self) -> None:
        if not self.over:
            self._count_if_contested()
            self._clear_scores()

    def _clear_scores(self) -> None:
        machine = self._machine
        machine.scoreboard.reset()
        self._started_at = self._clock.monotonic()
        self._quitters = {}
        for seat in machine.roster.everybody:
            seat.playing_since = self._started_at if seat.team in machine.setup.teams else None

    def enrol(self, seat: Seat, team: str) -> None:
        self.withdraw(seat)
        seat.playing_since = self._clock.monotonic()
        if seat.seat in self._quitters and self._quitters[seat.seat][1].team == team:
            seat.playing_since, _ = self._quitters.pop(seat.seat)

    def withdraw(self, seat: Seat) -> None:
        """Leaving a team, for whatever else, does not escape its result."""
        counts = seat.account and not self.over and len(self._quitters) < _MAX_QUITTERS
        if seat.playing_since is not None and counts:
            self._quitters.setdefault(seat.seat, (seat.playing_since, replace(self._entry(seat), id=None)))
        seat.playing_since = None
        self._want_rematch = [id for id in self._want_rematch if id != seat.id]

    def end(self) -> None:
        if not self.over:
            self._publish_results()
            self.over = True
            self._machine.round.pause()
            self._machine.timers.stop("map")

    def leave_map(self) -> None:
        """A match that a map change cuts short still counts, once somebody has scored."""
        machine = self._machine
        if self.over:
            self._hide_results()
        elif machine.setup.plugin.info and self._somebody_scored():
            self._publish_results()

    def _count_if_contested(self) -> None:
        """Otherwise whoever is losing could wipe the slate, by a restart or a change of team."""
        accounts = {seat.account for seat in self._machine.roster.people if seat.playing_since is not None}
        accounts |= {entry.account for _, entry in self._quitters.values()}
        lasted = self._clock.monotonic() - self._started_at >= _CONTESTED_AFTER
        if (
            self._machine.setup.plugin.info
            and lasted
            and len(accounts - {None}) > 1
            and self._somebody_scored()
        ):
            self._publish_results()

    def _somebody_scored(self) -> bool:
        return any(seat.score for seat in self._machine.roster.everybody)

    def ask_for_rematch(self, seat: Seat) -> None:
        if self.over and seat.id not in self._want_rematch:
            self._want_rematch = [*self._want_rematch, seat.id]
            all_ask = all(other.id in self._want_rematch for other in self._machine.roster.audience)
            if all_ask and not self._machine.timers.get("change map"):
                self.rematch()

    def rematch(self) -> None:
        machine = self._machine
        people = machine.roster.people
        if machine.setup.info.disable_player_order_swap_on_rematch:
            self._clock.random.shuffle(people)
        else:
            people[:] = people[1:] + people[:1]
        machine.roster.revision += 1
        self.restart()

    def restart(self) -> None:
        self._machine.votes.reset()
        self._machine.timers.stop("change map")
        self._hide_results()
        self.reset_scores()
        self.begin()

    def results(self) -> dict[str, Any] | None:
        if self._rows is None:
            return None
        seconds = math.ceil(self._machine.timers.left("results") / 1000) if self.over else None
        return {"rows": self._rows, "rematch": self._want_rematch, "seconds": seconds}

    def save_profile(self, seat: Seat) -> None:
        text = state_text(seat.state)
        points, changed = int(seat.rank - seat.saved_rank), text != seat.saved_state
        seat.saved_rank, seat.saved_state = seat.rank, text
        if seat.account and (points or changed):
            self._machine.outlet.notice(
                Earned(seat.account, seat.name, points, json.loads(text) if changed else None)
            )

    def _publish_results(self) -> None:
        machine = self._machine
        stayers = [
            (s.playing_since, self._entry(s)) for s in machine.roster.everybody if s.playing_since is not None
        ]
        quitters = [
            (since, replace(entry, quit=order))
            for order, (since, entry) in enumerate(self._quitters.values())
        ]
        halfway = (self._started_at + self._clock.monotonic()) / 2
        entries: list[Entry] = []
        accounts: set[str | None] = set()
        # An account counts once, however often it came back and however many tabs it has open.
        for since, entry in sorted(stayers + quitters, key=lambda candidate: candidate[0] > halfway):
            first = entry.account is not None and entry.account not in accounts
            accounts.add(entry.account)
            if first or entry.quit is None:
                entries.append(replace(entry, rated=first and since <= halfway))
        for seat in machine.roster.people:
            self.save_profile(seat)
        self._number += 1
        self._rows = standings(entries, machine.setup.info)
        machine.timers.start("results", machine.setup.config.timers.results_time)
        machine.outlet.notice(MatchEnded(self._number, machine.rotation.name, dict(self.options), entries))

    def _entry(self, seat: Seat) -> Entry:
        result = self._machine.game.result(seat)
        parts = result if isinstance(result, tuple) else (result, 0)
        if len(parts) != 2 or any(isinstance(part, str) for part in parts):
            raise UserError(f"result must return a score, or (score, tie-breaker), not {result!r}")
        score, aux = (shown(part, "A result") for part in parts)
        assert not isinstance(score, str)
        return Entry(seat.name, seat.account, seat.team, score, int(aux), seat.is_bot, id=seat.id)

    def _close_results(self) -> None:
        machine = self._machine
        if not self.over:
            self._hide_results()
        elif machine.timers.get("vote") or machine.timers.get("change map"):
            machine.timers.start("results", 1000)
        else:
            self.rematch()

    def _hide_results(self) -> None:
        self._rows = None
        self._machine.timers.stop("results")

    def save(self) -> dict[str, Any]:
        return {
            "number": self._number,
            "startedAt": self._started_at,
            "quitters": [[seat, since, asdict(entry)] for seat, (since, entry) in self._quitters.items()],
            "rows": self._rows,
            "keep": self.keep,
            "options": self.options,
        }

    def load(self, saved: dict[str, Any]) -> None:
        self._number, self._started_at, self._rows = saved["number"], saved["startedAt"], saved["rows"]
        self._quitters = {seat: (since, Entry(**entry)) for seat, since, entry in saved["quitters"]}
        self.keep, self.options = saved["keep"], saved["options"]
