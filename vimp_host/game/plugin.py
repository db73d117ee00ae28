"""The declaration of a game: everything that the host needs to know about it."""

import inspect
import string
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from vimp_host.errors import UserError
from vimp_host.game.commands import Command
from vimp_host.game.entity import Entity, Event, Record
from vimp_host.game.game import Game, modules_of
from vimp_host.game.info import GameInfo
from vimp_host.game.movement import Movement
from vimp_host.game.projectile import Projectile
from vimp_host.game.rules import Respawn, Rules
from vimp_host.game.view import View
from vimp_host.wire.codes import ENGINE_API_VERSION

_NAMED_CODES = {
    "Shift": 16,
    "Control": 17,
    "Space": 32,
    "Left": 37,
    "Up": 38,
    "Right": 39,
    "Down": 40,
    "MouseLeft": 1,
    "MouseRight": 2,
    "MouseMiddle": 4,
    "WheelUp": 256,
    "WheelDown": 257,
}
_KEY_CODES = {character: ord(character) for character in string.ascii_uppercase + string.digits} | {
    name.upper(): code for name, code in _NAMED_CODES.items()
}
Pointer = Literal["auto", "press", "hover", "none"]
When = Literal["alive", "dead", "always"]


class Key:
    """A game key and the buttons that press it: letters, digits, Space, Shift, Control, the arrows
    Up, Down, Left and Right, MouseLeft, MouseRight, MouseMiddle, WheelUp and WheelDown.
    A `once` key is down for one tick a press.

    `when` says whether it works while its player is alive, while they are on a team but not alive, or both.
    """

    def __init__(self, *buttons: str, once: bool = False, when: When = "alive") -> None:
        if when not in get_args(When):
            raise UserError(f"Key(when={when!r}): write one of {', '.join(map(repr, get_args(When)))}")
        for button in buttons:
            if isinstance(button, list | tuple):
                raise UserError(f"Key({button!r}): write Key({', '.join(map(repr, button))}), with no list")
            if not isinstance(button, str) or button.upper() not in _KEY_CODES:
                named = ", ".join(_NAMED_CODES)
                raise UserError(f"Key({button!r}): a button is a letter, a digit or one of {named}")
        self.codes = tuple(_KEY_CODES[button.upper()] for button in buttons)
        self._buttons, self.once, self.when = buttons, once, when


@dataclass(frozen=True)
class Bar:
    """A panel value that is drawn as a bar, and is full at each spawn."""

    full: float = 100


@dataclass(frozen=True, eq=False)
class Plugin:
    """A game's module offers one of these as `plugin`."""

    id: str
    game: type[Game]
    _: KW_ONLY
    move: Movement | Sequence[Movement] | None = None
    """Of a list, each moves the class that annotates its `me`, and `spawn` may return any entity."""
    teams: Sequence[str] = ()
    """The playing teams. With none, it is everybody for themselves."""
    maps: Mapping[str, Any] = field(default_factory=dict)
    """By name: a map object, or the path of a file from the game's folder."""
    view: View | None = None
    """What each player is sent of the world. With None they all get everything."""
    gravity: float = 0
    """How hard bodies are pulled down the screen, in units a second squared. With it, maps are side-on."""
    bots: int = 0
    waiting_room: int = 0
    """How many players must be ready before a match starts."""
    rules: Rules = field(default_factory=Respawn)
    keys: Mapping[str, Key] = field(default_factory=dict)
    """`up`, `down`, `left` and `right` need no entry if `move` reads them."""
    pointer: Pointer = "auto"
    """By default it is "press" if the game reads it. With "hover" it also follows an unpressed mouse."""
    panel: Mapping[str, float | str | Bar] = field(default_factory=dict)
    commands: Mapping[str, Command] = field(default_factory=dict)
    entities: Sequence[type[Entity | Event]] = ()
    """Needed only for classes that are not names in the game class's module."""
    config: Mapping[str, Any] = field(default_factory=dict)
    """The `gameConfig`, merged over the host's defaults."""
    client: Mapping[str, Any] = field(default_factory=dict)
    """The game's half of the client config."""
    auth: Mapping[str, Any] = field(default_factory=dict)
    validators: Mapping[str, Callable[[Any], object]] = field(default_factory=dict)
    info: GameInfo | None = None
    """Options, settings, displays and ratings. A game with `info` ends each map on a results screen."""
    check_params: Callable[[Mapping[str, Any]], object] | None = None
    """Gets `room.params` at load, and raises `UserError` if an operator's value will not do."""
    title: str = ""
    version: str = "0.1.0"
    api: int = ENGINE_API_VERSION
    requires: Sequence[str] = ()
    on_shutdown: Callable[[], object] | None = None
    carries_progress: bool = False
    """Whether a match can go on in a new round, and so on another server. If not, a deploy ends it."""


def title_of(plugin: Plugin) -> str:
    return str(plugin.title or "") or plugin.id.replace("_", " ").replace("-", " ").title()


def folder_of(plugin: Plugin) -> Path:
    """Where its `assets` folder and its relative map paths are."""
    try:
        return Path(inspect.getfile(plugin.game)).resolve().parent
    except (OSError, TypeError):
        return Path.cwd()


def lists_moves(plugin: Plugin) -> bool:
    """Whether each class of actor is predicted in its own way."""
    return isinstance(plugin.move, list | tuple) and bool(plugin.move)


def moves_of(plugin: Plugin) -> list[Movement]:
    given = plugin.move if isinstance(plugin.move, list | tuple) else [plugin.move]
    return [move for move in given if isinstance(move, Movement)]


def kinds_of(plugin: Plugin) -> list[type[Record]]:
    """Its entity and event classes, in the order in which they were declared."""
    found = [value for module in modules_of(plugin.game) for value in vars(module).values()]
    found += [*plugin.entities, *(move.actor for move in moves_of(plugin))]
    kinds = (kind for kind in found if isinstance(kind, type) and issubclass(kind, Entity | Event))
    return [kind for kind in dict.fromkeys(kinds) if kind not in (Entity, Event, Projectile)]
