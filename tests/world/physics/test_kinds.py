"""Static, kinematic and one-way bodies, sensors and groups."""

import pytest

from tests.world.movers import BRIDGE, DT, FALL_TIME, HULL, YARD, Cart, crate, physics_on, run
from vimp_host.world.maps.report import MapError
from vimp_host.world.maps.text import text_map
from vimp_host.world.physics import Physics
from vimp_host.world.preview import draw_svg
from vimp_host.world.shapes import Body, Box, PhysicsError
from vimp_host.world.terrain import Terrain

DOOR = Box(2, 40)


def test_a_static_body_blocks_until_it_is_moved_or_removed():
    cart, door = Cart(30, 60, vx=50), Cart(50, 60)
    physics = physics_on(YARD, cart)
    physics.add(door, Body(kind="static"), DOOR, False)
    physics.blast(40, 60, 5, 0)
    physics.push(door, 1000, 0)
    run(physics, 0.5)
    assert (cart.x, door.x) == pytest.approx((45, 50), abs=1)
    door.x, cart.vx = 60, 50
    run(physics, 0.5)
    assert cart.x == pytest.approx(55, abs=1)
    physics.remove(door)
    cart.vx = 50
    run(physics, 0.5)
    assert cart.x > 70


def test_a_kinematic_body_pushes_and_nothing_slows_it():
    cart, piston = Cart(40, 60), Cart(5, 60, vx=50)
    physics = physics_on(YARD, cart)
    physics.add(piston, Body(kind="kinematic"), DOOR, False)
    run(physics, 1)
    assert piston.x == pytest.approx(55, abs=0.01)
    assert cart.x > 59.5


@pytest.mark.parametrize(
    ("own", "other", "ends_at"),
    [
        (Body(group="a"), {"group": "b"}, 45),
        (Body(group="a", ignores="b"), {"group": "b"}, 146),
        (Body(group="a"), {"ignores": ["a"]}, 146),
        (Body(ignores=["b", "walls"]), {"group": "b"}, 180),
    ],
)
def test_groups_choose_what_collides(own, other, ends_at):
    physics = physics_on(YARD, cart := Cart(30, 60, vx=150), body=own)
    physics.add(Cart(50, 60), Body(kind="static", **other), DOOR, False)
    run(physics, 1)
    assert cart.x == pytest.approx(ends_at, abs=1)


def test_a_body_can_ignore_crates():
    physics = physics_on(
        YARD | {"physicsDynamic": [crate(50, 60)]}, Cart(30, 60, vx=50), body=Body(ignores="crates")
    )
    run(physics, 1)
    physics.read_crates()
    assert physics.crates[0].pose[0] == 50


def test_levels_keep_groups_apart():
    below, above = Cart(85, 30, vx=-10), Cart(80, 30, level=1)
    physics = physics_on(BRIDGE, below, above, body=Body(group="a"))
    run(physics, 0.5)
    assert (below.x, above.x) == pytest.approx((80, 80), abs=0.01)


def test_a_ledge_holds_a_fast_fall_and_a_crate():
    physics = Physics(Terrain(text_map(".o..\n....\n====", one_way="=")), DT, FALL_TIME, 1400)
    physics.add(cart := Cart(100, 10, vy=5000), Body(), HULL, False)
    run(physics, 1)
    physics.read_crates()
    assert (cart.y, physics.crates[0].pose[1]) == pytest.approx((61, 52), abs=0.2)


def test_a_ledge_holds_one_body_while_another_passes():
    physics = Physics(Terrain(text_map("....\n====\n....", one_way="=")), DT, FALL_TIME, 1400)
    resting, rising = Cart(20, 29), Cart(100, 60, vy=-350)
    for cart in resting, rising:
        physics.add(cart, Body(), HULL, False)
    run(physics, 1)
    assert (resting.y, rising.y) == pytest.approx((29, 29), abs=0.2)


def test_a_rider_falls_when_its_lift_is_removed():
    physics = Physics(Terrain(YARD), DT, FALL_TIME, 1400)
    physics.add(cart := Cart(50, 46), Body(), HULL, False)
    physics.add(lift := Cart(50, 50, vx=10), Body(kind="kinematic", one_way=True), Box(40, 2), False)
    run(physics, 0.5)
    assert (cart.x, cart.y, cart.vx) == pytest.approx((55, 46, 0), abs=0.3)
    physics.remove(lift)
    run(physics, 0.5)
    assert cart.y == pytest.approx(107, abs=0.2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"kind": "ghost"}, "one of dynamic, static"),
        ({"one_way": True}, 'kind="static"'),
        ({"kind": "sensor", "predicted": True}, "cannot be predicted"),
        ({"group": "walls"}, "another name"),
        ({"ignores": [1]}, "list of groups"),
    ],
)
def test_a_body_that_makes_no_sense_is_refused(arguments, message):
    with pytest.raises(PhysicsError, match=message):
        Body(**arguments)


def test_a_wall_cannot_be_one_way():
    with pytest.raises(MapError, match="symbols of your own"):
        text_map("#.", one_way="#")
    with pytest.raises(MapError, match="also in physicsStatic"):
        Terrain(YARD | {"oneWay": [1]})


def test_a_preview_shows_ledges():
    assert 'd="M1 1.125h2"' in draw_svg(Terrain(text_map("...\n.==", one_way="=")), "a map")
