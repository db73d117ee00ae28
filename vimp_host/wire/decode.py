"""Reads frames of format 5."""

from math import copysign, floor, isfinite
from struct import Struct
from typing import Any, NamedTuple

from vimp_host.errors import UserError
from vimp_host.wire.codes import FrameFlag
from vimp_host.wire.header import CAMERA, PLAYER, STAMP
from vimp_host.wire.schema import Block, Schema

Row = list[Any]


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


def base36(number: int) -> str:
    high, low = divmod(number, 36)
    return (base36(high) if high else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[low]


def read_header(data: bytes) -> tuple[DecodedFrame, int]:
    """A frame with its snapshot still empty, and the offset of its body."""
    port, _, seq, server_time, flags = STAMP.unpack_from(data)
    at = STAMP.size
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
    server_time = server_time if isfinite(server_time) else None
    return DecodedFrame(port, seq, server_time, camera, reset, shake, player, {}), at


class BlockReader:
    def __init__(self, block: Block) -> None:
        self.block = block
        formats, short = block.formats, block.optional_from
        self._id = Struct(">" + block.layout.id)
        self._whole = Struct(">" + formats)
        self._short = Struct(">" + formats[:short])
        self._tail = [0.0 if letter == "f" else 0 for letter in formats[short:]]
        self._floats = [index for index, letter in enumerate(formats) if letter == "f"]
        self.row_name = {"indexed32": base36, "indexedNoNull8": "d{}".format}.get(block.kind, str)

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
        rows: dict[str, Row | None] = {}
        for _ in range(count):
            name = self.row_name(self._id.unpack_from(data, at)[0])
            at += self._id.size + block.layout.nullable
            if block.layout.nullable and not data[at - 1]:
                rows[name] = None
            else:
                rows[name], at = self._row(data, at)
        return rows, at

    def _row(self, data: bytes, at: int) -> tuple[Row, int]:
        if self.block.optional_from and data[(at := at + 1) - 1] != 1:
            row, size = [*self._short.unpack_from(data, at), *self._tail], self._short.size
        else:
            row, size = list(self._whole.unpack_from(data, at)), self._whole.size
        for index in self._floats:
            row[index] = round2(row[index])
        return row, at + size


class BodyReader:
    def __init__(self, schema: Schema) -> None:
        self._readers = {block.id: BlockReader(block) for block in schema.blocks.values()}

    def read(self, data: bytes, at: int) -> dict[str, Any]:
        """Stops at a block that the schema lacks, since nothing says how long that is."""
        snapshot = {}
        while at < len(data) and (reader := self._readers.get(data[at])):
            snapshot[reader.block.key], at = reader.read(data, at + 1)
        return snapshot
