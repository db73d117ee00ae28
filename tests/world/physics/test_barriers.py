import pytest

from tests.world.movers import BRIDGE, Cart, crate, physics_on, run
from vimp_host.world.physics import barriers


def posts(size):
    """Corridors between single-cell posts, inside a border."""
    edge = (0, size - 1)
    grid = [[int(x in edge or y in edge or x % 2 == y % 2 == 0) for x in range(size)] for y in range(size)]
    return {"step": 20, "scale": 0.5, "map": grid, "physicsStatic": [1]}


def test_a_large_map_builds_only_the_walls_near_its_movers():
    physics = physics_on(posts(201), Cart(1015, 1015))
    physics.step()
    assert len(physics.terrain.walls[0]) > 9000
    assert 0 < len(physics._barriers._solids) < 20


def test_walls_appear_ahead_of_a_fast_mover_and_a_pushed_crate():
    cart = Cart(15, 15, vx=30_000)
    physics = physics_on(posts(101) | {"physicsDynamic": [crate(515, 515)]}, cart, turns=False)
    physics.push(physics.crates[0], 0, 16 * 900)
    run(physics, 1)
    physics.read_crates()
    assert cart.x == pytest.approx(996, abs=0.2)
    assert 990 < physics.crates[0].pose[1] < 1000


def test_walls_left_far_behind_are_dropped_and_come_back(monkeypatch):
    monkeypatch.setattr(barriers, "MAX_CHUNKS", 4)
    cart = Cart(15, 15, vx=1200)
    physics = physics_on(posts(101), cart, turns=False)
    run(physics, 1)
    assert len(physics._barriers._solids) < 30
    cart.vx = -1200
    run(physics, 1)
    assert cart.x == pytest.approx(14, abs=0.2)


def test_guards_and_railings_are_built_near_movers_too(monkeypatch):
    monkeypatch.setattr(barriers, "BUILT_AT_ONCE", 0)
    below, above = Cart(140, 30, vx=-90), Cart(80, 30, vy=30, level=1)
    run(physics_on(BRIDGE, below, above, turns=False), 1.2)
    assert (below.x, above.y) == pytest.approx((64.5, 37), abs=0.1)


@pytest.mark.parametrize("built_at_once", [0, 100])
def test_a_bounded_map_keeps_everything_in(monkeypatch, built_at_once):
    monkeypatch.setattr(barriers, "BUILT_AT_ONCE", built_at_once)
    carts = Cart(20, 20, vx=-900), Cart(50, 20, vy=-900), Cart(80, 50, vx=30_000), Cart(50, 80, vy=900)
    post = {"step": 10, "map": [[0] * 10] * 9 + [[1] + [0] * 9], "physicsStatic": [1], "bounded": True}
    run(physics_on(post, *carts, turns=False), 0.3)
    assert (carts[0].x, carts[1].y, carts[2].x, carts[3].y) == pytest.approx((4, 3, 96, 97), abs=0.2)
