"""Flies the projectiles that a client has been sent. web/net/projectiles.js does the same."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from vimp_host.wire.flight import COURSE_FIELDS, HEADING_STEP

_OBSERVED = ("x", "y", "angle", "vx", "vy", "level", "mine")


def observed_fields(config: Mapping[str, Any], key: str, sent: Sequence[str]) -> list[str]:
    """The names in an observation, given those in the rows of a snapshot key."""
    is_flown = key in config.get("projectiles", {}).get("kinds", ())
    return [*sent[: -len(COURSE_FIELDS)], *_OBSERVED] if is_flown else [*sent]


class Flights:
    """Of one class."""

    def __init__(self, kind: Mapping[str, Any], frame_seconds: float) -> None:
        self._speed, self._gravity, self._frame_seconds = kind["speed"], kind["gravity"], frame_seconds
        self.came_at: dict[int, int] = {}
        """By id, the frame whose course its row has."""

    def flown(self, rows: Mapping[int, Sequence[Any]], frame: int) -> dict[int, Sequence[Any]]:
        """The rows at that frame, with their observed fields."""
        return {id: self.fly(row, (frame - self.came_at[id]) % 2**32) for id, row in rows.items()}

    def fly(self, row: Sequence[Any], frames: int) -> Sequence[Any]:
        *own, x, y, heading, boost, level, shot = row
        speed, angle, age = self._speed + boost, heading * HEADING_STEP, frames * self._frame_seconds
        vx, vy, gained = speed * math.cos(angle), speed * math.sin(angle), self._gravity * age
        x, y, vy = x + vx * age, y + (vy + gained / 2) * age, vy + gained
        return *own, x, y, math.atan2(vy, vx), vx, vy, level, shot > 0
