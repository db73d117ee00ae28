"""The parts of a player's screen that are not the world, in the shapes that the wire gives them."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from vimp_host.clock import Clock
from vimp_host.errors import UserError
from vimp_host.game.setup import Setup
from vimp_host.room.match import MatchRecord, Rotation, Scoreboard, ScoreTable, Votes
from vimp_host.room.members import Owner, Roster, Teams
from vimp_host.room.members.seat import WEAPON, Seat
from vimp_host.room.play.round import Stage
from vimp_host.room.timers import NamedTimers
from vimp_host.room.values import shown


class HudState(NamedTuple):
    """What a client holds of the parts that everybody shares. It has no `news` until its first frame."""

    scores: ScoreTable | None
    news: dict[str, Any]


@dataclass(eq=False)
class Hud:
    """It only reads the parts that it is given."""

    _setup: Setup
    _clock: Clock
    _timers: NamedTimers
    _stage: Stage
    _roster: Roster
    _teams: Teams
    _owner: Owner
    _match: MatchRecord
    _rotation: Rotation
    _scoreboard: Scoreboard
    _votes: Votes
    _roster_rows: tuple[int, Any] = (-1, None)

    def scores(self) -> ScoreTable:
        return self._scoreboard.table()

    def time_cell(self) -> str:
        if self._match.over:
            return "t:0"
        if self._match.waiting:
            return f"t:{int(self._setup.config.timers.map_time // 1000)}"
        countdowns = self._stage.round.countdowns
        for countdown in reversed(countdowns.values()) if countdowns else ():
            if countdown.call:
                return f"t:{int((countdown.due - self._clock.monotonic()) // 1000)}"
        return f"t:{int(self._timers.left('map') // 1000)}"

    def panel(self, seat: Seat) -> list[str]:
        """Every cell; for somebody who is not playing, bare keys, which hide them."""
        fields = self._setup.config.panel.fields
        if not seat.alive:
            return [field.key for field in fields.values()]
        names = dict.fromkeys([*fields, *seat.panel, *([WEAPON] if seat.weapon else [])])
        return [self.panel_cell(seat, name) for name in names]

    def panel_cell(self, seat: Seat, name: str) -> str:
        panel = self._setup.config.panel
        if name == WEAPON:
            return f"{panel.active_key}:{seat.weapon}"
        if name not in panel.fields:
            raise UserError(f"The panel has no {name!r}; declare it with Plugin(panel={{{name!r}: 0}})")
        value = shown(seat.panel[name], f"The panel's {name!r}")
        return f"{panel.fields[name].key}:{value if isinstance(value, str) else max(0, value)}"

    def news(self) -> dict[str, Any]:
        """Port 21's shared part."""
        match, owner = self._match, self._owner.seat
        if self._roster_rows[0] != self._roster.revision:
            self._roster_rows = self._roster.revision, [self._row(seat) for seat in self._roster.everybody]
        seconds = math.ceil(self._timers.left("results") / 1000) if match.over else None
        results = match.results and match.results | {"rematch": match.want_rematch, "seconds": seconds}
        return {
            "roster": self._roster_rows[1],
            "map": self._rotation.name,
            "maps": self._rotation.names,
            "host": owner.id if owner else None,
            "options": match.options,
            # A change that is made between matches waits for the next.
            "bots": self._teams.wanted_bots if match.over else len(self._roster.bots),
            "scores": self._scoreboard.rival_scores(self._setup.teams),
            "results": results,
            "votes": self._votes.tally() + self._owner.tally(),
            "caption": self._stage.round.caption,
            "watchable": bool(self._stage.round.watching.spawned) and not self._stage.round.paused,
        }

    def _row(self, seat: Seat) -> dict[str, Any]:
        who = {"id": seat.id, "name": seat.name, "team": self._setup.config.teams[seat.team]}
        # The class of an actor that cannot be seen is a secret too. Frames tell of those that can.
        key = None if self._setup.plugin.view else seat.actor_key
        return who | {"color": seat.color, "bot": seat.is_bot, "key": key}
