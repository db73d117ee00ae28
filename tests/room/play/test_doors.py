"""`room.set_wall`, from the room to each kind of client."""

from dataclasses import replace

import pytest

from tests.room.harness import Table
from vimp_host import Body, Circle, Entity, Game, Keys, Plugin, Rules, View, f32, predicted, text_map
from vimp_host.client.hunter import Hunter
from vimp_host.testing import Match
from vimp_host.world.physics import barriers

DOOR = 4, 1
HOUSE = text_map("#########\n#@@@D...#\n#########", colors={"D": "brown"})
HALL, YARD = (48, 48), (240, 48)


class Guest(Entity):
    x: f32
    y: f32
    look, body = Circle(10), Body()


class Cat(Entity):
    x: f32
    y: f32
    look = Circle(5)


@predicted
def move(me: Guest, keys: Keys, dt: float) -> None:
    me.vx = 200 * keys.right


class House(Game):
    def start(self):
        self.room.set_wall(*DOOR, True)
        self.room.add(Cat(*YARD))

    def spawn(self, player, at):
        return Guest(at.x, at.y)

    def think(self, bot):
        return ["right"] if self.room.map.path((bot.actor.x, bot.actor.y, 0), (*YARD, 0), 10) else []


PLUGIN = Plugin(
    "house", House, move=move, rules=Rules(), maps={"a": HOUSE, "b": HOUSE}, config={"dropIn": True}
)


def is_open(tester):
    return bool(tester.observe().map.path((*HALL, 0), (*YARD, 0), 10))


@pytest.mark.parametrize("built_at_once", [0, barriers.BUILT_AT_ONCE])
def test_a_door_stops_a_body_until_it_opens_and_can_close_behind_it(monkeypatch, built_at_once):
    monkeypatch.setattr(barriers, "BUILT_AT_ONCE", built_at_once)
    with Match(PLUGIN) as match:
        ann = match.join("Ann")
        ann.hold("right")
        match.advance(1)
        assert ann.actor.x == pytest.approx(118, abs=1)
        match.room.set_wall(*DOOR, False)
        match.advance(1)
        assert ann.actor.x == pytest.approx(246, abs=1)
        match.room.set_wall(*DOOR, True)
        match.room.teleport(ann.actor, *HALL)
        match.advance(1)
        assert ann.actor.x == pytest.approx(118, abs=1)


def test_a_body_is_pushed_out_of_a_tile_that_closes():
    with Match(PLUGIN) as match:
        ann = match.join("Ann")
        match.room.teleport(ann.actor, 200, 48)
        match.room.set_wall(6, 1, True)
        match.advance(1)
        assert match.room.map.is_open(ann.actor.x + 9, ann.actor.y)


def test_a_bot_in_the_room_and_one_outside_it_find_a_door_that_has_opened():
    with Match(PLUGIN, bots=1) as match:
        match.join("Ann").play(Hunter())
        match.advance(1)
        assert [it.x < 128 for it in match.room.all(Guest)] == [True, True]
        match.room.set_wall(*DOOR, False)
        match.until(lambda: all(it.x > 160 for it in match.room.all(Guest)), seconds=5)


def test_sight_follows_it():
    with Match(replace(PLUGIN, view=View(800, 800, walls=True))) as match:
        ann = match.join("Ann")
        for solid in (True, False, True):
            match.room.set_wall(*DOOR, solid)
            match.advance(0.1)
            assert bool(ann.observe().all("cat")) != solid


def test_clients_know_it_however_they_came_and_a_new_round_forgets_it():
    with Match(PLUGIN) as match, Match(PLUGIN) as other_room:
        ann, bob = match.join("Ann"), match.join("Bob")
        before = ann.observe()
        bob.drop()
        match.room.set_wall(*DOOR, False)
        match.room.set_wall(6, 0, False)
        bob.resume()
        testers = ann, bob, match.join("Cat")
        assert all(is_open(it) and it.observe().map.is_open(200, 10) for it in testers)
        assert not (before.map.is_open(144, 48) or other_room.room.map.is_open(200, 10))
        match.room.restart_round()
        match.advance(0.1)
        assert not any(is_open(it) or it.observe().map.is_open(200, 10) for it in testers)


def test_a_door_that_the_next_map_also_has_is_told_again():
    with Match(PLUGIN) as match:
        ann = match.join("Ann")
        ann.vote("mapChange", "b")
        match.until(lambda: ann.observe().map_name == "b")
        assert not is_open(ann)


def test_an_older_client_is_refused():
    table = Table(PLUGIN)
    assert (table.join("Ann").closed, table.join("Bob", sync=True).closed) == (4020, None)
