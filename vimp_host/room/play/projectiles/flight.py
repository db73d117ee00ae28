"""One projectile's course, and where a wall ends it. Times are seconds of the round's play."""

import math
from dataclasses import dataclass

from vimp_host.world.terrain import Terrain

_SAG = 1 / 32
"""How far, in tiles, an arc may be from the straight pieces that are tested against walls."""
_SHORTEST_PIECE = 1 / 120


@dataclass(slots=True)
class FlightClock:
    now: float = 0.0
    frame: float = 0.0
    """When hits were last judged."""


@dataclass(slots=True, eq=False)
class Flight:
    clock: FlightClock
    start: complex
    velocity: complex
    gravity: float
    level: int
    born: float
    expires: float
    radius: float
    ends: float = 0.0
    wall: tuple[complex, complex] | None = None
    """If it ends at one: the last point before it, and the first in it."""

    def place_at(self, time: float) -> complex:
        age = time - self.born
        return self.start + (self.velocity + 0.5j * self.gravity * age) * age

    def velocity_at(self, time: float) -> complex:
        return self.velocity + 1j * self.gravity * (time - self.born)

    @property
    def time(self) -> float:
        return min(self.clock.now, self.ends)

    @property
    def x(self) -> float:
        return self.place_at(self.time).real

    @property
    def y(self) -> float:
        return self.place_at(self.time).imag

    @property
    def vx(self) -> float:
        return self.velocity.real

    @property
    def vy(self) -> float:
        return self.velocity_at(self.time).imag

    @property
    def angle(self) -> float:
        return math.atan2(self.vy, self.vx)

    def trace(self, terrain: Terrain) -> None:
        """Finds when it `ends`, from now on."""
        time, here = self.clock.now, self.place_at(self.clock.now)
        piece = math.sqrt(8 * _SAG * terrain.step / abs(self.gravity)) if self.gravity else math.inf
        while time < self.expires:
            later = min(time + max(piece, _SHORTEST_PIECE), self.expires)
            way = self.place_at(later) - here
            angle, length = math.atan2(way.imag, way.real), abs(way)
            free = terrain.wall_distance(here.real, here.imag, angle, length, self.level)
            if free < length:
                self.ends = time + (later - time) * free / length
                face, hair = here + way * (free / length), way * (terrain.step * 1e-6 / length)
                self.wall = face - hair, face + hair
                return
            time, here = later, here + way
        self.ends, self.wall = self.expires, None
