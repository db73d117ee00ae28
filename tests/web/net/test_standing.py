"""Gravity, ledges and lifts in the browser, against the host's."""

import pytest

from tests.web.net.trip import Trip
from vimp_host import Body, Box, Entity, Game, Keys, Plugin, f32, flag, i8, predicted, text_map

# The floor is at y = 224, and the ledge's top at 160.
TOWER = text_map(
    """
    ############
    #..........#
    #..........#
    #..........#
    #..........#
    #.===......#
    #..........#
    ############
    """,
    one_way="=",
)


class Hero(Entity):
    x: f32
    y: f32
    on_ground: flag
    on_wall: i8
    dropping: flag
    look = Box(20, 28)
    body = Body()


class Lift(Entity):
    look = Box(80, 10)
    body = Body(kind="kinematic", one_way=True)


class Piston(Entity):
    look = Box(80, 10)
    body = Body(kind="kinematic")


class Slope(Entity):
    angle: float
    look = Box(200, 10)
    body = Body(kind="static")


class Parcel(Entity):
    x: f32
    y: f32
    look = Box(10, 10)
    body = Body()


@predicted
def move(me: Hero, keys: Keys, dt: float) -> None:
    me.vx = 180 * (keys.right - keys.left)
    me.dropping = keys.down
    if keys.pressed.up and (me.on_ground or me.on_wall):
        me.vy = -520


def tower(js, start, presses, seconds, *things, steer=lambda lift: None):
    """Each of `things` is a class and its fields."""

    class Tower(Game):
        def start(self):
            for kind, fields in things:
                vars(thing := kind()).update(fields)
                self.room.add(thing)

        def spawn(self, player, at):
            return Hero(*start)

        def tick(self, dt):
            for lift in self.room.all(Lift):
                steer(lift)

    plugin = Plugin(
        "tower", Tower, move=move, gravity=1400, maps={"tower": TOWER}, entities=[Lift, Piston, Slope, Parcel]
    )
    return Trip(js, plugin, presses, seconds)


def test_a_jump_shows_in_the_next_frame_and_only_the_ground_allows_one(js):
    trip = tower(js, (250, 210), [("up", 201, 250), ("up", 500, 550)], 1.2)
    assert all((frame["me"]["y"] < 209) == (frame["now"] > 205) for frame in trip.drawn[:30])
    assert min(trip.path("y")) == pytest.approx(210 - 520**2 / 2800, abs=3)
    assert trip.path("on_ground")[-1]
    assert trip.miss() < 0.3


def test_a_wall_can_be_felt_and_jumped_from(js):
    trip = tower(js, (320, 210), [("right", 100, 900), ("up", 120, 150), ("up", 400, 450)], 1)
    assert 1 in trip.path("on_wall")
    assert min(trip.path("y")) < 60
    assert trip.miss() < 0.5


@pytest.mark.parametrize(("way_off", "until"), [("down", 1000), ("right", 1400)])
def test_a_ledge_is_passed_from_below_and_holds_from_above(js, way_off, until):
    trip = tower(js, (110, 210), [("up", 100, 150), (way_off, 900, until)], 1.7)
    assert trip.drawn[52]["me"]["y"] == pytest.approx(146, abs=0.2)
    assert trip.path("y")[-1] == pytest.approx(210, abs=0.2)
    assert trip.miss() < 0.5


@pytest.mark.parametrize("kind", [Lift, Piston])
@pytest.mark.parametrize(("vx", "vy"), [(40, -40), (-40, 40)])
def test_a_rider_is_carried_and_drawn_on_its_lift(js, kind, vx, vy):
    lift = kind, {"x": 250, "y": 130, "vx": vx, "vy": vy}
    trip = tower(js, (250, 70), [("up", 800, 850)], 1.2, lift)
    name = f"{kind.__name__.lower()}0"
    for frame in trip.drawn[22:47]:
        assert frame["me"]["on_ground"]
        assert frame[name]["y"] - frame["me"]["y"] == pytest.approx(19, abs=0.5)
    assert trip.drawn[46]["me"]["x"] - trip.drawn[22]["me"]["x"] == pytest.approx(vx * 0.4, abs=0.1)
    assert max(trip.miss(), trip.miss(name)) < 0.5


@pytest.mark.parametrize(("axis", "middle"), [("x", 250), ("y", 130)])
def test_a_lift_is_not_drawn_beyond_an_end_at_which_it_has_turned_before(js, axis, middle):
    def shuttle(lift):
        if abs(off := getattr(lift, axis) - middle) > 20.1:
            setattr(lift, f"v{axis}", -100 if off > 0 else 100)

    trip = tower(js, (250, 110), [], 2.2, (Lift, {"x": 250, "y": 130, f"v{axis}": 100}), steer=shuttle)
    assert trip.miss("lift0") > 10
    assert max(trip.miss("lift0", since=1300), trip.miss(since=1300)) < 2


def test_a_lift_that_has_gone_through_a_turn_must_repeat_one_to_be_believed(js):
    speeds = js("""async () => {
      const {Route} = await import('/vimp_host/web/net/physics/route.js');
      const route = new Route();
      const at = (x, vx) => ({x, y: 0, vx, vy: 0});
      const [turn, pass] = [[at(49, 100), at(48, -100)], [at(52, 100), at(55, 100)]];
      return [turn, pass, turn, turn].map((frames) => {
        const me = at(50, 100);
        route.observe(at(40, 100), at(43, 100), 0.03);
        route.observe(...frames, 0.03);
        route.steer(me, 1 / 120);
        return me.vx;
      });
    }""")
    assert speeds == [-100, 100, 100, -100]


def test_another_rider_is_drawn_on_it_too(js):
    lift = Lift, {"x": 250, "y": 150, "vx": 30, "vy": -60}
    trip = tower(js, (60, 210), [], 1, lift, (Parcel, {"x": 250, "y": 140}))
    for frame in trip.drawn[15:]:
        assert frame["lift0"]["y"] - frame["parcel0"]["y"] == pytest.approx(10, abs=0.5)
        assert frame["lift0"]["x"] - frame["parcel0"]["x"] == pytest.approx(0, abs=1)


def test_a_slope_is_ground(js):
    trip = tower(js, (120, 210), [("right", 100, 900)], 0.9, (Slope, {"x": 250, "y": 200, "angle": -0.4}))
    assert trip.path("y")[-1] < 190
    assert trip.path("on_ground")[-1]
    assert trip.miss() < 0.5


def test_the_camera_trails_a_jump_but_not_too_far(js):
    trails = js("""async () => {
      const {Camera} = await import('/vimp_host/web/draw/camera.js');
      const camera = Object.assign(new Camera({}), {longestTrail: 80});
      return [0, -20, -500, ...Array(120).fill(-500)].map((y) => (camera.follow(0, y, 1 / 60), camera.trail));
    }""")
    assert (*trails[:3], trails[-1]) == pytest.approx((0, 19, 80, 0), abs=0.3)
