"""A player as the room knows them."""

from collections import deque
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from vimp_host.game.player import Cells, Player
from vimp_host.wire.messages import Message

_MAX_MAIL = 100


class Phase(IntEnum):
    """What a client was last sent, and so which answer is due."""

    CONFIG = 0
    FORM = 1
    ACCEPTED = 2
    MAP = 3
    FIRST_SHOT = 4
    READY = 5


READY = int(Phase.READY)
"""For the hot paths, where looking up an enum's member costs more than the test."""


@dataclass(slots=True, eq=False, repr=False)
class Seat(Player):
    stats: Cells = field(default_factory=Cells)
    panel: Cells = field(default_factory=Cells)

    seat: int = 0
    conn: int | None = None
    """None for a bot, and for a person whose connection is lost."""
    phase: int = Phase.ACCEPTED
    extended: bool = False
    """Whether the client asked for port 21."""
    announced: bool = False
    account: str | None = None
    named_by_token: bool = False
    joined_at: float = 0.0
    active_at: float = 0.0
    playing_since: float | None = None
    muted: bool = False
    allowances: dict[str, float] = field(default_factory=dict)
    saved_rank: int = 0
    saved_state: str = "null"

    rtt: float | None = None
    smoothed_rtt: float = 100.0
    ping_id: int = 0
    pinged_at: float | None = None
    missed_pings: int = 0

    held: list[str] = field(default_factory=list)
    input_seq: int = 0
    view_lag: float | None = None
    """How far in the past they saw the world at their last press, if their client says."""
    watching: int | None = None
    actor_key: str | None = None

    # The rest ends with the round, or is only on its way to the client, so a checkpoint leaves it out.
    spawn_index: int | None = None
    last_place: tuple[float, float] = (0.0, 0.0)
    weapon: str | None = None
    camera_reset: bool = False
    shake: str | None = None
    arrival: Any = None
    """Until their first frame: the entities and the scoreboard that they were given on loading."""
    mail: deque[Message] = field(default_factory=lambda: deque(maxlen=_MAX_MAIL))

    @property
    def ready(self) -> bool:
        return self.phase == READY

    def save(self) -> dict[str, Any]:
        pointer = {name: getattr(self.keys, name) for name in _POINTER}
        return {name: getattr(self, name) for name in _SAVED} | {
            "stats": dict(self.stats),
            "pointer": pointer,
        }

    def load(self, saved: dict[str, Any]) -> None:
        for name in _SAVED:
            setattr(self, name, saved[name])
        self.stats = Cells(saved["stats"].items())
        for name, value in [*saved["pointer"].items(), *((key, True) for key in self.held)]:
            setattr(self.keys, name, value)


# An author who mistypes a field should read the name that the manual uses.
Seat.__name__ = "Player"

_POINTER = ("aim_x", "aim_y", "aiming", "double_tap")
_SAVED = (
    *("id", "name", "team", "is_bot", "color", "form", "settings", "rank", "state"),
    *("seat", "conn", "phase", "extended", "announced", "account", "named_by_token"),
    *("joined_at", "active_at", "playing_since", "muted", "allowances", "saved_rank", "saved_state"),
    *("rtt", "smoothed_rtt", "ping_id", "pinged_at", "missed_pings"),
    *("held", "input_seq", "view_lag", "watching", "actor_key"),
)
