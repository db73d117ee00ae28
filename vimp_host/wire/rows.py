"""Packs the rows of one block in format 5, and decides what becomes of a value that does not fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress, count
from math import isfinite, ldexp
from operator import is_not
from struct import Struct, calcsize, error
from typing import Any

from vimp_host.errors import UserError
from vimp_host.wire.schema import RANGES, Block, Field

OnClamp = Callable[[str, str], None]


class PackError(UserError):
    """A game put something in a frame that its schema cannot carry."""


@dataclass
class Section:
    """One block of one frame."""

    block: Block
    rows: list[bytes]
    table: Any = None
    """The compact format's reading of the rows, kept for the next frame's delta."""

    def encode(self) -> bytes:
        return self.block.id.to_bytes() + self.block.count.pack(len(self.rows)) + b"".join(self.rows)

    def events(self) -> "Section":
        """The rows that no later frame repeats."""
        layout = self.block.layout
        if not self.block.hot or not layout.id:
            return self
        present = calcsize(">" + layout.id)
        return Section(self.block, [row for row in self.rows if layout.nullable and not row[present]])


class RowPacker:
    def __init__(self, block: Block, on_clamp: OnClamp | None) -> None:
        self.block = block
        self._on_clamp = on_clamp
        layout, formats, short = block.layout, block.formats, block.optional_from
        # By row length: the bytes between the id and the fields (present, tail), and the row's packer.
        self._forms: dict[int, tuple[bytes, Callable[..., bytes]]] = {}
        for length, tail in [(len(formats), [1]), (short, [0])] if short else [(len(formats), [])]:
            marks = bytes([1] * layout.nullable + tail)
            self._forms[length] = marks, Struct(f">{layout.id}{len(marks)}s{formats[:length]}").pack
        self._pack_null = Struct(f">{layout.id}x").pack
        self._last: tuple[Sequence[Any], list[bytes]] = (), []

    def pack(self, rows: Sequence[Any]) -> list[bytes]:
        """Where no row is ever removed, one that is the very object given last time is not packed again."""
        if self.block.kind != "indexedNoNull8":
            return self._pack_or_fit(rows)
        last_rows, packed = self._last
        if len(rows) == len(last_rows):
            is_new, packed = [*map(is_not, rows, last_rows)], packed.copy()
            repacked = iter(self._pack_or_fit([*compress(rows, is_new)]))
            for index in compress(count(), is_new):
                packed[index] = next(repacked)
        else:
            packed = self._pack_or_fit(rows)
        self._last = rows, packed
        return packed

    def _pack_or_fit(self, rows: Sequence[Any]) -> list[bytes]:
        if len(rows) > self.block.capacity:
            raise PackError(
                f"'{self.block.key}' has {len(rows)} rows in one frame, "
                f"but a block of kind {self.block.kind} holds {self.block.capacity}"
            )
        try:
            packed, total = self._pack(rows)
            if isfinite(total):
                return packed
        except (error, OverflowError, TypeError, KeyError):
            pass
        return self._pack([self._fit_row(row) for row in rows])[0]

    def _pack(self, rows: Sequence[Any]) -> tuple[list[bytes], float]:
        """Also sums the values, which is the quickest way to notice a NaN or an infinity."""
        forms, packed, total = self._forms, [], 0.0
        if not self.block.layout.id:
            for values in rows:
                marks, pack = forms[len(values)]
                packed.append(pack(marks, *values))
                total = sum(values, total)
            return packed, total
        for row_id, values in rows:
            if values is None and self.block.layout.nullable:
                packed.append(self._pack_null(row_id))
            else:
                marks, pack = forms[len(values)]
                packed.append(pack(row_id, marks, *values))
                total = sum(values, total)
        return packed, total

    def _fit_row(self, row: Any) -> Any:
        block = self.block
        if not block.layout.id:
            return self._fit_values(row)
        row_id, values = row
        highest = RANGES["u8" if block.layout.id == "B" else "u32"][1]
        if not isinstance(row_id, int) or not 0 <= row_id <= highest:
            raise PackError(f"'{block.key}' has a row with id {row_id!r}; its ids are 0 to {highest}")
        return row_id, None if values is None and block.layout.nullable else self._fit_values(values)

    def _fit_values(self, values: object) -> list[float]:
        if not isinstance(values, Sequence) or len(values) not in self._forms:
            lengths = " or ".join(map(str, sorted(self._forms)))
            raise PackError(f"a row of '{self.block.key}' needs {lengths} values, not {values!r}")
        return [self._fit(field, value) for field, value in zip(self.block.fields, values, strict=False)]

    def _fit(self, field: Field, value: Any) -> float:
        where = f"{self.block.key}.{field.name}"
        try:
            # Unlike `float`, `ldexp` takes no text. An int may be too large for either.
            number = value if isinstance(value, int) else ldexp(value, 0)
        except TypeError:
            raise PackError(f"{where} ({field.ty}) must be a number, not {value!r}") from None
        low, high = RANGES[field.ty]
        fitted: float = min(max(number, low), high) if number == number else 0
        fitted = float(fitted) if field.ty == "f32" else round(fitted)
        if not low <= number <= high or (field.ty != "f32" and fitted != number):
            if self._on_clamp is None:
                holds = "finite numbers up to 3.4e38" if field.ty == "f32" else f"whole numbers 0 to {high}"
                raise PackError(f"{where} is {value!r}, but a field of type {field.ty} holds {holds}")
            self._on_clamp(self.block.key, field.name)
        return fitted
