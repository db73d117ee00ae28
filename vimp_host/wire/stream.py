"""The two ends of one connection's stream of frames."""

import struct

from vimp_host.wire.codes import SNAPSHOT_FORMAT_VERSION, ServerPort
from vimp_host.wire.decode import BodyReader, DecodedFrame, FrameError, read_header
from vimp_host.wire.frame import Frame
from vimp_host.wire.header import View, pack_header
from vimp_host.wire.schema import Schema

__all__ = ["DecodedFrame", "FrameError", "FrameReader", "FrameWriter", "is_frame"]


def is_frame(data: bytes) -> bool:
    """Tells a frame from a MessagePack message, which starts with an array's marker."""
    return len(data) > 0 and data[0] == ServerPort.SHOT_DATA


class FrameWriter:
    """Whatever `write` returns must be sent, in order: a compact frame builds on the one before."""

    def __init__(self, compact: bool = False) -> None:
        self._compact = compact

    def write(self, frame: Frame, view: View, behind: bool = False) -> bytes | None:
        """For a client that is `behind`, only what must arrive, or None if nothing must."""
        if behind:
            if not (frame.events or view.reset or view.shake is not None):
                return None
            return pack_header(SNAPSHOT_FORMAT_VERSION, frame.seq, frame.server_time, view) + frame.events
        return frame.encode(view)


class FrameReader:
    """Reads both formats. It must be given every frame of its connection, in order."""

    def __init__(self, schema: Schema) -> None:
        self._body = BodyReader(schema)

    def read(self, data: bytes) -> DecodedFrame:
        try:
            if data[1] != SNAPSHOT_FORMAT_VERSION:
                raise FrameError("wrongVersion", f"its format is {data[1]}, not {SNAPSHOT_FORMAT_VERSION}")
            frame, at = read_header(data)
            frame.snapshot.update(self._body.read(data, at))
        except (struct.error, IndexError):
            raise FrameError("truncated", f"it is cut short at {len(data)} bytes") from None
        return frame
