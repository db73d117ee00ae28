import json
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from tests.cli.command import vimp_host
from tests.world.samples import bridge
from tests.world.tiled.layers import objects, tiles
from vimp_host.cli.map import app
from vimp_host.errors import UserError

TEAM = '</text><script>alert("x")</script>\x1b'


@pytest.fixture
def file(tmp_path):
    crate = {"position": [62, 22], "angle": 0, "width": 5, "height": 5, "level": 1}
    spawns = {"red": [[15, 15, 0], [5, 5, 0]], TEAM: [[75, 25, 0]]}
    path = tmp_path / "pont é & co.json"
    path.write_text(json.dumps({**bridge(), "respawns": spawns, "physicsDynamic": [crate]}))
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_check_prints_a_summary_and_warnings(file):
    result = run("check", file)
    assert result.exit_code == 0
    summary = " ".join(result.stdout.split())
    assert "11 x 6 tiles, step 10" in summary
    assert "levels: 2 walls: 6 rectangles ramps: 1 crates: 1 spawns: red 2" in summary
    assert "</script>\\x1b 1" in summary
    assert result.stderr == "warning: respawns.red[1]: is in a wall, at row 0, column 0\n"


def test_check_exits_with_1_and_names_every_problem(file):
    data = {**bridge(), "step": -1}
    data["map"][2][8] = 1
    file.write_text(json.dumps(data))
    result = vimp_host("map", "check", file)
    assert result.returncode == 1
    assert "step: must be" in result.stderr
    assert "row 2, column 7" in result.stderr
    assert "Traceback" not in result.stderr


def test_preview_draws_each_level_and_keeps_text_as_text(file, tmp_path):
    run("preview", file, "-o", tmp_path / "out.svg")
    root = ElementTree.parse(tmp_path / "out.svg").getroot()
    ground, deck = ([part.get("class") for part in panel] for panel in root.findall("{*}svg"))
    assert (ground.count("spawn"), ground.count("crate"), deck.count("spawn"), deck.count("crate")) == (
        2,
        0,
        1,
        1,
    )
    assert root.find("{*}svg/*[@class='ramp']").get("d") == "M3 2h3v2h-3z"
    assert root.find(".//*[@class='floor']").get("d") == "M6 1h2v4h-2z"
    assert root.find("{*}title").text == "pont é & co"
    assert root.find(".//{*}script") is None
    assert TEAM[:-1] in "".join(root.itertext())


def test_preview_never_overwrites_the_map(file):
    before = file.read_bytes()
    with pytest.raises(UserError, match="is the map itself"):
        run("preview", file, "-o", file)
    assert file.read_bytes() == before


def test_preview_says_when_it_cannot_write(file, tmp_path):
    with pytest.raises(UserError, match=r"cannot write .*out\.svg"):
        run("preview", file, "-o", tmp_path / "nowhere" / "out.svg")


@pytest.fixture
def yard(tmp_path):
    things = [
        {"id": 4, "name": "start"},
        {"id": 5, "type": "crate", "x": 24, "y": 8},
        {"id": 6, "name": "sign"},
    ]
    layers = [
        tiles("Ground", "111 111") | {"parallaxx": 0.5},
        tiles("Trees", "... .11"),
        tiles("No collision", "... 1.."),
        tiles("Rocks", "..1 ...", collides=True),
        objects("Things", *things),
    ]
    path = tmp_path / "yard.tmj"
    sizes = {"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16}
    path.write_text(json.dumps({**sizes, "tilesets": [{}], "layers": layers}))
    return path


def test_check_says_what_each_tiled_layer_became_and_why(yard):
    assert run("check", yard).stdout.splitlines()[3:-1] == [
        "  edge:    closed",
        "  levels:  1",
        "  walls:   1 rectangles",
        "    layer 'Rocks': 1 tile, by the property collides = true",
        "  ramps:   0",
        "  crates:  1",
        "    layer 'Things': 1 object (id 5), by the class 'crate'",
        "  spawns:  players 1",
        "    layer 'Things': 1 object (id 4), by the name 'start'",
        "  decoration: nothing below blocks",
        "    layer 'Ground': 6 tiles",
        "    layer 'Trees': 2 tiles",
        "    layer 'No collision': 1 tile, by the name 'No collision'",
        "    layer 'Things': 1 object (id 6)",
        "  not drawn:",
        "    layer 'Ground': its parallax",
    ]


def test_check_takes_the_authors_word_on_layers_and_gives_the_config_for_it(yard):
    output = run("check", yard, "--solid", "Trees", "--not-solid", "Rocks").stdout
    walls, decoration = output.split("decoration:")
    assert "layer 'Trees': 2 tiles, by solidLayers" in walls
    assert "layer 'Rocks': 1 tile, by solidLayers" in decoration
    assert """--set 'solidLayers={"Trees": true, "Rocks": false}'""" in decoration
    with pytest.raises(UserError, match="no Tiled layer is named 'Tres'; did you mean 'Trees'"):
        run("check", yard, "--solid", "Tres")
