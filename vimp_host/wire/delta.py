"""The compact format: a hot block as its changes since the last frame. docs/frames.md has the bytes.

A value's *place* is its position among the numbers that a decoder can give: itself for an integer, and
for an f32 its position on the line ... -0.01, -0, 0, 0.01 ... A change is the *step* between two places,
so it is exact and errors cannot add up.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from math import copysign, floor
from operator import sub

from vimp_host.wire.decode import FrameError, Rows, row_name
from vimp_host.wire.schema import Block

STEP_BITS = 28
ID_BITS = 256


def pack_delta(block: Block, rows: Sequence[bytes], rows_before: Sequence[bytes]) -> bytes:
    """Takes rows in format 5. Raises `OverflowError` if a value has moved too far for a step."""
    new, removed = _by_id(block, rows)
    old, _ = _by_id(block, rows_before)
    toggled = new.keys() ^ old.keys()
    ids = sorted([row_id for row_id, row in new.items() if row != old.get(row_id)])
    bits = [1 << row_id for row_id in ids]

    # Padding makes zeros of a missing tail or a missing row, and a table that splits into columns.
    record, size = block.record, block.record.size
    now = b"".join([new[row_id].ljust(size, b"\0") for row_id in ids])
    then = b"".join([old.get(row_id, b"").ljust(size, b"\0") for row_id in ids])
    columns = zip(
        zip(*record.iter_unpack(now), strict=True), zip(*record.iter_unpack(then), strict=True), strict=True
    )

    fields, parts = 0, []
    for index, (values, before) in enumerate(columns):
        at = block.offsets[index]
        # 0.0 equals -0.0, so the bytes that hold the signs are compared as well.
        if values == before and now[at::size] == then[at::size]:
            continue
        if block.formats[index] == "f":
            steps = list(map(sub, _places(values), _places(before)))
        else:
            steps = list(map(sub, values, before))
        if changed := sum(compress(bits, steps)):
            fields |= 1 << index
            parts += [_varint(changed), *map(_step, filter(None, steps))]
    return b"".join([block.id.to_bytes(), _bit_set(toggled), _bit_set(removed), _varint(fields), *parts])


def _by_id(block: Block, rows: Sequence[bytes]) -> tuple[dict[int, bytes], list[int]]:
    """The live rows, and the ids of the null ones."""
    live = {row[0]: row for row in rows}
    removed = [row_id for row_id, row in live.items() if not row[1]] if block.layout.nullable else []
    for row_id in removed:
        del live[row_id]
    return live, removed


def _places(values: Iterable[float]) -> list[int]:
    return [
        floor(value * 100.0 + 0.5)
        if value > 0.0 or (value == 0.0 and copysign(1.0, value) > 0.0)
        else -1 - floor(0.5 - value * 100.0)
        for value in values
    ]


def _varint(number: int) -> bytes:
    packed = []
    while number > 0x7F:
        packed.append(number & 0x7F | 0x80)
        number >>= 7
    packed.append(number)
    return bytes(packed)


def _bit_set(members: Iterable[int]) -> bytes:
    return _varint(sum([1 << member for member in members]))


@lru_cache(maxsize=4096)
def _step(step: int) -> bytes:
    zigzag = 2 * step if step >= 0 else -2 * step - 1
    if zigzag >> STEP_BITS:
        raise OverflowError
    return _varint(zigzag)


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
    hundredths = floor(abs(value) * 100.0 + 0.5)
    place = step + (hundredths if copysign(1.0, value) > 0.0 else -1 - hundredths)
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
