"""Points by day, month and all time, and the boards that rank them. Every read follows an index."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Subquery, case, func, select

from .database import insert_new, put, upsert
from .schema import profiles, scores, tallies

PERIODS = ("day", "month", "all")
BOARDS = (*PERIODS, "rating")
TALLY_MEMORY = 7 * 24 * 3600
MAX_POINTS = 2**31 - 1

Row = dict[str, Any]
UNPLACED: Row = {"place": None, "score": 0}


@dataclass(frozen=True)
class Tally:
    """The points that a player earned in one round or life."""

    game: str
    account: str
    nick: str
    points: int
    closed_at: float
    id: str = field(default_factory=lambda: uuid4().hex)


def add(connection: Connection, tally: Tally) -> None:
    """Counts a positive tally once. A day keeps its best tally; a month and all time keep the sum."""
    if tally.points <= 0 or not insert_new(connection, tallies, id=tally.id, closed_at=tally.closed_at):
        return
    connection.execute(tallies.delete().where(tallies.c.closed_at < tally.closed_at - TALLY_MEMORY))
    put(connection, profiles, game=tally.game, account=tally.account, nick=tally.nick)
    points, kept = min(tally.points, MAX_POINTS), scores.c.score
    for period in PERIODS:
        merged = case((kept > points, kept), else_=points) if period == "day" else kept + points
        key = {"game": tally.game, "period": period_name(period, tally.closed_at), "account": tally.account}
        insert = upsert(connection, scores).values(**key, score=points)
        connection.execute(insert.on_conflict_do_update(index_elements=list(key), set_={"score": merged}))


def top(connection: Connection, game: str, board: str, now: float, limit: int = 10) -> list[Row]:
    """The best of a board as {place, account, nick, score}. Equal scores share a place."""
    ranked = _board(game, board, now)
    nick = select(profiles.c.nick).filter_by(game=game, account=ranked.c.account).scalar_subquery()
    query = select(ranked, nick.label("nick")).order_by(ranked.c.score.desc(), ranked.c.account.desc())
    rows = [row._asdict() for row in connection.execute(query.limit(limit))]
    points = [row["score"] for row in rows]
    return [{"place": points.index(row["score"]) + 1, **row} for row in rows]


def places(
    connection: Connection, game: str, board: str, now: float, accounts: Iterable[str]
) -> dict[str, Row]:
    """Each account's {place, score}; the place is None for one that is not on the board."""
    ranked, others = _board(game, board, now), _board(game, board, now)
    better = select(func.count()).select_from(others).where(others.c.score > ranked.c.score).scalar_subquery()
    found = dict.fromkeys(accounts, UNPLACED)
    for account, score, ahead in connection.execute(
        select(ranked, better).where(ranked.c.account.in_(found))
    ):
        found[account] = {"place": ahead + 1, "score": score}
    return found


def own_places(connection: Connection, game: str, account: str, now: float) -> dict[str, Row]:
    return {board: places(connection, game, board, now, [account])[account] for board in BOARDS}


def public(row: Row) -> Row:
    """A row of `top` as other players may see it."""
    return {name: row[name] for name in ("place", "nick", "score")}


def _board(game: str, board: str, now: float) -> Subquery:
    if board == "rating":
        rated = select(profiles.c.account, profiles.c.rating.label("score")).filter_by(game=game)
        return rated.where(profiles.c.rating.is_not(None)).subquery()
    scored = select(scores.c.account, scores.c.score)
    return scored.filter_by(game=game, period=period_name(board, now)).subquery()


def period_name(period: str, moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime(
        {"day": "%Y-%m-%d", "month": "%Y-%m", "all": "all"}[period]
    )
