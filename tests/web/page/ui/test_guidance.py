"""What tells a player how to play and what is going on: help, the caption and the idle warning."""

import re

import pytest

from tests.web.page.bundled import BUNDLED_GAMES, BundledGame

AZERTY = """navigator.keyboard.getLayoutMap = async () =>
  new Map([['KeyW', 'z'], ['KeyA', 'q'], ['KeyM', ','], ['Digit1', '&']])"""


def type_key(host, **event):
    host.page.evaluate("(key) => dispatchEvent(new KeyboardEvent('keydown', key))", event)


@pytest.mark.parametrize("name", BUNDLED_GAMES)
def test_the_form_states_the_goal_and_the_keys_for_watching(host, name):
    game = BundledGame(host, name)
    game.show_form()
    assert host.texts("#auth .help-goal") == [game.setup.info.description]
    assert re.search(r"\bwins?\b|\bSurvive\b", game.setup.info.description)
    assert {"NNext player", "PPrevious player"} <= set(host.texts("#auth .help-keys"))
    host.touch()
    assert host.texts("#auth .help-keys") == []
    assert "While watching, tap Next player or Previous player." in host.texts("#auth .help")[0]


def test_tanks_counts_rounds_and_offers_the_paint_of_the_team_that_you_are_on(host):
    game = BundledGame(host, "tanks")
    game.join()
    assert host.texts(".panel-scores") == ["Rounds00"]
    host.page.click("#scores-button")
    assert host.texts("#team1 .stat-head small") == ["Rounds won", "Rounds lost"]
    host.page.click("[title=Settings]")
    assert host.texts(".settings .field:has([name$=Paint]) > span") == ["Red team's paint"]
    game.choose_team("team2")
    assert host.texts(".settings .field:has([name$=Paint]) > span") == ["Blue team's paint"]
    host.page.select_option("[name=bluePaint]", "dots")
    game.ann.send(11, *host.received(11))
    assert game.ann.seat.settings["bluePaint"] == "dots"


def test_keys_are_named_as_the_browsers_map_of_the_keyboard_has_them(host):
    host.visit()
    host.change_browser(AZERTY)
    host.greet({"modules": {"vote": {"params": {"menu": [["teamChange", ["Team"]]]}}}})
    assert {"Z↑Up", "QLeft", ",Menu and votes"} <= set(host.texts("#auth .help-keys"))
    assert host.page.get_attribute("#vote-button", "title") == "Menu and votes (,)"


def test_without_a_map_keys_are_named_by_what_they_have_typed(host):
    host.visit()
    host.change_browser("navigator.keyboard.getLayoutMap = undefined")
    host.greet(texts={"sections": [{"lines": [{"keys": ["WASD", "W, S", "1", "Shift"]}]}]})
    host.page.fill("input[name=name]", "Ann")
    host.page.keyboard.press("Enter")
    host.admit()
    host.send(21, {"caption": "{up} to climb"})
    assert host.texts("#caption") == ["Press W to climb"]
    type_key(host, code="KeyW", key="z")
    type_key(host, code="KeyA", key="Q", shiftKey=True)
    # None of these is what is printed on the key.
    type_key(host, code="KeyS", key="ы")
    type_key(host, code="KeyD", key="@", altKey=True)
    type_key(host, code="Digit1", key="&")
    assert host.texts("#caption") == ["Press Z to climb"]
    host.page.keyboard.press("F1")
    assert host.texts("#help kbd")[:4] == ["ZQSD", "Z, S", "1", "Shift"]


def test_the_caption_stays_and_suits_the_device(host):
    host.join()
    host.send(21, {"caption": "<b>Held</b>. {fire} now, or {up}; {nothing} {0}"})
    host.page.clock.fast_forward(60_000)
    assert host.texts("#caption") == ["<b>Held</b>. Press Space now, or press W; {nothing} {0}"]
    host.touch()
    assert host.texts("#caption") == ["<b>Held</b>. Tap Fire now, or push the stick up; {nothing} {0}"]
    host.send(21, {"caption": ""})
    assert host.texts("#caption") == []


def test_the_idle_warning_counts_down_until_any_activity_even_over_a_dialog(host):
    host.join()
    host.send(21, {"idle": 15})
    host.page.clock.fast_forward(3000)
    assert host.texts("#idle .countdown") == ["12 s"] and "Still there?" in host.page.title()
    host.send(21, {"idle": None})
    assert host.texts("#idle") == [] and host.received(11) == []

    for activity in (lambda: host.page.mouse.click(5, 300), lambda: host.page.keyboard.press("F1")):
        host.send(21, {"idle": 15})
        activity()
        assert host.texts("#idle") == [] and host.received(11) == [["here"]]
    host.send(21, {"idle": 15})
    host.page.click("#help >> text=Stay")
    assert host.received(11) == [["here"]] and host.page.title() == "Pawns"


def test_help_for_a_game_that_is_only_clicked_says_nothing_of_aiming(js):
    script = """async (config) => (await import('/vimp_host/web/ui/help.js')).help(config).textContent"""
    controls = {"keySetList": [{}, {"1": "place"}], "modes": {}, "pointer": {"keySets": [1]}}
    text = js(script, {"modules": {"controls": controls}})
    assert "Tap the field to place." in text
    assert not re.search("aim|steer", text, re.IGNORECASE)
