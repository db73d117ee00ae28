"""What projectiles do at each kind of body."""

import math

import pytest

from vimp_host import Body, Box, Circle, Entity, Game, Plugin, Projectile, f32, predicted, text_map
from vimp_host.testing import Match

ROWS = ["#" * 30, *["#" + ".@" * 14 + "#"] * 13, "#" + "=" * 28 + "#", *["#" + "." * 28 + "#"] * 4, "#" * 30]
BODIES = {
    "Barrel": Body(Box(20, 20)),
    "Door": Body(Box(20, 20), kind="static"),
    "Lift": Body(Box(20, 20), kind="kinematic"),
    "Ball": Body(Box(20, 20), predicted=True),
    "Zone": Body(Box(20, 20), kind="sensor"),
    "Ledge": Body(Box(20, 20), kind="static", one_way=True),
    "Ghost": Body(Box(20, 20), group="ghosts", ignores=["ghosts", "walls", "crates"]),
}


class Thing(Entity):
    x: f32
    y: f32
    look = Circle(1)


KINDS = {name: type(name, (Thing,), {"body": body}) for name, body in BODIES.items()}


class Archer(Entity):
    x: f32
    y: f32
    look, body = Circle(8), Body()


class Dart(Projectile):
    look = Circle(2)


class Slug(Dart):
    hits = Thing


@predicted
def stand(me: Archer, keys, dt):
    me.vx = 0


class Yard(Game):
    def start(self):
        self.hits, self.contacts = {}, []

    def spawn(self, player, at):
        return Archer(40, 40)

    def on_hit(self, projectile, hit):
        self.hits[projectile] = hit

    def on_contact(self, a, b):
        self.contacts.append((a, b))


@pytest.fixture(scope="module")
def opened():
    yard = text_map("\n".join(ROWS), step=20, one_way="=")
    with Match(Plugin("yard", Yard, move=stand, maps={"yard": yard}, entities=[*KINDS.values()])) as match:
        yield match, match.join("Ann")


@pytest.fixture
def match(opened):
    match, _ = opened
    match.room.restart_round()
    match.advance(0.05)
    return match


@pytest.mark.parametrize("name", KINDS)
def test_a_body_of_any_kind_stops_only_what_names_it_and_is_not_moved(match, name):
    thing = match.room.add(KINDS[name](300, 150))
    sides = [(300, 100, math.pi / 2), (300, 200, -math.pi / 2), (250, 150, 0)]
    slugs = [match.room.add(Slug(*side)) for side in sides]
    dart = match.room.add(Dart(250, 150, 0))
    match.advance(0.2)

    hits = match.game.hits
    assert [(hits[it].entity, hits[it].distance) for it in slugs] == [(thing, pytest.approx(38))] * 3
    assert dart.x > 350
    assert (thing.x, thing.y, match.game.contacts) == (300, 150, [])


def test_it_flies_through_one_way_tiles_from_above_and_below(match):
    down, up = match.room.add(Slug(300, 250, math.pi / 2)), match.room.add(Slug(320, 350, -math.pi / 2))
    match.advance(0.6)
    assert (down.y, up.y) == pytest.approx((380, 20), abs=0.01)


@pytest.mark.parametrize(("name", "lag"), [("Lift", 0), ("Ball", 0), ("Barrel", 0.2), ("Zone", 0.2)])
def test_a_moving_body_is_hit_where_the_shooters_page_draws_it(opened, match, name, lag):
    _, ann = opened
    # The slug passes x = 400 half a second from now. One is there then, and the other was 0.2 s before.
    things = {late: match.room.add(KINDS[name](400, 50 + 200 * late)) for late in (0, 0.2)}
    for thing in things.values():
        thing.vy = 200
    match.advance(0.3)
    ann.player.channel.view_lag = 200
    slug = match.room.add(Slug(280, 150, 0, player=ann.player))
    match.advance(0.3)
    assert match.game.hits[slug].entity is things[lag]
