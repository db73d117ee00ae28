import gc

import pytest

from tests.sim.coins import Coin, plugin
from tests.sim.tools import COINS, TEAMED
from vimp_host import UserError, text_map
from vimp_host.client import JoinRefused, RoomFull
from vimp_host.testing import Match
from vimp_host.world.physics import box2d


@pytest.fixture
def match():
    with Match(plugin) as match:
        yield match


def test_a_held_key_moves_only_its_player_for_exactly_that_long(match):
    ann, bob = match.join("Ann"), match.join("Bob")
    start, still = ann.actor.x, bob.actor.x
    ann.hold("right")
    match.advance(2)
    ann.release("right")
    match.advance(1)
    assert ann.actor.x == pytest.approx(start + 240)
    assert bob.actor.x == still
    assert bob.observe().enemies[0].x == pytest.approx(start + 240, abs=0.01)


def test_a_press_lasts_one_tick(match):
    ann = match.join("Ann")
    start = ann.actor.y
    ann.press("down")
    match.advance(1)
    assert ann.actor.y == pytest.approx(start + 1)


def test_a_scene_can_be_set_through_the_room_and_waited_for(match):
    ann = match.join("Ann")
    match.room.add(Coin(ann.actor.x + 138, ann.actor.y))
    ann.hold("right")
    assert match.until(lambda: ann.score >= 1) == pytest.approx(1, abs=0.1)
    with pytest.raises(AssertionError, match="2 seconds"):
        match.until(lambda: False, 2)


def test_chat_aim_and_votes_reach_the_room():
    match = Match(TEAMED)
    ann, bob = match.join("Ann"), match.join("Bob")
    assert [ann.player.team, bob.player.team] == ["red", "blue"]
    ann.say("hello")
    ann.aim(3, 4.5)
    ann.vote("teamChange", "spectators")
    match.advance(3)
    assert ("hello", "Ann") in [(line.text, line.name) for line in bob.observe().chat]
    assert list(match.log) == ["Ann aims at 3, 4.5"]
    assert (ann.player.team, ann.alive) == ("spectators", False)


def test_a_bot_can_play_for_a_tester(match):
    ann = match.join("Ann")
    ann.play(lambda seen: ["beep"])
    match.advance(1)
    assert match.game.beeps == 30


def test_a_dropped_player_resumes_and_one_who_left_cannot_act(match):
    ann = match.join("Ann")
    actor = ann.actor
    ann.drop()
    match.advance(5)
    ann.resume()
    assert ann.connected and ann.actor is actor
    ann.leave()
    assert match.room.players == []
    with pytest.raises(UserError, match="Ann is not connected"):
        ann.say("hello?")


def test_standing_still_is_no_reason_for_a_kick():
    match = Match(plugin, config={"timers": {"timeStep": 50}})
    ann = match.join("Ann")
    match.advance(200)
    assert ann.connected


def test_a_games_exception_reaches_the_test(match):
    match.join("Ann").say("/boom later")
    with pytest.raises(ZeroDivisionError):
        match.advance(1)


def test_mistakes_are_named():
    match = Match(COINS, config={"maxPlayers": 1}, map=text_map("####\n#@.#\n####"))
    with pytest.raises(JoinRefused, match="name"):
        match.join("!")
    ann = match.join("Ann")
    with pytest.raises(UserError, match="no key 'rigth'; its keys are up, down, left, right, beep"):
        ann.hold("rigth")
    with pytest.raises(UserError, match="no 'coins'; it has runner, coin, beep"):
        ann.observe().all("coins")
    with pytest.raises(RoomFull):
        match.join("Bob")
    with pytest.raises(UserError, match="seconds"):
        match.advance(float("nan"))


def test_matches_that_are_never_closed_do_not_use_up_physics_worlds(monkeypatch):
    monkeypatch.setattr(box2d, "MAX_WORLDS", len(box2d._live_worlds) + 5)
    gc.disable()
    try:
        crate = text_map("#####\n#@.o#\n#####")
        assert all(Match(plugin, map=crate).room.crates for _ in range(12))
    finally:
        gc.enable()


def test_an_account_has_its_rank_and_state_again_and_nobody_else_does(match):
    ann = match.join("Ann", account="ann")
    ann.player.rank, ann.player.state = 3, {"gems": [7]}
    ann.leave()
    again = match.join("Ann", account="ann")
    again.player.rank += 2
    again.leave()

    visitors = [match.join("Ann", account=account).player for account in ("ann", "bob", None)]
    assert [(it.rank, it.state) for it in visitors] == [(5, {"gems": [7]}), (0, {}), (0, {})]
