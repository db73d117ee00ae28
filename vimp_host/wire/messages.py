"""`[port, payload]` pairs as JSON or MessagePack, and the input strings of client port 5."""

import json
import re
from functools import cached_property
from math import isfinite
from typing import NamedTuple

import msgpack

from vimp_host.wire.schema import F32_MAX

MAX_DEPTH = 32

_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
_SURROGATE = re.compile("[\ud800-\udfff]")
# Nearly every message is an input. One with nothing escaped needs no JSON parser.
_INPUT_END = r'"(?:, ?[1-9]\d{0,14})?\]'
_PLAIN_INPUT = re.compile(r'\[5, ?"([ !#-\[\]-~]*)' + _INPUT_END, re.ASCII).fullmatch
PLAIN_KEY = re.compile(
    r'\[5, ?"(\d{1,9}):(?:(down)|up):(\w+)(?::(\d{1,10}(?:\.\d{1,20})?))?' + _INPUT_END, re.ASCII
).fullmatch
"""Matches a whole message that is an ordinary key input: its `seq`, "down" or None, name and view."""
_TIMED = re.compile(rb"\[\d+,.+, ?(\d{1,15})\]").fullmatch
_NUMBER = r"(-?[0-9]{1,40}(?:\.[0-9]{1,40})?(?:[eE][-+]?[0-9]{1,3})?)"
_KEY = re.compile(rf"([0-9]{{1,20}}):(down|up):([^:]+)(?::{_NUMBER})?").fullmatch
_AIM = re.compile(rf"([0-9]{{1,20}}):aim:{_NUMBER}:{_NUMBER}:([0-9]{{1,10}})(?::{_NUMBER})?").fullmatch


class Message:
    """An outgoing message. It is encoded once, however many clients get it."""

    def __init__(self, port: int, payload: object = None) -> None:
        self.port = int(port)
        self.payload = payload
        self._json = b""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.port, self.payload) == (other.port, other.payload)

    def __repr__(self) -> str:
        return f"Message({self.port}, {self.payload!r})"

    @property
    def json(self) -> bytes:
        if not self._json:
            self._json = _encode_json([self.port, self.payload]).encode("utf-8", "replace")
        return self._json

    @cached_property
    def msgpack(self) -> bytes:
        # By way of JSON, so that both formats carry the same data: a table's keys are always text.
        return bytes(msgpack.packb(json.loads(self.json), default=float))


class KeyInput(NamedTuple):
    seq: int
    down: bool
    name: str
    view: float | None = None


class AimInput(NamedTuple):
    seq: int
    x: float
    y: float
    flags: int
    view: float | None = None


def parse_message(data: str | bytes) -> tuple[int, object] | None:
    """Reads JSON text or MessagePack bytes. None unless it is a pair that both formats can carry."""
    try:
        if not isinstance(data, str):
            pair = msgpack.unpackb(data)
        elif plain := _PLAIN_INPUT(data):
            return 5, plain[1]
        else:
            pair = json.loads(data)
    except (ValueError, RecursionError):
        return None
    if type(pair) is not list or not (1 <= len(pair) <= 2 or (len(pair) == 3 and type(pair[2]) is int)):
        return None
    port, payload = pair[0], pair[1] if len(pair) > 1 else None
    if type(port) is int and 0 <= port <= 255 and _is_plain(payload, MAX_DEPTH):
        return port, payload
    return None


def sent_time(text: bytes) -> int | None:
    """The client's clock in ms, if its JSON message is `[port, payload, time]`."""
    timed = _TIMED(text)
    return int(timed[1]) if timed else None


def _is_plain(value: object, depth: int) -> bool:
    if type(value) is str:
        return value.isascii() or not _SURROGATE.search(value)
    if type(value) is int:
        return -(2**63) <= value < 2**64
    if type(value) is float:
        return isfinite(value)
    if type(value) is list:
        return depth > 0 and all(_is_plain(item, depth - 1) for item in value)
    if type(value) is dict:
        return all(type(key) is str for key in value) and _is_plain([*value, *value.values()], depth)
    return value is None or type(value) is bool


def parse_input(payload: object) -> KeyInput | AimInput | None:
    """Reads a key or pointer input. None if it is malformed or holds a number that an f32 cannot.

    Either may end in `:VIEW`, the fractional frame number that the client was drawing.
    """
    if not isinstance(payload, str):
        return None
    if key := _KEY(payload):
        seq, action, name, text = key.groups()
        view = None if text is None else float(text)
        if view is None or abs(view) <= F32_MAX:
            return tuple.__new__(KeyInput, (int(seq) & 0xFFFFFFFF, action == "down", name, view))
    elif aim := _AIM(payload):
        x, y = float(aim[2]), float(aim[3])
        view = None if aim[5] is None else float(aim[5])
        if max(abs(x), abs(y), abs(view or 0)) <= F32_MAX:
            return AimInput(int(aim[1]) & 0xFFFFFFFF, x, y, int(aim[4]) & 0xFFFFFFFF, view)
    return None
