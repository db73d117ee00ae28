"""Every `vimp-host` command in the manual, run in order, with stand-ins for the files that it names."""

import shlex
import shutil

import pytest

from tests.cli.command import in_process, vimp_host
from tests.docs.pages import PAGES, blocks
from tests.server.certificate import self_signed_certificate
from tests.server.running import Served, serving
from tests.sim.tools import COINS, invoke

YARD = """<map orientation="orthogonal" width="3" height="2" tilewidth="64" tileheight="64">
<layer name="Ground" width="3" height="2"><data encoding="csv">0,0,0,0,0,0</data></layer></map>"""
# A later flag wins, so these keep each command short and on loopback.
BRIEFLY = {
    "bot": ["--seconds=1"],
    "load": ["--rooms=1", "--players=2", "--seconds=0.2"],
    "serve": ["--host=127.0.0.1", "--port=0"],
    "dev": ["--port=0"],
    "sim": ["--minutes=0.03"],
}


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    split = (shlex.split(line.removesuffix("&"), comments=True) for line in lines)
    return [words[words.index("vimp-host") + 1 :] for words in split if "vimp-host" in words]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    faulty = COINS.read_text() + "Coins.tick = lambda self, dt: 1 / 0\n"
    for name, text in {
        "yard.tmx": YARD,
        "maps/quarry.tmx": YARD,
        "match.toml": "\n".join(blocks("docs/configuration.md", "toml")),
        "hunter.py": blocks("docs/bots.md", "python")[0],
        "scenario.json": blocks("docs/replays.md", "json")[0],
        "my_game/game.py": COINS.read_text(),
        "faulty.py": faulty,
        "docs/examples/phaser/index.html": "",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "key.pem").write_bytes(self_signed_certificate())
    shutil.copy(folder / "key.pem", folder / "fullchain.pem")
    for game, name in [(COINS, "replays/FILE.replay"), (folder / "faulty.py", "FILE.crash.replay")]:
        recorded = tmp_path_factory.mktemp("recorded")
        invoke("sim", game, "--minutes", 0.03, "--record", recorded)
        (folder / name).parent.mkdir(exist_ok=True)
        next(recorded.glob("*" + name.rpartition("FILE")[2])).rename(folder / name)
    return folder


@pytest.fixture(scope="module")
def server():
    with serving("tanks") as served:
        yield served


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_pages_commands_work(page, files, server, tmp_path):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    for command, *words in commands(page):
        for address in ("127.0.0.1:3002", "login.example.com"):
            words = [word.replace(address, f"127.0.0.1:{server.port}") for word in words]
        words += BRIEFLY.get(command, [])
        if command in ("serve", "dev"):
            with serving(*words, command=command, cwd=tmp_path) as served:
                assert served.process.poll() is None, served.output
        elif "--watch" in words:
            watched = Served([command, *words, "--port=0"], {}, tmp_path, tmp_path / "output")
            try:
                watched.wait_for("Watch it at http")
            finally:
                code = watched.stop()
            assert code == 0, watched.output
        else:
            run = vimp_host if command in ("bot", "load") else in_process
            done = run(command, *words, cwd=tmp_path)
            crashes_again = words == ["FILE.crash.replay"]
            assert done.returncode == int(crashes_again), done.stdout + done.stderr
            assert not crashes_again or "as in the recorded match" in done.stdout
