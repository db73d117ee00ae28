"""Adds the fix to Python's own errors, where a game has misused one of our names."""

import builtins
import inspect
import linecache
import re
import traceback
from collections.abc import Callable, Collection
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from vimp_host.game.findings import meant_by

_SETTINGS = {
    **dict.fromkeys(("maxplayers", "players"), '{"maxPlayers": 8}'),
    **dict.fromkeys(("maptime", "timelimit", "duration"), '{"timers": {"mapTime": 120000}}, in milliseconds'),
}
_BY_MESSAGE = {
    "follows default argument": (
        "A field with a wire type has a default, so give one to each plain field after it too"
    ),
    "is a field but has no type annotation$": "Give it one, as in `hp: u8 = 100`, in a subclass too",
    r"^(action|predicted)\(\) missing": "Write the decorator with no brackets",
    "^mutable default": "Write `= dataclasses.field(default_factory=list)`",
    r"^Movement\.__call__\(\) missing": "Pass it with no brackets after it, as in Plugin(move=move)",
    "^'Plugin' object has no attribute '(run|start|serve)'": "Remove this line, and run `vimp-host dev`",
    "^cannot assign to field": "It never changes, so pass the value where it is made",
    "^can only concatenate str": 'Write it like f"Score: {score}"',
    "^'float' object cannot be interpreted as an integer|indices must be integers.*, not '?float": (
        "Put `int(...)` round the number. Places and sizes are floats, even after `//`"
    ),
    "non-iterable method object|^'method' object is not": "Call the method, with brackets",
}
_MAY_BE_NONE = {
    r"\.actor\b": "`player.actor` is None for spectators and the dead. Check `player.alive` first",
    r"\bkiller\b": "`killer` is None when nobody is to blame. Check `if killer` first",
    r"\.entity\b": "`hit.entity` is None for a wall or a crate. Check `if hit.entity` first",
    r"\.player\b": "`entity.player` is None unless it is a player's. Check it first",
}


def misfit(
    function: Callable[..., Any], name: str, count: int, keywords: Collection[str]
) -> tuple[str, str] | None:
    """The problem and its fix, if a call with so many arguments and those keywords would be refused."""
    signature = inspect.signature(function)
    try:
        signature.bind(*range(count), **dict.fromkeys(keywords))
    except TypeError as refusal:
        is_open = any(it.kind is it.VAR_KEYWORD for it in signature.parameters.values())
        for word in (it for it in keywords if it not in signature.parameters and not is_open):
            return f"has no argument {word!r}", _keyword_fix(function, name, word)
        return f"cannot be called like that ({refusal})", f"It takes {_shape(function, name)}"
    return None


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [it for it in inspect.signature(function).parameters.values() if it.name not in ("self", "cls")]


def _shape(function: Callable[..., Any], name: str) -> str:
    bare = (it.replace(annotation=it.empty) for it in _parameters(function))
    parts = (
        f"{it.name}=..." if it.kind is it.KEYWORD_ONLY or it.default is not it.empty else str(it)
        for it in bare
    )
    return f"{name}({', '.join(parts)})"


def _keyword_fix(function: Callable[..., Any], name: str, word: str) -> str:
    if name == "Plugin" and (setting := _SETTINGS.get(word.replace("_", "").lower())):
        return f"Write config={setting}"
    meant = meant_by(word, [it.name for it in _parameters(function)], 0.7)
    return f"Write {meant!r}" if meant else f"It takes {_shape(function, name)}"


def add_advice(error: BaseException) -> None:
    """As a note, which ends its traceback."""
    *_, (frame, line) = [(None, 0), *traceback.walk_tb(error.__traceback__)]
    if frame and (advice := _advice(error, frame, linecache.getline(frame.f_code.co_filename, line))):
        error.add_note(f"{advice}.")


def name_fix(name: str, known: Collection[str], *, is_member: bool) -> str:
    """For a name that is not defined. `is_member` says that `self` has it."""
    if is_member:
        return f"Write `self.{name}`"
    if name in __import__("vimp_host").__all__:
        return f"Add `from vimp_host import {name}`"
    if name in ("math", "dataclasses", "itertools", "functools", "collections"):
        return f"Add `import {name}`"
    if name == "random":
        return "Write `self.room.random`"
    meant = meant_by(name, known, 0.65)
    return f"Perhaps you meant {meant!r}" if meant else "Define or import it above this line"


def _import_fix(module: str, importer: Path) -> str:
    if importer.with_name(f"{module}.py").is_file():
        return f"Import a file beside the game with a dot, as in `from . import {module}`"
    return "Write `vimp_host`" if module.startswith("vimp") else "Correct its name, or install it with pip"


def _advice(error: BaseException, frame: FrameType, line: str) -> str | None:
    message, host = str(error), vars(__import__("vimp_host"))
    unknown = re.search(r"name '(\w+)' from 'vimp_host'|module 'vimp_host' has no attribute '(\w+)'", message)
    if unknown and isinstance(error, ImportError | AttributeError):
        meant = meant_by(unknown[1] or unknown[2], host["__all__"])
        return f"Write {meant!r}" if meant else f"vimp_host has: {', '.join(host['__all__'])}"
    if isinstance(error, NameError) and error.name:
        known = [*frame.f_locals, *frame.f_globals, *vars(builtins)]
        return name_fix(error.name, known, is_member=hasattr(frame.f_locals.get("self"), error.name))
    if isinstance(error, ModuleNotFoundError) and error.name:
        return _import_fix(error.name, Path(frame.f_code.co_filename))
    if isinstance(error, KeyError) and re.search(r"\.(data|state|keep)\[", line):
        return f"Give it a value first, as in `.setdefault({message}, 0)`"
    if isinstance(error, AttributeError) and message.startswith("'NoneType'"):
        if frame.f_code.co_name == "on_contact" and not re.search("|".join(_MAY_BE_NONE), line):
            return "The second body is None for a wall or a crate. Test it with `isinstance` first"
        named = (advice for pattern, advice in _MAY_BE_NONE.items() if re.search(pattern, line))
        return next(named, "Check for None first: `player.actor`, `hit.entity` and `killer` can all be None")
    if fix := next((it for pattern, it in _BY_MESSAGE.items() if re.search(pattern, message)), None):
        return fix
    if method := re.match(r"(\w+)\.(\w+)\(\) takes \d", message):
        function = getattr(frame.f_globals.get(method[1]), method[2], None)
        if inspect.isfunction(function) and function.__code__.co_varnames[:1] not in (("self",), ("cls",)):
            return f"Add `self` as the first parameter of `{method[2]}`"
    called = re.match(
        r"(\w+)(\.__init\w*)?\(\) (got an unexpected keyword argument '(\w+)'|missing|takes)", message
    )
    if isinstance(error, TypeError) and called:
        owner = host.get(called[1]) or frame.f_globals.get(called[1])
        function = getattr(owner, called[2][1:], None) if called[2] else owner
        if callable(function) and not isinstance(owner, ModuleType):
            name = called[1]
            return (
                _keyword_fix(function, name, called[4]) if called[4] else f"It takes {_shape(function, name)}"
            )
    return None
