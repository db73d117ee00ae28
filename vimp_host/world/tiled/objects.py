"""Where a Tiled object or tile lies, and the corners of its shape."""

import math
from typing import NamedTuple

from vimp_host.world.tiled.formats.library import DIAGONAL, FLIP_SHIFT, HORIZONTAL, ID_MASK, VERTICAL, Library
from vimp_host.world.tiled.formats.model import MapObject
from vimp_host.world.tiled.outlines import Points

_CURVE_POINTS = 32


class Placed(NamedTuple):
    """An object's box in map pixels. It turns by `angle`, in degrees, about its top-left corner `x, y`."""

    x: float
    y: float
    width: float
    height: float
    angle: float

    def point(self, right: float, down: float) -> tuple[float, float]:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.x + right * cos - down * sin, self.y + right * sin + down * cos

    @property
    def centre(self) -> tuple[float, float]:
        return self.point(self.width / 2, self.height / 2)


def place(thing: MapObject, library: Library, x: float, y: float, stretch: float) -> Placed:
    """`x, y` is the origin of the object's layer."""
    box = Placed(x + thing.x, y + thing.y * stretch, thing.width, thing.height * stretch, thing.rotation)
    if not thing.gid & ID_MASK:
        return box
    tileset, (across, down) = library.find(thing.gid).tileset, library.size(thing.gid)
    width, height = box.width or across, box.height or down * stretch
    anchor = tileset.objectalignment.replace("unspecified", "bottomleft")
    right = 0 if "left" in anchor else width if "right" in anchor else width / 2
    below = 0 if "top" in anchor else height if "bottom" in anchor else height / 2
    corner = box.point(tileset.tileoffset.x - right, tileset.tileoffset.y * stretch - below)
    return Placed(*corner, width, height, box.angle)


def place_in_cell(gid: int, library: Library, step: int, stretch: float) -> Placed:
    """A tile's picture, from the top-left corner of its cell. It stands on the bottom-left one."""
    tileset, size = library.find(gid).tileset, library.size(gid)
    across, down = size[::-1] if gid >> FLIP_SHIFT & DIAGONAL else size
    width, height = (step, step) if tileset.tilerendersize == "grid" else (across, down * stretch)
    return Placed(tileset.tileoffset.x, tileset.tileoffset.y * stretch + step - height, width, height, 0)


def corners(thing: MapObject, box: Placed, stretch: float) -> Points:
    width, height = box.width, box.height
    if thing.polygon or thing.polyline:
        own = [(point.x, point.y * stretch) for point in thing.polygon or thing.polyline]
    elif thing.ellipse:
        own = _rounded(width, height, width / 2, height / 2)
    elif thing.capsule:
        radius = min(width, height / stretch) / 2
        own = _rounded(width, height, radius, radius * stretch)
    else:
        own = [(0, 0), (width, 0), (width, height), (0, height)]
    return [box.point(*corner) for corner in own]


def corners_on_tile(shape: MapObject, gid: int, library: Library, box: Placed) -> Points:
    """Those of a collision shape, flipped, scaled and turned with the tile that is drawn in `box`."""
    (width, height), flip, points = library.size(gid), gid >> FLIP_SHIFT, []
    for x, y in corners(shape, Placed(shape.x, shape.y, shape.width, shape.height, shape.rotation), 1):
        across, down = x / (width or 1), y / (height or 1)
        across, down = (down, across) if flip & DIAGONAL else (across, down)
        across, down = 1 - across if flip & HORIZONTAL else across, 1 - down if flip & VERTICAL else down
        points.append(box.point(across * box.width, down * box.height))
    return points


def _rounded(width: float, height: float, across: float, down: float) -> list[tuple[float, float]]:
    """A box whose corners are quarters of an ellipse with these radii."""
    points = []
    for index in range(_CURVE_POINTS):
        turn = math.tau * (index + 0.5) / _CURVE_POINTS
        cos, sin = math.cos(turn), math.sin(turn)
        x, y = width - across if cos > 0 else across, height - down if sin > 0 else down
        points.append((x + across * cos, y + down * sin))
    return points
