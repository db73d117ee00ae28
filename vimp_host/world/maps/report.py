"""Collects everything that is wrong with a map, so that its author sees it all at once."""

import reprlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeGuard

from vimp_host.errors import UserError
from vimp_host.spelling import did_you_mean

MAX_LINES = 100
MAX_LINE_LENGTH = 400
# Beyond this, the 32-bit floats of the physics and of the wire cannot tell neighbouring cells apart.
MAX_NUMBER = 1e9
MAX_TILE_ID = 2**32 - 1


class MapError(UserError):
    """A map that cannot be played. Each of `problems` names a key or a cell."""

    def __init__(self, *problems: str) -> None:
        several = "\n  ".join(["the map has several problems:", *problems])
        super().__init__(problems[0] if len(problems) == 1 else several)
        self.problems = list(problems)

    def __reduce__(self) -> tuple[type, tuple[str, ...]]:
        return type(self), tuple(self.problems)


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= MAX_NUMBER


def is_tile_id(value: object) -> TypeGuard[int]:
    """Whole floats count, because JSON does not tell 1 from 1.0."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return abs(value) <= MAX_TILE_ID and value == int(value)


def cell_name(row: int, column: int) -> str:
    return f"row {row}, column {column}"


def show(value: object) -> str:
    return reprlib.repr(value)


def printable(text: str) -> str:
    """Spells out control characters, so that a map's own text cannot drive a terminal or forge a log line."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _note(lines: list[str], line: str) -> None:
    if len(lines) < MAX_LINES:
        if (line := printable(line[:MAX_LINE_LENGTH])) not in lines:
            lines.append(line)
    elif len(lines) == MAX_LINES:
        lines.append("... and more")


class Report:
    """Reads untrusted values. A bad one is noted and replaced by a harmless one, so that checking goes on."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.warnings: list[str] = []

    def error(self, where: str, text: str) -> None:
        _note(self.problems, f"{where}: {text}")

    def warn(self, where: str, text: str) -> None:
        _note(self.warnings, f"{where}: {text}")

    def expected(self, where: str, what: str, value: object) -> None:
        missing = f"is missing; give {what}"
        self.error(where, missing if value is None else f"must be {what}, not {show(value)}")

    def raise_problems(self) -> None:
        if self.problems:
            raise MapError(*self.problems)

    def table(self, where: str, value: object, keys: Collection[str] | None = None) -> dict[str, Any]:
        """An optional object, less its nulls. Keys other than `keys` get a warning."""
        if not isinstance(value, Mapping):
            if value is not None:
                self.expected(where, "an object", value)
            return {}
        table = {str(key): item for key, item in value.items() if item is not None}
        for key in table:
            if keys is not None and key not in keys and len(self.warnings) <= MAX_LINES:
                self.warn(
                    f"{where}.{key}" if where else key, f"unknown key, ignored{did_you_mean(key, keys)}"
                )
        return table

    def items(self, where: str, value: object, limit: int | None = None) -> Sequence[Any]:
        """An optional list."""
        if not isinstance(value, list | tuple):
            if value is not None:
                self.expected(where, "a list", value)
            return ()
        if limit is not None and len(value) > limit:
            self.error(where, f"has {len(value):,} entries; the limit is {limit:,}")
            return ()
        return value

    def flag(self, key: str, table: Mapping[str, Any]) -> bool:
        """An optional true or false."""
        if not isinstance(value := table.get(key, False), bool):
            self.warn(key, f"must be true or false, not {show(value)}, so it is ignored")
        return value is True

    def number(self, where: str, value: object, least: float | None = None) -> float:
        if is_number(value) and (least is None or value >= least):
            return float(value)
        self.expected(where, "a finite number" if least is None else f"a number, {least:g} or more", value)
        return 1.0

    def size(self, where: str, value: object) -> float:
        if is_number(value) and value >= 1 / MAX_NUMBER:
            return float(value)
        self.expected(where, "a finite number above 0", value)
        return 1.0

    def numbers(self, where: str, value: object, form: str, *lengths: int) -> Sequence[float] | None:
        if isinstance(value, list | tuple) and len(value) in lengths and all(map(is_number, value)):
            return value
        self.expected(where, form, value)
        return None

    def tile_ids(self, where: str, value: object) -> list[int]:
        ids = []
        for index, item in enumerate(self.items(where, value)):
            if is_tile_id(item):
                ids.append(int(item))
            else:
                self.expected(f"{where}[{index}]", "a whole tile id", item)
        return ids

    def level(self, where: str, value: object, count: int) -> int | None:
        if is_tile_id(value) and 0 <= value < count:
            return int(value)
        known = f"levels 0 to {count - 1}" if count > 1 else "only level 0"
        self.error(where, f"level {show(value)} does not exist; the map has {known}")
        return None
