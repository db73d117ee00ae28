"""A game's mistakes that show only in play, and that must not stop it because in 0.1 they did not."""

import inspect
from collections.abc import Callable, Sequence

from vimp_host.game.findings import Finding, warning
from vimp_host.room.events import Mistaken, Notice
from vimp_host.room.text import printable

_MOST = 100
_HOST = ("vimp_host.room.", "vimp_host.game.", "vimp_host.clock")


class Mistakes:
    """Tells of one for each line of the game, unless a finding that is `known` has named that line."""

    def __init__(self, known: Sequence[Finding], notify: Callable[[Notice], None]) -> None:
        self._notify = notify
        self._lines = {finding.line for finding in known if finding.rule in ("G2", "G3", "E1")}

    def note(self, problem: str, fix: str = "") -> None:
        if len(self._lines) < _MOST and (line := _calling_line()) not in self._lines:
            self._lines.add(line)
            self._notify(Mistaken(printable(warning("G2", "", problem, fix, line))[:1000]))


def _calling_line() -> str:
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(_HOST):
        frame = frame.f_back
    if not frame:
        return ""
    file = frame.f_code.co_filename.replace("\\", "/").rpartition("/")[2]
    return f"{file}:{frame.f_lineno}"
