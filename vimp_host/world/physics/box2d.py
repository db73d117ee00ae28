"""The only module that knows Box2D.

The library checks nothing: a world too many, or a call on a destroyed body, ends the process. So its objects
never leave this file, and whatever is called on a closed world or a removed body does nothing.
"""

import gc
import math
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, count
from operator import ne
from typing import Any, NamedTuple

import numpy as np

from vimp_host.native import twin
from vimp_host.shell import pip_install
from vimp_host.world.shapes import Body, Circle, PhysicsError, Pose, Shape

try:
    import pyb2d3 as b2
except ModuleNotFoundError:
    b2 = None

IS_INSTALLED = b2 is not None
NOT_INSTALLED = "needs the package pyb2d3, which is not installed"
HOW_TO_INSTALL = (
    f"Run `{pip_install('pyb2d3>=0.11.1,<0.12')}`. "
    "It has no wheel for an Intel Mac or for Windows on Arm, so there pip must compile it"
)

MAX_WORLDS = 128
_RUN_LENGTH = 64

# The browser's solver (web/net/physics/solver.js) has the same numbers.
UNITS_PER_METER = 10
MAX_SPEED = 100_000
CONTACT_HERTZ = 30
CONTACT_DAMPING = 2
WALL_FRICTION = 0.2
RESTING_SPEED = UNITS_PER_METER
"""Two things that close or part more slowly than this are at rest on each other."""
# Sharp corners catch on the seams between walls. This is their radius, as a share of a box's short side.
ROUNDING = 0.125

# Both belong to the process, as Box2D's own table of worlds does.
if IS_INSTALLED:
    b2.set_length_units_per_meter(UNITS_PER_METER)
_live_worlds: set[int] = set()


class Filter(NamedTuple):
    """Two shapes collide when each is in a group that the other hits, or when they have one `number`."""

    groups: int
    hits: int
    number: int = 0


class Meeting(NamedTuple):
    """Two solids have begun to touch, at those points. The normal leads from `a` to `b`."""

    a: "Solid"
    b: "Solid"
    nx: float
    ny: float
    points: list[tuple[float, float]]


Motion = tuple[Sequence[float], ...]
"""For the bodies of a batch: every x, y, cosine, sine, vx, vy and spin. It holds until the next call."""


class World:
    """A Box2D world. It is freed by `close`, or else by the garbage collector.

    Only one that `listens` has `contact_changes`.
    """

    def __init__(self, gravity: float = 0, *, listens: bool = False) -> None:
        if not IS_INSTALLED:
            raise PhysicsError(f"A body or a crate {NOT_INSTALLED}. {HOW_TO_INSTALL}.")
        if len(_live_worlds) >= MAX_WORLDS:
            gc.collect()
        if len(_live_worlds) >= MAX_WORLDS:
            raise PhysicsError(
                f"One process can run at most {MAX_WORLDS} rooms with physics at once. "
                "Close some, or start another process."
            )
        definition = b2.world_def(gravity=(0, gravity), maximum_linear_speed=MAX_SPEED)
        self._raw = b2.WorldView(b2.create_world_id(definition))
        self._raw.set_contact_tuning(CONTACT_HERTZ, CONTACT_DAMPING, MAX_SPEED)
        _live_worlds.add(self._raw.id)
        self.is_open = True
        self._listens = listens
        self._by_shape: dict[int, Solid] = {}
        self._free = weakref.finalize(self, _free, self._raw)
        self._free.atexit = False
        self._wall_definition = b2.shape_def(material=b2.surface_material(friction=WALL_FRICTION))

    def close(self) -> None:
        self.is_open = False
        self._by_shape.clear()
        self._free()

    def step(self, dt: float) -> None:
        if self.is_open:
            self._raw.step(dt, 1)  # Ticks are short, so one sub-step is enough.

    def contact_changes(self) -> tuple[set[tuple["Solid", "Solid"]], list[Meeting]]:
        """Who parted in the last step, and who met. A solid that is removed parts from nobody."""
        if not self.is_open:
            return set(), []
        events, solids = self._raw.get_contact_events(), self._by_shape
        ended = [(it.shape_a, it.shape_b) for it in events.end_events()] if events.end_count else []
        met = [
            Meeting(
                solids[it.shape_a.id],
                solids[it.shape_b.id],
                it.manifold.normal.x,
                it.manifold.normal.y,
                [(each.point.x, each.point.y) for each in it.manifold.points()],
            )
            for it in (events.begin_events() if events.begin_count else ())
        ]
        return {(solids[a.id], solids[b.id]) for a, b in ended if a and b}, met

    def add_wall(self, x: float, y: float, width: float, height: float, filter: Filter) -> "Solid":
        """Adds a fixed rectangle, given by its corner."""
        if not self.is_open:
            return Solid(self, None, None)
        raw = self._raw.create_body(position=(x + width / 2, y + height / 2))
        self._wall_definition.filter = _filter(filter)
        solid = Solid(
            self, raw, raw.create_polygon_shape(self._wall_definition, b2.box(width / 2, height / 2))
        )
        solid.owner = x, y, width, height
        return solid

    def add_body(
        self, body: Body, shape: Shape, pose: Pose, filter: Filter, *, turns: bool, sleeps: bool
    ) -> "Solid":
        """A sensor is nothing to Box2D."""
        if not self.is_open or body.kind == "sensor":
            return Solid(self, None, None)
        is_dynamic = body.kind == "dynamic"
        raw = self._raw.create_body(
            type=getattr(b2.BodyType, body.kind.upper()),
            gravity_scale=float(is_dynamic),
            position=pose[:2],
            rotation=_rotation(pose[2]),
            linear_damping=body.damping * is_dynamic,
            angular_damping=body.spin_damping * is_dynamic,
            fixed_rotation=not turns,
            enable_sleep=sleeps,
        )
        material = b2.surface_material(friction=body.friction, restitution=body.bounce)
        definition = b2.shape_def(density=body.density, material=material, filter=_filter(filter))
        definition.enable_contact_events = self._listens and is_dynamic and not sleeps
        if isinstance(shape, Circle):
            geometry = b2.circle(radius=shape.radius)
        else:
            radius = ROUNDING * min(shape.width, shape.height) * is_dynamic
            geometry = b2.box(shape.width / 2 - radius, shape.height / 2 - radius, radius=radius)
        return Solid(self, raw, raw.create_shape(definition, geometry))


class Solid:
    """A body and its one shape."""

    __slots__ = ("_batch", "_raw", "_run", "_shape", "_world", "is_ledge", "owner")

    def __init__(self, world: World, raw: Any, shape: Any) -> None:
        self._world = world
        self._raw = raw
        self._shape = shape
        self._batch: Batch | None = None
        self._run: _Run
        self.owner: Any = None
        """What it stands for. A wall's is its x, y, width and height."""
        self.is_ledge = False
        if world._listens and shape is not None:
            world._by_shape[shape.id] = self

    @property
    def exists(self) -> bool:
        return self._raw is not None and self._world.is_open

    def remove(self) -> None:
        if self.exists:
            if self._batch:
                self._batch._forget(self)
            if self._world._listens:
                del self._world._by_shape[self._shape.id]
            self._raw.destroy()
        self._raw = self._shape = None

    def place(self, x: float, y: float, angle: float) -> None:
        if self.exists:
            self._raw.set_transform((x, y), _rotation(angle))

    def set_filter(self, filter: Filter) -> None:
        if self.exists:
            self._shape.filter = _filter(filter)
            self._raw.awake = True

    def set_velocity(self, vx: float, vy: float, spin: float) -> None:
        if self.exists:
            self._raw.linear_velocity = (vx, vy)
            self._raw.angular_velocity = spin
            if self._batch:
                self._batch._touch(self)

    def response(self, ix: float, iy: float) -> tuple[float, float]:
        """The change in vx and vy from an impulse at the centre."""
        mass = self._raw.mass if self.exists else math.inf
        return ix / mass, iy / mass


class Batch:
    """Bodies that are read and written together, in the order in which they were added.

    Box2D's own batch cannot drop a body. So they are kept in short runs, and a removal builds one run anew.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._runs: list[_Run] = []
        self._is_laid_out = False
        self._reads: list[Callable[[], object]] = []
        self._writes: list[Callable[[], object]] = []
        self._position_reads: list[Callable[[], object]] = []
        self._last_read = b""
        self._touched: set[int] = set()

    def add(self, solid: Solid) -> None:
        if solid.exists:
            if not self._runs or len(self._runs[-1].solids) >= _RUN_LENGTH:
                self._runs.append(_Run())
            solid._batch, solid._run = self, self._runs[-1]
            solid._run.add(solid)
            self._is_laid_out = False

    def buffer(self) -> memoryview:
        """It holds the bodies' motion, as `motion_in` reads it, until one is added or removed."""
        if not self._is_laid_out:
            self._lay_out()
        return self._values

    def write_velocities(self) -> None:
        """Those in the buffer."""
        if self._is_laid_out and self._world.is_open:
            for write in self._writes:
                write()

    def read(self, *, only_positions: bool = False) -> memoryview:
        """Brings the buffer up to date."""
        if not self._is_laid_out:
            self._lay_out()
        if self._world.is_open:
            for read in self._position_reads if only_positions else self._reads:
                read()
        return self._values

    def read_changes(self) -> tuple[set[int], Motion]:
        """Also says which bodies have moved, or been given a velocity, since the last call."""
        now = self.read().tobytes()
        before, self._last_read, touched, self._touched = self._last_read, now, self._touched, set()
        changed = touched | changed_bodies(before, now) if before else set(range(len(self._motion[0])))
        return changed, self._motion

    def _touch(self, solid: Solid) -> None:
        earlier = self._runs[: self._runs.index(solid._run)]
        self._touched.add(sum(len(run.solids) for run in earlier) + solid._run.solids.index(solid))

    def _forget(self, solid: Solid) -> None:
        run = solid._run
        index, solids = self._runs.index(run), [other for other in run.solids if other is not solid]
        # A run that has become short joins the one before it, so that there are never many.
        first = (
            index - 1 if index and len(self._runs[index - 1].solids) + len(solids) <= _RUN_LENGTH else index
        )
        rebuilt = _Run()
        for other in [*(it for run in self._runs[first:index] for it in run.solids), *solids]:
            other._run = rebuilt
            rebuilt.add(other)
        self._runs[first : index + 1] = [rebuilt] if rebuilt.solids else []
        self._is_laid_out = False

    def _lay_out(self) -> None:
        """Gives each run its part of one buffer, and prepares the calls that fill and empty it."""
        n = sum(len(run.solids) for run in self._runs)
        buffer = np.zeros(7 * n, np.float32)
        self._values, self._motion, self._last_read = buffer.data, motion_in(buffer.data), b""
        velocities, positions, rotations = (buffer[at * n : (at + 2) * n].reshape(n, 2) for at in (0, 3, 5))
        start, spins = 0, buffer[2 * n : 3 * n]
        self._reads, self._writes, self._position_reads = [], [], []
        for run in self._runs:
            raw, part = run.raw, slice(start, start := start + len(run.solids))
            self._writes.append(partial(raw.set_linear_velocities, velocities[part]))
            self._writes.append(partial(raw.set_angular_velocities, spins[part]))
            self._position_reads.append(partial(raw.get_positions, positions[part]))
            self._reads.append(partial(raw.get_linear_velocities, velocities[part]))
            self._reads.append(partial(raw.get_angular_velocities, spins[part]))
            # `get_transforms` would do for these and the positions, but it leaves out the sine.
            self._reads.append(partial(raw.get_rotations, rotations[part]))
        self._reads += self._position_reads
        self._is_laid_out = True


class _Run:
    """One of Box2D's batches."""

    def __init__(self) -> None:
        self.solids: list[Solid] = []
        self.raw = b2.Bodies()

    def add(self, solid: Solid) -> None:
        self.solids.append(solid)
        self.raw.append(solid._raw.id)


def motion_in(values: Sequence[float]) -> Motion:
    """A batch's buffer has each body's vx and vy, then the spins, then x and y, then cosine and sine."""
    n = len(values) // 7
    x, y = values[3 * n : 5 * n : 2], values[3 * n + 1 : 5 * n : 2]
    vx, vy = values[0 : 2 * n : 2], values[1 : 2 * n : 2]
    return x, y, values[5 * n :: 2], values[5 * n + 1 :: 2], vx, vy, values[2 * n : 3 * n]


@twin
def changed_bodies(before: bytes, after: bytes) -> set[int]:
    """Those whose values differ between two copies of a batch's buffer."""
    if before == after:
        return set()
    n = len(after) // 28
    places = compress(count(), map(ne, memoryview(before).cast("I"), memoryview(after).cast("I")))
    return {at // 2 if at < 2 * n else at - 2 * n if at < 3 * n else (at - 3 * n) // 2 % n for at in places}


@twin
def near_ray(
    buffer: memoryview, x: float, y: float, dx: float, dy: float, length: float, reach: float
) -> list[int]:
    """The bodies in a batch's buffer whose middles are within `reach` of a ray."""
    places = zip(*motion_in(buffer)[:2], strict=True)
    return [
        index
        for index, (at_x, at_y) in enumerate(places)
        if abs((at_x - x) * dy - (at_y - y) * dx) <= reach
        and -reach <= (at_x - x) * dx + (at_y - y) * dy <= length + reach
    ]


def _free(raw: Any) -> None:
    _live_worlds.discard(raw.id)
    raw.destroy()


def _filter(filter: Filter) -> Any:
    return b2.make_filter(category_bits=filter.groups, mask_bits=filter.hits, group_index=filter.number)


def _rotation(angle: float) -> Any:
    rotation = b2.Rot()
    rotation.c, rotation.s = math.cos(angle), math.sin(angle)
    return rotation
