"""The whole boundary between a game and the host. Times are in seconds, angles in radians."""

from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from vimp_host.game.entity import Entity, Event
from vimp_host.game.player import Player
from vimp_host.settings.game import GameConfig
from vimp_host.world.physics import Crate
from vimp_host.world.terrain import Spawn, Terrain

CROWD = 40
"""With more players than this, not everything is news for everybody."""
SOUND_CUES = ("roundStart", "victory", "defeat", "frag", "death")
"""The host plays these, and a game need not have sounds for them."""
E = TypeVar("E", bound=Entity)
To = Player | str | Iterable[Player | str] | None
"""Who is told: a player, a team's name, or a list of those. None is everybody."""


class Hit(NamedTuple):
    """Where a ray ended. With no entity and no crate it met a wall, or ran its full length."""

    x: float
    y: float
    distance: float
    entity: Any = None
    crate: Crate | None = None


class Timer(Protocol):
    def cancel(self) -> None: ...


class Room(Protocol):
    """The handle that a game and its rules have as `self.room`."""

    config: GameConfig
    random: Random
    """The only randomness that a game may use, if its matches are to replay."""
    teams: Sequence[str]
    """The playing teams."""
    expansions: Sequence[str]
    extra_time: float
    """What the room's speed profile allows for a pause."""
    data: dict[str, Any]
    """Plain data that every client is sent. It lasts for as long as the room."""

    @property
    def params(self) -> Mapping[str, Any]:
        """The game's own data: `coreParams`, `friendlyFire`, `models`, `weapons`, `playerKeys`, `panel`."""

    @property
    def map(self) -> Terrain: ...

    @property
    def map_name(self) -> str: ...

    @property
    def options(self) -> Mapping[str, Any]: ...

    @property
    def scores(self) -> MutableMapping[str, Any]:
        """Each playing team's score in this match, which every player sees."""

    @property
    def keep(self) -> dict[str, Any]:
        """Plain data that lasts for the match. Everything else of a game's ends with the round."""

    @property
    def players(self) -> list[Player]:
        """People in their order of play, spectators too, then bots."""

    @property
    def host(self) -> Player | None:
        """Who runs the room: its creator, or their successor."""

    @property
    def time(self) -> float:
        """Since the round began."""

    @property
    def map_time_left(self) -> float: ...

    # Entities

    def add(self, entity: E) -> E: ...

    def remove(self, entity: Entity) -> None:
        """Removing twice does nothing. A living player's actor leaves through `kill` or `bench`."""

    def teleport(self, entity: Entity, x: float, y: float) -> None:
        """Puts it there. However short the way, nobody sees it or hits it in between."""

    def all(self, kind: type[E]) -> list[E]:
        """A new list, so it is safe to add and remove while looping over it."""

    def emit(self, event: Event, *, to: To = None) -> None:
        """Without `to`, one that has an `x` and a `y` goes to those who can see that place."""

    # The world

    def set_wall(self, column: int, row: int, solid: bool) -> None:
        """Closes or opens a tile of the ground, in this room and until the round ends."""

    @property
    def crates(self) -> Sequence[Crate]: ...

    def touching(self, entity: Entity, kind: type[E]) -> list[E]:
        """The others of a kind whose shapes touch this one's, on its level."""

    def overlap(
        self,
        x: float,
        y: float,
        radius: float,
        kind: type[E],
        *,
        level: int = 0,
        seen_by: Player | None = None,
    ) -> list[E]:
        """Those of a kind within a circle. `seen_by` tests them where that player saw them."""

    def ray(
        self,
        x: float,
        y: float,
        angle: float,
        length: float,
        kind: type[Entity] | None = None,
        *,
        level: int = 0,
        seen_by: Player | None = None,
    ) -> Hit:
        """The first wall, crate or entity of `kind` on a line.

        `seen_by` tests entities where that player saw them, and leaves out that player's own actor.
        """

    def push(self, target: Entity | Crate, impulse_x: float, impulse_y: float) -> None: ...

    def blast(self, x: float, y: float, radius: float, impulse: float, *, level: int = 0) -> None:
        """Throws bodies and crates away from a point."""

    # Players

    def spawn_points(self, team: str) -> Sequence[Spawn]: ...

    def set_team(self, player: Player, team: str) -> bool:
        """False if the team is full and has no bot to give up."""

    def spawn(self, player: Player, at: Spawn | None = None) -> None:
        """Gives them an actor from `Game.spawn`, by default at their team's first free point."""

    def kill(self, victim: Player, by: Player | None = None, *, remains: bool = False) -> None:
        """Reports a death, once. With `remains` the actor stays in the world until their next spawn."""

    def bench(self, player: Player) -> None:
        """Takes their actor away without a death."""

    def watch(self, player: Player, other: Player) -> None:
        """Points the camera of somebody who is not playing at another's actor, if the `View` allows that."""

    def rename(self, player: Player, name: str) -> None: ...

    def set_bots(self, count: int, team: str | None = None) -> None:
        """A change restarts the round. Bots go on one team, or are spread to even the teams out."""

    def record(self, who: Player | str, column: str, value: Any) -> None:
        """Writes to a player's or a team's scoreboard cell by the column's method, `+` or `=`."""

    def save(self, player: Player) -> None:
        """Stores their rank and state now, and closes one leaderboard entry. A round's end does too."""

    # Telling players

    def say(self, text: str, *, to: To = None) -> None:
        """A plain chat line."""

    def announce(self, code: str, *params: object, to: To = None) -> None:
        """A chat line by its code, such as `g:0`, which each client turns into text."""

    def banner(self, message: str | int, *params: object, to: To = None) -> None:
        """A message across the screen: text, or an index in the client config's `gameInform.list`."""

    def caption(self, text: str) -> None:
        """A line that stays on every screen for the round, until the next one. "" takes it away.

        A key's name in braces, such as `{fire}`, becomes "press Space" or "tap Fire".
        """

    def sound(self, name: str, *, to: To = None) -> None:
        """Plays a cue of `soundCues`, or a sound of the catalogue."""

    def shake(self, player: Player, intensity: float, seconds: float) -> None: ...

    def select_weapon(self, player: Player, name: str) -> None:
        """Marks one of their panel's cells as active."""

    def vote(
        self,
        name: str,
        *params: object,
        by: Player | None = None,
        options: Sequence[Any] | None = None,
        category: str | None = None,
        voters: To = None,
        seconds: float | None = None,
        then: Callable[[Any], object] | None = None,
    ) -> bool:
        """Opens a vote, whose winning option goes to `then`, or else `Game.on_vote`. False if it is refused.

        `name` is its question, or a template of the client config. A tie has None for its winner.
        """

    def log(self, text: str) -> None:
        """To the server's log and, in dev mode, each browser's console."""

    # Time and the match

    def after(self, seconds: float, call: Callable[..., object], *args: object) -> Timer: ...

    def every(self, seconds: float, call: Callable[..., object], *args: object) -> Timer: ...

    def countdown(self, seconds: float, call: Callable[[], object]) -> Timer:
        """Like `after`, and shown as the panel's time. It replaces an earlier one with the same `call`."""

    def restart_round(self) -> None:
        """Starts a new round, with a new `Game`, as soon as the present hook has returned."""

    def end_round(self, text: str = "", delay: float = 2) -> None:
        """Stops play, shows `text`, and starts a new round after `delay`."""

    def reset_scores(self) -> None: ...

    def end_match(self) -> None:
        """Stops play and shows the results. A rematch follows."""

    def replace_map(self, data: Mapping[str, Any]) -> None:
        """Reshapes the current map, for everybody, and restarts the round on it."""
