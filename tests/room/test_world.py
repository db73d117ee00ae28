import math

import pytest

from tests.room.harness import Table
from vimp_host import (
    Body,
    Box,
    Circle,
    Elimination,
    Entity,
    Event,
    Game,
    Plugin,
    UserError,
    f32,
    text_map,
    u8,
)
from vimp_host.room.events import Clamped


class Hunter(Entity):
    x: f32
    y: f32
    look = Box(10, 10)


class Duck(Entity):
    x: f32
    y: f32
    health: u8
    look = Circle(5)


class Seed(Entity, still=True):
    x: f32
    y: f32
    look = Circle(2)


class Ball(Entity):
    x: f32
    y: f32
    look = Circle(5)
    body = Body()


class Bang(Event):
    x: f32


class Hunt(Game):
    def spawn(self, player, at):
        return Hunter(at.x, at.y)

    def tick(self, dt):
        for duck in self.room.all(Duck):
            duck.y += duck.vy * dt


FIELD = text_map("##########\n#........#\n#@.......#\n#@..o....#\n##########", step=100)
HUNT = Plugin("hunt", Hunt, config={"maps": {"field": FIELD}})


@pytest.fixture
def ann():
    client = Table(HUNT).join("Ann")
    client.seat.actor.x, client.seat.actor.y = 150, 250
    client.table.forget()
    return client


@pytest.fixture
def room(ann):
    return ann.table.room


def rows(client, key):
    client.table.advance(100)
    found = [frame.snapshot[key] for frame in client.frames if key in frame.snapshot]
    client.frames.clear()
    return found


def test_still_entities_are_sent_on_change_and_events_once(ann, room):
    seed = room.add(Seed(1, 2))
    room.emit(Bang(7))
    assert rows(ann, "bang") == [[[7]]]
    assert rows(ann, "seed") == []
    seed.x = 3
    assert rows(ann, "seed") == [{"0": [3, 2]}]
    assert ann.table.join("Bob").take(4)[0][0]["seed"] == {"0": [3, 2]}
    room.remove(seed)
    room.remove(seed)
    assert rows(ann, "seed") == [{"0": None}]


def test_one_entity_too_many_is_refused_by_name_and_frames_stay_whole(ann, room):
    for _ in range(255):
        room.add(Duck())
    with pytest.raises(UserError, match="at most 255 of Duck"):
        room.add(Duck())
    assert len(rows(ann, "duck")[-1]) == 255


@pytest.mark.parametrize(
    ("kind", "key", "rounds", "batch"), [(Duck, "duck", 12, 100), (Seed, "seed", 7, 10_000)]
)
def test_an_id_is_reused_only_after_clients_saw_its_removal(ann, room, kind, key, rounds, batch):
    held = {}
    for generation in range(rounds):
        for entity in room.all(kind):
            room.remove(entity)
        for _ in range(batch):
            room.add(kind(generation))
        for block in rows(ann, key):
            for id, row in block.items():
                if row is None:
                    del held[id]
                else:
                    assert held.setdefault(id, row[0]) == row[0]
    assert list(held.values()) == [rounds - 1] * batch


def test_a_number_too_large_is_clamped_and_reported_but_an_error_in_dev_mode(ann, room):
    room.add(Duck(health=300))
    assert rows(ann, "duck")[-1] == {"0": [0, 0, 255]}
    assert Clamped("duck", "health") in ann.table.notices
    dev = Table(HUNT, {"isDevMode": True})
    dev.room.add(Duck(health=300))
    with pytest.raises(UserError, match="health"):
        dev.advance(100)


def test_mistakes_with_entities_are_named(ann, room):
    class Stray(Entity):
        x: f32

    with pytest.raises(UserError, match=r"entities=\[Stray\]"):
        room.add(Stray())
    with pytest.raises(UserError, match="actor"):
        room.add(Hunter())
    with pytest.raises(UserError, match=r"room\.kill"):
        room.remove(ann.seat.actor)
    with pytest.raises(UserError, match="already"):
        room.add(room.add(Duck()))


def test_touching_and_overlap_find_still_entities_where_they_were_moved(ann, room):
    for number in range(200):
        room.add(Seed(400 + number * 100, 900))
    near, far = room.add(Seed(156, 250)), room.add(Seed(158, 250))
    assert room.touching(ann.seat.actor, Seed) == [near]
    far.x = 800
    ann.table.advance(50)
    assert room.overlap(790, 250, 9, Seed) == [far]


def test_a_ray_stops_at_the_nearest_entity_crate_or_wall(ann, room):
    duck = room.add(Duck(400, 250))
    room.add(Duck(600, 250))
    assert room.ray(150, 250, 0, 2000, Entity, seen_by=None).entity is ann.seat.actor
    assert room.ray(160, 250, 0, 2000, Duck)[2:4] == (235, duck)
    assert room.ray(160, 250, 0, 2000)[:4] == (900, 250, 740, None)
    assert room.ray(160, 350, 0, 2000, Duck).crate is room.crates[0]


def test_a_shot_hits_where_the_shooter_saw_the_target_within_the_cap(ann, room):
    duck = room.add(Duck(400, 110))
    duck.vy = 200
    ann.table.advance(1000)

    def hits_as_seen(frames_ago):
        frame = ann.frames[-1 - frames_ago]
        ann.send(5, f"1:down:fire:{frame.seq}")
        x, y, _ = frame.snapshot["duck"]["0"]
        hit = room.ray(150, 250, math.atan2(y - 250, x - 150), 500, Duck, seen_by=ann.seat)
        assert bool(room.overlap(x, y, 1, Duck, seen_by=ann.seat)) == (hit.entity is duck)
        return hit.entity is duck

    assert [hits_as_seen(frames) for frames in (0, 7, 11, 20)] == [True, True, True, False]


def test_bodies_stop_at_walls_and_a_changed_position_is_a_teleport(ann, room):
    ball = room.add(Ball(700, 150))
    ball.vx = 600
    ann.table.advance(1000)
    assert ball.x == pytest.approx(895, abs=1)
    ball.x = 300
    ann.table.advance(50)
    assert ball.x == pytest.approx(300, abs=1)


def test_crates_are_sent_and_rebuilt_each_round(ann, room):
    start = rows(ann, "crates")[-1]["d0"]
    room.blast(400, 350, 200, 1e6)
    assert rows(ann, "crates")[-1]["d0"][0] > start[0]
    room.restart_round()
    ann.table.advance(50)
    assert rows(ann, "crates")[-1]["d0"] == start


def test_a_crate_at_rest_is_sent_with_its_new_state(ann, room):
    ann.table.advance(1000)
    start = rows(ann, "crates")[-1]["d0"]
    room.crates[0].state = 7
    ann.table.advance(50)
    assert rows(ann, "crates")[-1]["d0"] == [*start[:-1], 7]


def test_a_joiner_who_restarts_the_round_still_gets_its_still_entities():
    class Garden(Hunt):
        def start(self):
            self.room.add(Seed(1, 2))

    ann = Table(Plugin("garden", Garden, rules=Elimination())).join("Ann")
    assert ann.take(11)
    assert rows(ann, "seed") == [{"0": [1, 2]}]
