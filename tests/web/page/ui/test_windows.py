"""A game's windows, buttons and data in the page."""

import json
from itertools import pairwise

from tests.web.page.bundled import BundledGame
from tests.web.page.scripted import ANN, MAP
from tests.web.page.ui.test_chat_delivery import resume
from vimp_host import Circle, Entity, Game, Player, Plugin, Prompt, action, f32
from vimp_host.wire.patches import diff

MARKUP = "<img src=x onerror=alert(1)>"


def button(label, action="buy", hotkey=None, enabled=True, **arguments):
    shown = {"kind": "button", "label": label, "action": action, "arguments": arguments}
    return shown | {"enabled": enabled, "selected": False} | ({"hotkey": hotkey} if hotkey else {})


def window(kind, title, *rows, **more):
    return {"kind": kind, "title": title, "closable": True, "rows": rows} | more


def prompt(title, *rows):
    return window("prompt", title, *rows, input={"action": "guess", "arguments": {"turn": 2}, "asks": "word"})


def show(host, **windows):
    host.send(22, {"windows": [[[name], it] if it else [[name]] for name, it in windows.items()]})


def press(host, *keys):
    for key in keys:
        host.page.keyboard.press(key)


def test_the_keyboard_works_a_grid_and_keeps_its_place_as_tiles_come_and_go(host):
    host.join()
    tiles = [button(name, item=name) for name in "abcd"]
    show(host, bag=window("grid", "Bag", *tiles, columns=2))
    press(host, "F4", "ArrowDown", "ArrowRight")
    show(host, bag=window("grid", "Bag", "3 gold", *tiles[::-1], columns=2))
    press(host, "Enter")
    show(host, bag=window("grid", "Bag", *tiles[:3], columns=2))
    press(host, "Space", "Escape")
    calls = [["buy", {"item": "d"}], ["buy", {"item": "a"}], ["@close", {"name": "bag"}]]
    assert host.received() == [[12, call] for call in calls]
    show(host, bag=None)
    press(host, "KeyD")
    assert not host.texts(".game-window") and host.keys() == ["down:right", "up:right"]


def test_a_hotkey_presses_its_button_unless_that_is_disabled_or_the_player_is_typing(host):
    host.join()
    show(host, a=button("Report", "report", "R"), b=button("Kill", "kill", "Q", enabled=False))
    host.page.click("text=Kill", force=True)
    press(host, "KeyQ", "KeyR", "KeyC", "KeyR", "Enter")
    assert host.received() == [[12, ["report", {}]], [6, "r"]]


def test_a_click_never_goes_to_a_button_that_has_just_moved_under_the_pointer(host):
    host.join()
    bob, cy = button("Bob", target=1), button("Cy", target=2)
    show(host, who=window("choice", "Who?", bob, cy))
    host.page.hover("text=Bob")
    show(host, who=window("choice", "Who?", cy))
    for calls in [], [["buy", {"target": 2}]]:
        host.page.mouse.down(), host.page.mouse.up()
        assert host.received(12) == calls
        host.advance(300)


def test_a_prompt_keeps_what_is_typed_through_an_update_and_takes_no_game_keys(host):
    host.join()
    show(host, ask=prompt("Your guess"))
    press(host, "Enter", "w", "a")
    show(host, first=window("menu", "News"), ask=prompt("Your guess: 9 s", "Bob is close"))
    press(host, "s", "Enter")
    assert host.received() == [[12, ["guess", {"turn": 2, "word": "was"}]]]


def test_a_new_window_comes_into_sight_and_a_colour_fills_its_tile(host):
    host.join()
    show(host, shop=window("menu", "Shop", *[button("Axe", item=id) for id in range(20)]))
    show(host, paint=window("grid", "Paint", button("") | {"tint": "red"}, columns=2))
    box = host.page.get_by_label("red", exact=True).bounding_box()
    host.advance(300)
    host.page.mouse.click(box["x"] + 80, box["y"] + 20)
    assert host.received(12) == [["buy", {}]]


def test_whatever_a_game_shows_is_text_and_a_refusal_passes(host):
    host.join()
    row = button(MARKUP) | {"note": MARKUP, "tint": MARKUP}
    show(host, menu=window("menu", MARKUP, MARKUP, row))
    host.send(23, {"action": "buy", "reason": MARKUP})
    assert host.texts(".game-window :is(h2, p, bdi), #refusal") == [MARKUP] * 5
    host.advance(4100)
    assert not host.texts("#refusal") and not host.page.locator("#hud img").count()


def test_an_action_waits_for_a_broken_link_and_one_in_doubt_is_not_sent_again(host):
    host.join()
    show(host, a=button("Buy", hotkey="B"))
    press(host, "KeyB")
    host.close(1006)
    assert "may not have arrived" in host.texts("#refusal")[0]
    press(host, "KeyB")
    resume(host, 2)
    assert host.received(12) == [["buy", {}]]


def test_chat_goes_to_the_team_until_told_otherwise_and_such_lines_are_marked(host):
    host.join()
    host.touch()
    host.page.click("#chat-button")
    host.page.click("#chat-audience")
    press(host, *"a", "Enter", "KeyC", *"/b", "Enter", "KeyC", "Tab", *"c", "Enter")
    assert host.received(6) == ["/t a", "/b", "c"]
    host.send(15, ["a", "Ann", 1, "team"])
    host.send(15, ["c", "Ann", 1])
    assert host.texts("#chat .line")[-2:] == ["Team Ann: a", "Ann: c"]


def test_the_page_applies_the_hosts_patches(js):
    states = [
        {},
        {"a": [1, {"b": 2}], "__proto__": {"x": 1}},
        {"a": [1, {"c": None}, 3]},
        {"a": [0], "7": ""},
        {},
    ]
    patches = [diff(*pair) for pair in pairwise(states)]
    applied = js(
        """async (patches) => {
          const held = new (await import('/vimp_host/web/wire/patches.js')).GameData();
          return JSON.parse(patches).map((data) => (held.apply({ data }), JSON.stringify(held.data)));
        }""",
        json.dumps(patches),
    )
    assert [json.loads(text) for text in applied] == states[1:]


class Pawn(Entity):
    x: f32
    y: f32
    look = Circle(9)


class Market(Game):
    def spawn(self, player, at):
        player.data, self.room.data["sold"] = {"bag": {"apple": 0}, "coupon": True}, []
        player.show(Prompt("Haggle", self.buy))
        return Pawn(at.x, at.y)

    @action
    def buy(self, player: Player, item: str):
        if item not in player.data["bag"]:
            return "Sold out"
        player.data["bag"][item] += 1
        self.room.data["sold"].append(item)
        return None


def test_a_script_sends_actions_and_has_the_data_after_a_resume_too_and_votes_need_no_template(host):
    game = BundledGame(host, Plugin("market", Market))
    game.ann.inbox[0][1]["game"]["script"] = True
    host.files["games/market/client.js"] = """export default (game) => ({
      onData: () => (window.seen = JSON.stringify([game.data, game.roomData])),
      onRefusal: (...told) => !(window.told = told),
    })"""
    game.join()
    host.page.evaluate("['apple', 'pear'].forEach((item) => vimp.game.send('buy', { item }))")
    game.skip(100)
    assert host.page.evaluate("told") == ["buy", "Sold out"] and not host.texts("#refusal")
    assert json.loads(host.page.evaluate("seen")) == [
        {"bag": {"apple": 1}, "coupon": True},
        {"sold": ["apple"]},
    ]

    host.page.fill(".game-window input", "half typed")
    host.send(19, {"gameId": "0", "resumeKey": "key"})
    seat = game.ann.seat
    game.ann.leave(clean=False)
    host.close(1006)
    del seat.data["coupon"]
    host.accept(2)
    game.ann = game.table.resume(seat.number, sync=True)
    host.send(20, {"ok": True})
    host.send(19, {"gameId": "0", "resumeKey": "next"})
    game.skip(100)
    assert json.loads(host.page.evaluate("seen")) == [{"bag": {"apple": 1}}, {"sold": ["apple"]}]
    assert host.page.input_value(".game-window input:focus") == "half typed"

    room = game.table.room
    room.vote("Close?", options=["Now", "Never"], then=lambda winner: room.data.update(close=winner))
    game.skip(100)
    host.page.click("text=Never")
    game.skip(100)
    assert host.page.evaluate("vimp.game.roomData.close") == "Never" and host.texts("h2") == ["Haggle"]


def test_a_player_with_no_actor_sees_the_whole_map_clear_of_a_lasting_window_and_taps_it(host):
    controls = {"keySetList": [{}, {"1": "fire"}], "pointer": {}}
    host.join({"modules": {"controls": controls}}, MAP | {"map": [[0] * 60] * 6})
    host.send(21, {"roster": [ANN | {"key": None}], "caption": "{fire} the grass"})
    show(host, build=window("grid", "Build", button("Tower"), closable=False))
    host.play({}, {}, {}, camera=(960, 96))
    edge = host.page.locator(".game-window").bounding_box()["x"]
    left, right = host.page.evaluate("(edge) => [0, edge].map((x) => vimp.stage.main.toWorld(x, 0)[0])", edge)
    assert -320 < left <= 0 and 1920 <= right < 2240
    host.touch()
    assert host.texts("#caption") == ["Tap the grass"]
    assert host.texts("#touch button") == []
