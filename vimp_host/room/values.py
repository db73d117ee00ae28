"""Checks on values that a game hands over, made while the game can still be named as the cause."""

import json
from numbers import Integral, Real
from typing import Any

from vimp_host.errors import UserError
from vimp_host.room.text import printable

_MAX_STATE = 64 * 1024
_MAX_INTEGER = 2**53


def shown(value: object, what: str) -> int | float | str:
    """Text, or a number to two decimals."""
    if type(value) is int and -_MAX_INTEGER < value < _MAX_INTEGER:
        return value
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, Real) and value < _MAX_INTEGER and not value <= -_MAX_INTEGER:
        number = int(value) if isinstance(value, Integral) else round(float(value), 2)
        return int(number) if number == int(number) else number
    raise UserError(f"{what} must be text or a finite number, not {value!r}")


def plain_number(value: Real) -> float:
    """One that MessagePack takes, from one of NumPy's or a huge integer."""
    return int(value) if isinstance(value, Integral) and abs(int(value)) < 2**63 else float(value)


def state_text(state: Any) -> str:
    try:
        text = json.dumps(state, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise UserError(f"player.state must be plain JSON data: {error}") from None
    if len(text) > _MAX_STATE:
        raise UserError(f"player.state is {len(text)} bytes as JSON; the limit is {_MAX_STATE}")
    return text
