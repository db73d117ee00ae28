"""A real room's config, map and frames, drawn through the timeline and the predictor."""

import pytest

from tests.room.harness import Table
from tests.web.net.trip import ONE_WAY, draw
from tests.wire.readers import as_in_browser
from tests.world.movers import BRIDGE, crate
from vimp_host import Body, Box, Entity, Game, Keys, Plugin, f32, predicted, u8


class Rover(Entity):
    x: f32 = 0.0
    y: f32 = 0.0
    z: f32 = 0.0
    level: u8 = 0
    look = Box(8, 6)
    body = Body(density=20)


@predicted
def move(me: Rover, keys: Keys, dt: float) -> None:
    me.vx += (40 * keys.right - me.vx) * 10 * dt


class Rovers(Game):
    def spawn(self, player, at):
        return Rover(15, 30)


def drive_east(js, fall_time):
    """Up the ramp and along the deck, pushing a crate off its end. Gives what is drawn, and the frames."""
    data = BRIDGE | {"physicsDynamic": [crate(92, 30, level=1)]}
    table = Table(
        Plugin("rovers", Rovers, move=move, config={"maps": {"bridge": data}}), {"mapFallTime": fall_time}
    )
    client = table.join("Ann", sync=True)
    table.advance(200)
    pressed_at = table.clock.now() - ONE_WAY
    client.key("down", "right")
    table.advance(3500)

    inputs = [(pressed_at, {"seq": client.seq, "name": "right", "down": True})]
    drawn = draw(js, client, inputs, [pressed_at + 5 * step for step in range(680)])
    crate_row = f"{table.setup.client['mapSetId']}0"
    return [each | {"crate": each[crate_row]} for each in drawn], [*map(as_in_browser, client.frames)]


@pytest.mark.parametrize("fall_time", [0.35, 0.8])
def test_a_crate_pushed_off_a_deck_is_drawn_landing_after_the_configured_time(js, fall_time):
    drawn, _ = drive_east(js, fall_time)
    falling = [each for each in drawn if 0 < each["crate"]["z"] < 1]
    # Blending spreads the start and the end over a frame each, but the speed between them is exact.
    assert falling[-1]["now"] - falling[0]["now"] == pytest.approx(1000 * fall_time, abs=67)
    early, late = falling[8], falling[-9]
    seconds_a_level = (late["now"] - early["now"]) / 1000 / (early["crate"]["z"] - late["crate"]["z"])
    assert seconds_a_level == pytest.approx(fall_time, rel=0.03)
    assert (drawn[-1]["crate"]["z"], drawn[-1]["crate"]["level"]) == (0, 0)


def test_prediction_holds_on_a_ramp(js):
    drawn, frames = drive_east(js, 0.35)
    climbing = [frame for frame in frames if frame["player"] and 30 < frame["player"]["state"][0] < 60]
    assert len(climbing) > 15
    assert max(each["me"]["z"] for each in drawn) == pytest.approx(1, abs=0.01)
    for frame in climbing:
        nearest = min(drawn, key=lambda each: abs(each["time"] - frame["serverTime"]))
        ((x, y, z, _),) = frame["snapshot"]["rover"].values()
        assert (nearest["me"]["x"], nearest["me"]["y"]) == pytest.approx((x, y), abs=0.15)
        assert nearest["me"]["z"] == pytest.approx(z, abs=0.01)
