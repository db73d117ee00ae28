"""What users install is a wheel or a git URL, not this checkout."""

import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement
from websockets.sync.client import connect

from tests.cli.command import vimp_host
from tests.cli.sockets import join, receive
from tests.server.running import serving
from vimp_host.testing import Match

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
ALONE = ["--no-deps", "--no-build-isolation"]


@pytest.fixture
def source(tmp_path, monkeypatch):
    """On a machine with no compiler. Every other test runs on a build that had one."""
    monkeypatch.setenv("CC", "no-such-compiler")
    source, built = tmp_path / "source", shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")
    for folder in "vimp_host", "plugins", "config":
        shutil.copytree(ROOT / folder, source / folder, ignore=built)
    for file in "pyproject.toml", "setup.py", "README.md", "LICENSE":
        shutil.copy(ROOT / file, source)
    # Cython takes seconds over the real file, and then nothing would compile its output.
    (source / "vimp_host/native/loops.pyx").write_text("")
    return source


def wheel(source):
    """Straight from the build backend, which pip would start twice. The other test goes through pip."""
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True)
    return next(source.parent.glob("*.whl"))


def git_url(source, need):
    git = [need("git"), "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "test"]:
        subprocess.run([*git, *command], check=True)
    return f"git+{source.as_uri()}"


def install_whole(source, requirement):
    site = source.parent / "site"
    subprocess.run([*PIP, "install", *ALONE, "--no-compile", "--target", site, requirement], check=True)

    def files(folder):
        return {
            file.relative_to(folder) for file in folder.rglob("*") if file.is_file() and file.suffix != ".c"
        }

    expected = files(source / "vimp_host") | {
        Path(name, file) for name in ("plugins", "config") for file in files(source / name)
    }
    assert files(site / "vimp_host") == expected
    assert sorted(path.name for path in site.iterdir() if "dist-info" not in path.name) == [
        "bin",
        "vimp_host",
    ]
    return site


def test_an_install_from_git_is_whole(source, need):
    install_whole(source, git_url(source, need))


def test_an_install_from_a_wheel_is_whole_and_its_workers_serve_from_another_directory(source, monkeypatch):
    site = install_whole(source, wheel(source))
    monkeypatch.chdir(source.parent)
    (site / "vimp_host/plugins/tanks/assets/installed.css").write_text("")
    with serving("tanks", "--workers", 2, env={"PYTHONPATH": str(site)}, cold=True) as server:
        for path in "/play", "/config", "/games/tanks/move.js", "/games/tanks/installed.css":
            assert httpx.get(server.url + path, trust_env=False, verify=False).status_code == 200
        assert "Speed  plain Python" in server.output
        with connect(server.socket_url, max_queue=None) as ann:
            join(ann)
            assert [player["name"] for player in receive(ann, 21)["roster"] if not player["bot"]] == ["Ann"]

    (site / "vimp_host/plugins/siege/assets/installed.css").write_text("")
    vimp_host("new", "castle", "--from", "siege", env={"PYTHONPATH": str(site)}, cold=True)
    assert Path("castle/assets/installed.css").exists() and Match("castle").join("Ann").alive


@pytest.mark.parametrize(
    ("name", "unfit"),
    [("starlette", "0.49.0"), ("pyjwt", "2.10.0"), ("uvicorn", "0.59.0"), ("websockets", "18.0")],
)
def test_a_version_that_is_unsafe_or_has_untried_internals_cannot_be_installed(name, unfit):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    [allowed] = [each.specifier for each in map(Requirement, listed) if each.name == name]
    assert unfit not in allowed and version(name) in allowed
