"""No part of any bundled game's page lies on another or leaves the screen, however much is showing."""

import json
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.effort import EFFORT
from tests.web.page.bundled import BUNDLED_GAMES, BundledGame
from tests.web.page.ui.test_windows import button, prompt, window

GAMES = [*BUNDLED_GAMES, "docs/examples/survival.py"]
SMALLEST = [(320, 568), (568, 320)]
UPRIGHT = [(360, 640), (375, 667), (600, 800), (768, 1024)]
# The smallest screen of each layout, and a long phone on its side.
EDGES = [(568, 568), (760, 560), (1000, 560), (1260, 560), (844, 390)]
LARGER = [*UPRIGHT, *((height, width) for width, height in UPRIGHT), *EDGES]
# The most touch buttons, and none.
WITH_WINDOWS = ("tanks", "stowaway")
PASS_TOAST = {"hide": "#toast"}
LONG_NAME = "Wilhelmina Wolf"
CHECK = "async (scenes) => (await import('/layout.js')).check(JSON.parse(scenes))"


def poll(voter, name, params, options):
    votes = {"name": name, "params": params, "options": options, "counts": [1] * len(options)}
    return [[21, {"votes": [votes | {"voters": [voter], "seconds": 10}]}], [16, votes | {"values": options}]]


def results(setup, seconds):
    row = {"name": LONG_NAME, "score": 12_345, "tieBreakers": [1], "bot": False, "left": False}
    rows = [
        row | {"id": id, "team": team, "rank": id + 1, "outcome": "winner", "headline": "You came 10th"}
        for id, team in enumerate(setup.teams * 6)
    ]
    ratings = [{"rating": 1500, "change": -22.9}, *[{"why": "Joined after half time"}] * (len(rows) - 1)]
    outcome = {"rows": rows, "headline": f"{LONG_NAME} wins", "teams": len(setup.teams) > 1, "rematch": [1]}
    return [21, {"results": outcome | {"seconds": seconds}, "ratings": {"saved": True, "rows": ratings}}]


def windows(**shown):
    return [22, {"windows": [[[], shown]]}]


def window_scenes(thumbs):
    bar = {name: button(name, hotkey="E") | {"note": "12"} for name in ("Task: Galley", "Report", "Kill")}
    players = [button(LONG_NAME, target=id) | {"note": "1", "tint": "red"} for id in range(10)]
    choice = window("choice", f"{LONG_NAME} found a body. Who did it?", *players)
    grid = window("grid", "Bag", "12 gold", *[button("Axe", item=id) for id in range(30)], columns=6)
    first, refusal = ".game-button:first-of-type", [23, {"reason": "You need 10 more gold for that"}]
    return [
        ("buttons", [windows(**bar), [7, [1]], PASS_TOAST], ["#game-buttons > button", *thumbs]),
        ("grid", [windows(grid=grid, **bar), refusal], [first, ".game-close", "#refusal", *thumbs]),
        ("stack", [windows(grid=grid, choice=choice, **bar)], ["#game-buttons > button", *thumbs]),
        ("choice", [windows(choice=choice), [7, [1]]], [first, ".informer", *thumbs]),
        ("choice and chat", ["#chat-button"], [first, "#chat input"]),
        (
            "prompt",
            ["#chat-button", windows(ask=prompt("Your guess", "5 letters"))],
            [".game-window form > *"],
        ),
        ("no windows", [windows()], thumbs),
    ]


def scenes(setup, you, touch):
    """Each builds on the one before, and the last leads back to the first. `needed` must show, in reach."""
    thumbs = [".touch-stick, .touch-button"] if touch else []
    busy = [
        [21, {"caption": "Wave 12 held. Bo is down. Tap Ready when you are ready."}],
        results(setup, None),
        [7, [1]],
        *poll(you, "mapChangeByUser", [LONG_NAME, "overpass"], ["Yes", "No"]),
    ]
    next_map = poll(you, "mapChangeBySystem", [], ["citadel", "foundry", "overpass", "outpost"])
    over = [[21, {"results": None}], results(setup, 15), *next_map]
    buttons = [".results .actions > :is(a, button)", ".results .close", ".results-body"]
    script = [
        (
            "play",
            busy,
            ["#toolbar button", "#results-button", "#caption", "#toast", "#chat", ".vote-choice", *thumbs],
        ),
        ("idle", [[21, {"idle": 15}]], ["#idle button", "#caption", ".vote-choice", *thumbs]),
        ("typing", [[21, {"idle": None}], "#chat-button"], ["#chat input", "#chat form button"]),
        ("scores", ["#chat-button", "#scores-button"], [".stat", ".vote-choice"]),
        ("voted", ["#scores-button", ".vote-choice"], [".tally", *thumbs]),
        (
            "announcement",
            [[21, {"announcement": "We restart soon. " * 5}]],
            [".tally", "#bulletins", *thumbs],
        ),
        ("watching", [[17, 0], "F3"], ["#watching", ".tally", "#overlay"]),
        ("menu", ["F3", "#vote-button"], [".vote-choice"]),
        ("chooser", [[16, {"name": "teamChange"}], [16, list(setup.config.teams)]], [".vote-choice"]),
        ("results", [".vote-close", *over], [*buttons, ".vote-choice", "#chat"]),
        ("next match", [[21, {"results": None, "votes": []}], [17, 1]], thumbs),
        *(window_scenes(thumbs) if setup.plugin.id in WITH_WINDOWS else ()),
    ]
    return [
        {"name": name, "touch": touch, "steps": steps, "needed": needed} for name, steps, needed in script
    ]


def sizes_for(name):
    """Most of the page is the same in every game, so one tries every screen and the others take turns."""
    step = 1 if name == "tanks" or EFFORT > 1 else 6
    return [*SMALLEST, *LARGER[GAMES.index(name) % step :: step]]


@pytest.mark.parametrize("name", GAMES)
def test_nothing_overlaps_or_leaves_the_screen(host, name):
    game = BundledGame(host, name if name in BUNDLED_GAMES else str(ROOT / name), {"waitingRoom": 0})
    host.files["layout.js"] = Path(__file__).with_name("layout.js").read_text()
    game.join()
    host.advance(200)
    for _ in range(5):
        host.send(15, ["x" * 20 + " so many words" * 3, LONG_NAME, 1])
    script = [scene for touch in (False, True) for scene in scenes(game.setup, game.ann.seat.id, touch)]
    faults, usual = [], host.page.viewport_size
    host.page.evaluate("document.querySelector('.informer').style.animation = 'none'")
    for width, height in sizes_for(name):
        host.page.set_viewport_size({"width": width, "height": height})
        faults += [f"{width}x{height}, {fault}" for fault in host.page.evaluate(CHECK, json.dumps(script))]
    host.page.set_viewport_size(usual)
    assert not faults, "\n".join(faults)
