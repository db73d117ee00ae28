import pytest

from vimp_host.plugins.brawl import GROUND, MIDDLE, REACH, Lift
from vimp_host.testing import Match

STANDING = GROUND - 21


@pytest.fixture
def match():
    with Match("brawl") as match:
        yield match


def place(fighter, x, y=STANDING, **fields):
    fighter.x, fighter.y, fighter.vy, fighter.shield = x, y, 0, 0
    for name, value in fields.items():
        setattr(fighter, name, value)


def face_off(match, x=MIDDLE, **victim):
    ann, bob = match.join("Ann"), match.join("Bob")
    place(ann.actor, x, facing=1)
    place(bob.actor, x + 40, **victim)
    match.advance(0.3)  # Blows are judged by what the attacker has seen.
    return ann, bob


def test_there_is_one_more_jump_in_the_air(match):
    ann = match.join("Ann")
    place(ann.actor, MIDDLE)
    for _ in range(3):
        match.advance(0.1)
        ann.press("jump")
    match.advance(0.05)
    assert ann.actor.jumps == 2


def test_a_lift_carries_its_rider_until_they_drop_through(match):
    ann, lift = match.join("Ann"), match.room.all(Lift)[0]
    place(ann.actor, lift.x, lift.y - 28)
    match.advance(0.6)
    assert ann.actor.x == pytest.approx(lift.x, abs=8) and lift.x > MIDDLE + 40
    ann.hold("down")
    match.until(lambda: ann.actor.y > STANDING - 1, seconds=1)


@pytest.mark.parametrize(
    ("fields", "damage", "flies"), [({}, 6, 0), ({"damage": 99}, 105, 1), ({"shield": 2}, 0, 0)]
)
def test_a_punch_lands_once_throws_the_hurt_farther_and_spares_a_newcomer(match, fields, damage, flies):
    ann, bob = face_off(match, **fields)
    ann.press("punch")
    match.advance(0.7)
    assert bob.actor.damage == damage
    assert (bob.actor.x > MIDDLE + 140) == flies


def test_the_seventh_knockout_wins(match):
    ann, _ = face_off(match, MIDDLE + 100, damage=120)
    ann.player.score = 6
    ann.press("smash")
    match.until(lambda: match.results, seconds=3)
    assert {row["name"]: row["outcome"] for row in match.results} == {"Ann": "winner", "Bob": "loser"}


def test_a_blow_may_outlast_whoever_dealt_it(match):
    ann, bob = face_off(match, MIDDLE + 100, damage=120)
    ann.press("smash")
    match.until(lambda: bob.actor.damage > 120, seconds=1)
    ann.leave()
    match.until(lambda: not bob.alive, seconds=2)
    assert bob.score == 0


@pytest.mark.parametrize(("out", "y", "can_flip"), [(170, 340, True), (-30, 450, True), (40, 340, False)])
def test_a_bot_gets_back_to_the_island(out, y, can_flip):
    with Match("brawl", bots=1) as match:
        match.join("Ann")
        for lift in match.room.all(Lift):
            match.room.remove(lift)
        bot = next(it for it in match.room.players if it.is_bot)
        place(bot.actor, MIDDLE + REACH + out, y, can_flip=can_flip)
        match.until(lambda: not bot.alive or bot.actor.on_ground, seconds=3)
        assert bot.alive


def test_a_bot_knocks_out_somebody_who_stands_still():
    with Match("brawl", bots=1) as match:
        ann = match.join("Ann")
        place(ann.actor, MIDDLE, damage=150)
        match.until(lambda: any(it.score for it in match.room.players), seconds=10)
        assert not ann.alive
