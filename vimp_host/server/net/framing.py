"""WebSocket framing for the two paths that carry nearly all traffic. `websockets` does the rest."""

from functools import lru_cache

from websockets.frames import apply_mask  # type: ignore[attr-defined]

from vimp_host.native import twin
from vimp_host.wire.inputs import KEYS_PORT, Input, parse_input
from vimp_host.wire.messages import Message, parse_message

TEXT, BINARY = 0x81, 0x82  # the first byte of a message that is whole in one frame
CLOSE = 0x88
MASKED = 0x80
SHORT = 125


@lru_cache(maxsize=4096)
def header(kind: int, size: int) -> bytes:
    """What goes before a message from the server."""
    if size <= SHORT:
        return bytes((kind, size))
    if size < 2**16:
        return bytes((kind, 126)) + size.to_bytes(2)
    return bytes((kind, 127)) + size.to_bytes(8)


def framed(message: Message, subprotocol: str) -> bytes:
    kind, data = (BINARY, message.msgpack) if "msgpack" in subprotocol else (TEXT, message.json)
    return header(kind, len(data)) + data


def measure(data: bytes, at: int) -> tuple[int, int] | None:
    """Where the payload of the frame at `at` starts, and its size. None until its header has come."""
    if len(data) < at + 2:
        return None
    size, start = data[at + 1] & ~MASKED, at + 2
    if size > SHORT:
        start += 2 if size == 126 else 8
        size = int.from_bytes(data[at + 2 : start])
    if data[at + 1] & MASKED:
        start += 4
    return (start, size) if len(data) >= start else None


@twin
def framed_inputs(data: bytes, conn: int) -> list[tuple[Input, int | None]] | None:
    """Each with its sender's clock, if `data` is nothing but inputs in whole, short frames.

    The compiled twin also gives None for one that is spelt in an unusual way.
    """
    inputs, at = [], 0
    while at < len(data):
        if at + 6 > len(data) or not (TEXT <= data[at] <= BINARY and 0 <= data[at + 1] - MASKED <= SHORT):
            return None
        if (end := at + 6 + data[at + 1] - MASKED) > len(data):
            return None
        payload = apply_mask(data[at + 6 : end], data[at + 2 : at + 6])
        if data[at] == TEXT and not payload.isascii():
            return None
        message = parse_message(payload.decode() if data[at] == TEXT else payload)
        if not (message and message[0] == KEYS_PORT and (input := parse_input(conn, message[1]))):
            return None
        inputs.append((input, message[2]))
        at = end
    return inputs
