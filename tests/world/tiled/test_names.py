import pytest

from tests.world.tiled.layers import listed, objects, tiles, walls
from vimp_host.world.tiled.names import read_name

NAMES = {
    "wall": """trees_blocking, ObjectsOnCollide, Colliders, collidable, COLLISIONS2, collisionlayer, colision,
        Kollision, colisões, Blocked, blockers, Blocks, Impassable, unwalkable, Not walkable, no-go, nowalk,
        Barriers, outerwalls, Walls level 2, Walls and decorations, Walls no shadow, No shadow walls,
        Solid decorations, Solid wall lamps, Light walls, Wall start, Wall no 2, Obstacles_top,
        Стены, 碰撞层, 地图碰撞, coll, Coin blocks, Collisions and triggers, Wa\u0308nde, \uff37alls""",
    "open": """No collision, non-solid, NonSolid, nocollide, noncolliding, not_blocking, Unblocked, noclip,
        Trees (no collision), Walls without collision, no player collision, doesn't collide, collision off,
        collisionless, Walkable, Passable walls, Wall shadows, WallDecor, wall_details, Fake walls,
        Background walls, Above walls, no walls, nowalls, Crates non solid, Shadows of walls, shadow_walls,
        sans collision, Sin colisión, keine Kollision, Sem colisão, без коллизий, 装饰无碰撞""",
    "spawn": """start, Spawners, PlayerStart, playerstart, start_positions, Starting points, spawnpoints,
        respawn, Walkable spawns""",
    "crate": "Wall crates, Solid crates, Crate blocks",
    "ramp": "Walkable ramp",
    None: """Ground, Wallpaper, Waterfall, Swallows, Coliseum, Stars, Restart, Consolidated, Sidewalk, Pass,
        Notes, Enemy spawners, start button, No spawn zone, Light blockers, Trampoline,
        Solid colour, Trigger colliders""",
}


@pytest.mark.parametrize("role", NAMES)
def test_a_name_is_read_as_people_write_it(role):
    readings = {name.strip(): read_name(name.strip()) for name in NAMES[role].split(",")}
    found = {name: reading and (reading.role or "open") for name, reading in readings.items()}
    assert found == dict.fromkeys(found, role)


@pytest.mark.parametrize(
    ("layer", "properties", "blocks"),
    [
        ("Rocks", {"isSolid": True}, True),
        ("Rocks", {"Collidable": "True"}, True),
        ("Rocks", {"walkable": False}, True),
        ("Rocks", {"noCollision": False}, False),
        ("Rocks", {"wallJump": True, "blocksLight": True, "barrier": "magic"}, False),
        ("Rocks", {"blocked": ""}, True),
        ("Rocks", {"collision": "full"}, True),
        ("Rocks", {"type": "solid"}, True),
        ("Rocks", {"bodyType": "static"}, True),
        ("Rocks", {"type": "solid", "walkable": True}, False),
        ("Rocks", {"type": "", "note": "solid"}, False),
        ("Coins", {"solid": True}, True),
        ("Walls", {"collision": "stone"}, True),
        ("Walls", {"collision": "none"}, False),
        ("Walls", {"passable": True}, False),
        ("Walls", {"blocked": False}, False),
        ("No collision", {"solid": True}, True),
    ],
    ids=str,
)
def test_so_is_the_name_of_a_property(tmj, layer, properties, blocks):
    assert walls(tmj(tiles(layer, "1.. ...", **properties))).startswith("#") == blocks


SOLID_TILES = [{"tiles": [{"id": 0, "type": "wall"}, {"id": 1, **listed({"collides": True})}]}]


def test_a_denial_outweighs_the_tiles_and_the_group(tmj):
    group = {"type": "group", "name": "Walls", "layers": [tiles("No collision", "123 ...")]}
    assert walls(tmj(group, tiles("Ground", "... 123"), tilesets=SOLID_TILES)) == "... ##."


def test_a_vague_word_leaves_an_object_what_its_layer_says(tmj):
    data = tmj(objects("Crates", {"name": "block"}), objects("Spawns", {"name": "blockers"})).data
    assert (len(data["physicsDynamic"]), list(data["respawns"])) == (1, ["blockers"])
    assert walls(tmj(objects("Walls", {"name": "start", "width": 16, "height": 16}))) == "#.. ..."


def test_platforms_are_walls_only_on_the_ground_of_a_map_that_names_none(tmj):
    platforms = tiles("Platforms", "... 11.")
    assert walls(tmj(platforms, tiles("Moving platforms", "1.. ..."))) == "... ##."
    assert walls(tmj(platforms, tiles("Walls", "1.. ..."))) == "#.. ..."
    assert walls(tmj(platforms, solid={"Platforms": False})) == "... ..."
    assert tmj(platforms | listed({"level": 1})).data["levels"]["1"]["map"][1] == [1, 1, 0]


def test_markers_among_obstacles_do_not_block(tmj):
    size = {"width": 16, "height": 16}
    things = [{"name": name, "x": 16 * n, **size} for n, name in enumerate(["player", "zombie", "rock"])]
    long = {"name": "player", "y": 16, "width": 80, "height": 16}
    loaded = tmj(objects("Obstacles", *things, long))
    assert walls(loaded) == "..# ###"
    assert [point[:2] for point in loaded.data["respawns"]["player"]] == [[8, 8]]


def test_the_config_outweighs_the_map(tmj):
    group = {"type": "group", "name": "Forest", "layers": [tiles("No collision", "... 3..", solid=False)]}
    layers = group, tiles("Walls", "123 ..."), objects("Things", {"type": "wall", "x": 40, "y": 24})
    solid = {"forest": True, "Walls": False, "Things": False}
    assert walls(tmj(*layers, tilesets=SOLID_TILES)) == "### ..#"
    assert walls(tmj(*layers, tilesets=SOLID_TILES, solid=solid)) == "... #.."


def test_a_layer_of_an_unknown_type_is_named(tmj):
    warning = tmj(tiles("Walls", "1.. ...") | {"type": "TileLayer"}).warnings[0]
    assert warning.startswith("layer 'Walls': has the unknown type 'TileLayer'")
    assert "did you mean 'tilelayer'" in warning


def test_walls_that_fill_the_map_are_named(tmj):
    assert any("they fill the map" in line for line in tmj(tiles("Floor and walls", "111 111")).warnings)
