"""The football example plays as its docstring says."""

from pathlib import Path

import pytest

from vimp_host.testing import Match

FOOTBALL = Path(__file__).parents[2] / "docs" / "examples" / "football.py"


@pytest.mark.parametrize(("team", "other", "forward"), [("red", "blue", 1), ("blue", "red", -1)])
def test_three_kicks_into_the_far_goal_win(team, other, forward):
    with Match(FOOTBALL) as match:
        ann, bob = match.join("Ann", team), match.join("Bob", other)
        centre = match.room.map.width / 2
        for goals in (1, 2, 3):
            ball = match.game.ball
            assert ball.x == centre
            ball.x += 250 * forward
            ann.actor.x, ann.actor.y = ball.x - 25 * forward, ball.y

            ann.press("kick")
            match.advance(0.5)

            assert match.room.scores == {team: goals, other: 0}
            assert f"Goal for {team}!" in bob.observe().banners
            match.advance(2)

        assert {row["name"]: row["outcome"] for row in match.results} == {"Ann": "winner", "Bob": "loser"}


def test_bots_score():
    with Match(FOOTBALL, bots=2) as match:
        match.until(lambda: any(match.room.scores.values()))


def test_a_newcomer_evens_the_teams():
    with Match(FOOTBALL, bots=3) as match:
        match.join("Ann")
        assert sorted(player.team for player in match.room.players) == ["blue", "blue", "red", "red"]


def test_it_is_under_a_hundred_lines():
    assert len(FOOTBALL.read_text().splitlines()) < 100
