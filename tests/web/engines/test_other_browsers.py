"""Our page in Firefox and WebKit, with real key presses."""

import contextlib
from pathlib import Path

import pytest

from tests.server.running import PATIENCE, serving
from tests.web.engines.drivers import Firefox, WebKit

ENTER = "\ue007"
UNTIL = """(async () => {{
  for (const end = Date.now() + {patience}; !({condition}); await new Promise((go) => setTimeout(go, 50))) {{
    if (Date.now() > end) return document.body.innerText;
  }}
  return true;
}})()"""


@pytest.fixture(scope="module")
def server():
    with serving(Path(__file__).parents[1] / "sdk/yard.py") as server:
        yield server


@pytest.mark.parametrize("driver", [Firefox, WebKit])
def test_a_person_joins_moves_and_chats(driver, server, need, tmp_path):
    def until(condition):
        assert browser.run(UNTIL.format(condition=condition, patience=1000 * PATIENCE)) is True, condition

    def press(keys):
        browser.keys(*((step, key) for key in keys for step in ("keyDown", "keyUp")))

    name = driver.__name__.lower()
    with contextlib.ExitStack() as stack:
        browser = driver(need, tmp_path, stack)
        browser.visit(f"{server.url}/play")
        until("document.activeElement.name === 'name'")
        browser.run("document.activeElement.select()")
        press(name + ENTER)
        until("vimp.game.me")

        # By the host's own frames, which prediction cannot flatter.
        start = browser.run("vimp.game.me.x")
        browser.run("""void (vimp.timeline.push = new Proxy(vimp.timeline.push, {
            apply: (push, timeline, [frame, now]) => push.call(timeline, (window.told = frame), now),
        }))""")
        browser.keys(("keyDown", "d"))
        until(f"window.told?.player.state[0] > {start} + 10 && vimp.game.me.x > {start} + 10")
        browser.keys(("keyUp", "d"))

        press("c")
        until("document.activeElement.closest('#chat')")
        press("hi" + ENTER)
        until(f"document.querySelector('#chat').innerText.includes('{name}: hi')")
