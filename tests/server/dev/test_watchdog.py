import pytest

from tests.server.dev.mistaken import explained, in_hook, in_tick
from vimp_host.server.dev.watchdog import Watchdog

SWALLOWING = "while True:  # here\n    try:\n        __import__('time').sleep(9)\n    except:\n        pass\n"


@pytest.fixture
def folder(tmp_path):
    watchdog = Watchdog(tmp_path, 0.15)
    watchdog.start()
    yield tmp_path
    watchdog.stop()


@pytest.mark.parametrize(
    "edit",
    [
        in_tick("while square.x:  # here\n    for coin in self.room.all(Coin):\n        str(coin)"),
        in_hook("on_join(self, player)", "import time\nwhile True:  # here\n    time.sleep(0.001)"),
        in_hook("start(self)", "import time\ntime.sleep(999)  # here"),
        ("plugin =", f"{SWALLOWING}plugin ="),
    ],
    ids=["a loop in tick", "another hook", "a long sleep", "at import, behind a bare except"],
)
def test_code_that_never_returns_is_stopped_and_named(folder, edit):
    text, place = explained(folder, *edit)
    assert text.splitlines()[0].partition(",")[0] == place and "still running" in text


def test_a_library_may_take_its_time_to_import(folder, monkeypatch):
    (library := folder / "site-packages").mkdir()
    (library / "slow_to_import.py").write_text("import time\ntime.sleep(0.4)")
    monkeypatch.syspath_prepend(library)
    text, _ = explained(folder, "plugin =", "import slow_to_import\n1 / 0  # here\nplugin =")
    assert "ZeroDivisionError" in text
