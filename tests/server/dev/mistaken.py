"""The starter game with a mistake in it."""

from pathlib import Path

import pytest

from vimp_host import cli
from vimp_host.client.session import Session
from vimp_host.game.review.advice import add_advice
from vimp_host.room.events import Restart
from vimp_host.server.dev.explain import explain
from vimp_host.sim.local import LocalRoom
from vimp_host.sim.opening import setup_of

STARTER = (Path(cli.__file__).parent / "starter" / "game.py").read_text()
HERE = "  # here"


def in_tick(lines):
    loop = "        for square in self.room.all(Square):\n"
    return loop, loop + "".join(f"            {line}\n" for line in lines.splitlines())


def in_hook(head, lines):
    body = "".join(f"        {line}\n" for line in lines.splitlines())
    return "\n\nplugin =", f"\n    def {head}:\n{body}\n\nplugin ="


def explained(folder, old, new):
    """What `dev` says of it, and the place of the line that is marked with `HERE`."""
    source = STARTER.replace(old, new, 1)
    (folder / "game.py").write_text(source)
    room, findings = None, ()
    with pytest.raises((Exception, SystemExit)) as caught:
        setup = setup_of(folder / "game.py", bots=int("think" in new), reviewed=True)
        findings = setup.findings
        room = LocalRoom(setup, 1)
        room.connect(Session("Ann"))
        room.advance_to(300)
        room.handle(Restart())
    if room:  # As the server does at a crash.
        add_advice(caught.value)
    text = explain(caught.value, folder, findings)
    if room:
        room.shut()
    return text, f"game.py:{source[: source.index(HERE)].count(chr(10)) + 1}"
