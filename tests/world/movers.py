"""Maps and movers for tests of physics and prediction. A tile is 10 units."""

from dataclasses import dataclass

from vimp_host.world.physics import Physics
from vimp_host.world.shapes import Body, Box
from vimp_host.world.terrain import Terrain

DT = 1 / 120
FALL_TIME = 0.35
HULL = Box(8, 6)
_TILES = {"#": 1, ">": 2, "=": 3, "+": 4, "<": 5, "v": 6, "^": 7}
_UPHILL = {">": "east", "<": "west", "v": "south", "^": "north"}


@dataclass(eq=False)
class Cart:
    x: float = 0.0
    y: float = 0.0
    angle: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    spin: float = 0.0
    z: float = 0.0
    level: int = 0


def drawn_map(*pictures, **more):
    """One picture a level: `#` wall, `=` floor, `+` railing, and arrows for ramps up from the ground."""
    ground, *upper = ([[_TILES.get(cell, 0) for cell in row] for row in each.split()] for each in pictures)
    data = {"step": 20, "scale": 0.5, "map": ground, "physicsStatic": [1]}
    if upper:
        data["levels"] = {
            str(n): {"map": grid, "floor": [3, 4], "walls": [4]} for n, grid in enumerate(upper, 1)
        }
        data["ramps"] = [{"tile": _TILES[a], "dir": way} for a, way in _UPHILL.items() if a in pictures[0]]
    return data | more


def crate(x, y, **more):
    """A 4 x 4 crate with its centre at a point in world units."""
    return {"position": [2 * x - 4, 2 * y - 4], "angle": 0, "width": 8, "height": 8, "density": 1} | more


YARD = drawn_map("################ " + "#..............# " * 10 + "################")

# The ramp spans x 30 to 60 and y 20 to 40. The deck goes on to x 100, with railings north and south.
BRIDGE = drawn_map(
    """
    ################
    #..............#
    #..>>>.........#
    #..>>>.........#
    #..............#
    #..............#
    ################
    """,
    """
    ................
    ......++++......
    ......====......
    ......====......
    ......++++......
    ................
    ................
    """,
)


def physics_on(data, *movers, body=None, shape=HULL, turns=True):
    physics = Physics(Terrain(data), DT, FALL_TIME)
    for mover in movers:
        physics.add(mover, body or Body(), shape, turns)
    return physics


def run(physics, seconds):
    for _ in range(round(seconds / DT)):
        physics.step()
