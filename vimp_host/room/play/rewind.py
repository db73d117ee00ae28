"""Lag compensation: where moving entities were in the last few snapshots."""

import math
from collections import deque
from typing import Any

from vimp_host.game.entity import Entity
from vimp_host.game.setup import Setup
from vimp_host.native import twin
from vimp_host.room.members import Seat
from vimp_host.room.play.entities import Group
from vimp_host.room.play.jumps import Jumps
from vimp_host.settings.game import GameConfig
from vimp_host.wire.frame import Tables
from vimp_host.wire.table import Rows
from vimp_host.world.shapes import Pose


def rewind_for(seat: Seat | None, setup: Setup) -> float:
    """How many milliseconds ago their screen has the world."""
    if not seat or seat.is_bot:
        return 0.0
    lag = seat.channel.view_lag
    if lag is None:
        lag = (seat.channel.rtt or 0.0) + setup.interpolation_delay
    return max(0.0, min(lag, setup.config.max_rewind))


class History:
    def __init__(self, config: GameConfig, moving_keys: list[str]) -> None:
        self._keys = moving_keys
        frames = config.max_rewind / (config.timers.time_step * config.timers.network_send_rate)
        self._frames: deque[tuple[float, dict[str, Rows], Jumps]] = deque(maxlen=math.ceil(frames) + 2)

    def add(self, time: float, tables: Tables, jumps: Jumps) -> None:
        self._frames.append((time, {key: tables[key].rows for key in self._keys}, jumps))

    def poses(
        self, group: Group, then: float, x: float, y: float, half_x: float, half_y: float
    ) -> list[tuple[Entity, Pose]] | None:
        """Those near a box, as a client drew them `then`: between two frames. None if that is not known."""
        key, at = group.block.key, group.block.positions
        if not (group.block.hot and self._frames and "x" in at and "y" in at):
            return None
        ix, iy, ia = at["x"], at["y"], at.get("angle")
        early = late = self._frames[-1]
        for early in reversed(self._frames):
            if early[0] <= then:
                break
            late = early
        share = (then - early[0]) / (late[0] - early[0]) if late is not early else 0.0
        after = late[1][key]
        if jumped := late[2].get(key):
            after = {id: row for id, row in after.items() if id not in jumped}
        reach = (
            max(map(group.reach_of, group.live.values()), default=0) if group.varies else group.shape.reach
        )
        reach_x, reach_y = half_x + reach, half_y + reach
        area = x - reach_x, y - reach_y, x + reach_x, y + reach_y
        poses: list[tuple[Entity, Pose]] = []
        for id, a, b, seen_x, seen_y in rows_within(early[1][key], after, share, ix, iy, area):
            # A row from before its birth belongs to an earlier holder of the id, whom nobody can hit now.
            if group.born.get(id, math.inf) <= early[0]:
                entity = group.live[id]
                turn = 0.0 if ia is None else math.remainder(b[ia] - a[ia], math.tau) * share
                poses.append((entity, (seen_x, seen_y, entity.angle if ia is None else a[ia] + turn)))
        return poses


@twin
def rows_within(
    early: Rows, late: Rows, share: float, ix: int, iy: int, area: tuple[float, ...]
) -> list[Any]:
    """Those that are in an area at `share` of their way: the id, both rows, and x and y there."""
    left, top, right, bottom = area
    found = []
    for id, a in early.items():
        b = late.get(id, a)
        if (
            left <= (x := a[ix] + (b[ix] - a[ix]) * share) <= right
            and top <= (y := a[iy] + (b[iy] - a[iy]) * share) <= bottom
        ):
            found.append((id, a, b, x, y))
    return found
