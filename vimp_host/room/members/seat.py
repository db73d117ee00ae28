"""A player as the room knows them."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from vimp_host.errors import UserError
from vimp_host.game.player import POINTER_NAMES, Cells, Player
from vimp_host.room.events import Earned, Notice
from vimp_host.room.members.channel import Channel
from vimp_host.room.summary import SeatSummary
from vimp_host.room.values import state_text
from vimp_host.settings.game import StatColumn

WEAPON = ""
"""No panel field can have this name, so it stands for the active weapon among a panel's changes."""


@dataclass(slots=True, eq=False, repr=False)
class Seat(Player):
    stats: Cells = field(default_factory=Cells)
    panel: Cells = field(default_factory=Cells)

    number: int = 0
    channel: Channel = field(default_factory=Channel)
    announced: bool = False
    account: str | None = None
    named_by_token: bool = False
    joined_at: float = 0.0
    active_at: float = 0.0
    moved_at: float = 0.0
    """When they came to their present team."""
    awaits_join: bool = True
    """Whether `on_join` is due once they have loaded the map."""
    choices: dict[str, Any] = field(default_factory=dict)
    """Every setting that they have chosen, those of other teams too."""
    muted: bool = False
    allowances: dict[str, float] = field(default_factory=dict)
    saved_rank: int = 0
    saved_state: str = "null"
    held: list[str] = field(default_factory=list)
    tilt: tuple[float, float] | None = None
    hovering: bool = False
    watching: int | None = None
    actor_key: str | None = None

    # The rest ends with the round, so a checkpoint leaves it out.
    spawn_index: int | None = None
    last_place: tuple[float, float] = (0.0, 0.0)
    weapon: str | None = None

    @property
    def place(self) -> tuple[float, float]:
        """Where their actor is, or last was."""
        return (self.actor.x, self.actor.y) if self.actor else self.last_place

    def reset_stats(self, columns: Mapping[str, StatColumn]) -> None:
        latency = {"latency": self.stats["latency"]} if "latency" in self.stats else {}
        self.stats.clear()
        self.stats |= latency
        self.stats |= {name: c.body_value for name, c in columns.items() if c.body_value is not None}

    def summary(self) -> SeatSummary:
        who = self.number, self.id, self.name, self.team, self.is_bot, self.account
        link = self.channel.conn, self.announced, self.channel.extended, self.channel.rtt
        return SeatSummary(*who, *link, self.muted, self.alive, self.score, self.place)

    def save_profile(self, notify: Callable[[Notice], None]) -> None:
        text = state_text(self.state)
        points, changed = int(self.rank - self.saved_rank), text != self.saved_state
        self.saved_rank, self.saved_state = self.rank, text
        if self.account and (points or changed):
            notify(Earned(self.account, self.name, points, json.loads(text) if changed else None))

    def save(self) -> dict[str, Any]:
        pointer = {name: getattr(self.keys, name) for name in POINTER_NAMES}
        saved = {key: getattr(*self._home_of(key)) for key in _SAVED}
        saved |= {key: value for key in ("tilt", "hovering") if (value := getattr(self, key))}
        return saved | {"stats": dict(self.stats), "pointer": pointer}

    def load(self, saved: dict[str, Any]) -> None:
        for key in (*_SAVED, "stats"):
            setattr(*self._home_of(key), saved[key])
        self.tilt, self.hovering = tuple(saved.get("tilt", ())) or None, saved.get("hovering", False)
        for name, value in [*saved["pointer"].items(), *((key, True) for key in self.held)]:
            setattr(self.keys, name, value)

    def _home_of(self, key: str) -> tuple[object, str]:
        return self.channel if key in _OF_CHANNEL else self, "number" if key == "seat" else key


def _assignable(name: str) -> Any:
    """A dict that is assigned to a seat becomes its cells, so that changes are still noticed."""
    slot = getattr(Player, name)

    def assign(seat: Seat, values: Mapping[str, Any]) -> None:
        if not isinstance(values, Mapping):
            raise UserError(f"player.{name} must be a dict, not {values!r}")
        old: Any = getattr(seat, name, Cells())
        if values is not old:
            slot.__set__(seat, cells := Cells(values.items()))
            cells.report = old.report
            for key in (*old.changed, *old, *cells):
                cells.mark(key)

    return property(slot.__get__, assign)


Seat.stats, Seat.panel = _assignable("stats"), _assignable("panel")  # type: ignore[misc]
# An author who mistypes a field should read the name that the manual uses.
Seat.__name__ = "Player"

_PINGS = ("rtt", "smoothed_rtt", "ping_id", "pinged_at", "missed_pings")
_OF_CHANNEL = (
    "conn",
    "phase",
    "extended",
    "input_seq",
    "view_lag",
    "sync",
    "returning",
    "said",
    "warned",
    *_PINGS,
)
_SAVED = (
    *("id", "name", "team", "is_bot", "color", "form", "settings", "rank", "state"),
    *("seat", "conn", "phase", "extended", "announced", "account", "named_by_token"),
    *("joined_at", "active_at", "muted", "allowances", "saved_rank", "saved_state"),
    *(*_PINGS, "held", "input_seq", "view_lag", "watching", "actor_key"),
    *("moved_at", "awaits_join", "choices", "sync", "returning", "said", "warned", "data"),
)
