"""What is kept about one account in one game.

Guests are free to make, so a guest's new profile expires. It is kept for good once they have earned anything,
or have both played and chosen preferences.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from ..game.info import Rating
from .database import insert_new, put
from .schema import profiles, scores

GUEST_LIFETIME = 90 * 24 * 3600
_PRUNED_AT_ONCE = 50


@dataclass(frozen=True)
class Profile:
    """`rank` is the points of all time. `state` and `preferences` are None until they are first saved."""

    rank: int = 0
    rating: Rating = field(default_factory=Rating)
    state: Any = None
    preferences: Any = None


def load(connection: Connection, game: str, account: str) -> Profile:
    rank = connection.scalar(select(scores.c.score).filter_by(game=game, period="all", account=account)) or 0
    row = connection.execute(select(profiles).filter_by(game=game, account=account)).first()
    if row is None:
        return Profile(rank)
    return Profile(rank, Rating(row.rating, row.games) if row.games else Rating(), row.state, row.preferences)


def save_state(connection: Connection, game: str, account: str, state: Any) -> None:
    put(connection, profiles, game=game, account=account, state=state)


def change_preferences(
    connection: Connection,
    game: str,
    account: str,
    change: Callable[[Any], Any],
    guest_at: float | None = None,
) -> Any:
    """The row is locked meanwhile, so changes through two hosts both count. Returns what was stored.

    `guest_at` is the time, if the account is a guest's.
    """
    is_new, before, expires_at = _locked(connection, game, account, guest_at)
    # Only playing makes a profile with no preferences.
    is_kept = expires_at is None or (before is None and not is_new)
    expires_at = None if is_kept or guest_at is None else guest_at + GUEST_LIFETIME
    changed = change(before)
    put(connection, profiles, game=game, account=account, preferences=changed, expires_at=expires_at)
    return changed


def note_guest_played(connection: Connection, game: str, account: str, now: float) -> None:
    is_new, preferences, expires_at = _locked(connection, game, account, now)
    if expires_at is not None and not is_new:
        expires_at = now + GUEST_LIFETIME if preferences is None else None
        put(connection, profiles, game=game, account=account, expires_at=expires_at)


def _locked(
    connection: Connection, game: str, account: str, guest_at: float | None
) -> tuple[bool, Any, float | None]:
    """Whether the profile has just been made, its preferences, and when it expires."""
    expires_at = None if guest_at is None else guest_at + GUEST_LIFETIME
    is_new = insert_new(connection, profiles, game=game, account=account, expires_at=expires_at)
    if is_new and guest_at is not None:
        _prune(connection, guest_at)
    query = select(profiles.c.preferences, profiles.c.expires_at).filter_by(game=game, account=account)
    preferences, expires_at = connection.execute(query.with_for_update()).one()
    return is_new, preferences, expires_at


def _prune(connection: Connection, now: float) -> None:
    """Each new guest clears away many old ones, so nothing need wake an idle server for it."""
    column = profiles.c
    has_earned = (column.nick != "") | (column.games > 0) | column.state.is_not(None)
    expired = select(column.game, column.account, has_earned).where(column.expires_at < now)
    batch = expired.order_by(column.expires_at).limit(_PRUNED_AT_ONCE).with_for_update(skip_locked=True)
    for game, account, is_kept in connection.execute(batch).all():
        statement = profiles.update().values(expires_at=None) if is_kept else profiles.delete()
        connection.execute(statement.filter_by(game=game, account=account))
