import signal

import typer
import uvicorn

from tests.cli.command import in_process
from tests.sim.tools import COINS, invoke


def test_ctrl_c_is_an_orderly_stop_from_the_moment_that_the_address_is_given(tmp_path, monkeypatch):
    def interrupted(text):
        signal.raise_signal(signal.SIGINT)
        print(text)

    invoke("sim", COINS, "--minutes", 0.01, "--record", tmp_path)
    monkeypatch.setattr(typer, "echo", interrupted)
    monkeypatch.setattr(uvicorn.Config, "configure_logging", lambda config: None)
    done = in_process("replay", *tmp_path.iterdir(), "--watch")
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.startswith("Watch it at http")
