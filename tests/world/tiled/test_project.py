import json

import pytest

from tests.world.tiled.layers import listed, objects, tiles, walls
from vimp_host.world.files import load_map
from vimp_host.world.terrain import MapError


def custom(name, *nested, uses=None, **values):
    members = [{"name": key, "value": value} for key, value in values.items()]
    members += [{"name": key, "type": "class", "propertyType": kind, "value": {}} for key, kind in nested]
    return {"name": name, "type": "class", "members": members, "useAs": uses}


@pytest.fixture
def project(tmp_path):
    def write(*types, name="game", folders=(".",)):
        (tmp_path / f"{name}.tiled-project").write_text(
            json.dumps({"folders": folders, "propertyTypes": types})
        )

    return write


def test_objects_tiles_and_layers_take_the_defaults_of_their_class(tmj, project):
    project(custom("Rock", solid=True), custom("Cliff", uses=["layer"], solid=True))
    things = [
        {"type": "Rock", "x": 8, "y": 24},
        {"type": "Rock", "x": 24, "y": 24, **listed({"solid": False})},
        {"type": "Cliff", "x": 40, "y": 24},
    ]
    layers = tiles("A", "12. ..."), tiles("B", "..2 ...") | {"class": "Cliff"}, objects("C", *things)
    assert walls(tmj(*layers, tilesets=[{"tiles": [{"id": 0, "type": "Rock"}]}])) == "#.# #.."


def test_what_a_tile_says_outweighs_the_class_of_its_object(tmj, project):
    project(custom("Prop", solid=False))
    tileset = {"tilewidth": 16, "tileheight": 16, "tiles": [{"id": 0, **listed({"solid": True})}]}
    assert walls(tmj(objects("A", {"gid": 1, "type": "Prop", "y": 16}), tilesets=[tileset])) == "#.. ..."


def test_a_crate_and_the_map_hand_their_defaults_to_the_game(tmj, project):
    project(
        custom("Stats", ("next", "Stats"), hp=5, armour=1), custom("Crate", ("stats", "Stats"), density=3)
    )
    crate = {"type": "Crate", **listed({"stats": {"hp": 9}})}
    boss = {"name": "boss", "type": "class", "propertytype": "Stats", "value": {"armour": 2}}
    data = tmj(objects("A", crate), properties=[boss]).data
    assert data["physicsDynamic"][0]["density"] == 3
    assert data["physicsDynamic"][0]["game"] == {"stats": {"hp": 9, "armour": 1, "next": {}}}
    assert data["game"] == {"boss": {"hp": 5, "armour": 2, "next": {}}}


def test_the_project_may_lie_above_and_the_one_that_lists_the_map_is_taken(tmj, project, tmp_path):
    project(custom("Rock", solid=False), name="art", folders=["sprites"])
    project(custom("Rock", solid=True), name="levels", folders=["maps"])
    tmj(objects("A", {"type": "Rock", "x": 8, "y": 8}))
    (tmp_path / "maps" / "caves").mkdir(parents=True)
    moved = (tmp_path / "map.json").rename(tmp_path / "maps" / "caves" / "map.json")
    assert walls(load_map(moved)) == "#.. ..."


@pytest.mark.parametrize(
    "types",
    [
        '<objecttypes><objecttype name="Rock"><property name="solid" type="bool" default="true"/>'
        "</objecttype></objecttypes>",
        json.dumps([{"name": "Rock", **listed({"solid": True})}]),
    ],
    ids=["xml", "json"],
)
def test_an_older_project_keeps_its_classes_in_a_file_of_their_own(tmj, tmp_path, types):
    (tmp_path / "game.tiled-project").write_text(json.dumps({"objectTypesFile": "my types"}))
    rock = objects("A", {"type": "Rock", "x": 8, "y": 8})
    assert "my types was not found" in tmj(rock).warnings[0]
    (tmp_path / "my types").write_text(types)
    assert walls(tmj(rock)) == "#.. ..."


def test_a_broken_project_is_named_and_the_map_still_loads(tmj, tmp_path):
    (tmp_path / "game.tiled-project").write_text("{")
    assert "game.tiled-project is not valid JSON" in tmj(tiles("Walls", "1.. ...")).warnings[0]


def test_classes_that_multiply_are_refused(tmj, project, monkeypatch):
    monkeypatch.setattr("vimp_host.world.tiled.project._MAX_DEFAULTS", 1000)
    project(*(custom(f"C{n}", *((key, f"C{n + 1}") for key in "abcdefgh")) for n in range(12)))
    with pytest.raises(MapError, match="more than 1,000 defaults"):
        tmj(objects("A", {"type": "C0"}))
