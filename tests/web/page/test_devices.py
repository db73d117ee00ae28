"""A twin-stick game in a real room, by mouse, by touch and by gamepad."""

import itertools
import math

import pytest

from tests.conftest import ROOT
from tests.web.page.bundled import BundledGame
from tests.web.page.ui.test_windows import button, show, window
from vimp_host.game.player import within_reach

SURVIVAL = ROOT / "docs/examples/survival.py"
PLUG = """(mapping) => {
  window.pad = {mapping, connected: true, axes: [0, 0, 0, 0], buttons: Array.from({length: 17}, () => ({}))};
  window.pads = [null, pad];
  dispatchEvent(new Event('padconnected'));
}"""
A, B, Y, LB, RT, START, DOWN, LEFT = 0, 1, 3, 4, 7, 9, 13, 14


@pytest.fixture(autouse=True)
def unplug(host):
    yield
    host.page.evaluate("pads = []")


@pytest.fixture
def game(host):
    game = BundledGame(host, str(SURVIVAL))
    game.join()
    game.play(5)
    game.keys = game.ann.seat.keys
    return game


def test_the_mouse_aims_by_hovering_at_a_bounded_rate_and_before_a_click(host, game):
    mouse, keys = host.page.mouse, game.keys
    for step in range(12):
        mouse.move(400 + step, 240)
        host.advance(17)
    assert 3 <= len(host.received(5)) <= 5
    mouse.move(500, 100)
    game.play(4)
    assert (keys.pointing, keys.aiming) == (True, False)
    place = host.page.evaluate("vimp.stage.main.toWorld(500, 100)")
    assert (keys.aim_x, keys.aim_y) == pytest.approx(place, abs=0.01)
    mouse.move(100, 400)
    mouse.down()
    mouse.up()
    sent = [text.split(":") for text in host.received(5)]
    assert [it[4] if it[1] == "aim" else it[1] for it in sent] == ["1", "down", "4", "up"]


def test_the_other_buttons_and_the_wheel_are_keys_and_do_nothing_else(host, game):
    page = host.page
    page.evaluate(
        """() => { window.kept = []; for (const type of ['contextmenu', 'wheel'])
          addEventListener(type, (event) => kept.push(event.defaultPrevented)); }"""
    )
    page.mouse.move(320, 300)
    page.mouse.down(button="right")
    game.play(1)
    assert game.keys.sprint
    page.mouse.up(button="right")
    for count in range(2, 10):
        page.mouse.wheel(0, 4)
        host.until(f"kept.length === {count}")
    sent = host.keys()
    assert [key for key in sent if "aim" not in key] == ["up:sprint", "down:swap", "up:swap"]
    assert all(page.evaluate("kept"))


def test_twin_sticks_walk_slowly_one_way_and_fire_another(host, game):
    host.touch()
    left, right = (stick.bounding_box() for stick in host.page.locator(".touch-stick").all())
    assert host.texts(".touch-button") == ["Sprint", "Swap"]

    def thumb(id, box, x, y):
        return {"id": id, "x": box["x"] + box["width"] / 2 + x, "y": box["y"] + box["height"] / 2 + y}

    screen, keys = host.page.context.new_cdp_session(host.page), game.keys
    points = [thumb(0, left, 22, 0), thumb(1, right, 0, 40)]
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points})
    game.play(8)
    assert 0.3 < keys.stick_x < 0.7 and abs(keys.stick_y) < 0.03
    assert keys.fire and game.ann.seat.actor.angle == pytest.approx(math.pi / 2, abs=0.15)
    assert host.page.evaluate("vimp.game.me.vx") == pytest.approx(200 * keys.stick_x, abs=1e-4)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    game.play(3)
    assert (keys.stick_x, keys.fire, keys.pointing) == (0, False, False)


@pytest.mark.parametrize(("touch", "sticks"), [({}, 1), ({"aimStick": True}, 2)])
def test_a_pointer_that_is_only_pressed_gets_a_second_stick_on_request(host, touch, sticks):
    host.join({"modules": {"controls": {"pointer": {"keySets": [1]}, "touch": touch}}})
    assert host.page.locator(".touch-stick").count() == sticks


def test_a_gamepad_is_mapped_listed_and_let_go_of(host, game):
    def use(change):
        host.page.evaluate(change)
        game.play(3)

    keys = game.keys
    host.page.evaluate(PLUG, "standard")
    use("pad.axes = [0.15, -0.1, 0.2, 0]")
    assert (keys.stick_x, keys.pointing) == (0, False)
    use(f"pad.axes = [1, 1, -1, 0]; pad.buttons[{RT}].pressed = pad.buttons[{LB}].pressed = true")
    assert (keys.stick_x, keys.stick_y) == pytest.approx((0.707, 0.707), abs=0.001)
    assert keys.fire and keys.aim_x < game.ann.seat.actor.x and game.ann.seat.panel["gun"] == 1

    game.table.room.kill(game.ann.seat)
    game.play(3)
    assert not game.ann.seat.alive
    use(f"pad.buttons[{RT}].pressed = false")
    use(f"pad.buttons[{RT}].pressed = true")
    game.play(2)
    assert game.ann.seat.alive and keys.stick_x > 0.7

    use(f"pad.buttons[{START}].pressed = true")
    lines = host.texts("#help .gamepad-only p")
    assert {"RTFire", "LTSprint", "LBRBSwap", "Right stickAim", "Left stickD-padMove"} <= {*lines}
    assert keys.stick_x == 0
    host.page.keyboard.press("Escape")
    use(f"pad.axes = [0, 0, 0, 0]; pad.buttons[{LEFT}].pressed = true")
    assert keys.stick_x == -1
    use("pad.connected = false; dispatchEvent(new Event('paddisconnected'))")
    assert (keys.stick_x, keys.fire) == (0, False)


def test_a_game_with_plain_keys_has_them_on_a_gamepad(host):
    host.join()
    host.page.evaluate(PLUG, "")
    assert "does not know" in host.texts("#toast")[0]
    host.page.evaluate(PLUG, "standard")
    host.page.evaluate(f"pad.axes = [0, -1, 0, 0]; pad.buttons[{A}].pressed = true")
    host.advance(100)
    assert host.keys() == ["down:fire", "down:up"]


def test_a_gamepad_works_a_window_and_then_goes_back_to_the_game(host):
    def tap(*buttons):
        for index, down in itertools.product(buttons, ["true", "false"]):
            host.page.evaluate(f"pad.buttons[{index}].pressed = {down}")
            host.advance(20)

    host.join()
    show(host, shop=window("menu", "Shop", button("Gun", item="gun"), button("Hat", item="hat")))
    host.page.evaluate(PLUG, "standard")
    assert host.texts(".game-window > header > kbd") == ["Y"]
    tap(Y, DOWN, A, B)
    assert host.received() == [[12, ["buy", {"item": "hat"}]], [12, ["@close", {"name": "shop"}]]]
    show(host, shop=None)
    tap(A)
    assert host.keys() == ["down:fire", "up:fire"]


def test_a_caption_names_a_key_in_the_words_of_the_device(host, game):
    game.table.room.caption("{fire}, or {swap}")
    game.play(2)
    assert host.texts("#caption") == ["Click, or scroll down"]
    host.touch()
    assert host.texts("#caption") == ["Use the right stick, or tap Swap"]
    host.page.evaluate(PLUG, "standard")
    assert host.texts("#caption") == ["Press RT on the gamepad, or press LB on the gamepad"]


def test_the_page_works_out_the_stick_to_the_same_bits(js):
    tilts = [[0.71, 0.71], [-0.33, 0.95], [0.2, -0.1], [1, -1]]
    code = """async (tilts) => {
      const { Inputs } = await import('/vimp_host/web/net/inputs.js');
      const inputs = new Inputs({});
      return tilts.map((tilt, seq) => {
        inputs.add({ seq, time: seq, input: { tilt } });
        inputs.rewind();
        const { stick_x, stick_y } = inputs.keysAt(seq);
        return [stick_x, stick_y];
      });
    }"""
    assert js(code, tilts) == [list(within_reach(*tilt)) for tilt in tilts]
