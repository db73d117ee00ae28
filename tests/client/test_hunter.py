import math

import pytest

from tests.sim.coins import plugin
from vimp_host.client.hunter import Hunter
from vimp_host.testing import Match


@pytest.mark.parametrize("name", list(Match("tanks").room.config.maps))
def test_it_finds_and_kills_a_parked_tank_on_every_map(name):
    match = Match("tanks", map=name)
    hunter, _ = match.join("Hunter"), match.join("Target")
    hunter.play(Hunter())
    match.until(lambda: hunter.score >= 1, 60)


def test_without_a_weapon_it_collects_things():
    match = Match(plugin)
    ann = match.join("Ann")
    ann.play(Hunter())
    match.advance(20)
    assert ann.score >= 5


def test_it_backs_out_when_something_that_the_map_does_not_show_is_in_its_way():
    match = Match("tanks")
    hunter, _ = match.join("Hunter"), match.join("Target")
    bot, start = Hunter(), (hunter.actor.x, hunter.actor.y)
    pressed = set()
    for _ in range(60):
        hunter.actor.x, hunter.actor.y = start
        action = bot(hunter.observe())
        pressed.update(action.keys)
        hunter.act(action)
        match.advance(1 / 30)
    assert math.dist(start, (hunter.actor.x, hunter.actor.y)) < 5
    assert "back" in pressed
