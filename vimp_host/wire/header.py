"""The start of a frame, which differs from client to client."""

from collections.abc import Sequence
from struct import Struct, error
from typing import NamedTuple

from vimp_host.wire.codes import FrameFlag, ServerPort
from vimp_host.wire.schema import F32_MAX

STAMP = Struct(">BBIdB")
CAMERA = Struct(">2f")
PLAYER = Struct(">BI8fB")
STATE_SIZE = 8

_USUAL = Struct(">BBIdB2fBI8fB").pack
_USUAL_FLAGS = int(FrameFlag.CAMERA | FrameFlag.PLAYER)
_PORT = int(ServerPort.SHOT_DATA)


class View(NamedTuple):
    """One client's part of a frame. A reset and a shake travel only with a camera."""

    camera: tuple[float, float] | None = None
    reset: bool = False
    shake: str | None = None
    player: tuple[int, int, Sequence[float], bool] | None = None


def pack_header(version: int, seq: int, server_time: float, view: View) -> bytes:
    """Numbers that an f32 cannot hold are clamped, and NaN goes out as 0."""
    camera, reset, shake, player = view
    if camera and player and not reset and shake is None:
        x, y = camera
        game_id, input_seq, state, centering = player
        try:
            a, b, c, d, e, f, g, h = state
            if (x + y + a + b + c + d + e + f + g + h) * 0.0 == 0.0:  # All are finite.
                return _USUAL(
                    _PORT, version, seq, server_time, _USUAL_FLAGS, x, y,
                    game_id, input_seq, a, b, c, d, e, f, g, h, centering,
                )  # fmt: skip
        except (error, OverflowError, TypeError, ValueError):
            pass

    flags, parts = 0, b""
    if camera:
        flags = FrameFlag.CAMERA | FrameFlag.RESET if reset else FrameFlag.CAMERA
        parts = CAMERA.pack(_f32(camera[0]), _f32(camera[1]))
        if shake is not None:
            text = shake.encode("ascii", errors="replace")[:255]
            flags |= FrameFlag.SHAKE
            parts += bytes([len(text)]) + text
    if player:
        game_id, input_seq, state, centering = player
        floats = [*map(_f32, state), *[0.0] * STATE_SIZE][:STATE_SIZE]
        flags |= FrameFlag.PLAYER
        parts += PLAYER.pack(game_id, input_seq & 0xFFFFFFFF, *floats, bool(centering))
    return STAMP.pack(_PORT, version, seq, server_time, flags) + parts


def _f32(value: float) -> float:
    try:
        return max(-F32_MAX, min(value, F32_MAX)) if value == value else 0.0
    except TypeError:
        return 0.0
