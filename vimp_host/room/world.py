"""Everything with a place in a round: entities, their bodies, crates, and where they all just were."""

import math
from collections import deque
from collections.abc import Iterator

from vimp_host.clock import Clock
from vimp_host.errors import UserError
from vimp_host.game.entity import Entity, shape_of
from vimp_host.game.maps import GameMap
from vimp_host.game.room import Hit
from vimp_host.game.setup import Setup
from vimp_host.room.entities import Blocks, Entities, Group, Rows, changes, row_reader
from vimp_host.world.physics import Physics
from vimp_host.world.shapes import Pose, overlaps, point_distance, ray_distance

Picture = dict[str, Rows]
"""Every row that a client holds, by snapshot key."""

# Box2D keeps resting bodies a hair apart; this share of a shape's size closes that gap.
_TOUCH_MARGIN = 0.02
_VELOCITIES = ("vx", "vy", "spin")


class World:
    def __init__(self, setup: Setup, map: GameMap, clock: Clock) -> None:
        timers = setup.config.timers
        self._schema = setup.schema
        self._clock = clock
        self.terrain = map.terrain
        self.entities = Entities(setup.schema, setup.kinds, 2 * map.terrain.step)
        self._turns = {kind: setup.turns(kind) for kind in self.entities.groups}
        self.physics = Physics(map.terrain, timers.time_step / 1000, setup.fall_time)
        frames = setup.config.max_rewind / (timers.time_step * timers.network_send_rate)
        self._history: deque[tuple[float, Picture]] = deque(maxlen=math.ceil(frames) + 2)

        self._crate_block = setup.schema.blocks.get(map.wire["setId"]) if map.terrain.crates else None
        fields = self._crate_block.fields[: self._crate_block.optional_from] if self._crate_block else ()
        head = ["x", "y", "angle", *(field.role or field.name for field in fields[3:])]
        has_tail = self._crate_block and self._crate_block.optional_from
        self._resting_crate = row_reader(head)
        self._moving_crate = row_reader([*head, *_VELOCITIES] if has_tail else head)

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
        return {group.block.key: group.rows() for group in self.entities.groups.values()} | self._crates()

    def collect(self) -> tuple[Blocks, Blocks]:
        """The next frame's rows: the state, then the events."""
        state, events = self.entities.collect()
        crates = self._crates()
        sent = {group.block.key: group.sent for group in self.entities.groups.values() if group.block.hot}
        self._history.append((self._clock.monotonic(), sent))
        return state + [(key, list(rows.items())) for key, rows in crates.items()], events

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
            for entity, pose in self._poses(group, x, y, radius, rewind)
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
        half = nearest / 2
        for group in self.entities.groups_of(kind) if kind else ():
            reach = group.shape.reach
            for entity, pose in self._poses(group, x + dx * half, y + dy * half, half, rewind):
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
        self, group: Group, x: float, y: float, radius: float, rewind: float
    ) -> Iterator[tuple[Entity, Pose]]:
        """Candidates near a point, placed as a client drew them `rewind` ms ago: between two frames."""
        names = [field.name for field in group.block.fields] if rewind and group.block.hot else []
        if not (self._history and "x" in names and "y" in names):
            yield from ((entity, (entity.x, entity.y, entity.angle)) for entity in group.around(x, y, radius))
            return
        ix, iy, ia = names.index("x"), names.index("y"), names.index("angle") if "angle" in names else None
        then = self._clock.monotonic() - rewind
        early = late = self._history[0]
        for late in self._history:
            if late[0] > then:
                break
            early = late
        share = (then - early[0]) / (late[0] - early[0]) if late is not early else 0.0
        before, after = early[1][group.block.key], late[1][group.block.key]
        reach = radius + group.shape.reach
        for id, a in before.items():
            b = after.get(id, a)
            seen_x, seen_y = a[ix] + (b[ix] - a[ix]) * share, a[iy] + (b[iy] - a[iy]) * share
            # A row from before its birth belongs to an earlier holder of the id, whom nobody can hit now.
            if (
                -reach <= seen_x - x <= reach
                and -reach <= seen_y - y <= reach
                and group.born.get(id, math.inf) <= early[0]
            ):
                entity = group.live[id]
                angle = (
                    entity.angle if ia is None else a[ia] + math.remainder(b[ia] - a[ia], math.tau) * share
                )
                yield entity, (seen_x, seen_y, angle)

    def _crates(self) -> Picture:
        if not self._crate_block:
            return {}
        self.physics.read_crates()
        moving, resting = self._moving_crate, self._resting_crate
        rows = {
            id: moving(crate) if crate.moving else resting(crate)
            for id, crate in enumerate(self.physics.crates)
        }
        return {self._crate_block.key: rows}
