"""The methods of a game that a client may call."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from types import SimpleNamespace
from typing import Any, TypeVar, get_type_hints

from vimp_host.errors import UserError
from vimp_host.game.interaction.arguments import Reader, Refusal, Sender, reader_for
from vimp_host.spelling import did_you_mean

F = TypeVar("F", bound=Callable[..., Any])
_MARK = "_vimp_action"
_SHOWN = 40  # characters of a name that a stranger sent


def action(method: F) -> F:
    """Lets any client call a method of the game or its rules, as `method(self, player, **arguments)`.

    The arguments are checked against their annotations. Text that it returns tells the player why not.
    """
    if not inspect.isfunction(method):
        raise UserError(f"@action goes right above a plain method, with no brackets; it was given {method!r}")
    setattr(method, _MARK, Signature(method))
    return method


class Signature:
    """An action's parameters. Annotations are read on first use, when the names in them exist."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self.name, self._method = method.__name__, method
        self._parameters = list(inspect.signature(method).parameters.values())
        self.names = [it.name for it in self._parameters[2:]]
        self.required = [it.name for it in self._parameters[2:] if it.default is it.empty]

    @cached_property
    def readers(self) -> dict[str, Reader]:
        method, parameters = inspect.unwrap(self._method), self._parameters
        is_plain = not (inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method))
        if not is_plain or len(parameters) < 2 or parameters[1].kind > parameters[1].POSITIONAL_OR_KEYWORD:
            raise UserError(f"write it as `def {self.name}(self, player, ...)`, with no async or yield")
        readers = {}
        for it in parameters[2:]:
            if it.kind not in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY) or it.annotation is it.empty:
                raise UserError(f"{it} must be a named parameter with an annotation, as in `{it.name}: int`")
            try:
                holder = SimpleNamespace(__annotations__={it.name: it.annotation})
                hint = get_type_hints(holder, method.__globals__, include_extras=True)[it.name]
                readers[it.name] = reader_for(hint)
            except (NameError, AttributeError, UserError) as error:
                raise UserError(f"{it.name}: {error}") from None
        return readers

    def read(self, given: Mapping[str, Any], sender: Sender, *, to_come: str | None = None) -> dict[str, Any]:
        """The arguments to call it with, or a `Refusal`. The parameter `to_come` may be missing."""
        readers, arguments = self.readers, {}
        for name, value in given.items():
            if name not in readers:
                raise Refusal(f"{self.name} has no argument {name[:_SHOWN]!r}{did_you_mean(name, readers)}")
            try:
                arguments[name] = readers[name].read(value, sender)
            except Refusal as refusal:
                raise Refusal(f"{self.name}: {name} {refusal}") from None
        for name in self.required:
            if name not in given and name != to_come:
                raise Refusal(f"{self.name} needs {name}: {readers[name].expects}")
        return arguments


def actions_of(kind: type) -> dict[str, Signature]:
    """A method that overrides an action is one too."""
    members = (item for base in reversed(kind.__mro__) for item in vars(base).items())
    return {name: mark for name, it in members if inspect.isfunction(it) and (mark := vars(it).get(_MARK))}


def unknown_action(name: str, known: Mapping[str, object]) -> Refusal:
    return Refusal(f"There is no action {name[:_SHOWN]!r}{did_you_mean(name, known)}")


def signature_of(method: Any) -> tuple[str, Signature]:
    """The name by which a client calls a bound method, and its signature."""
    name = getattr(method, "__name__", "")
    owner = type(method.__self__) if inspect.ismethod(method) else object
    marks = (getattr(vars(base).get(name), _MARK, None) for base in owner.__mro__)
    if signature := next(filter(None, marks), None):
        return name, signature
    raise UserError(
        f"{getattr(method, '__qualname__', method)!r} is not an action. Pass a method such as `self.buy`, "
        "and put @action above it"
    )
