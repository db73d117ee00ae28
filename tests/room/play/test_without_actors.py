"""A game whose players only point at things."""

from dataclasses import replace

import pytest

from vimp_host import Circle, Entity, Game, GameInfo, Key, Keys, Plugin, UserError, f32, predicted, text_map
from vimp_host.game.preparation import prepare
from vimp_host.testing import Match


class Stone(Entity):
    x: f32
    y: f32
    look = Circle(14)


class Board(Game):
    def on_key(self, player, key):
        x, y = player.keys.aim_x, player.keys.aim_y
        if self.room.overlap(x, y, 1, Stone):
            return "Taken"
        self.room.add(Stone(x, y))
        player.panel["last"] = f"{x:g}: {y:g}"
        return None


plugin = Plugin(
    "board", Board, keys={"place": Key("MouseLeft")}, panel={"last": "none"}, maps={"a": text_map("....")}
)


def test_players_without_actors_point_press_and_are_told_why_not():
    match = Match(plugin)
    ann, bob = match.join("Ann"), match.join("Bob")
    assert (ann.alive, ann.actor) == (True, None)
    for tester in ann, bob:
        tester.aim(40, 16)
    assert [ann.press("place"), bob.press("place")] == [None, "Taken"]
    match.advance(0.1)
    assert [tester.observe().panel["last"] for tester in (ann, bob)] == ["40: 16", "none"]
    assert [(stone.x, stone.y) for stone in bob.observe().all("stone")] == [(40, 16)]


def test_such_a_player_can_die_and_come_back():
    match = Match(plugin)
    ann = match.join("Ann")
    match.room.kill(ann.player)
    match.advance(0.1)
    assert not ann.observe().alive
    match.until(lambda: ann.observe().alive, seconds=3)


def test_a_game_with_no_spawn_needs_no_spawn_points():
    assert prepare(plugin).findings == []


def test_a_game_with_a_move_must_still_return_an_actor():
    @predicted
    def move(me: Stone, keys: Keys, dt: float) -> None:
        pass

    class Forgetful(Board):
        def spawn(self, player, at):
            Stone(at.x, at.y)  # vimp: ignore

    with pytest.raises(UserError, match="must return an instance of Stone, not None"):
        Match(replace(plugin, game=Forgetful, move=move)).join()


@pytest.mark.parametrize("asks", [{"info": GameInfo(players=range(1, 5))}, {"waiting_room": 2}])
def test_one_spawn_point_seats_as_many_as_the_game_asks_for(asks):
    match = Match(replace(plugin, maps={"a": text_map("@...")}, **asks))
    assert [match.join(name).player.team for name in ("Ann", "Bob")] == ["players"] * 2


def test_a_spawn_that_is_annotated_with_an_actor_must_return_one():
    class Forgetful(Board):
        def spawn(self, player, at) -> Stone:
            Stone(at.x, at.y)  # vimp: ignore

    with pytest.raises(UserError, match=r"must return an instance of \w+, not None"):
        Match(replace(plugin, game=Forgetful)).join()
