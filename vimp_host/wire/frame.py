"""Packs a room's state into a frame, once for all of its clients."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from vimp_host.wire.codes import DELTA_FORMAT_VERSION, SNAPSHOT_FORMAT_VERSION
from vimp_host.wire.decode import BlockReader
from vimp_host.wire.delta import pack_delta
from vimp_host.wire.header import pack_stamp
from vimp_host.wire.rows import OnClamp, PackError, RowPacker, Section
from vimp_host.wire.schema import Schema

__all__ = ["Frame", "PackError", "Packer"]

Blocks = Sequence[tuple[str, Sequence[Any]]]


class Frame:
    """One moment of a room. Each form of its body is made at most once, and then shared."""

    def __init__(
        self, seq: int, server_time: float, sections: dict[str, Section], previous: "Frame | None"
    ) -> None:
        self.seq = seq & 0xFFFFFFFF
        self.server_time = server_time
        self.sections = sections
        # Only the sections are kept: a link to the frame itself would keep every earlier one alive.
        self.base = previous.sections if previous and (previous.seq + 1) & 0xFFFFFFFF == self.seq else None
        self.body = b"".join([section.encode() for section in sections.values()])
        """Every block, in format 5."""
        self.stamp = pack_stamp(SNAPSHOT_FORMAT_VERSION, self.seq, server_time)
        self.delta_stamp = pack_stamp(DELTA_FORMAT_VERSION, self.seq, server_time)

    @cached_property
    def delta(self) -> bytes | None:
        """Every block, in the compact format. None if there is no base, or a value has moved too far."""
        if self.base is None:
            return None
        try:
            parts = [
                pack_delta(section, self.base.get(key)) if section.block.has_deltas else section.encode()
                for key, section in self.sections.items()
            ]
        except OverflowError:
            return None
        return b"".join(parts)

    @cached_property
    def events(self) -> bytes:
        """The part of the body that no later frame repeats: event blocks and removals."""
        sections = [section.events() for section in self.sections.values()]
        return b"".join([section.encode() for section in sections if section.rows])

    def encode(self, view: bytes) -> bytes:
        """The whole frame for one client, in format 5."""
        return self.stamp + view + self.body


class Packer:
    """Without `on_clamp(key, field)`, a number that its field cannot hold is an error."""

    def __init__(self, schema: Schema, on_clamp: OnClamp | None = None) -> None:
        self._packers = {key: RowPacker(block, on_clamp) for key, block in schema.blocks.items()}

    def pack(self, seq: int, server_time: float, blocks: Blocks, previous: Frame | None = None) -> Frame:
        """`blocks` pairs a key with its rows: `(id, values or None)`, or bare values in a `list16`."""
        sections = {}
        for key, rows in blocks:
            packer = self._packers.get(key)
            if packer is None:
                raise PackError(f"'{key}' is not a snapshot key; the keys are {', '.join(self._packers)}")
            if key in sections:
                raise PackError(f"'{key}' is in one frame twice, and a client would see only the last")
            sections[key] = Section(packer.block, packer.pack(rows))
        return Frame(seq, server_time, sections, previous)

    def snapshot(self, blocks: Blocks) -> dict[str, Any]:
        """The JSON form of `blocks`: what a client would decode from a frame of them."""
        sections = self.pack(0, 0, blocks).sections
        return {
            key: BlockReader(section.block).read(section.encode(), 1)[0] for key, section in sections.items()
        }
