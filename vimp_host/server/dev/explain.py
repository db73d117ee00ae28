"""Words an error for the game's author: their own line, then what is wrong, then how it got there."""

import builtins
import gc
import linecache
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from numbers import Real
from pathlib import Path
from types import ModuleType

from vimp_host.errors import UserError
from vimp_host.game.entity import Entity
from vimp_host.game.findings import ContractError, Finding
from vimp_host.settings.files import ConfigError
from vimp_host.spelling import close_match

from .sources import Place, is_authors, is_engine
from .suspects import Suspects
from .watchdog import Stuck

_MOST_PLACES = 6
_OWN_PLACE = re.compile(r"(.+?\.(?:py|js))(?::|, line )(\d+): ")
_MOTION = ("x", "y", "vx", "vy", "angle", "spin")


def explain(error: BaseException, folder: Path, warnings: Sequence[Finding] = ()) -> str:
    """`folder` is the game's. One of its `warnings` may have the fix."""
    if isinstance(error, ContractError):
        suspects = _suspects(folder)
        return "\n\n".join(_finding(finding, suspects, folder) for finding in error.findings)
    stack = _stack(error)
    callers = [place for place in stack if is_authors(place.file, folder)]
    if not any(Path(place.file).is_relative_to(folder) for place in callers):
        callers = []  # A tool that wraps the engine is no part of the game.
    here, message = _own_place(_message(error), folder)
    if exact := _exact_place(error, folder):
        here = [exact]
    elif isinstance(error, TypeError) and stack[:1] != callers[:1] and (misfit := _misfit(folder)):
        here, message = _suspects(folder).of_play(misfit), f"{misfit}\n{message}"
    here = here or callers[:1] or _suspected(error, folder)
    if not (here or isinstance(error, UserError)):
        here = [at for it in warnings if it.rule == "G2" for at in _own_place(f"{it.line}: ", folder)[0]]

    lines = [f"{Path(it.file).name}:{it.line}" for it in here[:1]]
    if known := [f"{it.problem}. {it.fix}." for it in warnings if it.line in lines and not it.place]:
        message = "\n".join([message, *known])

    parts = [_headed(message, here, folder)]
    if isinstance(error, UserError) and here != callers[:1]:
        return parts[0]
    # A loop's line is not the one at which it was stopped.
    shown = {(it.file, it.function if isinstance(error, Stuck) else it.line) for it in here}
    if callers := [it for it in callers if not shown & {(it.file, it.line), (it.file, it.function)}]:
        parts.append(f"Called from:\n{_quoted(callers, folder)}")
    if not isinstance(error, UserError | SystemExit | SyntaxError) and not known:
        parts += _origin(error, stack, folder, depth=1 if here else 3)
    return "\n\n".join(parts)


def _exact_place(error: BaseException, folder: Path) -> Place | None:
    if isinstance(error, Stuck):
        return error.place
    if isinstance(error, SyntaxError) and error.lineno and is_authors(error.filename or "", folder):
        return Place(error.filename or "", error.lineno)
    return None


def _origin(error: BaseException, stack: list[Place], folder: Path, depth: int) -> Iterator[str]:
    """What lies beyond the author's code."""
    beyond = [place for place in stack if not place.file.startswith("<")]
    if beyond and not is_authors(beyond[0].file, folder):
        yield f"Raised in:\n{_quoted(beyond[:depth], folder)}"
    if error.__cause__:
        yield f"Caused by {_message(error.__cause__)}"


def _stack(error: BaseException) -> list[Place]:
    """Innermost first, as far out as the engine."""
    frames = traceback.walk_tb(error.__traceback__)
    places = (Place(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames)
    return [*dict.fromkeys(reversed([*dropwhile(lambda place: not is_engine(place.file), places)]))]


def _message(error: BaseException) -> str:
    if isinstance(error, UserError | Stuck):
        return str(error)
    said = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    if notes := getattr(error, "__notes__", None):
        return ". ".join([said, *notes])
    known: Iterable[str] = ()
    if isinstance(error, AttributeError):
        known = (name for name in dir(error.obj) if not name.startswith("_"))
    elif isinstance(error, NameError) and (frames := [*traceback.walk_tb(error.__traceback__)]):
        known = [*frames[-1][0].f_locals, *frames[-1][0].f_globals, *vars(builtins)]
    meant = close_match(getattr(error, "name", None) or "", [*known], 0.65)
    return f"{said}. Did you mean {meant!r}?" if meant else said.removesuffix(": ")


def _own_place(message: str, folder: Path) -> tuple[list[Place], str]:
    """The place that a message starts with, if it does, and the rest."""
    if not (own := _OWN_PLACE.match(message)):
        return [], message
    files = [
        str(folder / own[1]),
        str(folder / "assets" / own[1]),
        *(it for it in _modules(folder) if Path(it).name == own[1]),
    ]
    for file in files:
        if source := linecache.getline(file, int(own[2])).strip():
            return [Place(file, int(own[2]))], message[own.end() :].removesuffix(f"\n    {source}")
    return [], message


def _finding(finding: Finding, suspects: Suspects, folder: Path) -> str:
    here, problem = _own_place(finding.problem, folder)
    here = here or _own_place(f"{finding.line or finding.place}: ", folder)[0]
    here = here or suspects.of_declaration(finding.place, problem)
    return _headed(str(finding._replace(problem=problem, line="" if here else finding.line)), here, folder)


def _suspected(error: BaseException, folder: Path) -> list[Place]:
    suspects = _suspects(folder)
    if not isinstance(error, ConfigError):
        return suspects.of_play(str(error))
    source, _, problem = str(error).partition(": ")
    key = problem.partition(" ")[0].replace("scripted.count", "bots.scripted.count")
    return suspects.of_declaration(f"plugin.{key}") if "the game" in source else []


def _misfit(folder: Path) -> str | None:
    """Physics and queries take an entity's numbers on trust, so their errors do not name it."""
    # The classes of an earlier load may still have instances.
    named = (it for module in _modules(folder).values() for it in vars(module).values())
    kinds = {it for it in named if isinstance(it, type) and issubclass(it, Entity)}
    for entity in (it for it in gc.get_objects() if type(it) in kinds and it.id is not None):
        for name in _MOTION:
            if not isinstance(value := getattr(entity, name, 0), Real):
                return f"{type(entity).__name__}.{name} must be a number, not {value!r}"
    return None


def _suspects(folder: Path) -> Suspects:
    return Suspects(_modules(folder))


def _modules(folder: Path) -> dict[str, ModuleType]:
    """The game's, by file."""
    files = {str(vars(it).get("__file__")): it for it in [*sys.modules.values()] if type(it) is ModuleType}
    return {it: files[it] for it in sorted(files) if it.startswith(str(folder)) and is_authors(it, folder)}


def _headed(message: str, places: list[Place], folder: Path) -> str:
    """Of several places, any could be the one."""
    others = f"\n\nOr the cause is here:\n{_quoted(places[1:], folder)}" if places[1:] else ""
    return f"{_quoted(places[:1], folder)}\n{message}{others}".lstrip()


def _quoted(places: Iterable[Place], folder: Path) -> str:
    lines: list[str] = []
    for file, line, function in [*places][:_MOST_PLACES]:
        name = Path(file).relative_to(folder) if Path(file).is_relative_to(folder) else file
        inside = f", in {function}" if function not in ("", "<module>") else ""
        lines += f"{name}:{line}{inside}", f"    {linecache.getline(file, line).strip()}"
    return "\n".join(lines)
