"""The recorded answers of the original's three configuration functions, with its quirks put right."""

import json
from math import floor

import pytest

from tests.conformance.recordings import recording
from vimp_host.settings.derived import build_client_config, build_core_config, client_defaults
from vimp_host.settings.game import game_config, host_defaults, room_config
from vimp_host.settings.layers import ConfigError, Layer, deep_merge

CONFIG = recording("config.json")
NUMBER = (int, float)
ROOM_TYPES = {
    **dict.fromkeys(["maxPlayers", "roundTime", "mapTime"], NUMBER),
    **dict.fromkeys(["friendlyFire", "isDevMode"], (bool,)),
    "map": (str,),
    "maps": (dict,),
}


def each(function):
    return pytest.mark.parametrize("case", CONFIG.get(function, []), ids=lambda case: case["name"])


def assert_holds(ours, recorded, path="config"):
    """Ours may have keys of its own."""
    if isinstance(recorded, dict) and isinstance(ours, dict):
        for key, value in recorded.items():
            assert key in ours, f"{path}.{key}"
            assert_holds(ours[key], value, f"{path}.{key}")
    else:
        assert (ours, isinstance(ours, bool)) == (recorded, isinstance(recorded, bool)), path


def limit_the_room(output, given):
    return {**output, "maxPlayers": min(output["maxPlayers"], output["roomDefaults"]["maxPlayers"])}


def count_whole_players(output, given):
    return {**output, "maxPlayers": floor(output["maxPlayers"])}


def merge_the_defaults_deeply(output, given):
    output = deep_merge(CONFIG["hostDefaults"], output)
    timers = output["timers"]
    for key in "roundTime", "mapTime":
        if type(asked := given["room"].get(key)) in NUMBER:
            timers[key] = max(timers["roomTimeMin"], min(floor(asked), timers["roomTimeMax"]))
    return output


def use_the_games_time_step(output, given):
    return deep_merge(output, {"engine": {"timeStep": given["gameConfig"]["timers"]["timeStep"] / 1000}})


CORRECTIONS = {
    "room-limit-not-applied": limit_the_room,
    "fractional-player-limit": count_whole_players,
    "shallow-defaults": merge_the_defaults_deeply,
    "time-step-ignored": use_the_games_time_step,
}


def corrected(case):
    if "quirk" not in case:
        return case["output"]
    return CORRECTIONS[case["quirk"]](case["output"], case["input"])


def test_the_host_defaults_are_the_recorded_ones():
    assert_holds(host_defaults().values, CONFIG["hostDefaults"])


def test_the_client_config_is_the_recorded_one():
    game, shared = recording("game.json"), recording("shared.json")
    config = game_config([Layer("the game", game["gameConfig"])])
    built = build_client_config(config, client_defaults(), game["clientConfig"])
    del built["modules"]["chat"]["params"]["defaultMessages"]
    assert [0, built] == json.loads(shared["@config"])


@each("applyRoomOverrides")
def test_room_settings_apply_as_recorded_or_are_refused_by_name(case):
    game, room = case["input"]["gameConfig"], case["input"]["room"]
    layers = [Layer("the game", game)]
    if case.get("error"):
        with pytest.raises(ConfigError):
            room_config(game_config(layers), room)
        return

    usable = {key: value for key, value in room.items() if type(value) in ROOM_TYPES.get(key, ())}
    if usable.get("map") not in (usable.get("maps") or game.get("maps", {})):
        usable.pop("map", None)
    for key in sorted(room.keys() - usable.keys()):
        if room[key] is not None or key not in ROOM_TYPES:  # null means "not chosen"
            with pytest.raises(ConfigError, match=f"^room settings: {key} "):
                room_config(game_config(layers), {**usable, key: room[key]})

    ours, recorded = room_config(game_config(layers), usable).dump(), corrected(case)
    if "maxPlayers" not in usable and "roomDefaults" in recorded:
        # A case may show this quirk in passing, while it is marked for another.
        recorded = limit_the_room(recorded, case["input"])
    assert_holds(ours, recorded)
    assert list(ours["maps"].items()) == list(recorded.get("maps", {}).items())


@each("buildClientConfig")
def test_the_client_config_is_built_as_recorded(case):
    given = case["input"]
    config = game_config([Layer("the game", given["game"])])
    built = build_client_config(config, given["defaults"], given["gameClient"])
    if case.get("error"):  # the original needs a vote block, and we do not
        assert built["modules"]["vote"]["params"]["time"] == given["game"]["timers"]["voteTime"]
    else:
        assert built == corrected(case)


@each("buildCoreConfig")
def test_the_core_config_is_built_as_recorded(case):
    game, overrides = case["input"]["gameConfig"], case["input"].get("overrides") or {}
    built = build_core_config(game_config([Layer("the game", game)]))
    assert built["engine"].pop("mapFallTime") > 0
    for key in {"mapScale", "mapSetId"} - {*game}:  # the original leaves these out
        assert built["engine"].pop(key) == host_defaults().values[key]
    if not case.get("error"):  # the original needs tables that have defaults here
        assert without(built, overrides) == without(corrected(case), overrides)


def without(halves, overridden):
    """Only the original lets a caller override the result. Here the config is the one source."""
    return {name: {key: half[key] for key in half.keys() - overridden} for name, half in halves.items()}
