"""A map as one game plays it: its terrain, each team's spawn points, and its message to clients."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from vimp_host.settings.game import GameConfig
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.messages import Message
from vimp_host.world.files import load_map
from vimp_host.world.terrain import Spawn, Terrain
from vimp_host.world.tiled.survey import Survey


@dataclass(frozen=True)
class GameMap:
    terrain: Terrain
    spawns: Mapping[str, Sequence[Spawn]]
    crate_key: str | None
    """The snapshot block that carries its crates, which the wire calls `setId`."""
    wire: dict[str, Any]
    """As authored, unscaled, with `scale` and `setId` filled in."""
    message: Message
    images: Mapping[str, Path]
    warnings: Sequence[str]
    layer_names: Sequence[str]
    """Those of a Tiled file."""

    @cached_property
    def swap_message(self) -> Message:
        """For a client that is ready, and stays so."""
        return Message(ServerPort.MAP_DATA, self.wire | {"resume": True})


def playing_teams(config: GameConfig) -> list[str]:
    return [team for team in config.teams if team != config.spectator_team]


def build_map(source: Mapping[str, Any] | str, config: GameConfig, folder: Path) -> GameMap:
    """`source` is a map object, or a file's path from `folder`."""
    survey = Survey()
    file = load_map(folder / source, config.solid_layers, survey) if isinstance(source, str) else None
    data = dict(file.data if file else source)  # type: ignore[arg-type]
    terrain = Terrain(data, scale=config.map_scale)
    crate_key = data.get("setId", config.map_set_id)
    if crate_key not in config.snapshot and config.map_set_id in config.snapshot:
        crate_key = config.map_set_id
    wire = data | {"scale": data.get("scale", config.map_scale), "setId": crate_key}
    warnings = dict.fromkeys([*(file.warnings if file else ()), *terrain.warnings])
    return GameMap(
        terrain,
        _spawns(terrain, playing_teams(config), config.max_players),
        crate_key,
        wire,
        Message(ServerPort.MAP_DATA, wire),
        file.images if file else {},
        list(warnings),
        survey.layer_names,
    )


def _spawns(terrain: Terrain, teams: Sequence[str], seats: int) -> dict[str, Sequence[Spawn]]:
    """Teams that the map does not name share the points that no team owns, so any map can be played."""
    owned = {team: points for team in teams if (points := terrain.spawns.get(team))}
    homeless = [team for team in teams if team not in owned]
    spare = [points for team, points in terrain.spawns.items() if points and team not in teams]
    if len(spare) == len(homeless):
        return {**owned, **dict(zip(homeless, spare, strict=True))}
    pool = [point for points in spare for point in points]
    if pool and len(pool) < len(homeless) and terrain.shares_spawns:
        owned |= {team: (point,) for team, point in zip(homeless, pool, strict=False)}
        homeless, pool = homeless[len(pool) :], []
    if len(pool) < len(homeless):
        pool = _open_points(terrain, max(len(homeless), seats * len(homeless) // len(teams)))
    pool.sort(key=lambda point: point.x if terrain.width >= terrain.height else point.y)
    count = len(homeless)
    shares = (pool[len(pool) * i // count : len(pool) * (i + 1) // count] for i in range(count))
    return {**owned, **dict(zip(homeless, shares, strict=True))}


def _open_points(terrain: Terrain, count: int) -> list[Spawn]:
    random = Random(0)
    places = (terrain.random_point(random, terrain.step / 2) for _ in range(count))
    return [Spawn(x, y, math.atan2(terrain.height / 2 - y, terrain.width / 2 - x), 0) for x, y in places]
