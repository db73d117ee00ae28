"""What a bot sees and what it does. Live play, the simulator, tests and training all use these."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any, NamedTuple

from vimp_host.errors import UserError
from vimp_host.game.interaction.arguments import for_the_wire
from vimp_host.world.terrain import Terrain

Row = Sequence[Any]


class Thing(SimpleNamespace):
    """An entity or an event, with its fields as attributes. An entity also has an `id`."""

    __slots__ = ("_key",)


class Participant(NamedTuple):
    id: int
    name: str
    team: str
    is_bot: bool
    score: float
    stats: Mapping[str, Any]
    """Their scoreboard row, by column name."""
    actor: Thing | None
    """None unless they are alive and in sight."""


class Camera(NamedTuple):
    x: float
    y: float
    zoom: float


class ChatLine(NamedTuple):
    """A player's line has a `name`. A system line has a `code` and its `params`."""

    text: str
    name: str | None = None
    code: str | None = None
    params: tuple[str, ...] = ()


class Refusal(NamedTuple):
    action: str
    reason: str


class Vote(NamedTuple):
    name: str
    title: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Action:
    """Everything that a bot does until it next acts. Keys that it leaves out are released."""

    keys: Iterable[str] = ()
    aim: tuple[float, float] | None = None
    """A point in the world to hold the pointer on."""
    double_tap: bool = False
    say: str | None = None
    vote: tuple[str, str] | None = None
    """A vote's name and the option to choose."""
    send: tuple[str, Mapping[str, Any]] | None = None
    """One of the game's actions, and its arguments."""
    hover: tuple[float, float] | None = None
    """A point to have the pointer over, unpressed. `aim` wins."""
    steer: tuple[float, float] | None = None
    """How to tilt the stick. A length over 1 counts as 1."""


Decision = Action | Iterable[str] | None
"""An action, or just the keys to hold."""
Policy = Callable[["Observation"], Decision]


@dataclass(frozen=True, init=False, repr=False)
class Observation:
    """One client's knowledge at one frame. It never changes, so another thread may read it.

    `events`, `chat`, `sounds`, `banners` and `refusals` hold what has come since the previous observation.
    """

    config: Mapping[str, Any]
    """The client config, as a browser gets it."""
    id: int | None
    frame: int
    time: float
    """The frame's Unix time, in seconds."""
    alive: bool
    camera: Camera | None
    """Where the middle of the screen is."""
    panel: Mapping[str, Any]
    team_stats: Mapping[str, Mapping[str, Any]]
    chat: Sequence[ChatLine]
    sounds: Sequence[str]
    banners: Sequence[str]
    vote: Vote | None
    results: Mapping[str, Any] | None
    map_name: str | None
    data: Mapping[str, Any]
    room_data: Mapping[str, Any]
    windows: Mapping[str, Mapping[str, Any]]
    refusals: Sequence[Refusal]
    _fields: Mapping[str, Sequence[str]]
    _rows: Mapping[str, Mapping[int, Row]]
    _happened: Sequence[tuple[str, Row]]
    _own_state: Mapping[str, float]
    _roster: Sequence[Mapping[str, Any]]
    _own_entry: Any
    """Ours in the roster, or None."""
    _seen_keys: Mapping[int, str]
    """What frames say each actor is. The roster is later with it, and in a game with a view silent."""
    _stats: Mapping[int, Mapping[str, Any]]
    _terrain: Callable[[], Terrain]

    def __init__(self, _parts: dict[str, Any] | None = None, /, **parts: Any) -> None:
        # One is made for every frame, and a frozen class's own way of setting its fields is slow.
        object.__setattr__(self, "__dict__", _parts or parts)

    @property
    def keys(self) -> list[str]:
        """The names of the game's keys."""
        return list(self.config["prediction"]["playerKeys"])

    @property
    def actor_keys(self) -> list[str]:
        """The snapshot keys that hold players' actors."""
        keys = [*(entry["key"] for entry in self._roster), *self._seen_keys.values()]
        return list(dict.fromkeys(filter(None, keys)))

    @property
    def map(self) -> Terrain:
        return self._terrain()

    @property
    def entities(self) -> dict[str, list[Thing]]:
        return {key: self.all(key) for key in self._rows}

    @cached_property
    def events(self) -> dict[str, list[Thing]]:
        events: dict[str, list[Thing]] = {key: [] for key in self._fields if key not in self._rows}
        for key, row in self._happened:
            events[key].append(Thing(**dict(zip(self._fields[key], row, strict=True))))
        return events

    def all(self, key: str) -> list[Thing]:
        """The entities or the events of one snapshot key, such as "coin" for a class `Coin`."""
        if key not in self._fields:
            raise UserError(f"The game has no {key!r}; it has {', '.join(self._fields)}.")
        return list(self._things(key).values()) if key in self._rows else self.events[key]

    @cached_property
    def players(self) -> list[Participant]:
        """Everybody in the room, spectators too."""
        return [self._participant(entry) for entry in self._roster]

    @property
    def _my_key(self) -> str | None:
        """The snapshot key of our own actor, while we are alive."""
        return (entry := self._own_entry) and self._key_of_actor(entry)

    @cached_property
    def player(self) -> Participant | None:
        return self._participant(entry) if (entry := self._own_entry) else None

    @property
    def me(self) -> Thing | None:
        """Our own actor, while we are alive."""
        return self.player.actor if self.player else None

    @property
    def score(self) -> float:
        return (self._own_entry and self._stats.get(self.id, {}).get("score")) or 0  # type: ignore[arg-type]

    @cached_property
    def allies(self) -> list[Thing]:
        """The living actors of our team-mates. In a game with one team there are none."""
        return [self._things(key)[id] for (key, id), is_ally in self._others().items() if is_ally]

    @cached_property
    def enemies(self) -> list[Thing]:
        """Every other living actor."""
        return [self._things(key)[id] for (key, id), is_ally in self._others().items() if not is_ally]

    def nearest(self, things: Iterable[Thing] | str) -> Thing | None:
        """The closest to us of some things, or of a snapshot key. None if we are dead or there are none."""
        things, me = self.all(things) if isinstance(things, str) else things, self.me
        if me is None:
            return None
        others = (thing for thing in things if thing is not me)
        return min(others, key=lambda thing: math.hypot(thing.x - me.x, thing.y - me.y), default=None)

    def __repr__(self) -> str:
        return f"Observation(frame={self.frame}, me={self.me}, score={self.score})"

    @cached_property
    def _made(self) -> dict[str, dict[int, Thing]]:
        return {}

    def _key_of_actor(self, entry: Mapping[str, Any]) -> str | None:
        """None unless that player is alive and in sight."""
        number = entry["id"]
        key: str = self._seen_keys.get(number) or entry["key"]
        alive = self.alive if number == self.id else self._stats.get(number, {}).get("status") != "dead"
        return key if alive and number in self._rows.get(key, ()) else None

    def _others(self) -> dict[tuple[str, int], bool]:
        """By key and id, whether each other living actor is an ally."""
        own = self._own_entry
        team = own["team"] if own and len(playing_teams(self.config)) > 1 else None
        others = [entry for entry in self._roster if entry is not own]
        return {(key, it["id"]): it["team"] == team for it in others if (key := self._key_of_actor(it))}

    def _things(self, key: str) -> dict[int, Thing]:
        if key not in self._made:
            names = (*self._fields[key], "id")
            self._made[key] = {
                number: Thing(**dict(zip(names, (*row, number), strict=True)))
                for number, row in self._rows[key].items()
            }
            for thing in self._made[key].values():
                thing._key = key
        return self._made[key]

    def _participant(self, entry: Mapping[str, Any]) -> Participant:
        number, key = entry["id"], self._key_of_actor(entry)
        stats = self._stats.get(number, {})
        actor = self._things(key)[number] if key else None
        if actor and number == self.id:
            # A row is rounded and may leave out velocities, which only their owner is told.
            vars(actor).update(self._own_state)
        team = next(name for name, team in self.config["teams"].items() if team == entry["team"])
        return Participant(number, entry["name"], team, entry["bot"], stats.get("score") or 0, stats, actor)


def buttons_in(windows: Mapping[str, Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Those that can be pressed, on the HUD or in a window."""
    rows = [row for window in windows.values() for row in window.get("rows", [window])]
    return [row for row in rows if not isinstance(row, str) and row["enabled"]]


def as_action(decision: Decision) -> Action:
    if isinstance(decision, Action):
        return decision
    if not (decision is None or isinstance(decision, Iterable)):
        raise UserError(f"A bot must answer with key names, an Action or None, not {decision!r}.")
    return Action(() if decision is None else decision)


def as_argument(value: Any) -> Any:
    """What is sent for an action's argument. A player goes by id, and an entity by key and id."""
    if isinstance(value, Participant):
        return value.id
    if isinstance(value, Thing):
        return [value._key, value.id] if hasattr(value, "_key") else getattr(value, "id", None)
    if isinstance(value, list | tuple):
        return [*map(as_argument, value)]
    if isinstance(value, Real) and not isinstance(value, int | float):
        return int(value) if isinstance(value, Integral) else float(value)
    return for_the_wire(value)


def movement_of(config: Mapping[str, Any], key: str | None) -> Mapping[str, Any]:
    """How an actor with that snapshot key is predicted. It is empty if it is not."""
    if "movements" not in config:
        return config.get("movement") or {}
    return next((movement for movement in config["movements"] if movement["key"] == key), {})


def playing_teams(config: Mapping[str, Any]) -> list[str]:
    return [team for team in config["teams"] if team != config["spectatorTeam"]]
