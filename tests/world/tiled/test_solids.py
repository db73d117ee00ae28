import pytest

from tests.world.tiled.layers import listed, objects, tiles, walls
from vimp_host.world.terrain import MapError

SIZE = {"width": 4, "height": 4}
NOTHING = ".... .... .... ...."
ACROSS, DOWN, DIAGONAL = 2**31, 2**30, 2**29
CORNER = {"x": 0, "y": 32, "width": 16, "height": 16}


def line(*points, kind="polyline"):
    return {kind: [{"x": x, "y": y} for x, y in points]}


def box(x, y, width, height):
    return {"x": x, "y": y, "width": width, "height": height}


def shaped(*shapes, side=48, **keys):
    tile = {"id": 0, "objectgroup": {"objects": shapes}}
    return [{"tilewidth": side, "tileheight": side, "tiles": [tile], **keys}]


@pytest.mark.parametrize(
    "shape",
    [
        line((0, 16), (64, 16)),
        line((32, 64), (32, 0)),
        line((0, 16.9), (64, 15.2)),
        line((16, 16), (48, 16), (48, 48)),
        box(0, 16, 64, 0),
        box(31, 0, 2, 64),
        box(16, 0, 48, 0) | {"rotation": 90},
    ],
)
def test_a_line_on_the_edge_between_cells_fills_neither_and_is_named(tmj, shape):
    loaded = tmj(objects("Collisions", {"id": 7, **shape}), **SIZE)
    assert walls(loaded) == NOTHING
    assert "layer 'Collisions', object 7: a line on the edge between cells" in " ".join(loaded.warnings)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (line((0, 16), (40, 16), (40, 48.5)), ".... ..#. ..#. ...."),
        (line((0, 0), (64, 64)), "#... .#.. ..#. ...#"),
        (line((0, 13), (64, 19)), "##.. ..## .... ...."),
        (box(0, 12, 64, 10), ".... #### .... ...."),
        (box(0, 16, 64, 1), ".... #### .... ...."),
        (box(13, 13, 8, 8), ".... .#.. .... ...."),
        (line((0, 0), (64, 0), (64, 3), (16, 3), (16, 32), (0, 32), kind="polygon"), "#### #... .... ...."),
        (box(0, 0, 64, 64) | {"capsule": True}, ".##. #### #### .##."),
    ],
)
def test_a_thin_shape_blocks_without_growing(tmj, shape, expected):
    assert walls(tmj(objects("Walls", shape), **SIZE)) == expected


def test_a_capsule_has_round_ends_and_straight_sides(tmx):
    body = '<objectgroup name="Walls"><object width="128" height="64"><capsule/></object></objectgroup>'
    assert walls(tmx(body, width=8, height=4)) == ".######. ######## ######## .######."


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, ".... .... .... #..."),
        (ACROSS, ".... .... .... ..#."),
        (DOWN, ".... #... .... ...."),
        (DIAGONAL, ".... ..#. .... ...."),
        (DIAGONAL | ACROSS, ".... #... .... ...."),
    ],
)
@pytest.mark.parametrize("name", ["Trees", "Obstacles"])
def test_a_large_tile_blocks_where_its_shape_is_drawn(tmj, name, flips, expected):
    layer = tiles(name, NOTHING)
    layer["data"][12] = 1 | flips
    assert walls(tmj(layer, tilesets=shaped(CORNER), **SIZE)) == expected


def test_shapes_follow_the_offsets_of_tileset_and_layer_and_stop_at_the_edge(tmj):
    layer = tiles("Trees", "1..1 .... 1... ....") | {"offsety": 16}
    tilesets = shaped(CORNER, box(0, 0, 16, 16), tileoffset={"x": 16})
    assert walls(tmj(layer, tilesets=tilesets, **SIZE)) == ".... .#.. .... .#.."
    layer = tiles("Trees", ".... .... 1... ....") | {"offsety": 7}
    assert walls(tmj(layer, tilesets=shaped(box(0, 10, 16, 6), side=16), **SIZE)) == ".... .... .... #..."


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, ".... .... #... ...."),
        ({"gid": 1 | ACROSS}, ".... .... ..#. ...."),
        ({"width": 96, "height": 96}, ".... ##.. ##.. ...."),
        ({"x": 32, "y": 16, "rotation": 90}, ".... ..#. .... ...."),
        (listed({"solid": False}), NOTHING),
    ],
    ids=str,
)
def test_a_tile_object_blocks_where_its_shape_is_drawn(tmj, keys, expected):
    assert (
        walls(tmj(objects("Trees", {"gid": 1, "y": 48} | keys), tilesets=shaped(CORNER), **SIZE)) == expected
    )


def test_a_tile_of_a_collection_has_its_own_size_even_without_its_image(tmx):
    shapes = '<objectgroup><object x="16" y="16" width="16" height="16"/></objectgroup>'
    tile = f'<tile id="0"><image source="gone.png" width="48" height="32"/>{shapes}</tile>'
    tileset = f'<tileset firstgid="1" tilewidth="99" tileheight="99">{tile}</tileset>'
    assert walls(tmx('<objectgroup><object gid="1" y="32"/></objectgroup>', tileset=tileset)) == "... .#."


@pytest.mark.parametrize(
    ("name", "shape", "blocks"),
    [
        ("Ground", {"x": 8, "y": 8, "point": True}, False),
        ("Ground", box(0, 0, 16, 16) | listed({"solid": False}), False),
        ("Ground", line((0, 0), (16, 0)), False),
        ("Walls", line((0, 0), (16, 0)), True),
        ("Ground", box(0, 0, 16, 2), True),
        ("Ground", box(-1, -1, 18, 18), True),
        ("Ground", box(-11, 2, 0.2, 0.4), False),
        ("Ground", box(0, 0, 16, 16) | listed({"sensor": True}), False),
        ("Ground", box(0, 0, 16, 16) | {"type": "trigger"}, False),
        ("Ground", line((0, 0), (16, 0), (16, 16), (0, 16), (0, 0)), True),
        ("Gold coins", box(0, 0, 16, 16), False),
        ("Rocks and ladders", box(0, 0, 16, 16), True),
        ("No collision", box(0, 0, 16, 16), False),
    ],
)
def test_which_shapes_make_a_wall_of_a_small_tile(tmj, name, shape, blocks):
    loaded = tmj(tiles(name, "... .1."), tilesets=shaped(shape, side=16))
    assert walls(loaded) == ("... .#." if blocks else "... ...")


def test_a_shape_may_come_from_a_template_and_a_missing_one_is_named(tmj, tmp_path):
    (tmp_path / "trunk.tx").write_text('<template><object width="16" height="16"/></template>')
    tilesets = shaped({"template": "trunk.tx", "x": 16, "y": 32}, {"template": "gone.tx"})
    loaded = tmj(objects("Trees", {"gid": 1, "y": 48}), tilesets=tilesets, **SIZE)
    assert walls(loaded) == ".... .... .#.. ...."
    assert "gone.tx was not found" in " ".join(loaded.warnings)


def test_a_one_way_line_on_top_of_a_tile_is_a_ledge(tmj):
    shape = line((0, 0), (16, 0)) | listed({"oneWay": True})
    data = tmj(tiles("Ground", "... .1."), tilesets=shaped(shape, side=16)).data
    assert [[tile in data["oneWay"] for tile in row] for row in data["map"]] == [[0, 0, 0], [0, 1, 0]]


def test_the_work_on_shapes_is_bounded(tmj):
    layer = {"type": "tilelayer", "name": "Trees", "width": 200, "height": 200, "data": [1] * 40_000}
    with pytest.raises(MapError, match="layer 'Trees': too many large walls"):
        tmj(layer, tilesets=shaped(box(0, 0, 3200, 3200)), width=200, height=200)
