import pytest

POINTER = {"modules": {"controls": {"pointer": {"keySets": [1]}}}}


def test_keys_go_by_place_once_a_press_with_the_frame_being_drawn(host):
    host.join()
    host.play(*[{"pawn": [(0, [64, 64, 0])]}] * 5)
    azerty_z = {"code": "KeyW", "key": "z", "keyCode": 90}
    for kind, repeat in [("keydown", False), ("keydown", True), ("keyup", False)]:
        host.page.evaluate(
            "([kind, key]) => dispatchEvent(new KeyboardEvent(kind, key))",
            [kind, {**azerty_z, "repeat": repeat}],
        )
    down, up = host.received(5)
    assert down.startswith("1:down:up:") and 3 < float(down.split(":")[3]) <= 4
    assert up == "2:up:up"


def test_two_keys_for_one_command_hold_it_until_both_are_up(host):
    host.join()
    host.page.keyboard.down("KeyW")
    host.page.keyboard.press("ArrowUp")
    assert host.keys() == ["down:up"]
    host.page.keyboard.up("KeyW")
    assert host.keys() == ["up:up"]


def test_losing_the_focus_hiding_the_tab_or_opening_chat_releases_held_keys(host):
    host.join()
    for interrupt in [
        lambda: host.page.evaluate("dispatchEvent(new Event('blur'))"),
        lambda: host.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))"),
        lambda: host.page.keyboard.press("KeyC"),
    ]:
        host.page.keyboard.down("KeyD")
        interrupt()
        assert host.keys() == ["down:right", "up:right"]
        host.page.keyboard.up("KeyD")
    host.page.keyboard.type("wasd cm")
    host.page.keyboard.press("Enter")
    assert host.received() == [[6, "wasd cm"]]


def test_a_respawn_repeats_held_keys_but_not_a_shot(host):
    host.join()
    host.page.keyboard.down("KeyW")
    host.page.keyboard.down("Space")
    host.send(17, 0)
    host.page.keyboard.down("KeyD")
    assert host.keys() == ["down:up", "down:fire", "up:up", "up:fire"]
    host.send(17, 1)
    assert host.keys() == ["down:up", "down:right"]


def test_the_pointer_sends_world_points_paces_moves_and_marks_double_taps(host):
    def aims():
        return [tuple(map(float, text.split(":")[2:5])) for text in host.received(5)]

    host.join(POINTER)
    host.play({}, {})
    mouse = host.page.mouse
    mouse.move(320, 240)
    assert aims() == []
    mouse.down()
    mouse.move(356, 240)
    assert aims() == [(128, 96, 1)]
    host.advance(70)
    mouse.up()
    mouse.down()
    assert aims() == [(160, 96, 1), (160, 96, 0), (160, 96, 3)]
    host.page.keyboard.press("KeyC")
    host.advance(20)
    assert aims() == [(160, 96, 0)]


@pytest.mark.parametrize(
    ("names", "tilt", "heading", "held"),
    [
        (["up", "down", "left", "right"], [0.1, 0.1], None, []),
        (["up", "down", "left", "right"], [1, -0.2], 2, ["right"]),
        (["up", "down", "left", "right"], [-0.7, 0.7], None, ["left", "down"]),
        (["forward", "back", "left", "right"], [1, 0], 0, ["forward"]),
        (["forward", "back", "left", "right"], [0.7, -0.7], 6.28, ["forward", "left"]),
        (["forward", "back", "left", "right"], [0, 1], 0, ["right"]),
        (["forward", "back", "left", "right"], [-1, 0], 0, ["back"]),
    ],
)
def test_the_stick_holds_directions_or_steers_to_where_it_points(js, names, tilt, heading, held):
    commands = js(
        """async ([names, tilt, heading]) => {
          const { touchLayout, stickCommands } = await import('/vimp_host/web/input/touch-layout.js');
          const { stick } = touchLayout({ keySetList: [{}, { ...names }] }, 1);
          return stickCommands(stick, ...tilt, heading ?? undefined);
        }""",
        [names, tilt, heading],
    )
    assert commands == held


def test_keys_outside_the_stick_get_buttons_unless_the_game_picks_its_own(js):
    layouts = js(
        """async () => {
          const { touchLayout } = await import('/vimp_host/web/input/touch-layout.js');
          const keySetList = [{}, { ...['up', 'down', 'left', 'right', 'nextWeapon', 'fire'] }];
          const tunings = [{}, { buttons: { fire: 'Pew' } }];
          return tunings.map((touch) => touchLayout({ keySetList, touch }, 1).buttons);
        }"""
    )
    assert [[button["label"] for button in buttons] for buttons in layouts] == [
        ["Fire", "Next weapon"],
        ["Pew"],
    ]
