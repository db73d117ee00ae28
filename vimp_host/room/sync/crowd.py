"""Keeps the scoreboard and the roster cheap in a room of hundreds."""

from typing import Any

from vimp_host.game.room import CROWD
from vimp_host.room.match import ScoreTable

_ROWS_A_SECOND = 24
_LEADERS = 10


class Trickle:
    """The scoreboard as everybody is sent it: the leaders each second, and the other rows in turn."""

    def __init__(self, score_column: int | None) -> None:
        self._column = score_column
        self._sent = self._seen = ScoreTable({}, {})
        self._turns: list[tuple[int, int]] = []

    def follow(self, table: ScoreTable, is_due: bool) -> ScoreTable:
        """Who is in it is always right. The rest changes only when that `is_due`, once a second."""
        sent = self._sent.rows
        if len(table.rows) <= CROWD:
            self._sent = table
        elif is_due or (table is not self._seen and sent.keys() != table.rows.keys()):
            fresh = self._freshest(table) if is_due else ()
            rows = {key: row if key in fresh else sent.get(key, row) for key, row in table.rows.items()}
            self._sent = ScoreTable(rows, table.heads)
        self._seen = table
        return self._sent

    def _freshest(self, table: ScoreTable) -> set[tuple[int, int]]:
        sent, rows = self._sent.rows, table.rows
        # Somebody who has lost the lead must not seem to keep it.
        leaders = {key for held in (rows, sent) for key in self._leaders(held)}
        fresh = {key for key in leaders if rows.get(key) != sent.get(key)}
        self._turns = self._turns or list(rows)
        while self._turns and len(fresh) < _ROWS_A_SECOND:
            if rows.get(key := self._turns.pop()) != sent.get(key):
                fresh.add(key)
        return fresh

    def _leaders(self, rows: dict[tuple[int, int], list[Any]]) -> list[tuple[int, int]]:
        def score(key: tuple[int, int]) -> Any:
            cell = rows[key][self._column :][:1] if self._column is not None else []
            return cell[0] if cell and isinstance(cell[0], int | float) else 0

        return sorted(rows, key=score, reverse=True)[:_LEADERS]


def roster_changes(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> dict[str, Any] | None:
    """None if applying them would give another order than `new` has: people, then bots, newcomers last."""
    before, after = ({row["id"]: row for row in rows} for rows in (old, new))
    kept = [after[id] for id in before if id in after] + [
        row for id, row in after.items() if id not in before
    ]
    if sorted(kept, key=lambda row: row["bot"]) != new:
        return None
    return {
        "rows": [row for id, row in after.items() if before.get(id) != row],
        "gone": [*before.keys() - after],
    }
