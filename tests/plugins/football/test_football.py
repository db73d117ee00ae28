import pytest

from plugins.football import plugin
from tests.room.harness import Table
from vimp_host.testing import Match


@pytest.mark.parametrize(("team", "other", "forward"), [("red", "blue", 1), ("blue", "red", -1)])
def test_driving_the_ball_into_the_far_goal_scores_and_the_fifth_wins(team, other, forward):
    with Match("football", bots=0) as match:
        ann, _ = match.join("Ann", team), match.join("Bob", other)
        match.room.scores[team] = 4
        ball, car = match.game.ball, ann.actor
        ball.x, ball.y = ball.x + 330 * forward, ball.y + 50
        car.x, car.y, car.angle = ball.x - 60 * forward, ball.y, 0 if forward > 0 else 3.14

        ann.hold("forward")
        match.until(lambda: match.results, seconds=5)

        assert match.room.scores == {team: 5, other: 0}
        assert {row["name"]: row["outcome"] for row in match.results} == {"Ann": "winner", "Bob": "loser"}


def test_an_empty_tank_needs_a_new_press():
    with Match("football", bots=0) as match:
        ann = match.join("Ann")
        ann.actor.fuel = 0.1
        ann.hold("boost")
        match.advance(0.05)
        assert ann.actor.boosting
        match.advance(0.4)
        assert ann.actor.fuel > 0
        assert not ann.actor.boosting


def test_bots_score():
    with Match("football", bots=2) as match:
        match.until(lambda: any(match.room.scores.values()))


def test_a_car_counts_a_kick_but_not_plain_driving():
    with Match("football", bots=0) as match:
        ann = match.join("Ann")
        ball, car = match.game.ball, ann.actor
        car.x, car.y, car.angle = ball.x - 150, ball.y, 0
        ann.hold("boost")
        match.advance(0.4)
        assert car.bumps == 0
        match.until(lambda: ball.vx, seconds=1)
        match.advance(0.05)
        assert car.bumps == 1


def test_players_are_not_offered_somebody_to_watch_between_a_goal_and_the_kick_off():
    table = Table(plugin)
    ann = table.join("Ann", "red", sync=True)
    assert ann.news()["watchable"]
    table.room.end_round()
    table.advance(100)
    assert not ann.news()["watchable"]
    table.advance(2000)
    assert ann.news()["watchable"]
    table.machine.close()
