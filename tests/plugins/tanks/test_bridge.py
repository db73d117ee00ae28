import pytest

from tests.plugins.tanks.scenes import duel, place, tap
from vimp_host.plugins.tanks import plugin
from vimp_host.testing import Match

LANE = 158  # along the deck, clear of its crates


def test_a_tank_drives_over_the_bridge():
    match, red, _ = duel("overpass")
    place(red, 120, LANE)
    red.hold("forward")
    match.until(lambda: red.actor.x > 260, 5)
    assert red.actor.z == 1
    match.until(lambda: red.actor.x > 410, 5)
    assert red.actor.z == 0


def test_a_tank_drives_under_the_bridge():
    match, red, _ = duel("overpass")
    place(red, 268, 120, angle=1.5708)
    red.hold("forward")
    match.until(lambda: red.actor.y > 220 or red.actor.z, 3)
    assert red.actor.z == 0


@pytest.mark.parametrize("weapon", ["w1", "w2"])
@pytest.mark.parametrize(("own", "other"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_weapons_reach_only_their_own_level(weapon, own, other):
    match, red, blue = duel("overpass")
    place(red, 255, LANE, level=own)
    place(blue, 270, LANE, level=other)
    tap(match, red, "nextWeapon" if weapon == "w2" else "gunCenter")
    tap(match, red, "fire", then=1.5)
    assert (blue.actor.health < 100) == (own == other)


def test_tanks_on_the_two_halves_of_a_ramp_can_shoot_each_other():
    match, red, blue = duel("overpass")
    place(red, 147, LANE)
    place(blue, 179, LANE, level=1)
    match.advance(0.5)
    assert (red.actor.level, blue.actor.level) == (0, 1)
    tap(match, red, "fire")
    assert blue.actor.health == 80


def test_bots_climb_to_the_deck():
    match = Match(plugin, map="overpass", bots=8)
    assert match.until(lambda: any(bot.actor.z == 1 for bot in match.room.players), 30) > 1
