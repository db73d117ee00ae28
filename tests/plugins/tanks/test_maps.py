import pytest

from vimp_host import Terrain
from vimp_host.plugins.tanks.driver import CLEARANCE
from vimp_host.plugins.tanks.maps import MAPS


@pytest.mark.parametrize("name", MAPS)
def test_each_team_has_fifteen_spawns_with_a_way_to_the_other(name):
    terrain = Terrain(MAPS[name], scale=0.3)
    assert not terrain.warnings
    assert len(terrain.spawns["team1"]) == 15
    for ours, theirs in zip(terrain.spawns["team1"], terrain.spawns["team2"], strict=True):
        assert (ours.x + theirs.x, ours.y + theirs.y) == pytest.approx((terrain.width, terrain.height))
        assert terrain.path((ours.x, ours.y, 0), (theirs.x, theirs.y, 0), CLEARANCE)


def test_foundry_is_the_benchmark_scene():
    terrain = Terrain(MAPS["foundry"], scale=0.3)
    assert len(terrain.crates) == 20
    assert 90 <= len(terrain.walls[0]) <= 110
