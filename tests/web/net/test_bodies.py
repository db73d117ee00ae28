"""The browser's solver against the host's, for each kind of contact."""

import itertools
import math

import pytest

from tests.web.net.trip import Trip
from vimp_host import Body, Box, Circle, Entity, Game, Keys, Plugin, f32, predicted, radians, text_map
from vimp_host.world.geometry import point_distance

YARD = "#" * 20 + "\n" + f"#{'.' * 18}#\n" * 8 + "#" * 20
FORWARD = [("right", 100, 9000)]
BALL = Body(Circle(12), density=0.2, bounce=0.7, damping=1, predicted=True)


class Car(Entity):
    x: f32
    y: f32
    angle: radians
    spin: float = 0.0
    look = Box(36, 20)
    body = Body(damping=2, spin_damping=5, friction=0.3, group="cars")


@predicted
def drive(me: Car, keys: Keys, dt: float) -> None:
    me.vx += 600 * keys.right * dt


def yard(js, body, place, seconds=1.2, picture=YARD, tick=None, bounded=False, **fields):
    """A car drives east from (100, 160), at a `Thing`."""
    hints = {"x": f32, "y": f32, "angle": radians} | ({"spin": float} if "spin" in fields else {})
    thing = type("Thing", (Entity,), {"__annotations__": hints, "body": body})

    class Yard(Game):
        def start(self):
            self.thing = thing(*place)
            vars(self.thing).update(fields)
            self.room.add(self.thing)

        def spawn(self, player, at):
            return Car(100, 160)

        def tick(self, dt):
            if tick:
                tick(self.thing, self.room.time)

    maps = {"yard": text_map(picture) | {"bounded": bounded}}
    plugin = Plugin("yard", Yard, move=drive, entities=[thing], maps=maps)
    return Trip(js, plugin, FORWARD, seconds)


@pytest.mark.parametrize(
    ("body", "place", "fields"),
    [
        pytest.param(BALL, (200, 160), {}, id="ball"),
        pytest.param(BALL, (200, 177), {}, id="glanced ball"),
        pytest.param(Body(Circle(12), friction=1, predicted=True), (200, 150), {"spin": 3.0}, id="spinning"),
        pytest.param(Body(Box(30, 30), predicted=True), (200, 170, 0.3), {"spin": 0.0}, id="box"),
        pytest.param(Body(Box(30, 60), kind="kinematic"), (300, 160), {"vx": -60.0}, id="piston"),
        pytest.param(Body(Box(10, 90), kind="kinematic"), (220, 160), {"spin": 1.0}, id="turnstile"),
    ],
)
def test_what_is_foreseen_moves_with_the_actor_as_on_the_host(js, body, place, fields):
    trip = yard(js, body, place, **fields)
    assert trip.path("x")[-1] < 290 or trip.path("x", "thing0")[-1] > 230
    assert trip.miss() < 1
    assert trip.miss("thing0") < 1.5


def test_the_edge_of_a_bounded_map_stops_the_actor_where_the_host_does(js):
    trip = yard(js, BALL, (50, 50), picture=".......\n" * 8, bounded=True)
    assert max(trip.path("x")) == pytest.approx(7 * 32 - 18, abs=1)
    assert trip.miss() < 0.5


def test_a_kick_shows_in_the_frame_of_the_touch(js):
    trip = yard(js, BALL, (200, 160))
    gaps = [frame["thing0"]["x"] - 12 - frame["me"]["x"] - 18 for frame in trip.drawn]
    touch = next(index for index, x in enumerate(trip.path("x")) if x >= 170)
    assert trip.path("x", "thing0")[touch + 1] > 201
    assert min(gaps) > -24 / 5


def test_a_kick_that_the_browser_could_not_foresee_is_smoothed(js):
    def kick(ball, time):
        ball.vy = 150 * (0.4 < time < 0.9)

    trip = yard(js, Body(Circle(12), predicted=True), (500, 100), 1.6, tick=kick)
    assert max(abs(b - a) for a, b in itertools.pairwise(trip.path("y", "thing0"))) < 8
    assert trip.miss("thing0", since=1500) < 0.2


@pytest.mark.parametrize(("shape", "angle"), [(Box(8, 100), 0), (Box(8, 100), 0.5), (Circle(30), 0)])
def test_a_static_body_stops_the_actor_where_the_host_does(js, shape, angle):
    trip = yard(js, Body(shape, kind="static"), (220, 165, angle))
    assert trip.path("x")[-1] < 250
    assert trip.miss() < 0.5


@pytest.mark.parametrize(
    "body", [Body(Box(8, 100), kind="static", ignores=["cars"]), Body(Box(8, 100), kind="sensor")]
)
def test_what_the_host_lets_through_does_not_block(js, body):
    trip = yard(js, body, (200, 160))
    assert trip.path("x")[-1] > 250
    assert trip.miss() < 0.01


def test_a_body_that_is_not_predicted_blocks_and_is_never_drawn_inside_the_actor(js):
    trip = yard(js, Body(Circle(15), density=3, damping=2), (200, 160))
    assert trip.path("x", "thing0")[-1] > 215
    assert min(frame["thing0"]["x"] - 15 - frame["me"]["x"] - 18 for frame in trip.drawn) > -2
    assert trip.miss() < 2


def test_so_does_a_crate(js):
    rows = YARD.split()
    rows[5] = "#.....o............#"
    trip = yard(js, Body(Circle(1)), (50, 50), picture="\n".join(rows))
    assert trip.path("x", "crates0")[-1] > 210
    for frame in trip.drawn:
        car, crate = frame["me"], frame["crates0"]
        to_centre = crate["angle"] + math.pi / 4
        centre = crate["x"] + 17 * math.cos(to_centre), crate["y"] + 17 * math.sin(to_centre)
        assert point_distance(Car.look, (car["x"], car["y"], car["angle"]), *centre) > 10
    assert trip.miss() < 2


def test_so_does_another_actor(js):
    class Pair(Game):
        def spawn(self, player, at):
            return Car(200 if player.is_bot else 100, 160)

    trip = Trip(js, Plugin("pair", Pair, move=drive, bots=1, maps={"yard": text_map(YARD)}), FORWARD, 1.2)
    assert trip.path("x", "car0")[-1] > 220
    assert min(frame["car0"]["x"] - frame["me"]["x"] - 36 for frame in trip.drawn) > -2


@pytest.mark.parametrize(("tile", "solid"), [("#", False), (".", True)], ids=["opened", "closed"])
def test_a_wall_that_has_changed_is_passed_or_met_as_on_the_host(js, tile, solid):
    class Gate(Game):
        def start(self):
            for row in 4, 5:
                self.room.after(0.3, self.room.set_wall, 7, row, solid)

        def spawn(self, player, at):
            return Car(100, 160)

    rows = [f"{row[:7]}{tile}{row[8:]}" for row in YARD.split()]
    trip = Trip(js, Plugin("gate", Gate, move=drive, maps={"yard": text_map("\n".join(rows))}), FORWARD, 1.4)
    assert (trip.path("x")[-1] < 7 * 32) == solid
    assert trip.miss() < 0.5
