import re
from pathlib import Path

import pytest

from vimp_host.settings.game import game_config, host_defaults, room_config
from vimp_host.settings.layers import ConfigError, Layer, set_layer

GAME = Layer(
    "the game",
    {
        "teams": {"red": 1, "spectators": 2},
        "maps": {"dune": {"step": 8}, "fjord": "fjord.tmx"},
        "currentMap": "dune",
        "playerKeys": {"fire": {"key": 1}},
        "timers": {"voteTime": 4000},
    },
)


def config(*assignments, room=None):
    config = game_config([GAME, set_layer(assignments)])
    return config if room is None else room_config(config, room)


def test_later_layers_win_and_leave_the_rest():
    timers = config("timers.roundTime=3e4", "timers.mapTime=40000", room={"mapTime": 50000}).timers
    assert (timers.time_step, timers.vote_time, timers.round_time, timers.map_time) == (
        1000 / 120,
        4000,
        30000,
        50000,
    )


def test_a_dump_reads_back_equal():
    first = config("panel.fields.health.key=h", "stat.name.key=0", room={"maxPlayers": 3, "map": "fjord"})
    assert game_config([Layer("saved", first.dump())]) == first


def test_false_switches_off_since_toml_has_no_null():
    quiet = config("idleKickTimeout.player=false", "chatFlood.burst=null")
    assert (quiet.idle_kick_timeout.player, quiet.chat_flood.burst) == (None, None)


def test_a_map_can_be_left_out_even_the_first():
    rest = config("maps.dune=false")
    assert (list(rest.maps), rest.current_map) == (["fjord"], "fjord")


@pytest.mark.parametrize(
    ("assignments", "asked", "limit"),
    [
        ([], None, 30),
        (["maxPlayers=50"], None, 50),
        (["maxPlayers=4"], 9, 4),
        (["roomDefaults.maxPlayers=8"], None, 8),
        (["roomDefaults.maxPlayers=8", "maxPlayers=4"], 99, 8),
        ([], 2.5, 2),
        ([], -1, 1),
    ],
)
def test_the_player_limit_is_clamped(assignments, asked, limit):
    assert config(*assignments, room={"maxPlayers": asked}).max_players == limit


def test_only_a_rooms_times_are_clamped():
    assert config("timers.roundTime=500").timers.round_time == 500
    timers = config(room={"roundTime": 500, "mapTime": 1e12}).timers
    assert (timers.round_time, timers.map_time) == (10_000, 3_600_000)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("timers.roundTim=1", "timers.roundTim is not a known key; the nearest is timers.roundTime"),
        ("playerKeys.up.kee=1", "playerKeys.up.kee is not a known key; the nearest is playerKeys.up.key"),
        ("playerKeys.up.type=1", "playerKeys.up.key is missing"),
        ("timers.timeStep=0", "timers.timeStep must be at least 1, not 0"),
        ("timers.voteTime=1.5", "timers.voteTime must be a whole number, not 1.5"),
        ("maxPlayers=256", "maxPlayers must be at most 255, not 256"),
        ("statMode=top", "statMode must be 'room' or 'leaderboard', not \"top\""),
        ("timers.roomTimeMax=5", "timers.roomTimeMax leaves no range: the minimum is 10000, the maximum 5"),
        ("scripted.namePrefix=", "scripted.namePrefix must not be empty"),
        ("teams.blue=1", "teams.blue has the id 1, as teams.red does"),
        ("parts.friendlyFire=yes", "parts.friendlyFire must be true or false"),
        ("currentMap=fiord", "currentMap is 'fiord', which is not a map; the nearest is 'fjord'"),
        ("maps.new=3", "maps.new must be a map, the path of a map file, or false to leave it out, not 3"),
        ("snapshot.tank.id=256", "snapshot.tank.id must be at most 255, not 256"),
    ],
)
def test_a_mistake_gets_one_clear_message(assignment, message):
    with pytest.raises(ConfigError, match=f"^--set: {re.escape(message)}$"):
        config(assignment)


@pytest.mark.parametrize(
    ("room", "message"),
    [
        ({"maxPlayers": "4"}, 'maxPlayers must be a number, not "4"'),
        ({"mapTime": 10**400}, "mapTime must be a number"),
        ({"roundTime": float("nan")}, "roundTime must be finite, not nan"),
        ({"voteTime": 1}, "voteTime is not a known key"),
        ({"map": "done"}, "map is 'done', which is not a map; the nearest is 'dune'"),
    ],
)
def test_a_bad_room_setting_is_refused_by_name(room, message):
    with pytest.raises(ConfigError, match=f"^room settings: {re.escape(message)}"):
        config(room=room)


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text(encoding="utf-8")
    for key, value in host_defaults().values.items():
        for path in [f"{key}.{inner}" for inner in value] if isinstance(value, dict) and value else [key]:
            assert re.search(f"`{path}[`.]", manual), path
