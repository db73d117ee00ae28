"""Small things that Python does slowly, for code that does them for each input or player."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, LiteralString, TypeVar

from vimp_host.native import twin

_Owner = TypeVar("_Owner")
_Named = TypeVar("_Named", bound=tuple[Any, ...])


@twin
def rounded(value: float, digits: int) -> float:
    return round(float(value), digits)


@twin
def named_tuple(kind: type[_Named], items: tuple[Any, ...]) -> _Named:
    """`items` has every field."""
    return tuple.__new__(kind, items)


@twin
def having(owners: Sequence[_Owner], path: LiteralString) -> list[_Owner]:
    """Those whose attribute is true. The path may have dots."""
    return _filter_by(path)(owners)


@cache
def _filter_by(path: str) -> Callable[[Sequence[Any]], list[Any]]:
    """Compiled, since the interpreter reads attributes twice as fast as `attrgetter` does."""
    return eval(f"lambda owners: [it for it in owners if it.{path}]", {})  # type: ignore[no-any-return]
