import pytest

from tests.web.pacing import UNPAINTED
from tests.web.page.scripted import SOCKET, Files, ScriptedHost, serve


@pytest.fixture(scope="session")
def file_server():
    with serve(Files) as server:
        server.served = {}
        yield server


@pytest.fixture(scope="module")
def scripted_page(browser, shared_tabs):
    if not (page := shared_tabs.get("scripted")):
        page = shared_tabs["scripted"] = browser.new_page(viewport={"width": 640, "height": 480})
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.add_init_script(UNPAINTED + SOCKET)
    yield page
    # What blinks would go on costing time.
    page.evaluate("document.body.replaceChildren()")


@pytest.fixture
def host(scripted_page, file_server):
    errors = []

    def note(error):
        errors.append(str(error))

    scripted_page.on("pageerror", note)
    yield ScriptedHost(scripted_page, file_server)
    scripted_page.remove_listener("pageerror", note)
    for key in ("KeyW", "KeyD", "Space"):
        scripted_page.keyboard.up(key)
    scripted_page.mouse.up()
    scripted_page.evaluate("localStorage.clear(), speakers.splice(0).forEach((speaker) => speaker.close())")
    assert errors == []
