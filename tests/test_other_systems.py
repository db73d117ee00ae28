"""What Windows and macOS lack, simulated."""

import os
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from websockets.sync.client import connect

from tests.cli.command import VIMP_HOST, in_process
from tests.cli.sockets import join, receive
from tests.server.running import serving
from vimp_host.world.physics import box2d
from vimp_host.world.shapes import PhysicsError

PROJECT = Path(__file__).parents[1] / "pyproject.toml"


@pytest.mark.parametrize(
    ("system", "machine", "left_out"),
    [
        ("linux", "x86_64", set()),
        ("linux", "aarch64", set()),
        ("darwin", "arm64", set()),
        ("darwin", "x86_64", {"pyb2d3"}),
        ("win32", "AMD64", {"uvloop"}),
        ("win32", "ARM64", {"uvloop", "pyb2d3"}),
    ],
)
def test_a_package_is_asked_for_only_where_it_has_a_wheel(system, machine, left_out):
    listed = map(Requirement, tomllib.loads(PROJECT.read_text())["project"]["dependencies"])
    there = {"sys_platform": system, "platform_machine": machine}
    asked = {each.name for each in listed if not each.marker or each.marker.evaluate(there)}
    assert {"pyb2d3", "uvloop"} - asked == left_out


def test_games_without_bodies_are_served_without_pyb2d3_or_uvloop(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules.update(pyb2d3=None, uvloop=None)")
    with (
        serving("snakes", "cells", env={"PYTHONPATH": str(tmp_path)}, cold=True) as server,
        connect(server.socket_url, max_queue=None) as ann,
    ):
        join(ann)
        assert "Ann" in [player["name"] for player in receive(ann, 21)["roster"]]


def test_without_pyb2d3_a_game_with_bodies_says_what_is_missing(monkeypatch):
    monkeypatch.setattr(box2d, "IS_INSTALLED", False)
    done = in_process("sim", "football", "--minutes", 0.01)
    assert done.returncode == 1
    assert ".body: needs the package pyb2d3" in done.stderr and "pip install" in done.stderr
    with pytest.raises(PhysicsError, match="needs the package pyb2d3"):
        box2d.World()


def test_a_path_that_a_legacy_code_page_lacks_is_still_printed(tmp_path):
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*VIMP_HOST, "new", tmp_path / "игры/mygame"], env=env, capture_output=True)
    assert done.returncode == 0 and b"vimp-host dev" in done.stdout
