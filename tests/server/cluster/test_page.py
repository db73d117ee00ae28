"""A page in Chromium follows its room from host to host."""

import signal

import httpx

from tests.server.running import PATIENCE, serving
from tests.server.virtual import DOTS

ADMIN = {"Authorization": "Bearer secret"}
OWN_X = "() => vimp.game.me?.x"


def test_a_page_plays_on_another_host_and_follows_a_move_as_the_same_player(browser, tmp_path):
    flags = [DOTS, "--database", tmp_path / "shared.db", "--admin-token", "secret"]
    flags += ["--set", "server.limits.drainTime=0", "--set", "server.limits.handOverTime=30000"]

    def players(server):
        rooms = httpx.get(f"{server.url}/api/admin/state", headers=ADMIN, trust_env=False, verify=False)
        return [(it["seat"], it["name"], it["account"]) for it in rooms.json()["rooms"][0]["players"]]

    with serving(*flags) as old, serving(*flags) as new, browser.new_context() as context:
        page, problems = context.new_page(), []
        page.set_viewport_size({"width": 480, "height": 360})
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))

        def walks():
            start = page.wait_for_function(OWN_X).json_value()
            page.keyboard.down("ArrowRight")
            page.wait_for_function("(start) => vimp.game.me?.x > start + 30", arg=start)
            page.keyboard.up("ArrowRight")

        # The page comes from one host, by a name that neither knows, and its room is on the other.
        page.goto(new.url.replace("127.0.0.1", "localhost"))
        page.get_by_role("link", name="Join").nth(1).click()
        page.get_by_role("textbox").first.fill("Ann")
        page.keyboard.press("Enter")
        walks()
        before = players(old)
        assert before[0][2].startswith("guest:") and not players(new)

        assert old.stop(signal.SIGTERM) == 0
        new.wait_for("player resumed")
        page.locator("#tech-informer").wait_for(state="hidden")
        walks()
        assert players(new) == before and not problems
