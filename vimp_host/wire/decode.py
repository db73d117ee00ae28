"""Reads frames of format 5."""

from math import copysign, floor, isfinite
from struct import Struct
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

    def to_json(self) -> dict[str, Any]:
        """The frame as the browser's decoder gives it."""
        camera: Any = list(self.camera) if self.camera else 0
        if self.shake is not None:
            camera += [self.reset or None, self.shake]
        elif self.reset:
            camera += [True]
        names = ("gameId", "inputSeq", "state", "centering")
        return {
            "port": self.port,
            "seq": self.seq,
            "serverTime": self.server_time,
            "camera": camera,
            "player": dict(zip(names, self.player, strict=True)) if self.player else None,
            "snapshot": self.snapshot,
        }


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


class BlockReader:
    def __init__(self, block: Block) -> None:
        self.block = block
        formats, short = block.formats, block.optional_from
        self._id = Struct(">" + block.layout.id)
        self._whole = Struct(">" + formats)
        self._short = Struct(">" + formats[:short])
        self._tail = block.zeros[short:]
        self._floats = [index for index, letter in enumerate(formats) if letter == "f"]

    def read(self, data: bytes, at: int) -> tuple[Any, int]:
        """The block at `at`, just past its key id, in the JSON form; and the offset after it."""
        block = self.block
        (count,) = block.count.unpack_from(data, at)
        at += block.count.size
        if not block.layout.id:
            listed = []
            for _ in range(count):
                row, at = self._row(data, at)
                listed.append(row)
            return listed, at
        rows: Rows = {}
        for _ in range(count):
            name = row_name(block.kind, self._id.unpack_from(data, at)[0])
            at += self._id.size + block.layout.nullable
            if block.layout.nullable and not data[at - 1]:
                rows[name] = None
            else:
                rows[name], at = self._row(data, at)
        return rows, at

    def _row(self, data: bytes, at: int) -> tuple[Row, int]:
        has_tail = True
        if self.block.optional_from:
            has_tail, at = data[at] == 1, at + 1
        if has_tail:
            row, size = list(self._whole.unpack_from(data, at)), self._whole.size
        else:
            row, size = [*self._short.unpack_from(data, at), *self._tail], self._short.size
        for index in self._floats:
            row[index] = round2(row[index])
        return row, at + size
