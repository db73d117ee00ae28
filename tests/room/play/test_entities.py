import math
from random import Random

import pytest

from tests.room.hunt import Duck, Seed, rows
from vimp_host import UserError
from vimp_host.room.play import entities
from vimp_host.world.geometry import point_distance


def test_a_class_that_outgrows_format_5_closes_older_clients_by_name(ann, room):
    for _ in range(255):
        room.add(Duck())
    assert len(rows(ann, "duck")[-1]) == 255
    bob = ann.table.join("Bob", sync=True)
    for number in range(10_000 - 255):
        room.add(Duck(number, 1))
    ann.table.advance(50)
    for duck in room.all(Duck):
        duck.y += 2.5
    ann.table.advance(50)
    assert (ann.closed, bob.closed) == (4020, None)
    assert bob.world["duck"] == {duck.id: [duck.x, duck.y, 0] for duck in room.all(Duck)}
    assert len(ann.table.machine.state_hash()) == 8


def test_one_entity_too_many_is_refused_by_name(room, monkeypatch):
    monkeypatch.setattr(entities, "MAX_ENTITIES", 2)
    with pytest.raises(UserError, match="at most 2 of Duck"):
        for _ in range(3):
            room.add(Duck())


def test_of_many_still_entities_only_those_that_changed_are_read_and_sent(ann, room):
    seeds, reads = [room.add(Seed(number, 1)) for number in range(5000)], []
    ann.table.advance(100)
    (group,) = ann.table.machine._stage.round.scene.groups_of(Seed)
    read, group._read = group._read, lambda seed: reads.append(seed) or read(seed)
    ann.table.forget()
    seeds[7].y = 9
    room.remove(seeds[8])
    assert rows(ann, "seed")[0] == {"7": [7, 9], "8": None}
    assert len(reads) < 100


def test_a_write_that_bypasses_the_attributes_of_one_of_many_is_sent_in_the_end(ann, room):
    seeds = [room.add(Seed(number, 1)) for number in range(300)]
    ann.table.advance(100)
    ann.table.forget()
    vars(seeds[5])["y"] = 4
    ann.table.advance(1500)
    assert [frame.snapshot["seed"] for frame in ann.frames if "seed" in frame.snapshot] == [{"5": [5, 4]}]


@pytest.mark.parametrize("seed", range(3))
def test_a_grid_of_moving_entities_gives_the_answers_of_a_scan_in_the_same_order(ann, room, seed):
    dice = Random(seed)
    ducks = [room.add(Duck(dice.uniform(0, 4000), dice.uniform(0, 4000))) for _ in range(250)]
    (group,) = ann.table.machine._stage.round.scene.groups_of(Duck)
    for step in range(600):
        dice.choice(ducks).x = dice.choice([dice.uniform(0, 4000), dice.uniform(0, 4000), math.inf])
        room.remove(ducks.pop(dice.randrange(len(ducks))))
        ducks.append(room.add(Duck(dice.uniform(0, 4000), dice.uniform(0, 4000))))
        x, y = dice.uniform(0, 4000), dice.uniform(0, 4000)
        near = [duck for duck in ducks if point_distance(group.shape, (duck.x, duck.y, 0), x, y) <= 300]
        assert room.overlap(x, y, 300, Duck) == near
        if step > 300 and step % 100 == 99:
            ann.table.advance(50)
    assert len(group.around(2000, 2000, 100)) < 25 and group._grid


@pytest.mark.parametrize(
    ("kind", "key", "rounds", "batch"),
    [(Duck, "duck", 12, 100), (Duck, "duck", 4, 200), (Duck, "duck", 4, 255), (Seed, "seed", 7, 10_000)],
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


def test_entities_that_take_the_ids_of_removed_ones_are_in_play_at_once(ann, room):
    old = [room.add(Duck(100, 100)) for _ in range(200)]
    ann.table.advance(100)
    for duck in old:
        room.remove(duck)
    new = [room.add(Duck(700, 300)) for _ in range(200)]
    assert room.overlap(700, 300, 1, Duck) == new
    bob = ann.table.join("Bob")
    assert [row[:2] for row in rows(bob, "duck")[-1].values()] == [[700, 300]] * 200
