"""From what an author passes to a test or an environment, to a room's setup."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from vimp_host.game.loading import load_plugin
from vimp_host.game.plugin import Plugin
from vimp_host.game.preparation import prepare
from vimp_host.game.setup import Setup
from vimp_host.settings.layers import Layer

GameSource = Plugin | str | Path
MapSource = Mapping[str, Any] | str | Path

# A test or an agent may stand still for as long as it likes.
NO_IDLE_KICK = Layer("the defaults", {"idleKickTimeout": {"player": None, "spectator": None}})


def without_delay(setup: Setup, *, people: bool) -> Setup:
    """Its waiting room, if it has one, asks for nobody but the scripted `people`."""
    needed = int(people and setup.config.waiting_room > 0)
    return replace(setup, config=setup.config.model_copy(update={"waiting_room": needed}))


def setup_of(
    game: GameSource,
    *layers: Layer,
    map: MapSource | None = None,
    bots: int | None = None,
    reviewed: bool = False,
) -> Setup:
    """`map` is one of the game's, a file, or a map's data."""
    plugin = game if isinstance(game, Plugin) else load_plugin(game)
    if isinstance(map, Mapping):
        layers, map = (*layers, Layer("map", {"maps": {"given": dict(map)}})), "given"
    return prepare(plugin, layers, map=None if map is None else str(map), bots=bots, reviewed=reviewed)
