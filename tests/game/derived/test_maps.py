import json
import math

import pytest

from tests.world.tiled.layers import objects, tiles
from vimp_host import Box, Entity, Game, Plugin, f32
from vimp_host.game.preparation import prepare
from vimp_host.testing import Match


class Pawn(Entity):
    x: f32
    y: f32
    look = Box(4, 4)


class Walk(Game):
    def spawn(self, player, at):
        return Pawn(at.x, at.y)


@pytest.fixture
def game_on(tmp_path):
    def make(*layers, **options):
        sizes = {"width": 5, "height": 1, "tilewidth": 16, "tileheight": 16}
        (tmp_path / "a.tmj").write_text(json.dumps({**sizes, "tilesets": [{}], "layers": layers}))
        return Plugin("walk", Walk, maps={"a": str(tmp_path / "a.tmj")}, **options)

    return make


def test_one_start_seats_everybody(game_on):
    with Match(game_on(tiles("start", "...1.")), bots=4) as match:
        match.advance(0.1)
        assert [player.actor.x for player in match.room.players] == [56] * 4


def test_a_team_with_no_start_begins_in_the_same_room(game_on):
    plugin = game_on(
        tiles("Walls", "..1.."), objects("A", {"name": "start", "x": 8, "y": 8}), teams=["a", "b"]
    )
    spawns = prepare(plugin).maps["a"].spawns
    assert [point.x for point in spawns["a"]] == [8]
    assert max(point.x for point in spawns["b"]) < 32


def test_the_config_says_which_layers_are_solid_and_a_wrong_name_is_reported(game_on):
    config = {"solidLayers": {"Trees": True, "Rock": True}}
    setup = prepare(game_on(tiles("Trees", "1...."), tiles("Rocks", "....1"), config=config))
    assert setup.maps["a"].terrain.walls == (((0, 0, 16, 16),),)
    assert "no Tiled layer is named 'Rock'; did you mean 'Rocks'?" in " ".join(setup.warnings)


def test_a_ray_stops_at_the_edge_which_cannot_be_opened(game_on):
    with Match(game_on(tiles("start", "1...."))) as match:
        match.room.set_wall(5, 0, False)
        rays = [match.room.map.wall_distance(10, 4, turn * math.pi / 2, 500) for turn in range(4)]
        assert rays == pytest.approx([70, 12, 10, 4])
