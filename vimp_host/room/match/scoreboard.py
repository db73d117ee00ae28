"""The scoreboard. It is worked out from the players' stats, so it cannot disagree with the roster."""

from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from typing import Any, NamedTuple

from vimp_host.errors import UserError
from vimp_host.game.player import Cells
from vimp_host.room.members import Roster, Seat
from vimp_host.room.values import shown
from vimp_host.settings.game import GameConfig

_COUNTED = ("score", "deaths")


class ScoreTable(NamedTuple):
    rows: dict[tuple[int, int], list[Any]]
    """By team id and game id."""
    heads: dict[int, list[Any]]

    def whole(self) -> list[Any]:
        return [*self.changes_since(None), True]

    def changes_since(self, old: "ScoreTable | None") -> list[Any]:
        old = old or ScoreTable({}, {})
        rows: list[Any] = [[str(id), team, None] for team, id in old.rows if (team, id) not in self.rows]
        rows += [[str(key[1]), key[0], row] for key, row in self.rows.items() if row != old.rows.get(key)]
        return [rows, [[team, head] for team, head in self.heads.items() if head != old.heads.get(team)]]


class Scoreboard:
    def __init__(self, config: GameConfig, roster: Roster) -> None:
        self._teams = config.teams
        self._columns = config.stat
        self._width = max((column.key + 1 for column in config.stat.values()), default=0)
        self._roster = roster
        self._table = ScoreTable({}, {})
        self._revision = -1
        self._changed_teams: set[int] = set()
        """Empty until a team's cell changes."""
        self._rival_scores: dict[str, Any] | None = None
        self.team_stats = {team: self._team_cells() for team in config.teams}
        self.reset()

    def reset(self) -> None:
        starting = {name: c.head_value for name, c in self._columns.items() if c.head_value is not None}
        for stats in self.team_stats.values():
            stats.clear()
            stats.update(starting)
        for seat in self._roster.everybody:
            seat.reset_stats(self._columns)
        self._revision = -1

    def record(self, who: Seat | str, name: str, value: Any) -> None:
        stats = self.team_stats[who] if isinstance(who, str) else who.stats
        if column := self._columns.get(name):
            adds = (column.head_method if isinstance(who, str) else column.body_method) == "+"
        else:
            adds = name in _COUNTED
        stats[name] = stats[name] + value if adds else value

    def table(self) -> ScoreTable:
        """The same object for as long as nothing has changed."""
        roster = self._roster
        if self._revision != roster.revision:
            changed, rows = sorted(roster.everybody, key=lambda seat: (self._teams[seat.team], seat.id)), {}
        elif roster.changed_stats or self._changed_teams:
            changed, rows = (
                [roster.by_number[number] for number in roster.changed_stats],
                dict(self._table.rows),
            )
        else:
            return self._table
        for seat in changed:
            seat.stats.changed.clear()
            rows[self._teams[seat.team], seat.id] = self._cells({**seat.stats, "name": seat.name})
        self._changed_teams.clear()
        self._rival_scores = None
        roster.changed_stats.clear()
        self._revision = roster.revision
        self._table = ScoreTable(rows, {number: self._head(team) for team, number in self._teams.items()})
        return self._table

    def rival_scores(self, teams: Sequence[str]) -> dict[str, Any] | None:
        if len(teams) < 2:
            return None
        if self._changed_teams or self._rival_scores is None:
            self._rival_scores = {it: shown(self.team_stats[it]["score"], "A team's score") for it in teams}
        return self._rival_scores

    def _team_cells(self, values: Iterable[tuple[str, Any]] = ()) -> Cells:
        cells = Cells(values)
        cells.report = self._changed_teams, 0
        return cells

    def _head(self, team: str) -> list[Any]:
        members = self._roster.members(team)
        values = dict(self.team_stats[team])
        for name, column in self._columns.items():
            if column.head_method == "#":
                values[name] = len(members)
            elif column.head_sync and column.head_method == "+":
                values[name] = sum(seat.stats[name] for seat in members)
            elif column.head_sync and members:
                values[name] = members[-1].stats.get(name)
        return self._cells(values)

    def _cells(self, values: dict[str, Any]) -> list[Any]:
        cells: list[Any] = [None] * self._width
        for name, column in self._columns.items():
            if values.get(name) is not None:
                cells[column.key] = shown(values[name], f"The scoreboard's {name!r}")
        while cells and cells[-1] is None:
            cells.pop()
        return cells

    def save(self) -> dict[str, Any]:
        return {team: dict(stats) for team, stats in self.team_stats.items()}

    def load(self, saved: dict[str, Any]) -> None:
        self.team_stats |= {team: self._team_cells(stats.items()) for team, stats in saved.items()}
        self._rival_scores = None


class TeamScores(MutableMapping[str, Any]):
    """The playing teams' score cells."""

    def __init__(self, scoreboard: Scoreboard, teams: Sequence[str]) -> None:
        self._stats = {team: scoreboard.team_stats[team] for team in teams}

    def __getitem__(self, team: str) -> Any:
        return self._stats[team]["score"]

    def __setitem__(self, team: str, score: Any) -> None:
        self._stats[team]["score"] = score

    def __delitem__(self, team: str) -> None:
        raise UserError("A team's score cannot be deleted; set it to 0")

    def __iter__(self) -> Iterator[str]:
        return iter(self._stats)

    def __len__(self) -> int:
        return len(self._stats)
