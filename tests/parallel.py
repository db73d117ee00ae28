"""How pytest-xdist's workers share the suite."""

import contextlib
import zlib
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
QUICK_FOLDERS = {TESTS / name for name in ("game", "settings", "wire", "world")}
LONG_MODULES = {
    *("test_packaging.py", "sim/test_bundled_games.py", "docs/test_commands.py"),
    *("web/page/test_layout.py", "web/page/test_playing.py", "web/lobby/test_coming_and_going.py"),
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session):
    """Each worker compiles a share of the modules first, and then finds the others' in the cache."""
    worker = getattr(session.config, "workerinput", None)
    if worker and session.config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        files = sorted(TESTS.rglob("test_*.py"))
        for file in files[int(worker["workerid"].removeprefix("gw")) :: worker["workercount"]]:
            with contextlib.suppress(BaseException):  # Collection reports it.
                _ = pytest.Module.from_parent(session, path=file).obj


def pytest_collection_modifyitems(config, items):
    """Mixes modules that wait with modules that compute. Long ones go first and quick ones last, so that
    workers end together."""

    def place(item):
        module = item.nodeid.split("::")[0].removeprefix("tests/")
        is_quick = not QUICK_FOLDERS.isdisjoint(item.path.parents)
        return module not in LONG_MODULES, is_quick, zlib.crc32(module.encode())

    if hasattr(config, "workerinput"):
        items.sort(key=place)
