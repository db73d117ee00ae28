"""Finished matches, each written once, together with the ratings that it moves."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, select

from ..game.info import Entry, GameInfo, Rating, rating_changes
from .database import insert_new
from .schema import profiles, results

DETAILS_VERSION = 1

# By account: {"rating": after the match, "change": what the match added}.
Changes = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Result:
    game: str
    entries: Sequence[Entry]
    options: Mapping[str, Any]
    ended_at: float
    map: str = ""
    id: str = field(default_factory=lambda: uuid4().hex)


def record(connection: Connection, result: Result, info: GameInfo) -> Changes:
    """Stores a result and rates it. Given the same id again, it changes nothing and answers as before."""
    entries = [asdict(entry) for entry in result.entries]
    details = {
        "version": DETAILS_VERSION,
        "map": result.map,
        "options": dict(result.options),
        "entries": entries,
    }
    if not insert_new(
        connection, results, id=result.id, game=result.game, ended_at=result.ended_at, details=details
    ):
        return dict(connection.execute(select(results.c.ratings).filter_by(id=result.id)).scalar_one())

    nicks = {entry.account: entry.name for entry in result.entries if entry.account is not None}
    # Every host locks accounts in the same order, so two that share players cannot deadlock.
    before = {account: _locked_rating(connection, result.game, account) for account in sorted(nicks)}
    changes: Changes = {}
    for account, change in rating_changes(result.entries, info, result.options, before).items():
        rating, games = before[account].value + change, before[account].games + 1
        update = profiles.update().filter_by(game=result.game, account=account)
        connection.execute(update.values(nick=nicks[account], rating=rating, games=games))
        changes[account] = {"rating": rating, "change": change}
    connection.execute(results.update().filter_by(id=result.id).values(ratings=changes))
    return changes


def _locked_rating(connection: Connection, game: str, account: str) -> Rating:
    insert_new(connection, profiles, game=game, account=account)
    query = select(profiles.c.rating, profiles.c.games).filter_by(game=game, account=account)
    rating, games = connection.execute(query.with_for_update()).one()
    return Rating(rating, games) if games else Rating()
