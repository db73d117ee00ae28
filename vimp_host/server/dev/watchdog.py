"""Breaks into a game's code that does not return, so that the server lives to load the fix."""

import _thread
import ast
import signal
import sys
import threading
import traceback
from pathlib import Path
from types import FrameType
from typing import Any

from .sources import Place, is_authors, is_engine, tree_of

_LOOKS = 20
_DEBUGGERS = {"bdb", "pdb", "debugpy", "pydevd", "_pydevd_bundle"}
if sys.platform == "win32":
    _SIGNAL = signal.SIGBREAK
else:
    _SIGNAL = signal.SIGUSR2


class Stuck(SystemExit):
    """Its base gets it past a game's `except Exception`, and ends the room like any other error."""

    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message)
        self.place = place


class Watchdog:
    """Looks at the main thread's stack from another. It counts looks, so a sleeping laptop is no hang."""

    def __init__(self, folder: Path, patience: float, remedy: str = "") -> None:
        """`remedy` ends its message, and says how to get more time."""
        self._folder, self._patience, self._remedy = folder, patience, remedy
        self._lines: dict[FrameType, set[int]] = {}
        """The author's calls that have been there at every look, outermost first, and where each was."""
        self._looks = 0
        self._was_raised = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)

    def start(self) -> None:
        signal.signal(_SIGNAL, self._break_in)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _watch(self) -> None:
        main = threading.main_thread().ident or 0
        while not self._stop.wait(self._patience / _LOOKS):
            calls, is_excused = self._calls(sys._current_frames().get(main))
            if still := [frame for frame in calls if frame in self._lines]:
                self._looks += not is_excused
            else:
                self._looks, self._was_raised = 0, False
            # The first looks may find it on its way to the loop.
            seen = self._lines if self._looks > _LOOKS // 2 else {}
            self._lines = {it: {*seen.get(it, ()), it.f_lineno} - {None} for it in still or calls}
            if self._looks < _LOOKS or is_excused:
                continue
            if sys.platform == "win32":
                _thread.interrupt_main(_SIGNAL)
            else:
                signal.pthread_kill(main, _SIGNAL)  # A real signal also ends `sleep` and `input`.

    def _calls(self, innermost: FrameType | None) -> tuple[list[FrameType], bool]:
        """The author's, and whether they wait for a debugger or for a library's import."""
        calls: list[FrameType] = []
        has_begun = imports = debugs = False
        for frame, _ in reversed([*traceback.walk_stack(innermost)] if innermost else []):
            file = frame.f_code.co_filename
            # Whatever script started the engine is no game.
            has_begun = has_begun or is_engine(file)
            if has_begun and is_authors(file, self._folder):
                calls.append(frame)
                imports = False
            imports |= file.startswith("<frozen importlib")
            debugs |= bool(calls) and str(frame.f_globals.get("__name__")).partition(".")[0] in _DEBUGGERS
        return calls, imports or debugs

    def _break_in(self, _: int, innermost: FrameType | None) -> None:
        calls, lines = self._calls(innermost)[0], self._lines
        if not (lasting := [frame for frame in calls if lines.get(frame)]):
            return
        stuck = self._describe(lasting[-1], lines[lasting[-1]])

        def raise_again(*_: object) -> Any:
            raise stuck

        if self._was_raised:
            # A bare `except:` has swallowed it. Tracing raises it in that very clause, and so ends itself.
            for frame in calls:
                frame.f_trace = lambda frame, event, _: raise_again() if event == "line" else frame.f_trace
            sys.settrace(lambda *_: None)
        self._was_raised = True
        raise stuck

    def _describe(self, frame: FrameType, lines: set[int]) -> Stuck:
        code, first, last = frame.f_code, min(lines), max(lines)
        loops = [
            node
            for node in ast.walk(tree_of(code.co_filename))
            if isinstance(node, ast.While | ast.For)
            and code.co_firstlineno <= node.lineno <= first
            and last <= (node.end_lineno or 0)
        ]
        # They come outermost first. A `for` inside an endless `while` is seldom to blame.
        loop = next((it for it in reversed(loops) if isinstance(it, ast.While)), loops[0] if loops else None)
        message = (
            f"This {'loop' if loop else 'line'} was still running after {self._patience:g} s, so it was "
            "stopped. Nothing else runs until a game's code returns: do one step in each `tick`, and wait "
            f"with `self.room.after`. {self._remedy}"
        ).rstrip()
        return Stuck(message, Place(code.co_filename, loop.lineno if loop else last, code.co_name))
