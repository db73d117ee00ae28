"""The projectiles of one class. Their courses are also kept in an array, so that all fly at once."""

import cmath
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vimp_host.game.projectile import MAX_LIFETIME, MAX_SPEED, Projectile, default_of, radius_of
from vimp_host.room.play.entities import Group, row_reader
from vimp_host.room.play.projectiles.flight import Flight, FlightClock
from vimp_host.wire.flight import COURSE_FIELDS, NO_COURSE, course_places
from vimp_host.wire.schema import Block
from vimp_host.wire.table import Table
from vimp_host.world.physics.link import LIMIT
from vimp_host.world.shapes import checked
from vimp_host.world.terrain import Terrain

_FIRST_IDS = 1024
_RANGES = dict.fromkeys(("x", "y", "angle"), (-LIMIT, LIMIT)) | {
    "speed": (0, MAX_SPEED),
    "lifetime": (0, MAX_LIFETIME),
    "level": (0, 255),
}
_COURSE = np.dtype(
    [
        ("start", complex),
        ("velocity", complex),
        *((name, float) for name in ("born", "ends", "radius", "lag")),
    ]
)


class Sweeps(NamedTuple):
    """The stretch that each projectile has flown since the last frame."""

    ids: NDArray[Any]
    start: NDArray[Any]
    end: NDArray[Any]
    since: NDArray[Any]
    until: NDArray[Any]
    radius: NDArray[Any]
    lag: NDArray[Any]
    """How many seconds ago its shooter's screen has the targets."""
    ended: list[int]
    """The ids of those that have met a wall or run out of time."""


class ProjectileGroup(Group):
    kind: type[Projectile]
    live: dict[int, Any]

    def __init__(self, kind: type[Projectile], block: Block, clock: FlightClock) -> None:
        super().__init__(kind, block, 0, lags=False)
        self._clock, self._speed = clock, default_of(kind, "speed")
        self._ids = _FIRST_IDS
        self._courses = np.zeros(_FIRST_IDS, _COURSE)
        self._read = row_reader([field.name for field in block.fields[: -len(COURSE_FIELDS)]])
        self._has_fields = len(block.fields) > len(COURSE_FIELDS) + len(kind._color_fields)
        self._flights: dict[int, Flight] = {}
        self.shots: dict[Any, dict[int, int]] = {}
        """By shooter and id, the `_shot` of each that is in flight."""
        self._shooters: dict[int, Any] = {}

    def launch(self, it: Any, terrain: Terrain, lag: float, shot: int) -> None:
        given, now = vars(it), self._clock.now
        values = given["x"], given["y"], given["angle"], it.speed, it.lifetime, it.level
        x, y, angle, speed, lifetime, level = values if _are_sound(*values) else self._checked(values)
        radius = radius_of(self.shape_of(it))
        velocity, gravity = cmath.rect(speed, angle), self.kind.gravity
        flight = Flight(
            self._clock, complex(x, y), velocity, gravity, int(level), now, now + lifetime, radius
        )
        flight.trace(terrain)
        self.add(it, None, now)
        it._flight = self._flights[it.id] = flight
        self._touched[it.id] = self._order[it.id]
        if it.id >= len(self._courses):
            self._courses = np.resize(self._courses, self._ids)
        self._courses[it.id] = flight.start, velocity, now, flight.ends, radius, lag
        if it.player:
            self.shots.setdefault(it.player, {})[it.id], self._shooters[it.id] = shot, it.player

    def remove(self, entity: Any) -> None:
        """It stays where it was, so it can be added again."""
        flight = self._flights.pop(entity.id)
        time = flight.time
        place = flight.wall[0] if flight.wall and time == flight.ends else flight.place_at(time)
        velocity = flight.velocity_at(time)
        if shooter := self._shooters.pop(entity.id, None):
            del self.shots[shooter][entity.id]
            if not self.shots[shooter]:
                del self.shots[shooter]
        vars(entity).update(
            _flight=None,
            x=place.real,
            y=place.imag,
            vx=velocity.real,
            vy=velocity.imag,
            angle=cmath.phase(velocity),
        )
        super().remove(entity)

    def retrace(self, terrain: Terrain) -> None:
        """The walls have changed. One that has met a wall already has still met it."""
        for id, flight in self._flights.items():
            if flight.ends > self._clock.now:
                flight.trace(terrain)
                self._courses["ends"][id] = flight.ends

    def sweeps(self) -> Sweeps:
        ids = np.fromiter(self.live, int, len(self.live))
        courses = self._courses[ids]
        since, until = (
            np.maximum(courses["born"], self._clock.frame),
            np.minimum(courses["ends"], self._clock.now),
        )
        start, end = self._places(courses, since), self._places(courses, until)
        return Sweeps(
            ids,
            start,
            end,
            since,
            until,
            courses["radius"],
            courses["lag"],
            ids[until == courses["ends"]].tolist(),
        )

    def places(self, ids: list[int]) -> NDArray[Any]:
        """At the last frame, as rows of x and y."""
        return self._places(self._courses[ids], self._clock.frame).view(float).reshape(-1, 2)

    def _checked(self, values: tuple[Any, ...]) -> list[float]:
        pairs = zip(_RANGES.items(), values, strict=True)
        return [checked(value, f"{self.kind.__name__}.{name}", *limits) for (name, limits), value in pairs]

    def _places(self, courses: NDArray[Any], time: Any) -> NDArray[Any]:
        age = time - courses["born"]
        return courses["start"] + (courses["velocity"] + 0.5j * self.kind.gravity * age) * age  # type: ignore[no-any-return]

    def _open_grid(self) -> None:
        """They move with no write that a grid could follow."""

    def _read_all(self) -> Table:
        """The last frame's rows, with those that have come, gone or changed a field of their own."""
        read, live, before = self._read, self.live, self._last_frame
        changes = {id: None for id in self._touched if id in before.rows and id not in live}
        suspects = live if self._has_fields else [id for id in self._touched if id in live]
        rows, flights = before.rows, self._flights.copy()
        altered = {id: row for id in suspects if (row := read(live[id]) + NO_COURSE) != rows.get(id)}
        time, speed = self._clock.frame, self._speed

        def course_of(id: int) -> tuple[int, ...]:
            flight = flights[id]
            return course_places(flight.place_at(time), flight.velocity_at(time), speed, flight.level)

        table = before.after(altered | changes)
        table.course_of = course_of
        return table


def _are_sound(x: Any, y: Any, angle: Any, speed: Any, lifetime: Any, level: Any) -> bool:
    """A quick test for the usual launch. Only if it fails is each value looked at."""
    try:
        is_in_range = 0 <= speed <= MAX_SPEED and 0 <= lifetime <= MAX_LIFETIME and 0 <= level <= 255
        return is_in_range and type(speed + lifetime + 0.0) is float and math.hypot(x, y, angle) <= LIMIT
    except (TypeError, OverflowError):
        return False
