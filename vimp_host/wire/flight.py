"""A projectile's course in a row. It is sent as it stands at the frame in which a client gets the row."""

import cmath
import math

from vimp_host.wire.fields import F32, I16, U8, U16

COURSE_FIELDS = {"x": F32, "y": F32, "_heading": I16, "_boost": F32, "level": U8, "_shot": U16}
"""They end the row. `_boost` is its speed less its class's, and only its shooter is told `_shot`."""
HEADING_STEP = math.tau / 2**14
NO_COURSE = (0,) * len(COURSE_FIELDS)
UNFORESEEN = 1
"""The `_shot` of one that no trigger fired."""


def shot_number(count: int, pellet: int, pellets: int) -> int:
    """The `_shot` of a triggered one, by which a browser knows what it has shown already."""
    return UNFORESEEN + 1 + count % 256 * pellets + pellet


def course_places(place: complex, velocity: complex, speed: float, level: int) -> tuple[int, ...]:
    """The `COURSE_FIELDS` as the sync format counts them. `speed` is its class's."""
    heading, boost = round(cmath.phase(velocity) / HEADING_STEP), round(100 * (abs(velocity) - speed))
    return round(100 * place.real), round(100 * place.imag), heading, boost, level, 0
