"""Calls that do nothing are told of once, with the game's line."""

import re

import pytest

from tests.sim.coins import plugin
from vimp_host import UserError
from vimp_host.testing import Match


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda room, ann: room.say("hi", to="blue"),
            "reached nobody. The team 'blue' is not one of: players",
        ),
        (lambda room, ann: room.banner("hi", to=[ann.actor]), "`to` takes a player"),
        (
            lambda room, ann: room.kill(ann.actor),
            "a Runner is not a player, so it is ignored. Pass its `.player`",
        ),
        (lambda room, ann: room.shake(ann.name, 1, 1), "a str is not a player"),
        (lambda room, ann: room.push(ann.actor, 1, 1), "Runner has no body, so a push does nothing"),
        (lambda room, ann: room.sound(ann.name), "there is no sound 'Ann'"),
        (lambda room, ann: room.end_round(ann.id), "end_round takes 0 for its text"),
    ],
)
def test_a_call_that_does_nothing_is_named_once(call, message):
    match = Match(plugin)
    ann = match.join("Ann").player
    for _ in range(2):
        call(match.room, ann)
    (told,) = match.log
    assert re.match(rf"\[G2\] test_mistakes.py:{call.__code__.co_firstlineno}: .*{re.escape(message)}", told)


def test_a_timer_that_is_given_a_call_s_result_says_so():
    with pytest.raises(UserError, match="no brackets after the function's name"):
        Match(plugin).room.after(1, None)
