"""The class that a game subclasses."""

import sys
from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import Any, ClassVar

from vimp_host.game.entity import Entity
from vimp_host.game.player import Player
from vimp_host.game.room import Hit, Room, To
from vimp_host.world.terrain import Spawn


class Game:
    """One round of a game. Each round gets a new instance."""

    room: Room
    _defining_modules: ClassVar[tuple[ModuleType, ...]] = ()

    def __init_subclass__(cls, **arguments: Any) -> None:
        super().__init_subclass__(**arguments)
        # Noted now, because loading the file again puts other modules under these names.
        modules = (sys.modules.get(base.__module__) for base in cls.__mro__ if base not in Game.__mro__)
        cls._defining_modules = tuple(filter(None, modules))

    def start(self) -> None:
        """The round begins, in an empty world, before anybody has spawned."""

    def spawn(self, player: Player, at: Spawn) -> Entity | None:
        """Makes a player's actor. In a game with no `move`, None lets them play without one."""
        return None

    def tick(self, dt: float) -> None:
        """Runs every step, after movement and physics."""

    def think(self, bot: Player) -> Iterable[str]:
        """The keys that a living bot holds until it is next asked, ten times a second by default."""
        return ()

    def on_key(self, player: Player, key: str) -> str | None:
        """A player pressed a key. They are alive, unless the key's `when` says otherwise.

        Text that it returns is shown to them as the reason why not.
        """
        return None

    def on_aim(self, player: Player, x: float, y: float) -> None:
        """A living player pressed, dragged or released the pointer, or moved one that hovers."""

    def on_contact(self, a: Any, b: Any, strength: float) -> None:
        """Two bodies have begun to touch, closing at the speed `strength`. That parameter may be left out.

        The class of `a` is the one that is declared first. `b` is None for a wall or a crate.
        """

    def on_fire(self, projectile: Any) -> None:
        """A trigger is about to launch it. Any of its fields may be set, and `room.remove` stops it."""

    def on_hit(self, projectile: Any, hit: Hit) -> None:
        """It met an entity, a crate, or with neither a wall. It has left the room."""

    def on_join(self, player: Player) -> None:
        """A person has loaded the map. Bots, and those who were here before the round, just spawn."""

    def on_chat(self, player: Player, text: str) -> To:
        """Who hears a line: a player, a team's name or a list of those. None is everybody."""
        return None

    def on_settings(self, player: Player) -> None:
        """They changed `player.settings`."""

    def on_leave(self, player: Player) -> None: ...

    def on_death(self, victim: Player, killer: Player | None) -> None:
        """`victim.actor` is still there."""

    def on_despawn(self, player: Player) -> None:
        """`player.actor` is about to leave the world during the round, for whatever reason."""

    def on_vote(self, name: str, winner: str | None, params: Sequence[str]) -> None:
        """A vote that the game started has ended. With no ballots there is no winner."""

    def on_match_end(self) -> str | None:
        """The match is ending, on time or not. Text that it returns is the headline of the results."""
        return None

    def result(self, player: Player) -> float | tuple[float, int]:
        """Their score in the match's results, or that and a tie-breaker.

        With rival teams, a team stands together: by its own score, then by its players' sum.
        """
        if len(self.room.teams) > 1:
            team = [other for other in self.room.players if other.team == player.team]
            return self.room.scores[player.team], int(sum(other.score for other in team))
        return player.score, 0


def modules_of(game: type) -> Sequence[ModuleType]:
    """Where a game class and its bases were written, its own first."""
    return getattr(game, "_defining_modules", ())
