"""A plugin with its config resolved and its maps read: all that a room needs, made before it opens."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from vimp_host.game.derived.actors import UNMOVED_STATE, Motion, body_json, move_for
from vimp_host.game.derived.defaults import auth_form, default_client, keys_of
from vimp_host.game.derived.input_reads import reads_stick
from vimp_host.game.derived.maps import GameMap, playing_teams
from vimp_host.game.entity import Entity, Record, field_names, is_always_visible, key_of, looks_of
from vimp_host.game.findings import Finding
from vimp_host.game.game import Game
from vimp_host.game.info import GameInfo
from vimp_host.game.movement import Movement, module_of
from vimp_host.game.plugin import Key, Plugin, lists_moves, moves_of, title_of
from vimp_host.game.projectile import Projectile, projectiles_among, projectiles_json
from vimp_host.game.rules import Respawn
from vimp_host.settings.derived import build_client_config, client_defaults, fall_time, game_params
from vimp_host.settings.game import GameConfig, room_config
from vimp_host.settings.layers import Layer, deep_merge, table_at
from vimp_host.wire.header import STATE_SIZE
from vimp_host.wire.schema import Schema

MAX_SEATS = 255
HASH_VERSION = 3
"""Covers all that a recording's hashes depend on: format 5's bytes, ids, physics steps, and the order of rows
and of query results. A change to any of them raises it, and keeps the old way for older recordings."""


@dataclass(frozen=True, eq=False)
class Setup:
    """It never changes, so rooms share it."""

    plugin: Plugin
    layers: Sequence[Layer]
    config: GameConfig
    info: GameInfo
    schema: Schema
    maps: Mapping[str, GameMap]
    assets: Path
    asset_names: frozenset[str]
    kinds: list[type[Record]]
    findings: Sequence[Finding] = ()
    hash_version: int = HASH_VERSION

    @property
    def warnings(self) -> list[str]:
        return [str(finding) for finding in self.findings]

    @property
    def as_0_1(self) -> bool:
        """Whether this replays a recording of 0.1, in which the room must decide everything as it did."""
        return self.hash_version == 1

    def for_room(self, settings: Mapping[str, Any]) -> "Setup":
        return replace(self, config=room_config(self.config, settings))

    def dump(self) -> dict[str, Any]:
        """Plain data from which `restore` makes the same setup without any map file."""
        config = self.config.model_copy(update={"maps": {}}).dump() | {
            "maps": {name: entry.terrain.data for name, entry in self.maps.items()}
        }
        return {"config": config, "info": self.info.dump()}

    @cached_property
    def teams(self) -> list[str]:
        return playing_teams(self.config)

    @cached_property
    def team_labels(self) -> dict[str, str]:
        """The names that players see, as web/sdk/teams.js has them."""
        looks = {team: table_at(self.client, "teamLooks", team) for team in self.config.teams}
        return {team: str(look.get("label", team[:1].upper() + team[1:])) for team, look in looks.items()}

    @cached_property
    def images(self) -> dict[str, Path]:
        return {name: path for entry in self.maps.values() for name, path in entry.images.items()}

    @cached_property
    def image_names(self) -> set[str]:
        """Its maps' images, and those in `assets/img`."""
        return {*self.images, *(name[4:] for name in self.asset_names if name.startswith("img/"))}

    @cached_property
    def auth(self) -> dict[str, Any]:
        return auth_form(self.plugin)

    @cached_property
    def params(self) -> dict[str, Any]:
        return game_params(self.config)

    @property
    def fall_time(self) -> float:
        return float(fall_time(self.config))

    @cached_property
    def interpolation_delay(self) -> float:
        """How far in the past a client draws the world, in milliseconds."""
        return float(self.client["interpolation"]["delay"])

    @cached_property
    def banner_code(self) -> int:
        """The template of `gameInform` that shows any text."""
        return len(self.client["gameInform"]["list"]) - 1

    @cached_property
    def sound_names(self) -> frozenset[str]:
        return frozenset(table_at(self.client, "parts", "sounds", "sounds"))

    @cached_property
    def vote_templates(self) -> dict[str, list[Any] | None]:
        """Each vote that clients can show, and its options if they are fixed."""
        templates = table_at(self.client, "modules", "vote", "params", "templates")
        return {name: _fixed_options(template) for name, template in templates.items() if template}

    def vote_title(self, name: str, params: Sequence[str]) -> str:
        """Its template's, or else the name itself, with the parameters in place of `{0}` and so on."""
        template = table_at(self.client, "modules", "vote", "params", "templates").get(name) or [name]
        values = {f"{{{index}}}": param for index, param in enumerate(params)}
        return re.sub(r"\{\d+\}", lambda mark: values.get(mark[0], mark[0]), str(template[0]))

    @cached_property
    def moves(self) -> list[Movement]:
        return [
            move
            for move in moves_of(self.plugin)
            if move.actor in self.kinds and issubclass(move.actor, Entity)
        ]

    @cached_property
    def motions(self) -> dict[type, Motion]:
        """By each class that is moved. With a lone `move`, subclasses have their base's player block."""
        found: dict[type, Motion] = {}
        for kind in self.kinds:
            if issubclass(kind, Entity) and (move := move_for(kind, self.moves)):
                described: Any = kind if lists_moves(self.plugin) else move.actor
                found[kind] = Motion(move, described, self.schema, self.plugin.gravity)
        return found

    @cached_property
    def actor(self) -> type:
        """What `spawn` must return."""
        return (self.moves and not lists_moves(self.plugin) and self.moves[0].actor) or Entity

    @cached_property
    def needs_actor(self) -> bool:
        """Whether `spawn` may not return None: there is a `move`, or its annotation promises more."""
        returns = str(getattr(self.plugin.game.spawn, "__annotations__", {}).get("return"))
        return bool(self.motions) or not any(word in returns for word in ("None", "Optional", "Any"))

    @property
    def move_script(self) -> str | None:
        """What is served as move.js."""
        if not self.moves:
            return None
        return module_of(self.moves) if lists_moves(self.plugin) else self.moves[0].javascript()

    def turns(self, kind: type[Entity]) -> bool:
        """Whether physics rotates it. Without a `spin`, the angle is the game's own."""
        return "spin" in field_names(kind) or (kind in self.motions and self.motions[kind].turns)

    def state_fields(self, kind: type) -> list[str]:
        """The player block of an actor of that class."""
        return self.motions[kind].state_fields if kind in self.motions else UNMOVED_STATE

    @property
    def hears_contacts(self) -> bool:
        return self.plugin.game.on_contact is not Game.on_contact and not self.as_0_1

    @cached_property
    def keys(self) -> dict[str, Key]:
        return keys_of(self.plugin)

    @cached_property
    def has_stick(self) -> bool:
        return reads_stick(self.plugin)

    @cached_property
    def projectiles(self) -> list[type[Projectile]]:
        return projectiles_among(self.kinds)

    @property
    def spares_allies(self) -> bool:
        """Whether projectiles pass through their shooter's team-mates."""
        return len(self.teams) > 1 and not self.params["friendlyFire"]

    @property
    def frame_seconds(self) -> float:
        return self.config.timers.time_step * self.config.timers.network_send_rate / 1000

    @cached_property
    def needs_sync(self) -> bool:
        """Whether the older subprotocols cannot carry it."""
        has_new_fields = not all(block.fits_format_5 for block in self.schema.blocks.values())
        has_new_state = lists_moves(self.plugin) or len(self.state_fields(self.actor)) > STATE_SIZE
        has_new_state |= any(move.takes_time for move in self.moves)
        return bool(self.plugin.view) or has_new_fields or has_new_state

    @property
    def hides_something(self) -> bool:
        return bool(self.plugin.view) or any(block.has_secrets for block in self.schema.blocks.values())

    @property
    def _always_visible(self) -> list[str]:
        return [key_of(kind) for kind in self.kinds if issubclass(kind, Entity) and is_always_visible(kind)]

    def places(self, map: GameMap, team: str) -> int:
        """How many players the team holds on that map."""
        return MAX_SEATS if self.shares_spawns(map) else len(map.spawns[team])

    def shares_spawns(self, map: GameMap) -> bool:
        """By default it does if the game respawns, and asks for more players than the map has points."""
        config, own = self.config, self.plugin.config
        if config.share_spawns is not None:
            return config.share_spawns
        if map.terrain.shares_spawns:
            return True
        people = config.max_players if "maxPlayers" in own else max(self.info.players, default=0)
        asked = max(config.scripted.count, config.waiting_room, min(people, config.max_players))
        return isinstance(self.plugin.rules, Respawn) and asked > sum(
            len(points) for points in map.spawns.values()
        )

    @cached_property
    def client(self) -> dict[str, Any]:
        """Port 0's payload."""
        plugin, config = self.plugin, self.config
        defaults = deep_merge(client_defaults(), default_client(plugin, config))
        client = build_client_config(config, defaults, plugin.client)
        # The last template shows any text, for `room.banner`.
        client["gameInform"]["list"] = [*client["gameInform"]["list"], "{0}"]
        return client | {
            "game": {
                "id": plugin.id,
                "title": title_of(plugin),
                "version": plugin.version,
                "script": "client.js" in self.asset_names,
                "style": "style.css" in self.asset_names,
                "devMode": config.is_dev_mode,
            },
            "teams": dict(config.teams),
            "spectatorTeam": config.spectator_team,
            "chatMaxLength": config.chat_max_length,
            "info": self.info.to_json(),
            "looks": {key_of(kind): _look_json(kind) for kind in self.kinds if kind.look},
            "view": plugin.view and plugin.view.to_json() | {"alwaysVisible": self._always_visible},
            "statKeys": {name: column.key for name, column in config.stat.items()},
            "images": sorted(self.image_names),
            "mapSetId": config.map_set_id,
            **self._movement(),
            **self._projectiles(),
        }

    def _projectiles(self) -> dict[str, Any]:
        if not self.projectiles:
            return {}
        return {"projectiles": projectiles_json(self.kinds, self.frame_seconds, self.spares_allies)}

    def _movement(self) -> dict[str, Any]:
        first = self.moves and self.moves[0].actor
        table: dict[str, Any] = {"movement": self.motions[first].to_json(self.fall_time) if first else None}
        if self.plugin.gravity:
            table["gravity"] = self.plugin.gravity
        if any(kind.body for kind in self.motions):  # type: ignore[attr-defined]
            solid = (
                it for it in self.kinds if issubclass(it, Entity) and it.body and it.body.kind != "sensor"
            )
            table["bodies"] = {key_of(kind): body_json(kind, self.turns(kind)) for kind in solid}
        if lists_moves(self.plugin):
            table["movements"] = [
                motion.to_json(self.fall_time) | {"move": self.moves.index(motion.move)}
                for motion in self.motions.values()
            ]
        return table


def _look_json(kind: type[Record]) -> Any:
    looks = [look.to_json() for look in looks_of(kind)]
    return looks if len(looks) > 1 else looks[0]


def _fixed_options(template: object) -> list[Any] | None:
    match template:
        case [_, list() as options, *_]:
            return options
    return None
