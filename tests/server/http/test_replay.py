import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.server.running import Served
from tests.sim.tools import invoke
from tests.web.pacing import frugal_page


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    assert (
        invoke("sim", "tanks", "--bots", 3, "--players", 1, "--minutes", 0.5, "--record", folder).exit_code
        == 0
    )
    served = Served(["replay", next(folder.iterdir()), "--watch"], {}, None, folder / "output")
    try:
        yield served.wait_for(r"(http\S+)\s")[1]
    finally:
        served.stop()


def test_a_replay_can_be_paused_sought_sped_up_and_followed_in_a_browser(browser, url):
    page, errors = frugal_page(browser, 800, 500), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("response", lambda response: response.ok or errors.append(response.url))
    page.goto(url)
    page.wait_for_function("() => globalThis.vimp?.game.entities.tank.size === 4")
    expect(page.locator(".panel-scores")).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible(timeout=30_000)

    page.get_by_label("Position").fill("20000")
    expect(page.locator("#replay")).to_contain_text("0:20 / 0:30tick 240", timeout=30_000)
    page.get_by_label("Player").select_option(label="Bot2")
    page.wait_for_function("""() => {
      const { game, stage } = vimp, tank = game.entities.tank.get(game.you);
      const offCentre = tank && Math.hypot(tank.x - stage.camera.x, tank.y - stage.camera.y);
      return offCentre < 2 && game.players.get(game.you).name === 'Bot2';
    }""")

    page.get_by_label("Speed").focus()
    page.get_by_label("Speed").select_option("8")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#replay")).to_contain_text("0:25 / 0:30", timeout=30_000)
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#replay")).to_contain_text("0:30 / 0:30", timeout=30_000)
    expect(page.locator("#replay .error")).to_be_hidden()
    expect(page.locator(".stat")).to_be_visible()
    page.get_by_label("Position").fill("0")
    expect(page.locator(".stat")).to_be_hidden(timeout=30_000)
    expect(page.locator("#chat")).not_to_contain_text("Bot")
    assert errors == []
    page.context.close()


def test_another_site_cannot_watch(url):
    with pytest.raises(InvalidStatus), connect(f"ws{url[4:]}watch", origin="http://other.test"):
        pass


def test_the_cookies_of_other_programs_on_localhost_do_no_harm(url):
    with connect(f"ws{url[4:]}watch", additional_headers={"Cookie": "a=" + "x" * 9000}, proxy=None) as link:
        assert link.recv(30)
