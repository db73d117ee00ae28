"""Everything with a place in a round, and the queries on it: entities, their bodies and crates."""

import math
from collections.abc import Set as AbstractSet
from typing import Any

from vimp_host.clock import Clock
from vimp_host.errors import UserError
from vimp_host.game.derived.maps import GameMap
from vimp_host.game.entity import Entity, key_of, shape_of
from vimp_host.game.projectile import Projectile
from vimp_host.game.room import Hit
from vimp_host.game.setup import Setup
from vimp_host.native.basics import named_tuple
from vimp_host.room.play.crates import CrateRows
from vimp_host.room.play.entities import Group, unregistered
from vimp_host.room.play.jumps import MOST_WATCHED, JumpDetector, Jumps, note_places
from vimp_host.room.play.projectiles.flight import FlightClock
from vimp_host.room.play.projectiles.group import ProjectileGroup
from vimp_host.room.play.rewind import History
from vimp_host.wire.fields import Audience
from vimp_host.wire.frame import Tables
from vimp_host.world.geometry import overlaps, point_distance, ray_distance
from vimp_host.world.physics import Physics
from vimp_host.world.shapes import Pose

# Box2D keeps resting bodies a hair apart; this share of a shape's size closes that gap.
_TOUCH_MARGIN = 0.02
_FARTHEST = 1e9
_LEAST_JUMP = 1 / 8
"""In tiles."""


class Scene:
    """A query's `rewind` is how many milliseconds ago it looks."""

    def __init__(self, setup: Setup, map: GameMap, clock: Clock) -> None:
        blocks = setup.schema.blocks
        self._now, self._terrain = clock.monotonic, map.terrain
        self.flight_clock = FlightClock()
        self._groups = {
            kind: ProjectileGroup(kind, blocks[key_of(kind)], self.flight_clock)
            if issubclass(kind, Projectile)
            else Group(kind, blocks[key_of(kind)], 2 * map.terrain.step, lags=setup.as_0_1)
            for kind in setup.kinds
            if issubclass(kind, Entity) and key_of(kind) in blocks
        }
        self.projectiles = [it for it in self._groups.values() if isinstance(it, ProjectileGroup)]
        self._by_base: dict[type, list[Group]] = {}
        self._turns = {kind: setup.turns(kind) for kind in self._groups}
        self._history = History(setup.config, [it.block.key for it in self._groups.values() if it.block.hot])
        dt = setup.config.timers.time_step / 1000
        self._detectors = {
            group.block.key: JumpDetector(group.live, _LEAST_JUMP * map.terrain.step, dt)
            for group in self._groups.values()
            if _shows_movement(group)
        }
        self._all_detectors = [*self._detectors.values()]
        self._places_are_noted = self._flights_are_stale = False
        self._rewinds_jumps = setup.hash_version >= 3
        self.actor_keys: frozenset[str] = frozenset()
        self.jumps: Jumps = {}
        """Those of the last frame."""
        self.physics = Physics(
            map.terrain, dt, setup.fall_time, setup.plugin.gravity, reports=setup.hears_contacts
        )
        crates = blocks.get(map.crate_key) if map.crate_key and map.terrain.crates else None
        self._crates = crates and CrateRows(crates, self.physics)

    def add(self, entity: Entity, id: int | None = None) -> None:
        group = self._group_of_new(entity)
        if isinstance(group, ProjectileGroup):
            raise UserError(f"{type(entity).__name__} is a projectile, so it cannot be a player's actor")
        group.add(entity, id, self._now())
        if id is not None:
            self.actor_keys |= {group.block.key}
            self.declare_jump(entity)  # It has the row of its player's last actor.
        if entity.body:
            self.physics.add(entity, entity.body, group.shape, self._turns[group.kind])

    def launch(self, projectile: Projectile, rewind: float, shot: int) -> None:
        group = self._group_of_new(projectile)
        assert isinstance(group, ProjectileGroup)
        group.launch(projectile, self._terrain, rewind / 1000, shot)

    def note_changed_walls(self) -> None:
        self.physics.walls_have_changed = self._flights_are_stale = True

    def fly_to(self, time: float) -> None:
        """Moves the projectiles' clock. However many walls have changed since, each is traced only once."""
        if self._flights_are_stale:
            self._flights_are_stale = False
            for group in self.projectiles:
                group.retrace(self._terrain)
        self.flight_clock.now = time

    def remove(self, entity: Entity) -> None:
        group = self._group_of(entity)
        if entity.id is not None and group.live.get(entity.id) is entity:
            group.remove(entity)
            if entity.body:
                self.physics.remove(entity)

    def declare_jump(self, entity: Entity) -> None:
        detector = self._detectors.get(self._group_of(entity).block.key)
        if detector and entity.id is not None:
            detector.declare(int(entity.id))

    def has_jumped(self, thing: object) -> bool:
        return isinstance(thing, Entity) and thing.id in self.jumps.get(key_of(type(thing)), ())

    def recent_jumps(self, group: Group) -> AbstractSet[int]:
        """Those of the last frame and of this one."""
        detector = self._detectors.get(group.block.key)
        return detector.so_far() | self.jumps.get(group.block.key, set()) if detector else set()

    def begin_tick(self) -> None:
        if not self._places_are_noted:
            note_places(self._all_detectors, MOST_WATCHED)
        self._places_are_noted = False

    def groups_of(self, kind: type[Entity]) -> list[Group]:
        if not isinstance(kind, type):
            if isinstance(kind, Entity):
                raise UserError(f"Give a class, such as {type(kind).__name__}, and not one of its instances")
            raise UserError(f"Give one class of Entity, not {kind!r:.60}")
        if kind not in self._by_base:
            self._by_base[kind] = [group for known, group in self._groups.items() if issubclass(known, kind)]
        return self._by_base[kind]

    @property
    def crate_key(self) -> str | None:
        return self._crates.block.key if self._crates else None

    def gather(self, *, ends_frame: bool = False) -> Tables:
        """Every row, as it is now. The rows that end a frame are those that clients are about to get."""
        tables = {}
        for group in self._groups.values():
            tables[group.block.key] = group.table(ends_frame)
        if self._crates:
            tables[self._crates.block.key] = self._crates.table()
        if ends_frame:
            jumps = self.jumps = {}
            for key, detector in self._detectors.items():
                if ids := detector.end_frame():
                    jumps[key] = ids
            self._places_are_noted = True
            self._history.add(self._now(), tables, self.jumps if self._rewinds_jumps else {})
        return tables

    def touching(self, entity: Entity, kind: type[Entity]) -> list[Any]:
        own = self._groups.get(type(entity))
        reach = own.reach_of(entity) if own else shape_of(type(entity)).of(entity).reach
        margin, found = reach * _TOUCH_MARGIN, []
        for group in self.groups_of(kind):
            for other in group.around(entity.x, entity.y, reach + margin):
                if other is not entity and other.level == entity.level:
                    shape = own.shape_of(entity) if own else shape_of(type(entity)).of(entity)
                    ours, theirs = (entity.x, entity.y, entity.angle), (other.x, other.y, other.angle)
                    if overlaps(shape, ours, group.shape_of(other), theirs, margin):
                        found.append(other)
        return found

    def overlap(self, x: float, y: float, radius: float, kind: type, level: int, rewind: float) -> list[Any]:
        return [
            entity
            for group in self.groups_of(kind)
            for entity, pose in self._poses(group, x, y, radius, radius, rewind)
            if entity.level == level and point_distance(group.shape_of(entity), pose, x, y) <= radius
        ]

    def ray(
        self, start: Pose, length: float, kind: type[Entity] | None, level: int, rewind: float, own: object
    ) -> Hit:
        """It passes through `own`."""
        x, y, angle = start
        dx, dy = math.cos(angle), math.sin(angle)
        nearest = self._terrain.wall_distance(x, y, angle, length, level)
        nearest, crate = self.physics.crate_ray(x, y, angle, nearest, level) or (nearest, None)
        found = None
        half = min(nearest, _FARTHEST) / 2
        half_x, half_y = dx * half, dy * half
        for group in self.groups_of(kind) if kind else ():
            for entity, pose in self._poses(group, x + half_x, y + half_y, abs(half_x), abs(half_y), rewind):
                is_wide = abs((pose[0] - x) * dy - (pose[1] - y) * dx) > group.reach_of(entity)
                if is_wide or entity is own or entity.level != level:
                    continue
                distance = ray_distance(group.shape_of(entity), pose, x, y, dx, dy)
                if distance is not None and distance < nearest:
                    nearest, found, crate = distance, entity, None
        return named_tuple(Hit, (x + dx * nearest, y + dy * nearest, nearest, found, crate))

    def _poses(
        self, group: Group, x: float, y: float, half_x: float, half_y: float, rewind: float
    ) -> list[tuple[Entity, Pose]]:
        """Candidates in a box round a point."""
        past = self._history.poses(group, self._now() - rewind, x, y, half_x, half_y) if rewind else None
        if past is not None:
            return past
        return [(e, (e.x, e.y, e.angle)) for e in group.around(x, y, max(half_x, half_y))]

    def _group_of_new(self, entity: Entity) -> Group:
        group = self._group_of(entity)
        if entity.id is not None:
            raise UserError(f"This {type(entity).__name__} is in the room already")
        return group

    def _group_of(self, entity: Entity) -> Group:
        if type(entity) not in self._groups:
            raise unregistered(entity, Entity)
        return self._groups[type(entity)]


def _shows_movement(group: Group) -> bool:
    """Whether everybody is sent a place to glide to. That a secret one jumps is a secret too."""
    public = (field.name for field in group.block.fields if field.audience == Audience.ALL)
    return group.block.hot and not {"x", "y"}.isdisjoint(public)
