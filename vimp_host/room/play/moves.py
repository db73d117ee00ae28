"""Runs `move` for every actor."""

from collections.abc import Iterable, Mapping

from vimp_host.game.entity import Entity
from vimp_host.game.movement import Movement
from vimp_host.game.player import Keys
from vimp_host.native import twin


@twin
class Moves:
    """An actor of a class that has no `move` is passed over."""

    def __init__(self, moves: Mapping[type, Movement]) -> None:
        self._plain = {kind: it.function for kind, it in moves.items() if not it.takes_time}
        self._timed = {kind: it.function for kind, it in moves.items() if it.takes_time}

    def run(
        self, driven: Iterable[tuple[Entity | None, Keys]], dt: float, time: float, has_slept: bool = False
    ) -> None:
        """If the room `has_slept` since its last tick, the twin first asks for the actors' memory."""
        plain, timed = self._plain, self._timed
        for actor, keys in driven:
            if (kind := type(actor)) in plain:
                plain[kind](actor, keys, dt)
            elif kind in timed:
                timed[kind](actor, keys, dt, time)
