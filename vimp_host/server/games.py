"""The games that a process serves."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from vimp_host.errors import UserError
from vimp_host.game.loading import game_file, installed_file, load_plugin
from vimp_host.game.plugin import folder_of
from vimp_host.game.preparation import prepare
from vimp_host.game.setup import Setup
from vimp_host.server.settings import LobbySettings
from vimp_host.settings.layers import Layer

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    """A game as the command line gave it, with the defaults for each of its rooms."""

    source: str
    layers: Sequence[Layer] = ()
    map: str | None = None
    bots: int | None = None
    dev: bool = False
    lobby: LobbySettings = field(default_factory=LobbySettings)

    def load(self) -> "ServedGame":
        setup = prepare(load_plugin(self.source), self.layers, map=self.map, bots=self.bots, dev=self.dev)
        setup = self.lobby.tuned(setup)
        for warning in setup.warnings:
            log.warning("%s", warning, extra={"game": setup.plugin.id})
        # Encoding a large map would stall every room, so the first client to need it must not cause that.
        for map in setup.maps.values():
            map.message.encode_ahead()
            map.swap_message.encode_ahead()
        return ServedGame(setup.plugin.id, setup, self)


@dataclass(frozen=True, eq=False)
class ServedGame:
    id: str
    setup: Setup
    recipe: Recipe
    _warned: set[str] = field(default_factory=set)

    def warn_once(self, text: str) -> None:
        """However many rooms meet the mistake on that line."""
        if (line := text.partition(": ")[0]) not in self._warned:
            self._warned.add(line)
            log.warning("%s", text, extra={"game": self.id})

    @cached_property
    def fingerprint(self) -> str:
        """Covers what a client learns once, on joining. A room can move only where this is the same."""
        setup, config = self.setup, self.setup.config
        shape = [
            config.snapshot,
            {name: key.key for name, key in config.player_keys.items()},
            {name: field.key for name, field in config.panel.fields.items()},
            {name: column.key for name, column in config.stat.items()},
            config.teams,
            setup.state_fields(setup.actor),
            *([it["key"], it["state"]] for it in setup.client.get("movements", ())),
        ]
        return hashlib.sha256(json.dumps(shape, sort_keys=True).encode()).hexdigest()[:16]

    def reloaded(self) -> "ServedGame":
        """The game as its files are now. If they are broken this raises, and nothing has changed."""
        game = replace(self.recipe, source=editable_source(self.recipe.source)[0]).load()
        if game.id != self.id:
            raise UserError(
                f"The game's id has changed from {self.id!r} to {game.id!r}, which needs a restart."
            )
        return game


def load_games(recipes: Sequence[Recipe]) -> list[ServedGame]:
    games: dict[str, ServedGame] = {}
    for recipe in recipes:
        game = recipe.load()
        if game.id in games:
            raise UserError(
                f"{games[game.id].recipe.source} and {recipe.source} have the same id, {game.id!r}."
            )
        games[game.id] = game
    return list(games.values())


def editable_source(source: str) -> tuple[str, Path]:
    """How to load a game so that edits show, and its folder. Python imports an installed one only once."""
    if file := game_file(source):
        return source, file.parent
    if (file := installed_file(source)) and file == game_file(file.parent):
        return str(file.parent), file.parent
    folder = folder_of(load_plugin(source))
    return str(folder) if game_file(folder) else source, folder
