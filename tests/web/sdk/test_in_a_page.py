"""Authors' own pages in Chromium, against real servers."""

import json
import shutil
import subprocess
import tarfile
from functools import partial
from http.server import SimpleHTTPRequestHandler
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.docs.pages import blocks
from tests.server.running import serving
from tests.web.pacing import frugal_page
from tests.web.page.scripted import serve

YARD = Path(__file__).with_name("yard.py")
PATIENCE = 45_000
# Bob's client does not predict, so it has the host's word on where Ann is.
RESPOND = """async (url) => {
  const { connect } = await import(`${url}/sdk/vimp.js`);
  const ann = await connect(url, { name: 'Ann' });
  const bob = await connect(url, { name: 'Bob', team: 'spectators', token: null, predict: false });
  const frame = () => new Promise(requestAnimationFrame).then((now) => (ann.update(now), bob.update(now)));
  const told = () => bob.entities.walker.get(ann.you)?.x;
  while (!(ann.me && told() && ann.news.rtt)) await frame();
  for (let count = 0; count < 10; count++) await frame();

  const start = ann.me.x;
  ann.hold('right');
  await frame();
  const next = { own: ann.me.x - start, told: told() - start };
  while (told() < start + 10) await frame();
  ann.release();
  while (Math.abs(told() - ann.me.x) > 0.1) await frame();
  return { next, rtt: ann.news.rtt, token: ann.token };
}"""
TYPESCRIPT = """
import { connect, type Room } from 'vimp-host';

const room: Room = await connect(new URLSearchParams(location.search).get('server')!, { name: 'Cy' });
room.on('chat', (line) => (document.title = line.text));
Object.assign(globalThis, { room });

// @ts-expect-error It takes a key's name.
export const mistake = () => room.hold(87);
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Another origin, which serves its `folder`."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "index.html").write_text("<!doctype html>")
    with serve(partial(Quiet, directory=folder)) as site:
        site.folder, site.url = folder, f"http://127.0.0.1:{site.server_address[1]}"
        yield site


@pytest.fixture(scope="module")
def server(site):
    with serving(YARD, "--allow-origin", site.url, "--latency", 150) as server:
        yield server


@pytest.fixture(scope="module")
def tab(browser):
    page = frugal_page(browser, 320, 240)
    page.set_default_timeout(PATIENCE)
    return page


@pytest.fixture
def page(tab):
    errors = []
    tab.on("pageerror", note := lambda error: errors.append(error))
    yield tab
    tab.goto("about:blank")
    tab.remove_listener("pageerror", note)
    assert errors == []


def until(page, condition):
    page.wait_for_function(f"() => {condition}")


def test_a_page_of_another_origin_at_150_ms_responds_on_the_next_frame(page, site, server):
    page.goto(site.url)
    seen = page.evaluate(RESPOND, server.url)
    assert seen["next"]["own"] > 0.1 and seen["next"]["told"] == pytest.approx(0, abs=0.01)
    assert seen["rtt"] >= 149

    page.reload()
    guest = "async (url) => (await import(`${url}/sdk/vimp.js`)).lobby(url).token()"
    assert seen["token"] and page.evaluate(guest, server.url) == seen["token"]


@pytest.mark.usefixtures("node_program")
def test_the_packed_sdk_has_types_and_plays_from_a_vite_bundle(
    page, site, server, need, node_modules, tmp_path
):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    run(need("npm"), "pack", "--offline", "--no-update-notifier", ROOT / "vimp_host/web")
    with tarfile.open(tmp_path / f"vimp-host-{version('vimp-host')}.tgz") as package:
        package.extractall(tmp_path / "node_modules", filter="data")
    (tmp_path / "node_modules/package").rename(tmp_path / "node_modules/vimp-host")
    (tmp_path / "index.html").write_text('<script type="module" src="main.ts"></script>')
    (tmp_path / "main.ts").write_text(TYPESCRIPT)
    options = {"strict": True, "noEmit": True, "module": "preserve", "target": "es2022", "skipLibCheck": True}
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "files": ["main.ts"]}))
    run(node_modules / ".bin/tsc")
    run(node_modules / ".bin/vite", "build", "--base", "./", "--outDir", site.folder / "built")

    page.goto(f"{site.url}/built/?server={server.url}")
    until(page, "globalThis.room && (room.update(), room.me)")
    page.evaluate("window.start = room.me.x, room.hold('right'), room.say('hello')")
    until(page, "(room.update(), room.me.x > start + 5) && document.title === 'hello'")

    page.goto(site.url.replace("127.0.0.1", "localhost") + f"/?server={server.url}")
    [bundle] = (site.folder / "built/assets").glob("*.js")
    refusal = page.evaluate("(path) => import(path).catch(String)", f"/built/assets/{bundle.name}")
    assert "it needs --allow-origin http://localhost:" in refusal


def test_the_manuals_page_plays_in_dev_and_reloads_when_it_is_saved(page, tmp_path):
    [html] = blocks("docs/sdk.md", "html")
    (tmp_path / "index.html").write_text(html.replace("const room =", "window.room ="))
    with serving(YARD, "--page", tmp_path, command="dev") as server:
        page.goto(server.url)
        until(page, "window.room?.me && (window.start = room.me.x)")
        page.keyboard.down("ArrowRight")
        until(page, "room.camera.x > start + 5")
        page.keyboard.up("ArrowRight")
        (tmp_path / "index.html").write_text("<title>Saved</title>")
        until(page, "document.title === 'Saved'")


def test_the_phaser_example_plays_holdout(page, node_modules, tmp_path):
    folder = shutil.copytree(
        ROOT / "docs/examples/phaser", tmp_path / "page", ignore=shutil.ignore_patterns("node_modules")
    )
    (dist := folder / "node_modules/phaser/dist").mkdir(parents=True)
    shutil.copy(node_modules / "phaser/dist/phaser.esm.min.js", dist)
    with serving("holdout", "--page", folder, "--set", "rtt.maxLatency=60000") as server:
        # With no graphics card, Phaser's plain canvas costs far less.
        page.add_init_script("delete window.WebGLRenderingContext")
        page.goto(server.url)
        page.evaluate("async () => void Object.assign(window, await import('./main.js'))")
        until(page, "room.me && game.scene.scenes[0]?.status?.text.includes('health 100')")
        page.evaluate("window.scene = game.scene.scenes[0], window.start = room.me.x")
        page.keyboard.down("KeyD")
        until(page, "room.me.x > start + 10 && Math.abs(scene.cameras.main.midPoint.x - room.me.x) < 1")
        page.keyboard.up("KeyD")
        page.mouse.move(20, 200)
        page.mouse.down()
        until(page, "scene.children.list.some(({ type }) => type === 'Line')")
        page.mouse.up()
