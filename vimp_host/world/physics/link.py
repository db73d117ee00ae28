"""What the physics keeps for each entity that has a body."""

import math
from array import array
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from vimp_host.native import twin
from vimp_host.world.physics.box2d import Solid, motion_in
from vimp_host.world.physics.climbing import Footing
from vimp_host.world.shapes import Body, Shape, checked

# The largest coordinate, angle or speed that a mover may hold.
LIMIT = 10_000_000


class Mover(Protocol):
    x: float
    y: float
    angle: float
    vx: float
    vy: float
    spin: float
    z: float
    level: int


@dataclass(slots=True, eq=False)
class Link:
    """A mover, with its pose as the last step left it. Those with a lower `number` came earlier."""

    mover: Mover
    x: float
    y: float
    angle: float
    solid: Solid
    shape: Shape
    turns: bool
    footing: Footing
    body: Body
    number: int

    def teleport(self) -> None:
        """Takes the body to wherever the game has put its mover."""
        pose = read(self.mover, "x"), read(self.mover, "y"), read(self.mover, "angle")
        if pose != (self.x, self.y, self.angle):
            self.solid.place(*pose)
        self.x, self.y, self.angle = pose

    def velocity(self) -> tuple[float, float, float]:
        return read(self.mover, "vx"), read(self.mover, "vy"), read(self.mover, "spin")


@twin
def read_movers(links: Collection[Link], buffer: memoryview) -> None:
    """Follows those that the game has moved, and puts all their velocities in a `Batch`'s buffer."""
    velocities: list[float] = []
    spins = []
    for link in links:
        mover = link.mover
        velocities += mover.vx, mover.vy
        spins.append(mover.spin)
        if mover.x is not link.x or mover.y is not link.y or mover.angle is not link.angle:
            link.teleport()
    velocities += spins
    try:  # One call vouches for all the values; only if it fails is each looked at.
        is_sound = math.hypot(*velocities) <= LIMIT
    except (TypeError, ValueError, OverflowError):
        is_sound = False
    for link in () if is_sound else links:
        link.velocity()
    buffer[: len(velocities)] = array("f", velocities)


@twin
def write_movers(links: Collection[Link], buffer: memoryview) -> None:
    """Gives them the motion in a `Batch`'s buffer."""
    for link, x, y, cos, sin, vx, vy, spin in zip(links, *motion_in(buffer), strict=True):
        mover = link.mover
        mover.x = link.x = x
        mover.y = link.y = y
        mover.angle = link.angle = math.atan2(sin, cos) if link.turns else link.angle
        mover.vx, mover.vy, mover.spin = vx, vy, spin


def read(mover: object, name: str) -> float:
    """A field's number, or an error that names the field."""
    value = getattr(mover, name)
    if type(value) is float and -LIMIT <= value <= LIMIT:
        return value
    return checked(value, f"{type(mover).__name__}.{name}", -LIMIT, LIMIT)
