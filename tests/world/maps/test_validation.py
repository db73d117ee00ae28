import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.effort import EFFORT
from tests.world.samples import bridge, flat, grid
from vimp_host.world.terrain import MapError, Terrain

CRATE = {"position": [12, 12], "angle": 0, "width": 4, "height": 4}
EMPTY_LEVEL = {"map": [[0] * 11] * 6}
DECK = bridge()["levels"]["1"]
SHEET = {"img": "tiles.png", "frames": [[0, 0, 8, 8]] * 4}


def changed(changes):
    """The bridge, with values replaced at dotted paths."""
    data = bridge()
    for path, value in changes.items():
        *parents, last = path.split(".")
        owner = data
        for key in parents:
            owner = owner[int(key) if isinstance(owner, list) else key]
        owner[int(last) if isinstance(owner, list) else last] = value
    return data


def problems(data):
    with pytest.raises(MapError) as caught:
        Terrain(data)
    return caught.value.problems


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"levels.3": EMPTY_LEVEL}, "levels.3: level keys must run"),
        ({f"levels.{n}": EMPTY_LEVEL for n in range(2, 9)}, "levels: a map has at most 8 levels"),
        ({"levels.1.map": [[0] * 11]}, "levels.1.map: has 1 rows, but the ground has 6"),
        ({"levels.1.map.5": [0]}, "levels.1.map[5]: has 1 tiles"),
        ({"levels.1.walls": [4, 9]}, "levels.1.walls: tile 9 must also be in levels.1.floor"),
        ({"levelHeight": 0}, "levelHeight: must be a finite number above 0"),
        ({"levelHeight": math.inf}, "levelHeight: must be a finite number above 0"),
        ({"levels.1.volumes": {"2": 1}}, "levels.1.volumes.2: is not a key of levels.1.layers"),
        ({"layers": {"1": [1]}, "volumes": {"1": 8.5}}, "volumes.1: must be above 0 and at most 8"),
        ({"layers": {"1": [1]}, "volumes": {"1": 0}}, "volumes.1: must be above 0 and at most 8"),
        ({"ramps.0.dir": "up"}, "ramps[0].dir: must be north, south, west or east, not 'up'"),
        ({"ramps.0.to": 0}, "ramps[0]: from and to must differ"),
        ({"ramps.0.to": 2}, "ramps[0].to: level 2 does not exist"),
        ({"ramps.0.tile": 7}, "ramps[0].tile: tile 7 is not in map"),
        ({"levels.1.map.3.6": 4}, "ramps[0]: leads to row 3, column 6, which is not walkable on level 1"),
        (
            {"levels.2": DECK, "ramps.0.to": 2, "levels.1.map.2.4": 4},
            "ramps[0]: runs into the floor of level 1 at row 2, column 4",
        ),
        (
            {
                "levels.2": DECK,
                "levels.1.map.2.5": 5,
                "ramps": [{"tile": 2, "dir": "east"}, {"tile": 5, "dir": "east", "from": 1, "to": 2}],
            },
            "ramps[1]: shares row 2, column 5 with ramps[0]",
        ),
        ({"map.2.8": 1}, "levels.1.map: the open east edge of row 2, column 7 drops onto a wall"),
        ({"levels.1.map.0.2": 3}, "levels.1.map: the open north edge of row 0, column 2"),
        (
            {"levels.2": {"map": grid("." * 11 + " ........3.. " + "........... " * 4), "floor": [3]}},
            "levels.2.map: the open west edge of row 1, column 8",
        ),
        ({"respawns.red": [[15, 15]]}, "respawns.red[0]: must be [x, y, angle] or [x, y, angle, level]"),
        ({"respawns.red": [[15, 15, 0, 2]]}, "respawns.red[0]: level 2 does not exist"),
        ({"physicsDynamic": [{**CRATE, "level": 3}]}, "physicsDynamic[0].level: level 3 does not exist"),
        (
            {"spriteSheet": SHEET, "levels.1.layers": {"1": [3, 4]}},
            "levels.1.layers.1: tile 4 is not in spriteSheet.frames",
        ),
        ({"game": [1]}, "game: must be an object"),
        ({"physicsDynamic": [{**CRATE, "game": 3}]}, "physicsDynamic[0].game: must be an object"),
        ({"physicsDynamic": [{**CRATE, "width": None}]}, "physicsDynamic[0].width: is missing"),
        ({"physicsDynamic": [CRATE] * 256}, "physicsDynamic: has 256 entries; the limit is 255"),
        ({"step": None}, "step: is missing"),
        ({"scale": -1}, "scale: must be a finite number above 0"),
        ({"map": []}, "map: must be a list of rows"),
        ({"map.1.2": "0"}, "map: row 1, column 2 must be a whole tile id, not '0'"),
        ({"map.1.2": True}, "map: row 1, column 2 must be a whole tile id"),
        ({"map": [[0] * 1025] * 1024}, "map: 1025 x 1024 tiles is too large"),
        ({"version": 2}, "version: this map has format version 2"),
    ],
)
def test_a_broken_rule_names_its_key_or_cell(changes, message):
    assert message in "\n".join(problems(changed(changes)))


def test_all_problems_are_reported_at_once():
    found = problems(changed({"step": "big", "ramps.0.tile": 7, "map.2.8": 1, "respawns.red": [[1]]}))
    keys = {problem.split(":")[0] for problem in found}
    assert keys == {"step", "ramps[0].tile", "levels.1.map", "respawns.red[0]"}


def test_the_list_of_problems_is_bounded():
    found = problems(flat(".", respawns={"red": [[1]] * 1000}))
    assert (len(found), found[-1]) == (101, "... and more")


def test_a_checkerboard_past_the_wall_limit_is_refused():
    (problem,) = problems({"step": 1, "map": [[0, 1] * 320, [1, 0] * 320] * 320, "physicsStatic": [1]})
    assert "more than 200,000 separate rectangles" in problem


def test_the_largest_map_loads():
    terrain = Terrain({"step": 1, "map": [[1] + [0] * 1023] * 1024, "physicsStatic": [1]})
    assert terrain.walls == (((0, 0, 1, 1024),),)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"respawns.red": [[500, 15, 0]]}, "respawns.red[0]: is outside the grid"),
        ({"respawns.red": [[15, 5, 0]]}, "respawns.red[0]: is in a wall, at row 0, column 1"),
        ({"physicsDynamic": [{**CRATE, "level": 1}]}, "physicsDynamic[0]: has no floor on level 1"),
        ({"respawn": {}}, "respawn: unknown key, ignored; did you mean 'respawns'?"),
        ({"respawns": None}, "respawns: there are no spawn points"),
        ({"layers": {"1": [0, 2]}}, "layers: solid tile 1 is in no layer"),
        ({"map.5": [1], "levels.1.map.5": [0]}, "map[5]: has 1 of 11 tiles"),
        ({"\x1b[2J": 1}, "\\x1b[2J: unknown key"),
    ],
)
def test_a_playable_oddity_is_a_warning(changes, message):
    (warning,) = Terrain(changed(changes)).warnings
    assert warning.startswith(message)


def test_a_sound_map_has_no_warnings():
    assert Terrain(changed({"version": 1, "map.1.1": 0.0, "physicsDynamic": [CRATE]})).warnings == []


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text("12", max_size=1), inner, max_size=2),
    max_leaves=6,
)
PATHS = (
    "version step scale map map.1 map.1.1 physicsStatic physicsDynamic respawns respawns.red levels levels.1 "
    "levels.1.map levels.1.floor levels.1.walls levels.1.layers ramps ramps.0 ramps.0.dir ramps.0.from "
    "ramps.0.tile layers volumes colors spriteSheet backdrop"
)


@settings(max_examples=100 * EFFORT)
@given(st.sampled_from(PATHS.split()), junk)
def test_any_value_either_loads_or_gets_a_map_error(path, value):
    with contextlib.suppress(MapError):
        assert Terrain(changed({path: value})).step > 0
