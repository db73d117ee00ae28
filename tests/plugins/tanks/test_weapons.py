import pytest

from tests.plugins.tanks.scenes import duel, place, tap
from vimp_host import UserError
from vimp_host.plugins.tanks.entities import Bomb


def test_a_shot_costs_a_shell_and_hurts_at_once():
    match, red, blue = duel()
    tap(match, red, "fire", then=0.1)
    seen = blue.observe()
    assert (seen.panel["health"], red.player.panel["w1"], red.player.stats["damage"]) == (80, 119, 20)
    assert [(shot.owner, shot.struck) for shot in seen.events["shot"]] == [(red.player.id, 1)]


def test_a_held_trigger_fires_as_the_gun_reloads_and_no_faster_for_mashing():
    match, red, blue = duel()
    red.hold("fire")
    for _ in range(12):
        tap(match, blue, "fire", then=0.1)
    assert red.actor.health == blue.actor.health == 40


def test_a_press_just_before_the_reload_ends_is_kept():
    match, red, blue = duel()
    tap(match, red, "fire", then=0.4)
    tap(match, red, "fire", then=1)
    assert blue.actor.health == 60


def test_a_click_shorter_than_a_tick_aims_and_fires():
    match, red, blue = duel()
    place(blue, 30, 70)
    match.advance(0.5)
    red.aim(30, 70)
    red.release()
    match.advance(1)
    assert blue.actor.health == 80


def test_the_last_kill_wins_the_round_and_leaves_a_wreck_that_stops():
    match, red, blue = duel(config={"parts": {"weapons": {"w1": {"damage": 100}}}})
    tap(match, red, "fire", then=1.5)
    assert (blue.alive, red.score, match.room.scores["team1"]) == (False, 1, 1)
    assert blue.actor.health == 0
    assert abs(blue.actor.vx) < 0.01
    assert {"frag", "victory"} <= set(red.observe().sounds)


@pytest.mark.parametrize(("friendly_fire", "health"), [(False, 100), (True, 80)])
def test_friendly_fire_is_a_setting(friendly_fire, health):
    match, red, blue = duel(config={"parts": {"friendlyFire": friendly_fire}})
    mate = match.join("Mate", "team1")
    place(red, 30, 30)
    place(mate, 60, 30)
    match.advance(0.5)
    tap(match, red, "fire")
    assert (mate.actor.health, blue.actor.health) == (health, 100)


def test_the_gun_hits_where_the_shooter_saw_the_target():
    match, red, blue = duel()
    place(blue, 90, 70)
    match.advance(0.05)
    tap(match, red, "fire")
    assert blue.actor.health == 80


def test_a_bomb_waits_for_its_fuse_then_hurts_by_distance():
    match, red, blue = duel()
    place(blue, 52, 30)
    red.press("nextWeapon")
    tap(match, red, "fire", then=1.2)
    assert (len(match.room.all(Bomb)), red.actor.health) == (1, 100)
    match.advance(0.3)
    assert not match.room.all(Bomb)
    assert red.actor.health == 10
    assert 50 < blue.actor.health < 100


def test_a_wall_stops_a_thrown_bomb_and_shelters_from_it():
    match, red, blue = duel()
    place(red, 85, 67)
    place(blue, 141, 67)
    red.press("nextWeapon")
    red.aim(141, 67)
    match.advance(0.1)
    assert [round(bomb.x) for bomb in match.room.all(Bomb)] == [123]
    match.advance(1.5)
    assert blue.actor.health == 100


def test_an_empty_gun_only_clicks():
    match, red, blue = duel()
    red.player.panel["w1"] = 0
    tap(match, red, "fire")
    assert blue.actor.health == 100
    assert "empty" in red.observe().sounds


@pytest.mark.parametrize(
    ("change", "message"), [({"damage": "lots"}, r"w1\.damage must be a number"), ({"damge": 5}, "damge")]
)
def test_a_slip_in_the_weapons_is_named(change, message):
    with pytest.raises(UserError, match=message):
        duel(config={"parts": {"weapons": {"w1": change}}})
