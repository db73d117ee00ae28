"""Reads one connection's stream of frames."""

import struct

from vimp_host.wire.codes import (
    DELTA_FORMAT_VERSION,
    SNAPSHOT_FORMAT_VERSION,
    SYNC_FORMAT_VERSION,
    ServerPort,
)
from vimp_host.wire.decode import DecodedFrame, FrameError, Rows, read_block, read_header
from vimp_host.wire.delta import read_delta
from vimp_host.wire.schema import Schema
from vimp_host.wire.sync.reader import SyncReader


def is_frame(data: bytes) -> bool:
    """Tells a frame from a MessagePack message, which starts with an array's marker."""
    return len(data) > 0 and data[0] == ServerPort.SHOT_DATA


class FrameReader:
    """Reads every format. It must be given every frame of its connection, in order."""

    def __init__(self, schema: Schema) -> None:
        self._blocks = {block.id: block for block in schema.blocks.values() if block.fits_format_5}
        self._sync = SyncReader(schema)
        self._next_seq: int | None = None
        self._tables: dict[str, Rows] = {}

    def read(self, data: bytes) -> DecodedFrame:
        try:
            return self._sync.read(data) if data[1] == SYNC_FORMAT_VERSION else self._read(data)
        except (struct.error, IndexError):
            raise FrameError("truncated", f"it is cut short at {len(data)} bytes") from None

    def _read(self, data: bytes) -> DecodedFrame:
        next_seq, self._next_seq = self._next_seq, None
        is_delta = data[1] == DELTA_FORMAT_VERSION
        if not is_delta and data[1] != SNAPSHOT_FORMAT_VERSION:
            raise FrameError("wrongVersion", f"its format is {data[1]}, not {SNAPSHOT_FORMAT_VERSION}")
        frame, at = read_header(data)
        if is_delta and frame.seq != next_seq:
            raise FrameError("badDelta", f"frame {frame.seq} builds on the one before, which was not read")

        tables: dict[str, Rows] = {}
        # Nothing says how long an unknown block is, so reading stops there.
        while at < len(data) and (block := self._blocks.get(data[at])):
            if is_delta and block.has_deltas:
                rows, at = read_delta(block, data, at + 1, self._tables.pop(block.key, {}))
            else:
                rows, at = read_block(block, data, at + 1)
            frame.snapshot[block.key] = rows
            if block.has_deltas:
                # A copy, so that the caller may do as it likes with the snapshot.
                tables[block.key] = {name: row[:] for name, row in rows.items() if row is not None}
        self._next_seq, self._tables = (frame.seq + 1) & 0xFFFFFFFF, tables
        return frame
