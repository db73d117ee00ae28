"""Reads frames of format 5."""

from collections.abc import Collection, Mapping
from math import copysign, floor, isfinite
from struct import Struct
from types import MappingProxyType
from typing import Any, NamedTuple

from vimp_host.errors import UserError
from vimp_host.wire.codes import FrameFlag
from vimp_host.wire.header import CAMERA, PLAYER, STAMP
from vimp_host.wire.schema import Block

Row = list[Any]
Rows = dict[str, Row | None]


class FrameError(UserError):
    """A frame that cannot be read. `reason` is "wrongVersion", "truncated" or "badDelta"."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(f"cannot read the frame: {detail}")
        self.reason = reason


class PlayerBlock(NamedTuple):
    game_id: int
    input_seq: int
    state: list[Any]
    centering: bool


class DecodedFrame(NamedTuple):
    """`snapshot` is in the JSON form. NaN and the infinities, which this host never sends, read as None."""

    port: int
    seq: int
    server_time: float
    camera: tuple[Any, Any] | None
    reset: bool
    shake: str | None
    player: PlayerBlock | None
    snapshot: dict[str, Any]
    zoom: float = 1.0
    actors: Mapping[int, str] = MappingProxyType({})
    """By game id, the snapshot key of each actor that this frame adds. Only `vimp.sync` says."""
    placed: Collection[tuple[str, int]] = ()
    """The key and id of each row that has come or jumped, and so has not travelled there. Likewise."""
    is_key: bool = False
    """Whether it holds every row that the client is to have."""


def round2(value: float) -> float | None:
    """To two decimals, ties away from zero. Exact for an f32, whose hundredfold fits a double."""
    return copysign(floor(abs(value) * 100 + 0.5) / 100, value) if isfinite(value) else None


def row_name(kind: str, row_id: int) -> str:
    """A row's key in the JSON form."""
    if kind == "indexed32":
        return _base36(row_id)
    return f"d{row_id}" if kind == "indexedNoNull8" else str(row_id)


def _base36(number: int) -> str:
    high, low = divmod(number, 36)
    return (_base36(high) if high else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[low]


def read_header(data: bytes) -> tuple[DecodedFrame, int]:
    """A frame with its snapshot still empty, and the offset of its body."""
    port, _, seq, server_time = STAMP.unpack_from(data)
    flags, at = data[STAMP.size], STAMP.size + 1
    camera, reset, shake, player = None, False, None, None
    if flags & FrameFlag.CAMERA.value:
        x, y = CAMERA.unpack_from(data, at)
        at += CAMERA.size
        camera, reset = (round2(x), round2(y)), bool(flags & FrameFlag.RESET.value)
        if flags & FrameFlag.SHAKE.value:
            text = Struct(f"{data[at]}s")
            shake = text.unpack_from(data, at + 1)[0].decode(errors="replace")
            at += 1 + text.size
    if flags & FrameFlag.PLAYER.value:
        game_id, input_seq, *state, centering = PLAYER.unpack_from(data, at)
        at += PLAYER.size
        state = [value if isfinite(value) else None for value in state]
        player = PlayerBlock(game_id, input_seq, state, centering == 1)
    time: Any = server_time if isfinite(server_time) else None
    return DecodedFrame(port, seq, time, camera, reset, shake, player, {}), at


def read_block(block: Block, data: bytes, at: int) -> tuple[Any, int]:
    """The block at `at`, just past its key id, in the JSON form; and the offset after it."""
    (count,) = block.count.unpack_from(data, at)
    at += block.count.size
    (_, has_id, nullable), short, sizes = block.layout, block.optional_from, block.row_sizes
    whole, first_mark, lead = block.row, sizes[None] - 1, bool(has_id) + block.marks
    floats = [index for index, code in enumerate(block.formats) if code == "f"]
    rows: list[Any] = []
    for _ in range(count):
        is_gone = nullable and not data[at + first_mark]
        is_short = short and not is_gone and data[at + first_mark + nullable] != 1
        size = sizes[None] if is_gone else sizes[short] if is_short else whole.size
        # Zeros stand for what is left out. Data that is cut short stays too short, and is refused.
        values = whole.unpack(data[at : at + size] + b"\0" * (whole.size - size))
        row = [*values[lead:]]
        for index in floats:
            row[index] = round2(row[index])
        rows.append((row_name(block.kind, values[0]), None if is_gone else row) if has_id else row)
        at += size
    return dict(rows) if has_id else rows, at
