"""The parts of `vimp.sync` that its writers and its reader share, and a frame's header. See docs/sync.md."""

from collections.abc import Sequence
from enum import IntEnum, IntFlag
from functools import lru_cache
from struct import Struct, error
from typing import Any

from vimp_host.native import twin
from vimp_host.wire.header import finite_f32
from vimp_host.wire.varints import varint

# From here on an f32 has no fraction, and its place counts its bit patterns, which keeps places under 2**39.
WIDE = 2**31
SINGLE, BITS = Struct(">f"), Struct(">I")
(WIDE_BITS,) = BITS.unpack(SINGLE.pack(WIDE))


class Section(IntEnum):
    """What a section of a frame does to its rows."""

    REMOVED = 0
    LEFT = 1
    ADDED = 2
    ENTERED = 3
    CHANGED = 4
    EVENTS = 5
    JUMPED = 6


OF_ACTORS = 0x80
"""Added to `ADDED` or `ENTERED`: each of these rows is the actor of the player who has its id."""


class Flag(IntFlag):
    CAMERA = 1
    RESET = 2
    SHAKE = 4
    PLAYER = 8
    ZOOM = 16
    FOG = 32
    KEY = 64
    BLIND = 128


_CAMERA, _RESET, _SHAKE, _PLAYER, _ZOOM, _FOG, _, _BLIND = map(int, Flag)


@twin
def pack_view(
    camera: tuple[float, float] | None,
    zoom: float,
    fog: bool,
    reset: bool,
    shake: str | None,
    player: tuple[int, int, Sequence[float]] | None,
    blind: bool = False,
) -> bytes:
    """The part of the header that is one client's own. Without `camera`, a player's is on their actor."""
    flags, parts = _FOG * fog | _BLIND * blind | _RESET * reset, b""
    if camera:
        flags, parts = flags | _CAMERA, _floats(camera)
    if zoom != 1:
        flags, parts = flags | _ZOOM, parts + SINGLE.pack(zoom)
    if shake is not None:
        flags, parts = flags | _SHAKE, parts + pack_text(shake)
    if player:
        game_id, input_seq, state = player
        head = varint(game_id) + varint(input_seq & 0xFFFFFFFF) + varint(len(state))
        flags, parts = flags | _PLAYER, parts + head + _floats(state)
    return flags.to_bytes() + parts


def pack_text(text: str) -> bytes:
    data = text.encode(errors="replace")
    return varint(len(data)) + data


@lru_cache(maxsize=16)
def float_row(count: int) -> Struct:
    return Struct(f">{count}f")


def _floats(values: Sequence[Any]) -> bytes:
    """A number that is too large is clamped. NaN, and anything but a number, goes out as 0."""
    try:
        if sum(values) * 0.0 == 0.0:  # All are finite.
            return float_row(len(values)).pack(*values)
    except (OverflowError, TypeError, error):
        pass
    return float_row(len(values)).pack(*map(finite_f32, values))
