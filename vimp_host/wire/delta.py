"""The compact format: a hot block as its changes since the last frame. docs/frames.md has the bytes.

A value's *place* is its position among the numbers that a decoder can give: itself for an integer, and
for an f32 its position on the line ... -0.01, -0, 0, 0.01 ... A change is the *step* between two places,
so it is exact and errors cannot add up.
"""

# ruff: noqa: B905  (a `strict` argument doubles the cost of each zip, and the lengths agree by construction)

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import compress
from math import copysign, floor
from operator import sub

from vimp_host.wire.decode import FrameError, Rows, row_name
from vimp_host.wire.schema import Block
from vimp_host.wire.table import Table
from vimp_host.wire.varints import Steps, varint

STEP_BITS = 28
ID_BITS = 256
_STEPS = Steps(STEP_BITS)
_BITS = [1 << row_id for row_id in range(ID_BITS)]


class _Columns:
    """A table's live rows in order of id, as places. It takes unchanged columns from `old`."""

    def __init__(self, table: Table, old: "_Columns | None" = None) -> None:
        self.table = table
        ids = [*table.rows]
        self.ids = sorted([id for id, row in table.rows.items() if row is not None])
        is_in_order = self.ids == ids
        self.order = range(len(ids)) if is_in_order else [*map(ids.index, self.ids)]
        self.data = [*map(bytes, table.columns)]  # Unlike numbers, these tell 0 from -0.
        self.places: list[list[int]] = []
        for index, column in enumerate(table.columns):
            if old and old.data[index] == self.data[index] and old.order == self.order:
                self.places.append(old.places[index])
            else:
                values = column if is_in_order else map(column.__getitem__, self.order)
                self.places.append(_places(values) if table.block.formats[index] == "f" else [*values])


class Places:
    """A frame's tables as places, which serve its own delta and the next frame's."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self._tables = tables
        self._known: dict[str, _Columns] = {}

    def of(self, block: Block, old: _Columns | None = None) -> _Columns:
        if block.key not in self._known:
            table = self._tables.get(block.key) or Table(block, {})
            self._known[block.key] = old if old and old.table is table else _Columns(table, old)
        return self._known[block.key]


def pack_delta(table: Table, places: Places, base: Places) -> bytes:
    """Raises `OverflowError` if a value has moved too far for a step."""
    block = table.block
    new = places.of(block, old := base.of(block))
    toggled: Collection[int] = ()
    before = old.places
    if new.ids != old.ids:
        toggled, lookups = set(new.ids) ^ set(old.ids), [dict(zip(old.ids, column)) for column in before]
        before = [[lookup.get(row_id, 0) for row_id in new.ids] for lookup in lookups]

    fields, parts, bits = 0, [], [*map(_BITS.__getitem__, new.ids)]
    for index, column in enumerate(new.places):
        if column != before[index]:
            steps = [*map(sub, column, before[index])]
            fields |= 1 << index
            parts.append(varint(sum(compress(bits, steps))))
            parts += map(_STEPS.__getitem__, filter(None, steps))
    removed = table.rows.keys() - new.ids if len(new.ids) < len(table.rows) else ()
    return b"".join([block.id.to_bytes(), _bit_set(toggled), _bit_set(removed), varint(fields), *parts])


def _places(values: Iterable[float]) -> list[int]:
    return [
        floor(v * 100.0 + 0.5)
        if v > 0.0 or (not v and copysign(1.0, v) > 0.0)
        else -1 - floor(0.5 - v * 100.0)
        for v in values
    ]


def _bit_set(members: Collection[int]) -> bytes:
    return varint(sum([1 << member for member in members])) if members else b"\0"


def read_delta(block: Block, data: bytes, at: int, rows: Rows) -> tuple[Rows, int]:
    """Brings the last frame's live `rows` up to date, in place. Also gives the offset after the block."""
    names = _row_names(block.kind)
    toggled, at = _read_bit_set(data, at, ID_BITS)
    removed, at = _read_bit_set(data, at, ID_BITS)
    fields, at = _read_bit_set(data, at, len(block.fields))
    for row_id in toggled:
        if rows.pop(names[row_id], None) is None:
            rows[names[row_id]] = list(block.zeros)
    for index in fields:
        is_float = block.formats[index] == "f"
        changed, at = _read_bit_set(data, at, ID_BITS)
        for row_id in changed:
            zigzag, at = (data[at], at + 1) if data[at] < 0x80 else _read_varint(data, at, STEP_BITS)
            step = ~(zigzag >> 1) if zigzag & 1 else zigzag >> 1
            row = rows.get(names[row_id])
            if row is None or (value := row[index]) is None:
                raise FrameError("badDelta", f"it changes row {row_id} of '{block.key}', which is not there")
            row[index] = _advance(value, step) if is_float else value + step
    for row_id in removed:
        rows[names[row_id]] = None
    return rows, at


@lru_cache
def _row_names(kind: str) -> list[str]:
    return [row_name(kind, row_id) for row_id in range(ID_BITS)]


def _advance(value: float, step: int) -> float:
    place = _places([value])[0] + step
    return place / 100 if place >= 0 else -((-1 - place) / 100)


def _read_varint(data: bytes, at: int, bits: int) -> tuple[int, int]:
    number = 0
    for shift in range(0, bits or 1, 7):
        byte = data[at]
        at += 1
        number |= (byte & 0x7F) << shift
        if number >> bits:
            break
        if byte < 0x80:
            return number, at
    raise FrameError("badDelta", f"the number before byte {at} has more than {bits} bits")


def _read_bit_set(data: bytes, at: int, limit: int) -> tuple[list[int], int]:
    bits, at = _read_varint(data, at, limit)
    return [member for member, digit in enumerate(reversed(f"{bits:b}")) if digit == "1"], at
