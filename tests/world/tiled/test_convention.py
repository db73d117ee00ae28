import pytest

from tests.world.samples import bridge
from tests.world.tiled.layers import listed, objects, tiles, walls
from vimp_host.world.terrain import MapError, Terrain


def test_a_map_that_follows_no_convention_loads_and_says_what_to_add(tmj):
    loaded = tmj(tiles("Wallpaper", "123 456"), objects("Things", {"name": "guard", "x": 3, "y": 3}))
    assert Terrain(loaded.data).walls == ((),)
    assert 'name a layer "Walls"' in loaded.warnings[0]
    assert 'layer named "Spawns"' in loaded.warnings[1]


@pytest.mark.parametrize(
    "keys",
    [
        {"name": "Walls"},
        {"name": "outerWalls2"},
        {"name": "COLLISION", "visible": False},
        {"class": "wall"},
        listed({"Collides": True}),
        {"properties": {"solid": "true"}},
    ],
    ids=str,
)
def test_a_layer_is_solid_by_its_name_class_or_property(tmj, keys):
    assert walls(tmj(tiles("Rocks", "1.. ..2") | keys)) == "#.. ..#"


def test_a_layer_can_opt_out_of_its_name(tmj):
    assert walls(tmj(tiles("Wall shadows", "1.. ..2", solid=False))) == "... ..."


def test_a_tile_is_solid_by_its_class_property_or_collision_shape(tmx):
    solid = '<properties><property name="solid" type="bool" value="{}"/></properties>'
    kinds = (
        f'<tile id="0" type="Wall"/><tile id="1" class="wall"/><tile id="2">{solid.format("true")}</tile>'
        '<tile id="3"><objectgroup><object width="9" height="9"/></objectgroup></tile>'
        f'<tile id="4" type="wall">{solid.format("false")}</tile>'
    )
    assert (
        walls(tmx('<layer width="3" height="2"><data encoding="csv">1,2,3,4,5,6</data></layer>', kinds))
        == "### #.."
    )


def test_tile_properties_of_old_json_files_count(tmj):
    tileset = {"firstgid": 1, "tiles": {"0": {"type": "wall"}}, "tileproperties": {"2": {"solid": True}}}
    assert walls(tmj(tiles("Ground", "123 222"), tilesets=[tileset])) == "#.# ..."


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ('x="16" y="0" width="32" height="16">', ".##. .... .... ...."),
        ('x="16" y="0" width="48" height="16" rotation="90">', "#... #... #... ...."),
        ('x="-99" y="-99" width="115" height="131">', "#... #... .... ...."),
        ('x="999" y="0" width="16" height="16">', ".... .... .... ...."),
        ('x="17" y="0" width="2" height="32">', ".#.. .#.. .... ...."),
        ('x="0" y="0" width="64" height="64"><ellipse/>', ".##. #### #### .##."),
        ('x="0" y="0"><polygon points="0,0 60,0 0,60"/>', "###. ##.. #... ...."),
        ('x="4" y="4"><polyline points="0,0 50,0 50,34"/>', "#### ...# ...# ...."),
        ('x="16" y="32" gid="1">', ".... .#.. .... ...."),
    ],
)
def test_a_wall_object_fills_the_cells_that_it_covers(tmx, shape, expected):
    body = f'<objectgroup name="Walls"><object {shape}</object></objectgroup>'
    assert walls(tmx(body, width=4, height=4)) == expected


def test_spawn_points_take_their_team_and_angle(tmj):
    loaded = tmj(
        objects("Spawns", {"x": 40, "y": 16}, {"x": 8, "y": 8, **listed({"team": "red", "angle": "45"})}),
        objects("Blue spawns", {"x": 8, "y": 8, "rotation": 90, "name": "first"}, team="blue", level=0),
        objects("Things", {"type": "spawn", "name": "green", "x": 0, "y": 8, "width": 16, "height": 16}),
    )
    assert loaded.data["respawns"] == {
        "players": [[40, 16, 180]],
        "red": [[8, 8, 45]],
        "blue": [[8, 8, 90, 0]],
        "green": [[8, 16, 0]],
    }


def test_crates_come_from_rectangles_points_and_tiles(tmj):
    rectangle = {"x": 2, "y": 3, "width": 8, "height": 6, **listed({"density": 4, "loot": "ammo"})}
    turned_tile = {"gid": 2, "x": 16, "y": 8, "width": 16, "height": 16, "rotation": 90}
    loaded = tmj(tiles("Ground", "111 111"), objects("Crates", rectangle, {"x": 24, "y": 24}, turned_tile))
    first, second, third = Terrain(loaded.data).crates
    assert (first.x, first.y, first.width, first.density, first.game) == (2, 3, 8, 4, {"loot": "ammo"})
    assert (second.centre, second.width) == ((24, 24), 16)
    assert third.centre == pytest.approx((24, 16))
    assert loaded.data["art"]["tiles"][loaded.data["physicsDynamic"][2]["tile"]]["frame"] == [16, 0, 16, 16]


def test_other_tile_objects_are_drawn_from_the_top_down(tmj):
    trees = [{"gid": 1, "x": 4, "y": 30}, {"gid": 1, "x": 9, "y": 20}, {"gid": 1, "visible": False}]
    (layer,) = tmj(objects("Trees", *trees)).data["art"]["layers"]
    assert layer["sprites"] == [[1, 9, 4, 16, 16, 0], [1, 4, 14, 16, 16, 0]]


def test_an_object_takes_what_it_does_not_say_from_its_template(tmx, tmp_path):
    (tmp_path / "set.tsx").write_text(
        '<tileset tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>'
    )
    (tmp_path / "crate.tx").write_text(
        '<template><tileset firstgid="1" source="set.tsx"/>'
        '<object type="crate" gid="3" width="8" height="8"/></template>'
    )
    picture = '<imagelayer><image source="tiles.png"/></imagelayer>'
    things = '<objectgroup><object template="crate.tx" x="4" y="20" width="12"/></objectgroup>'
    data = tmx(f'<tileset firstgid="50" source="set.tsx"/>{things}{picture}').data
    (crate,) = data["physicsDynamic"]
    assert (crate["position"], crate["width"], crate["height"]) == ([4, 12], 12, 8)
    assert data["art"]["tiles"][crate["tile"]]["frame"] == [32, 0, 16, 16]


@pytest.mark.parametrize("drawn_as", ["tiles", "object"])
def test_levels_railings_and_ramps_match_the_same_map_written_by_hand(tmj, drawn_as):
    def only(rows, tile):
        return " ".join("".join("1" if cell == tile else "." for cell in row) for row in rows)

    ground, deck = bridge()["map"], bridge()["levels"]["1"]["map"]
    ramps = {
        "tiles": tiles("Ramp", only(ground, 2), dir="east"),
        "object": objects(
            "Things", {"type": "ramp", "x": 30, "y": 20, "width": 30, "height": 20}, dir="East"
        ),
    }
    upper = [
        tiles("Deck", only(deck, 3)),
        tiles("Railings", only(deck, 4)),
        tiles("Bunting", only(ground, 1), floor=False, above=True),
    ]
    group = {"type": "group", "name": "Bridge", "layers": upper, **listed({"level": 1})}
    sizes = {"width": 11, "height": 6, "tilewidth": 10, "tileheight": 10}
    own = listed({"levelHeight": 6, "weather": "rain"})
    data = tmj(tiles("Walls", only(ground, 1)), ramps[drawn_as], group, **sizes, **own).data
    imported, written = Terrain(data), Terrain(bridge())
    assert (imported.walls, imported.ramps, imported.floors(1)) == (
        written.walls,
        written.ramps,
        written.floors(1),
    )
    assert imported.game == {"weather": "rain"}
    assert [(layer["level"], layer["above"]) for layer in data["art"]["layers"][-2:]] == [
        (1, False),
        (1, True),
    ]


def test_a_ramp_with_no_direction_is_flat_and_says_so(tmj):
    loaded = tmj(tiles("Ramps", "1.. ..."))
    assert Terrain(loaded.data).ramps == ()
    assert loaded.warnings[0].startswith("layer 'Ramps': is flat; a ramp needs the property dir")


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"level": 8}, "'level' must be 0 to 7"),
        ({"level": "top"}, "'level' must be a number"),
        ({"dir": "up"}, "'dir'"),
    ],
)
def test_a_bad_property_names_its_layer(tmj, properties, message):
    with pytest.raises(MapError, match=f"layer 'Ramp': the property {message}"):
        tmj(tiles("Ramp", "1.. ...", **properties))


@pytest.mark.parametrize("name", ["Ledges", "Walls"])
def test_one_way_tiles_are_ledges_and_not_walls(tmj, name):
    terrain = Terrain(tmj(tiles(name, "... .11", oneWay=True)).data)
    assert terrain.walls == ((),)
    assert [[side / terrain.step for side in ledge] for ledge in terrain.ledges] == [[1, 1, 2, 0.25]]
