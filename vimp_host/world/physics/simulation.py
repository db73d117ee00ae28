"""One round's physics: walls, crates and the entities that have a body."""

# ruff: noqa: B905  (a `strict` argument doubles the cost of each zip, and the lengths agree by construction)

import math
from collections.abc import Collection
from functools import partial
from itertools import count

from vimp_host.native import twin
from vimp_host.world.geometry import point_distance, ray_distance
from vimp_host.world.physics.barriers import Barriers
from vimp_host.world.physics.box2d import MAX_SPEED, Batch, Solid, World, near_ray
from vimp_host.world.physics.climbing import Footing
from vimp_host.world.physics.crates import Crate
from vimp_host.world.physics.groups import Groups
from vimp_host.world.physics.ledges import Ledges
from vimp_host.world.physics.link import LIMIT, Link, Mover, read, read_movers, write_movers
from vimp_host.world.physics.standing import Standing
from vimp_host.world.physics.touches import Touch, Touches
from vimp_host.world.shapes import Body, Shape, checked
from vimp_host.world.terrain import Terrain

MAX_IMPULSE = 1e18


class Physics:
    """Steps a map's bodies by `dt` seconds at a time. A fall takes `fall_time` seconds a level.

    If it `reports`, each step leaves the `touches` that began in it.
    """

    def __init__(
        self, terrain: Terrain, dt: float, fall_time: float, gravity: float = 0, *, reports: bool = False
    ) -> None:
        self.touches: list[Touch] = []
        self._gravity, self._reports = gravity, reports
        self._groups = Groups(terrain.level_count)
        self._numbers = count(1)
        self._fixtures: dict[int, Link] = {}
        self._sensors: dict[int, Link] = {}
        self._is_plain = not (gravity or reports or terrain.ledges)
        """Whether there are only walls, crates and dynamic bodies to see to."""
        self.terrain = terrain
        self.crates: list[Crate] = []
        self.changed_crates: set[int] = set()
        """The indexes of those that have changed in any way. Whoever deals with them empties it."""
        self.walls_have_changed = False
        """Set it when the terrain's do. The next step follows them."""
        self._dt = dt
        self._drop = dt / fall_time if fall_time > 0 else math.inf
        self._world: World | None = None
        self._is_closed = False
        self._crates_are_stale = False
        self._by_mover: dict[int, Link] = {}
        """By `id`, since a game's class may make its entities equal, or unhashable."""
        self._links = self._by_mover.values()
        if terrain.crates:
            world = self._open()
            self.crates = [
                Crate(world, spec, self._groups, partial(self.changed_crates.add, index))
                for index, spec in enumerate(terrain.crates)
            ]
            for crate in self.crates:
                self._crate_batch.add(crate._solid)
            for ledge in terrain.ledges:
                world.add_wall(*ledge, self._groups.ledge_filter)
        self._all_crates = tuple(self.crates)
        self._crate_reach = max((crate.reach for crate in self.crates), default=0.0)
        self._raised_crates = [crate for crate in self.crates if crate.level]

    def add(self, mover: Mover, body: Body, shape: Shape, turns: bool) -> None:
        """Gives a mover a body. Unless it `turns`, collisions leave its angle alone."""
        if self._is_closed or self._link_of(mover):
            return
        x, y, angle, *_ = (read(mover, name) for name in ("x", "y", "angle", "vx", "vy", "spin"))
        footing = Footing(self._level_of(mover))
        number = next(self._numbers)
        filter = self._groups.filter(footing.filter, body, number)
        solid = self._open().add_body(body, shape, (x, y, angle), filter, turns=turns, sleeps=False)
        mover.z = footing.z
        link = Link(mover, x, y, angle, solid, shape, turns, footing, body, number)
        self._table_for(body)[id(mover)] = solid.owner = link
        self._is_plain &= body.kind == "dynamic"
        if body.kind != "static":
            self._mover_batch.add(solid)
        if body.one_way:
            self._ledges.platforms.append(link)

    def remove(self, mover: Mover) -> None:
        if link := self._link_of(mover):
            del self._table_for(link.body)[id(mover)]
            link.solid.remove()
            link.solid.owner = None
            if link.body.one_way:
                self._ledges.platforms.remove(link)

    def close(self) -> None:
        """Frees the world. After this, nothing moves."""
        self._is_closed = True
        if self._world:
            self._world.close()
            self._world = None

    def step(self) -> None:
        if not self._world:
            return
        is_plain, batch, has_levels = self._is_plain, self._mover_batch, self.terrain.level_count > 1
        is_flat = not (has_levels or self._raised_crates)
        if is_plain and is_flat and self._barriers.is_complete and not self.walls_have_changed:
            step_movers(self._links, batch, self._world, self._dt)
            self._crates_are_stale = True
            return
        if self._gravity:
            self._standing.before_step()
        read_movers(self._links, batch.buffer())
        batch.write_velocities()
        if has_levels:
            self._follow_levels()
        if not is_plain:
            self._prepare_others()
        if self._raised_crates:
            self._drop_crates()
        if self.walls_have_changed:
            self.walls_have_changed = False
            self._barriers.refresh(self._busy_areas())
        elif not self._barriers.is_complete:
            self._barriers.cover(self._busy_areas())
        self._world.step(self._dt)
        self._crates_are_stale = True
        if self._gravity or self._reports:
            self._touches.follow(self._reports)
        if self._gravity:
            self._standing.find_surfaces(self._touches.pairs)
        write_movers(self._links, batch.read())
        if has_levels:
            self._follow_ground()
        if not is_plain:
            self._finish_others()

    def read_crates(self) -> None:
        """Brings `crates` up to date. It costs next to nothing while they all rest."""
        if self._crates_are_stale and self._all_crates:
            self._crates_are_stale = False
            changed, (x, y, cos, sin, vx, vy, spin) = self._crate_batch.read_changes()
            for i in changed:
                self._all_crates[i]._read(x[i], y[i], cos[i], sin[i], vx[i], vy[i], spin[i])

    def crate_ray(
        self, x: float, y: float, angle: float, length: float, level: int = 0
    ) -> tuple[float, Crate] | None:
        """The first crate of `level` on a ray, and how far away it is."""
        if not self._all_crates:
            return None
        dx, dy = math.cos(angle), math.sin(angle)
        nearest = None
        places = self._crate_batch.read(only_positions=True)
        for index in near_ray(places, x, y, dx, dy, length, self._crate_reach):
            self.read_crates()
            crate = self._all_crates[index]
            distance = ray_distance(crate.shape, crate.pose, x, y, dx, dy)
            if distance is not None and distance < length and _is_at(crate, level):
                nearest, length = (distance, crate), distance
        return nearest

    def push(self, target: Crate | Mover, ix: float, iy: float) -> None:
        """Applies an impulse (mass times speed) at the centre."""
        ix = checked(ix, "An impulse", -MAX_IMPULSE, MAX_IMPULSE)
        iy = checked(iy, "An impulse", -MAX_IMPULSE, MAX_IMPULSE)
        if isinstance(target, Crate):
            self.read_crates()
            if target.enabled:
                target._set_velocity(*_pushed(target, target._solid, ix, iy))
        elif (link := self._link_of(target)) and link.body.kind == "dynamic":
            target.vx, target.vy, target.spin = _pushed(target, link.solid, ix, iy)

    def blast(self, x: float, y: float, radius: float, impulse: float, level: int = 0) -> None:
        """Pushes a level's crates and movers away: by `impulse` at the centre, and by nothing at `radius`."""
        x, y = (checked(each, "A blast's position", -LIMIT, LIMIT) for each in (x, y))
        radius = checked(radius, "A blast's radius", 0, LIMIT)
        impulse = checked(impulse, "A blast's impulse", -MAX_IMPULSE, MAX_IMPULSE)
        self.read_crates()
        targets: list[tuple[Crate | Mover, Shape, tuple[float, float, float]]]
        targets = [(crate, crate.shape, crate.pose) for crate in self._all_crates if _is_at(crate, level)]
        for link in self._links:
            if (mover := link.mover).level == level:
                targets.append((mover, link.shape, (mover.x, mover.y, mover.angle)))
        for target, shape, pose in targets:
            dx, dy = pose[0] - x, pose[1] - y
            distance = math.hypot(dx, dy)
            if 1e-6 < distance < radius + shape.reach and (gap := point_distance(shape, pose, x, y)) < radius:
                strength = impulse * (1 - gap / radius)
                self.push(target, dx / distance * strength, dy / distance * strength)

    def _open(self) -> World:
        if not self._world:
            self._world = World(self._gravity, listens=bool(self._gravity or self._reports))
            self._ledges = Ledges(self._world, self.terrain, self._dt)
            self._touches = Touches(self._world)
            self._standing = Standing()
            self._barriers = Barriers(self._world, self.terrain)
            self._mover_batch = Batch(self._world)
            self._crate_batch = Batch(self._world)
        return self._world

    def _link_of(self, mover: object) -> Link | None:
        key = id(mover)
        return self._by_mover.get(key) or self._fixtures.get(key) or self._sensors.get(key)

    def _table_for(self, body: Body) -> dict[int, Link]:
        return {"static": self._fixtures, "sensor": self._sensors}.get(body.kind, self._by_mover)

    def _refilter(self, link: Link) -> None:
        link.solid.set_filter(self._groups.filter(link.footing.filter, link.body, link.number))

    def _prepare_others(self) -> None:
        """Sees to what is not in the batch: sensors, static bodies and ledges."""
        for link in self._sensors.values():
            if (mover := link.mover).vx or mover.vy:
                mover.x = read(mover, "x") + read(mover, "vx") * self._dt
                mover.y = read(mover, "y") + read(mover, "vy") * self._dt
        for link in (*self._fixtures.values(), *self._sensors.values()):
            mover = link.mover
            if mover.x is not link.x or mover.y is not link.y or mover.angle is not link.angle:
                link.teleport()
            if mover.level != link.footing.level:
                self._change_level(link)
        if self.terrain.ledges or self._ledges.is_in_use:
            self._ledges.update(self._links)
        if self._gravity or self._reports:
            self.read_crates()

    def _finish_others(self) -> None:
        if self._gravity:
            self.read_crates()
            self._standing.after_step(self._links)
        if self._reports:
            if self._sensors:
                self._touches.sense(self._sensors.values(), self._links)
            self.touches = self._touches.take_new()

    def _change_level(self, link: Link) -> None:
        link.footing.stand(self._level_of(link.mover))
        self._refilter(link)
        link.mover.z = link.footing.z

    def _follow_levels(self) -> None:
        for link in self._links:
            if link.mover.level != link.footing.level:
                self._change_level(link)

    def _follow_ground(self) -> None:
        terrain = self.terrain
        ramp_at = terrain.ramp_at
        for link in self._links:
            mover, x, y, footing = link.mover, link.x, link.y, link.footing
            if (footing.z or footing.ramp or ramp_at(x, y)) and link.body.kind == "dynamic":
                ramp, is_falling, level = footing.ramp, footing.is_falling, footing.level
                footing.advance(terrain, x, y, self._drop)
                mover.z = footing.z
                mover.level = footing.level
                if ramp is not footing.ramp or is_falling != footing.is_falling or level != footing.level:
                    self._refilter(link)

    def _drop_crates(self) -> None:
        self.read_crates()
        for crate in self._raised_crates:
            if crate.level and crate.enabled:
                crate._fall(self.terrain, self._drop)

    def _busy_areas(self) -> list[tuple[float, float, float]]:
        self.read_crates()
        dt = self._dt
        areas = [
            (link.x, link.y, link.shape.reach + dt * min(math.hypot(link.mover.vx, link.mover.vy), MAX_SPEED))
            for link in self._links
        ]
        areas += [
            (crate.pose[0], crate.pose[1], crate.reach + dt * math.hypot(crate.vx, crate.vy))
            for crate in self._all_crates
            if crate.moving
        ]
        return areas

    def _level_of(self, mover: Mover) -> int:
        return int(checked(mover.level, f"{type(mover).__name__}.level", 0, self.terrain.level_count - 1))


@twin
def step_movers(links: Collection[Link], batch: Batch, world: World, dt: float) -> None:
    """All that a step comes to on flat ground, with only dynamic bodies."""
    read_movers(links, batch.buffer())
    batch.write_velocities()
    world.step(dt)
    write_movers(links, batch.read())


def _is_at(crate: Crate, level: int) -> bool:
    return crate.level == level and crate.enabled


def _pushed(target: object, solid: Solid, ix: float, iy: float) -> tuple[float, float, float]:
    """The target's vx, vy and spin after an impulse."""
    gains = zip(("vx", "vy", "spin"), (*solid.response(ix, iy), 0.0))
    vx, vy, spin = [min(max(read(target, name) + gain, -MAX_SPEED), MAX_SPEED) for name, gain in gains]
    return vx, vy, spin
