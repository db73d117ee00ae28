from random import Random

import pytest

from tests.world.tiled.layers import listed, objects, tiles
from vimp_host.world.terrain import Terrain


def places(loaded):
    return {team: [point[:2] for point in points] for team, points in loaded.data["respawns"].items()}


@pytest.mark.parametrize("name", ["start", "Spawners", "Spawns"])
def test_tiles_are_spawn_points_unless_they_are_in_walls(tmj, name):
    loaded = tmj(tiles(name, "1.1 .1.", team="red") | {"visible": False}, tiles("Walls", "..1 ..."))
    assert places(loaded) == {"red": [[8, 8], [24, 24]]}


def test_a_start_is_found_by_layer_object_or_tile(tmj):
    layers = objects("spawners", {"x": 1}), objects("Things", {"name": "player-start", "x": 2})
    loaded = tmj(*layers, tiles("Ground", "111 112"), tilesets=[{"tiles": [{"id": 1, "type": "Start"}]}])
    assert places(loaded) == {"players": [[1, 0], [2, 0], [40, 24]]}


def test_a_large_painted_zone_is_thinned_out(tmj):
    loaded = tmj(tiles("Spawn zone", " ".join(["1" * 80] * 80)), width=80, height=80)
    assert 128 <= len(Terrain(loaded.data).spawns["players"]) <= 256


@pytest.mark.parametrize("properties", [{"level": 3}, {"level": 40}, {"angle": "north"}], ids=str)
def test_a_spawner_with_properties_of_its_own_is_named_and_not_refused(tmj, properties):
    loaded = tmj(objects("Spawners", {"id": 2, "x": 8, "y": 8, **listed(properties)}))
    assert len(Terrain(loaded.data).spawns["players"]) == 1
    assert "layer 'Spawners', object 2" in " ".join(loaded.warnings)


AREAS = {
    "a room in the void": """
        ...........
        ..#####....
        ..#GGG#....
        ..#####....
        ...........""",
    "a building on a larger lawn": """
        ggggggggggg
        g#####g###g
        g#GGG#g#g#g
        g#####g###g
        ggggggggggg""",
    "a room whose door is open": """
        ...........
        ..#####..g.
        ..#GGGG....
        ..#####....
        ...........""",
    "a painted room beside a larger bare one": """
        ###########
        #GG#......#
        ###########""",
    "walls alone": """
        ...........
        .#######...
        .#___#.#...
        .#######...""",
    "a bare room with a rug": """
        ###########
        #_________#
        #___GG____#
        ###########""",
    "a bush under an open sky": """
        ___________
        ____G______
        ###########""",
    "a field with a hollow pillar": """
        GGGGGGGGGGG
        GG###GGGGGG
        GG#g#GGGGGG
        GG###GGGGGG""",
}


@pytest.mark.parametrize("name", AREAS)
def test_with_no_spawns_people_start_in_the_largest_enclosed_painted_area(tmj, name):
    """`g` is painted, and `G` and `_` are the painted and the bare cells of the area."""
    rows = AREAS[name].split()

    def only(symbols):
        return " ".join("".join("1" if cell in symbols else "." for cell in row) for row in rows)

    loaded = tmj(tiles("Ground", only("gG")), tiles("Walls", only("#")), width=11, height=len(rows))
    terrain, random = Terrain(loaded.data), Random(1)
    points = [terrain.random_point(random) for _ in range(40)]
    assert {rows[int(y / 16)][int(x / 16)] for x, y in points} <= {"G", "_"}
    assert f"in the area of {only('G_').count('1')} tiles" in loaded.warnings[-1]


def test_a_ladder_is_no_floor(tmj):
    loaded = tmj(tiles("Ladders", "1.. " * 6), height=6)
    assert "in the area of 18 tiles" in loaded.warnings[-1]


def test_further_points_are_chosen_in_the_room_of_a_lone_start(tmj):
    loaded = tmj(tiles("Walls", ".#... .#..."), tiles("Start", "1.... ....."), width=5)
    terrain, random = Terrain(loaded.data), Random(1)
    assert max(terrain.random_point(random)[0] for _ in range(20)) < 16


def test_the_edge_is_closed_unless_the_map_says_not(tmj):
    assert Terrain(tmj().data).edges
    assert not Terrain(tmj(**listed({"bounded": False})).data).edges


def test_a_point_beyond_a_closed_edge_is_brought_in_and_named(tmj):
    layers = tiles("Walls", "1.. 1.."), objects("Spawns", {"x": -40, "y": 4}, {"x": 48, "y": 32})
    loaded = tmj(*layers)
    assert Terrain(loaded.data).edges
    assert places(loaded) == {"players": [[24, 8], [40, 24]]}
    assert "at -40, 4: is beyond the map's edge, so row 0, column 1 is used" in loaded.warnings[0]
    assert places(tmj(*layers, **listed({"bounded": False}))) == {"players": [[-40, 4], [48, 32]]}
