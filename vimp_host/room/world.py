"""Everything with a place in a round: entities, their bodies, crates, and where they all just were."""

import math
from collections import deque

from vimp_host.clock import Clock
from vimp_host.errors import UserError
from vimp_host.game.entity import Entity, shape_of
from vimp_host.game.maps import GameMap
from vimp_host.game.room import Hit
from vimp_host.game.setup import Setup
from vimp_host.room.entities import Blocks, Entities, Group, Row, Rows, changes, row_reader
from vimp_host.world.physics import Physics
from vimp_host.world.shapes import Pose, overlaps, point_distance, ray_distance

Picture = dict[str, Rows]
"""Every row that a client holds, by snapshot key."""

# Box2D keeps resting bodies a hair apart; this share of a shape's size closes that gap.
_TOUCH_MARGIN = 0.02
_FARTHEST = 1e9
_VELOCITIES = ("vx", "vy", "spin")


class World:
    def __init__(self, setup: Setup, map: GameMap, clock: Clock) -> None:
        timers = setup.config.timers
        self._schema = setup.schema
        self._clock = clock
        self.terrain = map.terrain
        self.entities = Entities(setup.schema, setup.kinds, 2 * map.terrain.step)
        self._turns = {kind: setup.turns(kind) for kind in self.entities.groups}
        self._hot_groups = [group for group in self.entities.groups.values() if group.block.hot]
        self.physics = Physics(map.terrain, timers.time_step / 1000, setup.fall_time)
        frames = setup.config.max_rewind / (timers.time_step * timers.network_send_rate)
        self._history: deque[tuple[float, Picture]] = deque(maxlen=math.ceil(frames) + 2)

        self._crate_block = setup.schema.blocks.get(map.wire["setId"]) if map.terrain.crates else None
        fields = self._crate_block.fields[: self._crate_block.optional_from] if self._crate_block else ()
        head = ["x", "y", "angle", *(field.role or field.name for field in fields[3:])]
        has_tail = self._crate_block and self._crate_block.optional_from
        self._resting_crate = row_reader(head)
        self._moving_crate = row_reader([*head, *_VELOCITIES] if has_tail else head)
        self._crate_rows: list[tuple[int, Row]] = [(0, ())] * len(self.physics.crates)

    def add(self, entity: Entity, id: int | None = None) -> None:
        group = self.entities.group_of(entity)
        if entity.id is not None:
            raise UserError(f"This {type(entity).__name__} is in the room already")
        group.add(entity, id, self._clock.monotonic())
        if entity.body:
            self.physics.add(entity, entity.body, group.shape, self._turns[group.kind])

    def remove(self, entity: Entity) -> None:
        group = self.entities.group_of(entity)
        if entity.id is not None and group.live.get(entity.id) is entity:
            group.remove(entity)
            if entity.body:
                self.physics.remove(entity)

    def picture(self) -> Picture:
        picture = {group.block.key: group.rows() for group in self.entities.groups.values()}
        if self._crate_block:
            picture[self._crate_block.key] = dict(self._crates())
        return picture

    def collect(self) -> tuple[Blocks, Blocks]:
        """The next frame's rows: the state, then the events."""
        state, events = self.entities.collect()
        if self._crate_block:
            state.append((self._crate_block.key, self._crates()))
        sent = {group.block.key: group.sent for group in self._hot_groups}
        self._history.append((self._clock.monotonic(), sent))
        return state, events

    def changes_since(self, seen: Picture) -> Blocks:
        now = self.picture()
        blocks = ((key, changes(self._schema.blocks[key], seen.get(key, {}), now[key])) for key in now)
        return [(key, rows) for key, rows in blocks if rows]

    def touching(self, entity: Entity, kind: type[Entity]) -> list[Entity]:
        shape, pose = shape_of(type(entity)), (entity.x, entity.y, entity.angle)
        margin = shape.reach * _TOUCH_MARGIN
        return [
            other
            for group in self.entities.groups_of(kind)
            for other in group.around(entity.x, entity.y, shape.reach + margin)
            if other is not entity
            and other.level == entity.level
            and overlaps(shape, pose, group.shape, (other.x, other.y, other.angle), margin)
        ]

    def overlap(
        self, x: float, y: float, radius: float, kind: type[Entity], level: int, rewind: float
    ) -> list[Entity]:
        return [
            entity
            for group in self.entities.groups_of(kind)
            for entity, pose in self._poses(group, x, y, radius, radius, rewind)
            if entity.level == level and point_distance(group.shape, pose, x, y) <= radius
        ]

    def ray(
        self,
        x: float,
        y: float,
        angle: float,
        length: float,
        kind: type[Entity] | None,
        level: int,
        rewind: float,
        ignored: Entity | None,
    ) -> Hit:
        dx, dy = math.cos(angle), math.sin(angle)
        nearest = self.terrain.wall_distance(x, y, angle, length, level)
        nearest, crate = self.physics.crate_ray(x, y, angle, nearest, level) or (nearest, None)
        found = None
        half = min(nearest, _FARTHEST) / 2
        half_x, half_y = dx * half, dy * half
        for group in self.entities.groups_of(kind) if kind else ():
            reach = group.shape.reach
            for entity, pose in self._poses(group, x + half_x, y + half_y, abs(half_x), abs(half_y), rewind):
                if (
                    abs((pose[0] - x) * dy - (pose[1] - y) * dx) > reach
                    or entity is ignored
                    or entity.level != level
                ):
                    continue
                distance = ray_distance(group.shape, pose, x, y, dx, dy)
                if distance is not None and distance < nearest:
                    nearest, found, crate = distance, entity, None
        return Hit(x + dx * nearest, y + dy * nearest, nearest, found, crate)

    def _poses(
        self, group: Group, x: float, y: float, half_x: float, half_y: float, rewind: float
    ) -> list[tuple[Entity, Pose]]:
        """Candidates in a box round a point, as a client drew them `rewind` ms ago: between two frames."""
        columns = group.columns
        if not (rewind and group.block.hot and self._history and "x" in columns and "y" in columns):
            return [(e, (e.x, e.y, e.angle)) for e in group.around(x, y, max(half_x, half_y))]
        ix, iy, ia = columns["x"], columns["y"], columns.get("angle")
        then = self._clock.monotonic() - rewind
        early = late = self._history[-1]
        for early in reversed(self._history):
            if early[0] <= then:
                break
            late = early
        share = (then - early[0]) / (late[0] - early[0]) if late is not early else 0.0
        before, after = early[1][group.block.key], late[1][group.block.key]
        reach_x, reach_y = half_x + group.shape.reach, half_y + group.shape.reach
        left, right, top, bottom = x - reach_x, x + reach_x, y - reach_y, y + reach_y
        poses: list[tuple[Entity, Pose]] = []
        for id, a in before.items():
            b = after.get(id, a)
            if not left <= (seen_x := a[ix] + (b[ix] - a[ix]) * share) <= right:
                continue
            seen_y = a[iy] + (b[iy] - a[iy]) * share
            # A row from before its birth belongs to an earlier holder of the id, whom nobody can hit now.
            if top <= seen_y <= bottom and group.born.get(id, math.inf) <= early[0]:
                entity = group.live[id]
                angle = (
                    entity.angle if ia is None else a[ia] + math.remainder(b[ia] - a[ia], math.tau) * share
                )
                poses.append((entity, (seen_x, seen_y, angle)))
        return poses

    def _crates(self) -> list[tuple[int, Row]]:
        """Most are at rest, and keep their row."""
        physics, rows = self.physics, self._crate_rows
        physics.read_crates()
        while physics.changed_crates:
            id = physics.changed_crates.pop()
            crate = physics.crates[id]
            rows[id] = id, self._moving_crate(crate) if crate.moving else self._resting_crate(crate)
        return rows.copy()
