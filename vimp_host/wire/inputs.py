"""The input strings of client port 5: `SEQ:down:KEY`, `SEQ:up:KEY`, `SEQ:aim:X:Y:FLAGS`
and `SEQ:stick:X:Y`.

All but the last may end in `:VIEW`, the fractional frame number that the client was drawing.
"""

import re
from typing import NamedTuple

from vimp_host.native.basics import named_tuple
from vimp_host.wire.codes import ClientPort
from vimp_host.wire.fields import F32_MAX

KEYS_PORT = int(ClientPort.KEYS_DATA)
_NUMBER = r"(-?[0-9]{1,40}(?:\.[0-9]{1,40})?(?:[eE][-+]?[0-9]{1,3})?)"
_INPUT = re.compile(
    rf"([0-9]{{1,20}}):(?:(down|up):([^:]{{1,256}})|aim:{_NUMBER}:{_NUMBER}:([0-9]{{1,10}}))(?::{_NUMBER})?"
)
_STICK = re.compile(rf"([0-9]{{1,20}}):stick:{_NUMBER}:{_NUMBER}")

PRESSED, DOUBLE_TAP, HOVERING, STILL = 1, 2, 4, 8
"""An aim's flags. `STILL` says that only the world has moved, under a mouse that nobody may be holding."""


class KeyInput(NamedTuple):
    conn: int
    seq: int
    down: bool
    name: str
    view: float | None = None


class AimInput(NamedTuple):
    conn: int
    seq: int
    x: float
    y: float
    flags: int
    view: float | None = None


class StickInput(NamedTuple):
    conn: int
    seq: int
    x: float
    y: float


Input = KeyInput | AimInput | StickInput


def parse_input(conn: int, payload: object) -> Input | None:
    """None if it is malformed, or holds a number that an f32 cannot."""
    if not isinstance(payload, str):
        return None
    if not (match := _INPUT.fullmatch(payload)):
        return _parse_stick(conn, payload)
    seq, action, name, x, y, flags, frame = match.groups()
    seq, view = int(seq) & 0xFFFFFFFF, float(frame) if frame else None
    if view and abs(view) > F32_MAX:
        return None
    if action:
        return named_tuple(KeyInput, (conn, seq, action == "down", name, view))
    x, y = float(x), float(y)
    return AimInput(conn, seq, x, y, int(flags) & 0xFFFFFFFF, view) if max(x, -x, y, -y) <= F32_MAX else None


def _parse_stick(conn: int, payload: str) -> StickInput | None:
    if not (match := _STICK.fullmatch(payload)):
        return None
    x, y = float(match[2]), float(match[3])
    return StickInput(conn, int(match[1]) & 0xFFFFFFFF, x, y) if max(x, -x, y, -y) <= F32_MAX else None
