"""Reads what a client sent as the value that an annotation asks for."""

from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Protocol, Union, get_args, get_origin

from vimp_host.errors import UserError
from vimp_host.game.entity import Entity, key_of
from vimp_host.game.player import Player
from vimp_host.wire.fields import TEXT_LENGTH, FieldType

MAX_ITEMS = 256
_LARGEST = 2**53


class Refusal(Exception):
    """Why an action was not taken, in words for whoever sent it."""


class Sender(Protocol):
    """What an argument may refer to. Each method raises `Refusal` if it may not."""

    def player(self, id: int) -> Player: ...

    def entity(self, kind: type[Entity], key: str | None, id: int) -> Entity: ...

    def text(self, typed: str) -> str: ...


class Reader(NamedTuple):
    expects: str
    """In words, such as "a player"."""
    convert: Callable[[Any, Sender], Any]
    """Gives `_UNFIT` for a value of another kind."""
    choices: tuple["Reader", ...] = ()
    """Those of a union."""
    values: tuple[Any, ...] | None = None
    """All that it takes, if they are few."""

    def read(self, value: Any, sender: Sender) -> Any:
        if (read := self.convert(value, sender)) is _UNFIT:
            raise Refusal(f"must be {self.expects}")
        return read


_UNFIT = object()
TEXT = Reader(
    f"text of at most {TEXT_LENGTH} characters",
    lambda value, sender: sender.text(value) if type(value) is str and len(value) <= TEXT_LENGTH else _UNFIT,
)
PLAYER = Reader("a player's id", lambda value, sender: sender.player(value) if type(value) is int else _UNFIT)
_FLAG = Reader(
    "true or false", lambda value, _: value if type(value) is bool else _UNFIT, values=(False, True)
)
_NONE = Reader("null", lambda value, _: None if value is None else _UNFIT, values=(None,))


def reader_for(hint: Any) -> Reader:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated and len(parts) == 2 and isinstance(wire := parts[1], FieldType):
        return _number(parts[0], wire.low, wire.high) if parts[0] in (int, float) else reader_for(parts[0])
    if origin is Literal and all(type(part) in (str, int, bool, NoneType) for part in parts):
        return _one_of(parts)
    if origin in (Union, UnionType):
        return _any_of([*map(reader_for, parts)])
    if origin is list and len(parts) == 1:
        return _list(reader_for(parts[0]))
    if origin is tuple and parts and ... not in parts:
        return _tuple([*map(reader_for, parts)])
    if hint in (int, float):
        return _number(hint, -_LARGEST, _LARGEST)
    if isinstance(hint, type) and issubclass(hint, Entity):
        return _entity(hint)
    for kind, reader in (str, TEXT), (bool, _FLAG), (Player, PLAYER), (NoneType, _NONE):
        if hint is kind:
            return reader
    raise UserError(
        f"a client cannot send {getattr(hint, '__name__', hint) if origin is None else hint}. Use int, "
        "float, str, bool, a wire type, Literal, Player, an entity class, list[...], tuple[...] or a union"
    )


def for_the_wire(value: Any) -> Any:
    """An argument as a client would send it."""
    if isinstance(value, Player):
        return value.id
    if isinstance(value, Entity):
        return [key_of(type(value)), None if value.id is None else int(value.id)]
    return [*map(for_the_wire, value)] if isinstance(value, list | tuple) else value


def _number(kind: type, low: float, high: float) -> Reader:
    def convert(value: Any, _: Sender) -> Any:
        fits = isinstance(value, int | float) and type(value) is not bool and low <= value <= high
        return kind(value) if fits and (kind is float or value == int(value)) else _UNFIT

    if kind is float:
        return Reader(f"a number no larger than {high:.1g}", convert)
    return Reader("a whole number" + f" from {low} to {high}" * (high < _LARGEST), convert)


def _one_of(choices: tuple[Any, ...]) -> Reader:
    def convert(value: Any, _: Sender) -> Any:
        return value if any(type(value) is type(it) and value == it for it in choices) else _UNFIT

    return Reader(f"one of {', '.join(map(repr, choices))}", convert, values=choices)


def _any_of(readers: list[Reader]) -> Reader:
    def convert(value: Any, sender: Sender) -> Any:
        refusal = None
        for reader in readers:
            try:
                if (read := reader.convert(value, sender)) is not _UNFIT:
                    return read
            except Refusal as reason:
                refusal = reason
        if refusal:
            raise refusal
        return _UNFIT

    each = [reader.values for reader in readers if reader.values]
    values = sum(each, ()) if len(each) == len(readers) else None
    return Reader(", or ".join(reader.expects for reader in readers), convert, tuple(readers), values)


def _list(item: Reader) -> Reader:
    def convert(value: Any, sender: Sender) -> Any:
        fits = type(value) is list and len(value) <= MAX_ITEMS
        return _items([item] * len(value), value, sender, list) if fits else _UNFIT

    return Reader(f"a list of at most {MAX_ITEMS}, each {item.expects}", convert)


def _tuple(items: list[Reader]) -> Reader:
    def convert(value: Any, sender: Sender) -> Any:
        fits = type(value) is list and len(value) == len(items)
        return _items(items, value, sender, tuple) if fits else _UNFIT

    return Reader(f"[{'; '.join(item.expects for item in items)}]", convert)


def _items(readers: list[Reader], values: list[Any], sender: Sender, kind: type) -> Any:
    read = [reader.convert(value, sender) for reader, value in zip(readers, values, strict=True)]
    return _UNFIT if any(value is _UNFIT for value in read) else kind(read)


def _entity(kind: type[Entity]) -> Reader:
    def convert(value: Any, sender: Sender) -> Any:
        key, id = value if type(value) is list and len(value) == 2 else (None, value)
        return sender.entity(kind, key, id) if type(id) is int and isinstance(key, str | None) else _UNFIT

    return Reader(f"the id of a {kind.__name__}, or [key, id]", convert)
