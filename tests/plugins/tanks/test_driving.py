import math

import pytest

from tests.plugins.tanks.scenes import duel, place, tap
from vimp_host.plugins.tanks.entities import TOP_SPEED


def test_a_tank_reaches_its_top_speed_and_stops_when_let_go():
    match, red, _ = duel()
    place(red, 20, 48)
    red.hold("forward")
    match.advance(1.2)
    assert red.actor.vx == pytest.approx(TOP_SPEED, rel=0.02)
    red.release()
    match.advance(1.2)
    assert abs(red.actor.vx) < 1
    assert red.actor.y == pytest.approx(48)


def test_it_turns_on_the_spot():
    match, red, _ = duel()
    red.hold("right")
    match.advance(0.5)
    assert 1 < red.actor.angle < 1.5
    assert (red.actor.x, red.actor.y) == pytest.approx((30, 30))


def test_the_turret_follows_its_keys_and_the_pointer():
    match, red, _ = duel()
    red.hold("gunLeft")
    match.advance(0.5)
    red.release()
    assert red.actor.turret == pytest.approx(-1.3, abs=0.05)
    tap(match, red, "gunCenter")
    assert red.actor.turret == 0
    red.aim(30, 60)
    match.advance(0.05)
    assert red.actor.turret == pytest.approx(math.pi / 2)


def test_a_tank_pushes_a_crate():
    match, red, _ = duel()
    (crate,) = match.room.crates
    start = crate.x
    place(red, 45, 72)
    red.hold("forward")
    match.advance(1)
    assert match.room.crates[0].x > start + 10


def test_the_player_block_holds_the_whole_control_law():
    _, red, _ = duel()
    assert red.observe().config["movement"]["state"] == [
        "x",
        "y",
        "angle",
        "vx",
        "vy",
        "spin",
        "turret",
        "throttle",
    ]
