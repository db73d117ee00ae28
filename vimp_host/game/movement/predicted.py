"""The `@predicted` decorator."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any

from vimp_host.game.movement.library import PRELUDE
from vimp_host.game.movement.program import Program, UnsupportedError
from vimp_host.game.movement.source import MovementError, UndefinedNameError
from vimp_host.game.movement.translator import Translation


class Movement:
    """A movement function together with its translation. Calling it calls the function."""

    def __init__(self, function: Callable[..., None]) -> None:
        if not isinstance(function, FunctionType):
            raise MovementError(f"@predicted needs a function `def move(me, keys, dt)`, not {function!r}")
        self.function: FunctionType = function
        functools.update_wrapper(self, function)
        # A constant or helper may be defined further down the module; then the first use translates.
        with contextlib.suppress(UndefinedNameError):
            self.javascript()

    def __call__(self, me: Any, keys: Any, dt: float, *time: float) -> None:
        self.function(me, keys, dt, *time)

    def __reduce__(self) -> str:
        """It is pickled by its name, as the function would have been."""
        return self.function.__qualname__

    @property
    def actor(self) -> type | None:
        """The class in the first parameter's annotation, if there is one."""
        function = self.function
        annotation = function.__annotations__.get(function.__code__.co_varnames[0])
        if isinstance(annotation, str):
            annotation = function.__globals__.get(annotation.strip("'\""))
        return annotation if isinstance(annotation, type) and annotation is not Any else None

    @property
    def reads(self) -> tuple[str, ...]:
        """The entity's fields that the function reads, in order of first use."""
        return tuple(self._translation.reads)

    @property
    def writes(self) -> tuple[str, ...]:
        """The entity's fields that the function assigns, in order of first use."""
        return tuple(self._translation.writes)

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys that the function reads, without the pointer's four names."""
        return tuple(self._translation.keys)

    @property
    def presses(self) -> tuple[str, ...]:
        """Those of its `keys` that it reads in `keys.pressed`."""
        return tuple(self._translation.presses)

    @property
    def takes_time(self) -> bool:
        """Whether it has a fourth parameter, for the round's time."""
        return self._translation.takes_time

    @property
    def pointer(self) -> tuple[str, ...]:
        """Those of the pointer's four names that the function reads."""
        return tuple(self._translation.pointer)

    def javascript(self) -> str:
        """An ES module that exports `move(me, keys, dt)`."""
        return self._translation.javascript

    def program_for(self, kind: type) -> Program | None:
        """A program writes its results only at its end, so the class must store them and do no more."""
        is_plain = kind.__setattr__ is object.__setattr__ and kind.__getattribute__ is object.__getattribute__  # type: ignore[comparison-overlap]
        described = (hasattr(getattr(kind, name, None), "__get__") for name in (*self.reads, *self.writes))
        return self._program if is_plain and not any(described) else None

    @functools.cached_property
    def _program(self) -> Program | None:
        # The constants may have changed since the function was accepted.
        with contextlib.suppress(UnsupportedError, MovementError, AttributeError, LookupError, TypeError):
            return Program(self.function)
        return None

    @functools.cached_property
    def _translation(self) -> Translation:
        return Translation(self.function)


def module_of(moves: Iterable[Movement]) -> str:
    """An ES module that exports the list `moves`."""
    listed = ",\n".join(move._translation.expression for move in moves)
    return f"{PRELUDE}\nexport const moves = [\n{listed}\n];\n"


def predicted(function: Callable[..., None]) -> Movement:
    """Marks `move(me, keys, dt)` as running on the host and, translated, in the player's browser.

    A fourth parameter gets the round's time, in seconds.

    The function may use arithmetic, comparisons, `if`, `math`, the entity's fields, keys, constants and
    helper functions of the same kind. Anything else is refused as the game loads.
    """
    return Movement(function)
