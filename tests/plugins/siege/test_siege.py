import pytest

from vimp_host.plugins.siege import Bolt, Imp, Orb, Witch
from vimp_host.testing import Match

X, Y = 576, 384
EAST_DOOR, EAST_WALL = (752, 368), (752, 304)


@pytest.fixture
def match():
    with Match("siege") as match:
        yield match


def test_gold_upgrades_the_bag_and_the_best_wave_are_there_on_a_second_visit(match):
    ann = match.join("Ann", account="ann")
    match.game.attack()
    ann.player.state["gold"] = 47
    match.advance(0.1)
    ann.click("Shop")
    assert ann.click("Reload") is None
    assert ann.click("Reload") == "You need 53 more gold"
    ann.send("use", item="Bomb")
    assert len(match.room.all(Bolt)) == 96
    ann.leave()

    ann, bob = match.join("Ann", account="ann"), match.join("Bob", account="bob")
    match.advance(0.2)
    assert ann.player.state == {"gold": 7, "best": 1, "Damage": 0, "Reload": 1, "Potion": 1, "Bomb": 1}
    assert (ann.actor.haste, bob.actor.haste, bob.player.state["gold"]) == (1, 0, 40)


def test_shots_follow_a_hovering_mouse_show_their_damage_and_pay_everybody(match):
    ann, bob = match.join("Ann"), match.join("Bob")
    ann.actor.x, ann.actor.y = 100, 200
    imp = match.room.add(Imp(100, 300, armour=0.2))
    ann.hover(100, 300)
    ann.hold("fire")
    match.until(lambda: imp.id is None, seconds=1)

    assert sum(it.amount for it in bob.observe().all("blow")) >= 20
    assert [(it.score, it.player.state["gold"]) for it in (ann, bob)] == [(1, 41), (0, 41)]


def test_a_door_opens_for_a_hero_and_shuts_behind_them(match):
    ann = match.join("Ann")
    ann.actor.x, ann.actor.y = 650, 368
    match.advance(0.1)
    assert not match.room.map.is_open(*EAST_DOOR)
    ann.hold("right")
    match.advance(1.4)
    assert ann.actor.x > 880
    assert not match.room.map.is_open(*EAST_DOOR)


def test_orbs_and_bites_break_a_wall_and_the_next_wave_mends_it(match):
    wall = match.game.walls[23, 9]
    match.room.add(Orb(790, 304, 3.14))
    match.advance(0.3)
    assert wall.health < 100
    wall.health = 1
    imp = match.room.add(Imp(785, 304))
    match.until(lambda: match.room.map.is_open(*EAST_WALL), seconds=2)
    match.room.remove(imp)
    match.game.attack()
    match.advance(0.1)
    assert not match.room.map.is_open(*EAST_WALL)


def test_a_potion_is_used_only_by_the_hurt(match):
    ann = match.join("Ann")
    assert ann.send("use", item="Potion")
    for health in 100, 10:  # There is only one.
        ann.actor.health = 10
        ann.send("use", item="Potion")
        assert ann.actor.health == health


def test_a_new_round_replays_the_wave_and_the_match_ends_with_the_crystal(match):
    ann = match.join("Ann")
    for _ in range(3):
        match.game.attack()
    match.game.hurt(match.game.crystal, 1999)
    match.room.restart_round()
    match.advance(0.1)
    match.game.attack()
    match.room.add(Orb(X, Y - 40, 1.57))
    match.until(lambda: match.results, seconds=1)
    match.advance(0.1)
    assert ann.observe().results["headline"] == "The crystal fell in wave 3"
    assert match.results[0]["score"] == 2


def test_a_bot_goes_out_by_a_door_to_fight():
    with Match("siege", bots=1) as match:
        witch = match.room.add(Witch(X, 60, armour=0.2))
        match.until(lambda: witch.id is None, seconds=4)
