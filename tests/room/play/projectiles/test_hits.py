"""What projectiles hit on the host."""

import math
from dataclasses import replace
from random import Random

import pytest

from tests.room.play.projectiles.gallery import MAP, Arrow, Bullet, Duck, Gallery, Plank, plugin
from tests.world.movers import crate
from vimp_host import Circle, UserError
from vimp_host.testing import Match
from vimp_host.world.geometry import ray_distance


@pytest.fixture(scope="module")
def opened():
    with Match(plugin) as match:
        yield match, match.join("Ann")


@pytest.fixture
def match(opened):
    match, _ = opened
    match.room.restart_round()
    match.advance(0.1)
    return match


def duck(match, x, y, vx=0, vy=0):
    added = match.room.add(Duck(x, y))
    added.vx, added.vy = vx, vy
    return added


def victims(match):
    return [hit.entity for _, hit in match.game.hits]


@pytest.mark.parametrize("speed", [600, 100_000])
def test_no_speed_takes_it_through_a_thin_entity_or_a_wall(match, speed):
    plank = match.room.add(Plank(500, 50))
    at_plank, at_wall = (match.room.add(Bullet(200, y, 0, speed=speed)) for y in (50, 150))
    match.advance(1.1)

    hits = dict(match.game.hits)
    assert hits[at_plank][:4] == (pytest.approx(497), 50, pytest.approx(297), plank)
    assert hits[at_wall].entity is None
    assert at_wall.x < 800 < hits[at_wall].x < 800.01
    assert match.room.all(Bullet) == []


def test_it_hits_a_target_that_crosses_its_path_between_two_frames(match):
    crossing = duck(match, 500, -2950, vy=6000)
    duck(match, 400, -2950, vy=6000)
    match.room.add(Bullet(200, 50, 0))
    match.advance(0.6)
    assert victims(match) == [crossing]


def test_a_target_is_not_hit_on_the_way_of_a_teleport(match):
    jumper = duck(match, 500, 20)
    match.room.add(Bullet(500, 100, 0, speed=0))
    match.advance(0.2)
    match.room.teleport(jumper, 500, 180)
    match.advance(0.2)
    match.room.remove(jumper)
    jumper.y = 20
    match.room.add(jumper)
    match.advance(0.2)
    assert victims(match) == []


def test_when_a_hit_removes_the_target_the_next_projectile_flies_on(match):
    near, far = duck(match, 300, 50), duck(match, 340, 50)
    match.game.on_hit = lambda bullet, hit: (
        match.game.hits.append((bullet, hit)),
        match.room.remove(hit.entity),
    )
    second, first = (match.room.add(Bullet(x, 50, 0, speed=50_000)) for x in (200, 210))
    match.advance(0.1)
    assert [(bullet, hit.entity) for bullet, hit in match.game.hits] == [(first, near), (second, far)]


def test_an_arc_hits_what_is_on_its_way_or_lands_on_the_floor(match):
    target = duck(match, 200 + 300 * 0.9, 220 + 100 * 0.9**2)
    match.room.add(Arrow(200, 220, 0))
    match.advance(1.5)
    match.room.remove(target)
    arrow = match.room.add(Arrow(200, 220, 0))
    match.advance(1.5)
    assert victims(match) == [target, None]
    assert (arrow.x, arrow.y) == pytest.approx((200 + 300 * math.sqrt(1.6), 380), abs=1)


def test_a_wall_that_comes_or_goes_during_the_flight_counts_if_it_is_still_ahead(match):
    freed, stopped, past = (match.room.add(Bullet(200, y, 0)) for y in (50, 70, 90))
    match.advance(0.52)
    for column, row, solid in (40, 2, False), (27, 3, True), (24, 4, True):
        match.room.set_wall(column, row, solid)
    match.advance(1.3)
    assert [it.x for it in (freed, stopped, past)] == pytest.approx([1180, 540, 800], abs=0.01)


def test_a_hit_names_the_tile_that_it_breaks(match):
    match.game.on_hit = lambda bullet, hit: match.room.set_wall(int(hit.x // 20), int(hit.y // 20), False)
    first, second = (match.room.add(Bullet(x, 50, math.pi)) for x in (900, 1000))
    match.advance(0.5)
    assert (first.id, first.x, second.x) == (None, pytest.approx(820, abs=0.01), pytest.approx(700, abs=6))


def test_it_expires_where_its_time_ran_out(match):
    bullet = match.room.add(Bullet(200, 50, 0, speed=100))
    match.advance(2.1)
    assert (match.room.all(Bullet), match.game.hits, bullet.x) == ([], [], pytest.approx(400))


def test_its_course_changes_only_by_adding_it_again(match):
    bullet = match.room.add(Bullet(200, 50, 0))
    match.advance(0.5)
    with pytest.raises(UserError, match=r"Bullet\.angle cannot be set in flight; remove"):
        bullet.angle = math.pi
    match.room.remove(bullet)
    bullet.angle = math.pi
    match.room.add(bullet)
    match.advance(0.25)
    assert (bullet.x, bullet.vx) == pytest.approx((350, -600), abs=6)


@pytest.mark.parametrize("wrong", [{"x": math.nan}, {"speed": -1}, {"player": "Ann"}])
def test_a_launch_that_makes_no_sense_names_the_field(match, wrong):
    with pytest.raises(UserError, match=f"Bullet.{next(iter(wrong))} must be"):
        match.room.add(Bullet(**wrong))


def test_a_volley_hits_what_a_plain_search_finds(match):
    random = Random(3)
    ducks = [duck(match, random.uniform(200, 1100), random.uniform(40, 360)) for _ in range(30)]
    courses = [
        (random.uniform(150, 1100), random.uniform(30, 370), random.uniform(-3, 3)) for _ in range(1100)
    ]
    bullets = [match.room.add(Bullet(*course, speed=random.uniform(4000, 20_000))) for course in courses]
    match.room.bench(match.room.players[0])
    match.advance(0.4)

    def distance(x, y, angle):
        ray, both = (x, y, math.cos(angle), math.sin(angle)), Circle(10 + 2)
        found = [ray_distance(both, (it.x, it.y, 0), *ray) for it in ducks]
        return min(it for it in [match.room.map.wall_distance(x, y, angle, 2000), *found] if it is not None)

    hits = dict(match.game.hits)
    assert [hits[it].distance for it in bullets] == pytest.approx([distance(*it) for it in courses], abs=0.01)


def test_the_end_of_a_round_takes_them_away_with_no_hook(match, opened):
    match.room.add(Bullet(200, 50, 0))
    match.advance(0.1)
    match.room.end_round()
    match.advance(0.1)
    assert (opened[1].observe().all("bullet"), match.game.hits) == ([], [])


def test_a_crate_stops_it():
    with Match(replace(plugin, maps={"gallery": MAP | {"physicsDynamic": [crate(200, 25)]}})) as match:
        match.join()
        match.room.add(Arrow(380, match.room.crates[0].pose[1], 0))
        match.advance(0.3)
        assert [hit.crate for _, hit in match.game.hits] == [*match.room.crates]
        assert match.room.all(Arrow) == []


@pytest.mark.parametrize("friendly_fire", [False, True])
def test_a_trigger_fires_past_its_shooter_and_past_allies(friendly_fire):
    class Strong(Gallery):
        def on_fire(self, bullet):
            bullet.power, bullet.speed = 7, 900

    teamed = replace(plugin, game=Strong, teams=["red", "blue"])
    with Match(teamed, config={"parts": {"friendlyFire": friendly_fire}}) as match:
        ann, ally, foe = (
            match.join(name, team) for name, team in (("A", "red"), ("B", "red"), ("C", "blue"))
        )
        for place, tester in enumerate([ann, ally, foe], 1):
            match.room.teleport(tester.actor, 100 * place, 100)
        match.advance(0.5)
        ann.press("fire")
        match.advance(0.5)
        ((bullet, hit),) = match.game.hits
        assert (bullet.player, bullet.power, bullet.vx) == (ann.player, 7, 900)
        assert hit.entity is (ally if friendly_fire else foe).actor


@pytest.mark.parametrize(("max_rewind", "is_seen_hit"), [(400, True), (0, False)])
def test_targets_are_where_the_shooter_saw_them_for_the_whole_flight(max_rewind, is_seen_hit):
    with Match(plugin, config={"maxRewind": max_rewind}) as match:
        ann = match.join("Ann")
        # The bullet passes x = 400 after half a second. One duck is there then, and one was 0.25 s before.
        seen, present = duck(match, 400, 100 - 400 * 0.75, vy=400), duck(match, 400, 100 - 400 * 1.0, vy=400)
        match.advance(0.5)
        ann.player.channel.view_lag = 250
        match.room.add(Bullet(100, 100, 0, player=ann.player))
        match.advance(0.6)
        assert victims(match) == [seen if is_seen_hit else present]
