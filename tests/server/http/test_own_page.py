"""An author's page in place of ours."""

import pytest

from tests.server.running import browser, running
from tests.server.virtual import DOTS
from vimp_host.errors import UserError
from vimp_host.server.settings import server_settings
from vimp_host.settings.layers import Layer


def folder_with(tmp_path, *names):
    for name in names:
        (file := tmp_path / "my page" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"own {name}")
    return str(tmp_path / "my page")


@pytest.mark.parametrize(
    ("names", "front", "play"),
    [
        (["index.html"], "own index.html", "own index.html"),
        (["play.html"], "lobby.js", "own play.html"),
        (["index.html", "play.html"], "own index.html", "own play.html"),
    ],
)
async def test_it_replaces_the_game_page_and_the_lobby_or_only_the_game_page(tmp_path, names, front, play):
    async with running(DOTS, page=folder_with(tmp_path, *names)) as server, browser(server) as http:
        assert front in (await http.get("/")).text
        answer = await http.get("/play?room=dots")
        assert answer.text == play and "default-src" not in answer.headers["Content-Security-Policy"]


async def test_its_files_are_served_but_nothing_hidden_or_outside_and_our_routes_stay(tmp_path):
    page = folder_with(tmp_path, "index.html", "js/main.js", ".env", "healthz")
    (tmp_path / "outside.txt").write_text("secret")
    (tmp_path / "my page/link.txt").symlink_to(tmp_path / "outside.txt")
    async with running(DOTS, page=page, pathPrefix="/arena") as server, browser(server) as http:
        assert (await http.get("js/main.js")).headers["Content-Type"].startswith("text/javascript")
        for path in (".env", "link.txt", "%2e%2e/outside.txt", "js", "none.js"):
            assert (await http.get(path)).status_code == 404, path
        assert (await http.get("healthz")).text == "ok\n"
        assert (await http.post("api/guest")).json()["token"]
        assert "export function connect" in (await http.get("sdk/vimp.d.ts")).text


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        (["main.js"], "has an index.html or a play.html"),
        (["index.html", "game.py"], "would publish .*game.py; give the page a folder of its own"),
        (["index.html", "cert.PEM"], "would publish .*cert.PEM"),
        (["index.html", "vimp.db"], "would publish .*vimp.db"),
        (["index.html", "web/main.js"], "/web is the server's own path"),
    ],
)
def test_a_folder_that_will_not_do_is_refused_with_the_reason(tmp_path, names, problem):
    with pytest.raises(UserError, match=problem):
        server_settings([Layer("the test", {"page": folder_with(tmp_path, *names)})])
