"""A room as the lobby, the cluster and the admin page may see it: a read-only copy."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class SeatSummary(NamedTuple):
    number: int
    id: int
    name: str
    team: str
    is_bot: bool
    account: str | None
    conn: int | None
    """None for a bot, and for a person whose connection is lost."""
    announced: bool
    """Whether they have ever finished the handshake."""
    extended: bool
    """Whether their client takes port 21."""
    rtt: float | None
    muted: bool
    alive: bool
    score: Any
    place: tuple[float, float]
    """Where their actor is, or last was."""


class RoomSummary(NamedTuple):
    tick: int
    map: str
    options: Mapping[str, Any]
    results: list[dict[str, Any]] | None
    """The rows of the results screen, while it is shown."""
    awaits_creator: bool
    """Whether a seat is being kept for whoever created the room."""
    match_over: bool
    first_round: bool
    people_count: int
    bot_count: int
    people: tuple[SeatSummary, ...]
    bots: tuple[SeatSummary, ...]
