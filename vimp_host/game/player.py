"""A participant, person or bot, as a game sees them."""

import inspect
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Protocol

from vimp_host.errors import UserError
from vimp_host.game.view import Camera
from vimp_host.world.shapes import checked

POINTER_NAMES = ("aim_x", "aim_y", "aiming", "double_tap")
STICK_NAMES = ("stick_x", "stick_y")
_DIRECTIONS = ("up", "down", "left", "right")

MAX_WINDOWS = 32


class Window(Protocol):
    name: str
    shown: dict[str, Any]


class Keys:
    """What a player is pressing: one bool for each of the game's keys, the pointer and the stick.

    `pressed.jump` is true only in the tick in which `jump` went down.

    A game may have a key named `pointing`, `pressed`, `stick_x` or `stick_y`, which takes that one's place.
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.aim_x = 0.0
        self.aim_y = 0.0
        self.aiming = False
        self.double_tap = False
        self.pointing = False
        self.stick_x = 0.0
        self.stick_y = 0.0
        released = dict.fromkeys(names, False)
        self.pressed: Any = SimpleNamespace(**released)
        for name in released:
            setattr(self, name, False)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> bool: ...


def within_reach(x: float, y: float) -> tuple[float, float]:
    """Shortened to a length of 1, to the same bits as in web/net/inputs.js."""
    length = max(1.0, math.sqrt(x * x + y * y))
    return x / length, y / length


def set_stick(keys: Keys, tilt: tuple[float, float] | None) -> None:
    """While no stick is tilted, the direction keys stand in for one."""
    if not tilt:
        up, down, left, right = (getattr(keys, name, False) for name in _DIRECTIONS)
        tilt = within_reach(right - left, down - up)
    keys.stick_x, keys.stick_y = tilt


def _watched(method: Any) -> Any:
    def call(cells: "Cells", *args: Any) -> Any:
        before, result = dict(cells), method(cells, *args)
        for name in before | cells:
            if before.get(name) != cells.get(name):
                cells.mark(name)
        return result

    return call


class Cells(dict[str, Any]):
    """Values by name that remember which of them changed. A missing one reads as 0."""

    __slots__ = ("changed", "report")

    def __init__(self, values: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(values)
        self.changed: dict[str, None] = {}
        self.report: tuple[set[int], int] = set(), 0
        """A set, and the number to put in it at each change. So nobody need look at every player's."""

    def __missing__(self, name: str) -> int:
        return 0

    def __setitem__(self, name: str, value: Any) -> None:
        if name not in self or self[name] != value:
            dict.__setitem__(self, name, value)
            self.mark(name)

    def mark(self, name: str) -> None:
        self.changed[name] = None
        self.report[0].add(self.report[1])

    def update(self, *args: Any, **values: Any) -> None:
        for name, value in dict(*args, **values).items():
            self[name] = value

    # A dict's own versions of these would bypass `__setitem__`.
    __ior__, __delitem__ = _watched(dict.__ior__), _watched(dict.__delitem__)
    setdefault, pop, popitem, clear = map(_watched, (dict.setdefault, dict.pop, dict.popitem, dict.clear))


@dataclass(slots=True, eq=False, repr=False)
class Player:
    """Change `score`, `rank`, `stats`, `panel`, `data` and `state` freely; the room changes the rest."""

    id: int
    name: str
    team: str
    is_bot: bool = False
    color: str = "#ffffff"
    alive: bool = False
    actor: Any = None
    """The entity that `Game.spawn` made, while it is in the room."""
    keys: Keys = field(default_factory=Keys)
    form: dict[str, Any] = field(default_factory=dict)
    """What they entered in the game's fields of the auth form."""
    settings: dict[str, Any] = field(default_factory=dict)
    stats: dict[str, Any] = field(default_factory=Cells)
    """Their scoreboard row, by column name. It lasts for the match."""
    panel: dict[str, Any] = field(default_factory=Cells)
    """Their panel values, refilled at each spawn."""
    rank: int = 0
    """Points that outlast the room and feed the leaderboards."""
    state: Any = None
    """Plain JSON data that is stored with their profile."""
    camera: Camera = field(default_factory=Camera)
    data: dict[str, Any] = field(default_factory=dict)
    """Plain data that only their own client is sent. It lasts for as long as they are in the room."""
    windows: dict[str, Any] = field(default_factory=dict)
    """What is on their screen, by name. Change it with `show` and `hide`."""
    _steering: tuple[float, float] | None = field(default=None, init=False)

    @property
    def score(self) -> Any:
        return self.stats["score"]

    @score.setter
    def score(self, value: float) -> None:
        self.stats["score"] = value

    def aim(self, x: float, y: float) -> None:
        """In `think`: presses a bot's pointer at a place in the world until it next thinks."""
        self.keys.aim_x, self.keys.aim_y, self.keys.aiming = x, y, True

    def show(self, window: Window) -> None:
        """Puts a `Button` on their HUD or opens a window, for this round. Showing it again updates it."""
        if not isinstance(getattr(window, "shown", None), dict):
            raise UserError(f"player.show takes a Button, Menu, Grid, Choice or Prompt, not {window!r}")
        if window.name not in self.windows and len(self.windows) >= MAX_WINDOWS:
            raise UserError(
                f"A player has at most {MAX_WINDOWS} windows and buttons; hide some, or use a Grid"
            )
        self.windows[window.name] = window.shown

    def hide(self, what: object = None) -> None:
        """Takes a window, its class or its name, or an action for its HUD buttons. With None it hides all."""
        name, action = (
            what if isinstance(what, str) else getattr(what, "name", None),
            getattr(what, "__name__", None),
        )
        if not (what is None or isinstance(name, str) or inspect.ismethod(what)):
            raise UserError(f"player.hide takes a window, its class, its name or an action, not {what!r}")
        for key, shown in list(self.windows.items()):
            if (what is None and "vote" not in shown) or key == name or shown.get("action", ...) == action:
                del self.windows[key]

    def steer(self, x: float, y: float) -> None:
        """In `think`: tilts a bot's stick until it next thinks. A length over 1 is shortened."""
        x, y = (checked(part, "Each number of steer(x, y)", -1e30, 1e30) for part in (x, y))
        self._steering = x, y

    def __repr__(self) -> str:
        return f"Player({self.id}, {self.name!r}, {self.team!r})"
