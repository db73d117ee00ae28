"""The config that follows from a plugin's declarations, so that a game writes out only what it changes."""

from collections.abc import Mapping
from typing import Any

from vimp_host.game.commands import BOTS_VOTE
from vimp_host.game.derived.input_reads import reads_pointer, reads_stick
from vimp_host.game.entity import block_of, key_of
from vimp_host.game.game import Game
from vimp_host.game.player import POINTER_NAMES
from vimp_host.game.plugin import Bar, Key, Plugin, kinds_of, moves_of, title_of
from vimp_host.game.rules import Elimination
from vimp_host.settings.game import GameConfig
from vimp_host.settings.layers import table_at
from vimp_host.world.maps.text import text_map

HOST_VOTE = "@changeHost"
YES_NO = ["Yes", "No"]

_CRATES = "crates"
(_CLICK,) = Key("MouseLeft").codes
_DIRECTIONS = {
    "up": Key("W", "Up"),
    "down": Key("S", "Down"),
    "left": Key("A", "Left"),
    "right": Key("D", "Right"),
}
_STAT = {
    "name": {"key": 0, "bodyMethod": "=", "headMethod": "#", "headSync": True},
    "status": {"key": 1, "bodyMethod": "=", "bodyValue": "", "headValue": ""},
    "score": {"key": 2, "bodyMethod": "+", "bodyValue": 0, "headMethod": "+", "headValue": 0},
    "deaths": {"key": 3, "bodyMethod": "+", "bodyValue": 0, "headMethod": "+", "headValue": 0},
    "latency": {"key": 4, "bodyMethod": "="},
}
_ROUND_LABELS = {"score": "Rounds won", "deaths": "Rounds lost"}
_ARENA = """
    ##############################
    #............................#
    #..@...@...@......@...@...@..#
    #............................#
    #............................#
    #..@...@...@......@...@...@..#
    #............................#
    #......###..........###......#
    #............................#
    #..@.......@......@.......@..#
    #............................#
    #......###..........###......#
    #............................#
    #..@...@...@......@...@...@..#
    #............................#
    #............................#
    #..@...@...@..@@..@...@...@..#
    #............................#
    ##############################
"""


def keys_of(plugin: Plugin) -> dict[str, Key]:
    if "playerKeys" in plugin.config:
        return dict(plugin.keys)
    read = _DIRECTIONS if reads_stick(plugin) else [key for move in moves_of(plugin) for key in move.keys]
    return {name: key for name, key in _DIRECTIONS.items() if name in read} | dict(plugin.keys)


def default_config(plugin: Plugin) -> dict[str, Any]:
    """What lies under the plugin's own `config`."""
    own = plugin.config
    teams = own.get("teams") or {team: number for number, team in enumerate(plugin.teams or ["players"], 1)}
    spectators = own.get("spectatorTeam", "spectators")
    config: dict[str, Any] = {
        "teams": dict(teams) if isinstance(teams, Mapping) else {},
        "spectatorTeam": spectators,
        "playerKeys": {
            name: {"key": 1 << bit, "type": int(key.once)}
            for bit, (name, key) in enumerate(keys_of(plugin).items())
        },
        "panel": {
            "fields": {
                name: {"key": name, "value": value.full if isinstance(value, Bar) else value}
                for name, value in plugin.panel.items()
            }
        },
        "mapSetId": _CRATES,
        "scripted": {"count": plugin.bots},
        "waitingRoom": plugin.waiting_room,
    }
    if "spectatorTeam" not in own:
        ids = [number for number in config["teams"].values() if isinstance(number, int)]
        config["teams"].setdefault(spectators, max(ids, default=0) + 1)
    # A table that leaves out the name only adds columns to the stock ones.
    if "name" not in own.get("stat", {}):
        config["stat"] = _STAT
    if "snapshot" not in own:
        config["snapshot"] = _snapshot(plugin, own.get("mapSetId", _CRATES))
    if plugin.maps or not own.get("maps"):
        config["maps"] = plugin.maps or {"arena": text_map(_ARENA)}
    return config


def _snapshot(plugin: Plugin, crates_key: str) -> dict[str, Any]:
    blocks = {key_of(kind): block_of(kind) for kind in kinds_of(plugin)}
    blocks[crates_key] = {
        "kind": "indexedNoNull8",
        "class": "hot",
        "fields": [
            {"name": "x", "ty": "f32", "interp": "lerp"},
            {"name": "y", "ty": "f32", "interp": "lerp"},
            {"name": "angle", "ty": "f32", "interp": "lerpAngle"},
            {"name": "z", "ty": "f32", "interp": "lerp", "role": "z"},
            {"name": "level", "ty": "u8", "role": "level"},
            {"name": "state", "ty": "u8", "role": "state"},
        ],
    }
    return {key: {"id": number, **block} for number, (key, block) in enumerate(blocks.items(), 1)}


def default_client(plugin: Plugin, config: GameConfig) -> dict[str, Any]:
    """What lies between the host's client defaults and the plugin's own `client`."""
    keys = keys_of(plugin).items()
    dead, living = (
        {str(code): name for name, key in keys if key.when in (when, "always") for code in key.codes}
        for when in ("dead", "alive")
    )
    controls: dict[str, Any] = {"keySetList": [{"78": "nextPlayer", "80": "prevPlayer"} | dead, living]}
    if any(key.once and _CLICK in key.codes for _, key in keys):
        controls["touch"] = {"trigger": False}  # It would fire before the thumb has aimed.
    if plugin.gravity:
        controls.setdefault("touch", {})["sideOn"] = True
    controls |= _pointer(plugin) | ({"stick": True} if reads_stick(plugin) else {})
    return {
        "modules": {
            "controls": controls,
            "panel": _panel(plugin, config),
            "stat": {"params": _stat(plugin, config)},
            "vote": {"params": _votes(config)},
        },
        "gameInform": {"list": ["{0} wins", "Round start", "Game over"]},
    }


def _pointer(plugin: Plugin) -> dict[str, Any]:
    if plugin.pointer != "auto":
        hover = {"hover": True} if plugin.pointer == "hover" else {}
        return {} if plugin.pointer == "none" else {"pointer": {"keySets": [1], **hover}}
    has_hook = plugin.game.on_aim is not Game.on_aim
    is_used = has_hook or reads_pointer(plugin)
    table: dict[str, Any] = {"pointer": {"keySets": [1]}} if is_used else {}
    # 0.1 gave a pointer by this rule, and a policy that was trained then needs the same action space.
    had = has_hook or any(name in move.javascript() for move in moves_of(plugin) for name in POINTER_NAMES)
    if had != is_used and "pointer" not in table_at(plugin.client, "modules", "controls"):
        table["trainsAim"] = had
    return table


def _panel(plugin: Plugin, config: GameConfig) -> dict[str, Any]:
    keys = {"t": "time"} | {field.key: name for name, field in config.panel.fields.items()}
    fields: list[dict[str, Any]] = []
    for name in keys.values():
        declared = plugin.panel.get(name)
        cell = {"type": "bar", "max": declared.full} if isinstance(declared, Bar) else {"type": "value"}
        fields.append({"name": name, "elem": f"panel-{name}", **cell})
    fields[0]["type"] = "time"
    if config.panel.active_key:
        keys[config.panel.active_key] = "activeWeapon"
    label = {"scoreLabel": "Rounds"} if _counts_rounds(plugin, config, "score") else {}
    return {"keys": keys, "fields": fields, **label}


def _counts_rounds(plugin: Plugin, config: GameConfig, name: str) -> bool:
    """Whether a team's cell in this column is a number of rounds."""
    column = config.stat.get(name)
    return isinstance(plugin.rules, Elimination) and column is not None and not column.head_sync


def _stat(plugin: Plugin, config: GameConfig) -> dict[str, Any]:
    return {"mode": "leaderboard"} if config.stat_mode == "leaderboard" else scoreboard_params(plugin, config)


def scoreboard_params(plugin: Plugin, config: GameConfig) -> dict[str, Any]:
    names = {column.key: name for name, column in config.stat.items()}
    playing = {str(number): team for team, number in config.teams.items() if team != config.spectator_team}
    order = [[config.stat[name].key, name == "score"] for name in ("score", "deaths") if name in config.stat]
    return {
        "columns": [names.get(key, "").title() for key in range(max(names, default=-1) + 1)],
        "heads": playing if len(playing) > 1 else {},
        "headLabels": {
            str(config.stat[name].key): label
            for name, label in _ROUND_LABELS.items()
            if _counts_rounds(plugin, config, name)
        },
        "bodies": {str(number): team for team, number in config.teams.items()},
        "sortList": dict.fromkeys(playing.values(), order),
    }


def _votes(config: GameConfig) -> dict[str, Any]:
    has_rivals = len(config.teams) > 2
    menu = [["teamChange", ["Change team" if has_rivals else "Play or watch", "teams"]]]
    if len(config.maps) > 1:
        menu.append(["mapChange", ["Suggest a map", "maps"]])
    templates = {
        "teamChange": ["Choose a team" if has_rivals else "Play or watch", "teams", True],
        "mapChangeBySystem": ["Choose the next map"],
        "mapChangeByUser": ["{0} suggests the map {1}", YES_NO],
        BOTS_VOTE: ["{0} suggests {1} bots {2}", YES_NO],
        HOST_VOTE: ["{0} wants a new host in place of {1}", YES_NO],
    }
    return {"menu": menu, "templates": templates}


def auth_form(plugin: Plugin) -> dict[str, Any]:
    """Port 1's payload, without the name field."""
    elems = {
        "authId": "auth",
        "errorId": "auth-error",
        "enterId": "auth-enter",
        "fieldsId": "auth-fields",
        "titleId": "auth-title",
        "informsId": "auth-informs",
    }
    return {"elems": elems, "params": [], "texts": {"title": title_of(plugin)}, **plugin.auth}
