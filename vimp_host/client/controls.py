"""Turns what a player wants to hold into the input messages that say so."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from vimp_host.errors import UserError
from vimp_host.native.basics import rounded
from vimp_host.wire.fields import F32_MAX
from vimp_host.wire.inputs import PRESSED

_LEVEL = (0.0, 0.0)


class Controls:
    def __init__(self, keys: Mapping[str, Mapping[str, Any]], send: Callable[[str], None]) -> None:
        self.view: float | None = None
        """The frame that the player has last seen, for lag compensation."""
        self.held: list[str] = []
        self.sent = 0
        self.once = {name: key.get("type") == 1 for name, key in keys.items()}
        """By key, whether it works once a press."""
        self._send = send
        self._pointer = (0.0, 0.0, 0)
        self._tilt = _LEVEL
        self._last_checked: tuple[object, list[str]] = (), []

    def check(self, keys: Iterable[str]) -> list[str]:
        """Them in the game's order, which keeps a set's order out of the match."""
        if keys is self._last_checked[0]:
            return self._last_checked[1]
        wanted = [keys] if isinstance(keys, str) else list(keys)
        for key in wanted:
            if not isinstance(key, str) or key not in self.once:
                raise UserError(
                    f"The game has no key {key!r}; its keys are {', '.join(self.once) or 'none'}."
                )
        ordered = [key for key in self.once if key in wanted]
        if type(keys) is tuple:  # It cannot change, and a held action brings it again at each frame.
            self._last_checked = keys, ordered
        return ordered

    def hold(self, wanted: Sequence[str]) -> None:
        """Holds exactly these, as `check` gave them. A key that works once a press is pressed afresh."""
        kept = []
        for key in self.held:
            if key in wanted and not self.once[key]:
                kept.append(key)
            else:
                self._send_key(key, False)
        for key in wanted:
            if key not in kept:
                kept.append(key)
                self._send_key(key, True)
        self.held = kept

    def set(self, key: str, *, down: bool) -> None:
        self.held = [other for other in self.held if other != key] + [key] * down
        self._send_key(key, down)

    def aim(self, point: tuple[float, float] | None, flags: int = PRESSED) -> None:
        """None lets go of the pointer."""
        if point is None:
            pointer = (*self._pointer[:2], 0)
        else:
            x, y = _pair(point, "An aim is a point")
            pointer = (rounded(x, 2), rounded(y, 2), flags)
        if pointer != self._pointer:
            self._pointer = pointer
            self._send_pointer()

    def steer(self, direction: tuple[float, float] | None) -> None:
        """None lets go of the stick."""
        tilt = _LEVEL
        if direction is not None:
            x, y = _pair(direction, "The stick takes a direction")
            tilt = rounded(x, 4), rounded(y, 4)
        if tilt != self._tilt:
            self._tilt = tilt
            self._send_tilt()

    def repeat(self, only: Collection[str] | None = None) -> None:
        """Says again what is held, or only those keys of it, after the host has let go of it."""
        for key in self.held:
            if not self.once[key] and (only is None or key in only):
                self.set(key, down=True)
        if only is None and self._pointer[2]:
            self._send_pointer()
        if only is None and any(self._tilt):
            self._send_tilt()

    def stay_awake(self) -> None:
        """Sends an input that changes nothing, so that a steady hand is not taken for an idle one."""
        for key, once in self.once.items():
            if not (once and key in self.held):
                self.set(key, down=key in self.held)
                return
        self._send_pointer()

    def _send_key(self, key: str, down: bool) -> None:
        self._input(f"{'down' if down else 'up'}:{key}" + ("" if self.view is None else f":{self.view}"))

    def _send_pointer(self) -> None:
        self._input("aim:{}:{}:{}".format(*self._pointer))

    def _send_tilt(self) -> None:
        self._input("stick:{}:{}".format(*self._tilt))

    def _input(self, text: str) -> None:
        self.sent += 1
        self._send(f"{self.sent & 0xFFFFFFFF}:{text}")


def _pair(pair: tuple[float, float], what: str) -> tuple[float, float]:
    if len(pair) != 2 or not (abs(pair[0]) < F32_MAX and abs(pair[1]) < F32_MAX):
        raise UserError(f"{what} (x, y) of finite numbers, not {pair!r}.")
    return float(pair[0]), float(pair[1])
