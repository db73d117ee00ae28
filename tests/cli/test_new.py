import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.command import in_process
from tests.server.running import serving
from tests.web.pacing import frugal_page
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare

PLUGINS = Path(__file__).parents[2] / "plugins"
ONE_FILE = ["brawl", "cells", "football", "holdout", "siege", "stowaway"]


def test_a_new_game_checks_tests_installs_and_plays(tmp_path, browser):
    assert "vimp-host dev my-game" in in_process("new", "my-game", cwd=tmp_path).stdout
    folder = tmp_path / "my-game"
    assert sorted(file.name for file in folder.iterdir()) == ["game.py", "pyproject.toml", "test_game.py"]
    assert len((folder / "game.py").read_text().splitlines()) <= 40
    assert in_process("check", "my-game", cwd=tmp_path).stdout.endswith("\nmy-game: no errors, no warnings\n")

    # A new author has none of our pytest plugins.
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, env=plain, check=True)
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--target", site, folder], check=True)

    with serving("my-game", env={"PYTHONPATH": str(site)}) as server:
        page = frugal_page(browser)
        page.goto(f"{server.url}/play")
        page.fill("input[name=name]", "Ann")
        page.click("#auth-enter")
        start = page.wait_for_function("() => globalThis.vimp?.game.me?.y").json_value()
        page.keyboard.down("ArrowUp")
        page.wait_for_function("start => vimp.game.me.y < start - 20", arg=start)
        page.context.close()


@pytest.mark.parametrize(("name", "cause"), [("9 lives", "cannot name a game"), ("mine", "exists already")])
def test_new_refuses_a_bad_name_and_never_overwrites(tmp_path, name, cause):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "game.py").write_text("precious")
    done = in_process("new", name, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert [file.read_text() for file in tmp_path.glob("*/*")] == ["precious"]


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("game", ONE_FILE)
def test_a_copy_has_its_own_id_and_the_originals_art_and_passes_its_own_test(tmp_path, game):
    assert in_process("new", "mine", "--from", game, cwd=tmp_path).returncode == 0
    copy = tmp_path / "mine"
    plugin = load_plugin(copy)
    assert (plugin.id, list(prepare(plugin).findings)) == ("mine", [])
    assert contents(copy / "assets") == contents(PLUGINS / game / "assets")
    assert sorted(file.name for file in copy.glob("*.py")) == ["game.py", "test_game.py"]
    [test] = [it for name, it in runpy.run_path(copy / "test_game.py").items() if name.startswith("test_")]
    test()


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("tanks", "tanks has many files"),
        ("seige", "no bundled game 'seige'; did you mean 'siege'?"),
        ("../cli", "no bundled game"),
        ("", "no bundled game"),
    ],
)
def test_a_game_that_cannot_be_copied_gets_a_list_of_those_that_can(tmp_path, game, cause):
    done = in_process("new", "mine", "--from", game, cwd=tmp_path)
    said = " ".join(done.stderr.split())
    assert (done.returncode, cause in said, ", ".join(ONE_FILE) in said) == (1, True, True)
    assert list(tmp_path.iterdir()) == []


def test_a_copy_overwrites_no_art(tmp_path):
    (tmp_path / "mine" / "assets").mkdir(parents=True)
    (tmp_path / "mine" / "assets" / "cover.svg").write_text("precious")
    done = in_process("new", "mine", "--from", "siege", cwd=tmp_path)
    assert (done.returncode, "cover.svg exists already" in done.stderr) == (1, True)
    assert list(contents(tmp_path).values()) == [b"precious"]
