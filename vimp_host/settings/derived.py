"""The two configurations that are built from a room's: its clients' and its game core's."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from vimp_host.settings.files import bundled_table
from vimp_host.settings.game import GameConfig
from vimp_host.settings.layers import deep_merge, table_at
from vimp_host.wire.codes import SNAPSHOT_FORMAT_VERSION, ServerPort

Data = Mapping[str, Any]


def client_defaults() -> dict[str, Any]:
    """The chat texts have a key of their own, because a game's `messages` lists would replace them whole."""
    defaults = bundled_table("client.json")
    defaults["modules"]["chat"]["params"]["defaultMessages"] = bundled_table("chat.json")
    return defaults


def build_client_config(config: GameConfig, defaults: Data, game_client: Data) -> dict[str, Any]:
    """Port 0's payload. What comes from `config` always wins."""
    vote = {"modules": {"vote": {"params": {"time": config.timers.vote_time}}}}
    params = game_params(config)
    prediction = {key: params[key] for key in ("playerKeys", "models", "weapons")}
    return deep_merge(deep_merge(defaults, game_client), vote) | {
        "prediction": {"timeStep": config.timers.time_step, **prediction},
        "snapshot": config.snapshot,
    }


def game_params(config: GameConfig) -> dict[str, Any]:
    """What a game reads as `room.params`. It shares nothing with `config`."""
    parts = {key: config.parts[key] for key in ("friendlyFire", "models", "weapons")}
    return deepcopy(config.core_params | parts) | {
        "playerKeys": {name: key.dump() for name, key in config.player_keys.items()},
        "panel": {name: field.dump() for name, field in config.panel.fields.items()},
    }


def fall_time(config: GameConfig) -> float:
    """A game with levels of its own states the fall time there, and its crates must fall at that pace."""
    time: Any = table_at(config.core_params, "levels").get("fallTime")
    return time if type(time) in (int, float) and time > 0 else config.map_fall_time


def build_core_config(config: GameConfig) -> dict[str, Any]:
    """What the simulation runs on, as VIMP's `engine` and `game` halves. Its times are in seconds."""
    engine = {
        "timeStep": config.timers.time_step / 1000,
        "mapScale": config.map_scale,
        "mapSetId": config.map_set_id,
        "mapFallTime": fall_time(config),
        "snapshot": {
            "version": SNAPSHOT_FORMAT_VERSION,
            "port": int(ServerPort.SHOT_DATA),
            "keys": config.snapshot,
        },
    }
    return {"engine": engine, "game": game_params(config)}
