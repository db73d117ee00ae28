"""Puts objects and the collision shapes of tiles into a plan."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vimp_host.world.maps.report import MapError, Report
from vimp_host.world.tiled.convention import Meaning
from vimp_host.world.tiled.formats.library import ID_MASK, Library
from vimp_host.world.tiled.formats.model import MapObject
from vimp_host.world.tiled.names import Reading, is_only_touched
from vimp_host.world.tiled.objects import Placed, corners, corners_on_tile, place_in_cell
from vimp_host.world.tiled.outlines import Outline, Points
from vimp_host.world.tiled.plan import Plan
from vimp_host.world.tiled.project import Classes

_MAX_COST = 250_000_000
_BY_SHAPES = "collision shapes"
_ON_EDGE = "a line on the edge between cells blocks nothing; to make a wall, move it into the cells"


class Solids:
    def __init__(
        self, plan: Plan, library: Library, classes: Classes, step: int, stretch: float, report: Report
    ) -> None:
        self._plan, self._library, self._classes, self._report = plan, library, classes, report
        self._step, self._stretch = step, stretch
        self._cost = 0

    def meaning_of(self, outer: Meaning, gid: int) -> Meaning:
        """What a tile is, in a layer that means `outer`."""
        tile = self._library.find(gid).tile
        meaning = outer.inner(tile, self._classes)
        if meaning.role == "wall" and outer.reading == Reading(None):
            # A layer called "No collision" is there for tiles that would otherwise block.
            return replace(outer, properties=meaning.properties)
        if meaning.role is None and not meaning.why:
            shaped = meaning.solid(True, _BY_SHAPES)
            return shaped if any(self._shapes(shaped, gid)) else meaning
        return meaning

    def follows_shapes(self, meaning: Meaning, gid: int) -> bool:
        return meaning.role == "wall" and bool(gid & ID_MASK) and any(self._shapes(meaning, gid))

    def add_object(self, thing: MapObject, meaning: Meaning, box: Placed) -> None:
        rows, columns = map(range, self._plan.shape)
        parts = [(thing, meaning, corners(thing, box, self._stretch))]
        if self.follows_shapes(meaning, thing.gid):
            parts = list(self._placed_shapes(meaning, thing.gid, box))
        for shape, own, points in parts:
            outline = self._outline(shape, own, points, rows, columns)
            tiles = outline.cells().astype(np.uint8) * self._plan.tile_for(own)
            self._plan.paint(meaning.level(), outline.columns.start, outline.rows.start, tiles)

    def add_tiles(
        self,
        gid: int,
        meaning: Meaning,
        columns: NDArray[np.intp],
        rows: NDArray[np.intp],
        shift: tuple[float, float],
    ) -> None:
        """A tile with shapes, at each of its cells. `shift` is how far its layer lies off the grid."""
        box = place_in_cell(gid, self._library, self._step, self._stretch)
        box = box._replace(x=box.x + shift[0], y=box.y + shift[1])
        reach = [range(-side, side) for side in self._plan.shape]
        filled: dict[tuple[int, int, int], None] = {}
        for shape, own, points in self._placed_shapes(meaning, gid, box):
            outline, tile = self._outline(shape, own, points, *reach), self._plan.tile_for(own)
            cells = np.argwhere(outline.cells()) + np.array([outline.rows.start, outline.columns.start])
            self._charge(meaning, len(cells) * (len(rows) + 1000))
            filled |= dict.fromkeys((down, right, tile) for down, right in cells.tolist())
        if not filled and meaning.why != _BY_SHAPES:
            filled[0, 0, self._plan.tile_for(meaning)] = None
        for down, right, tile in filled:
            self._plan.paint_cells(meaning.level(), columns + right, rows + down, tile)

    def _shapes(self, meaning: Meaning, gid: int) -> Iterator[tuple[MapObject, Meaning]]:
        """A shape may be a ledge or opt out, like any object. A point is a marker, and a speck a slip."""
        for shape in self._library.shapes(gid):
            self._charge(meaning, 200)
            own = meaning.inner(shape, self._classes).on_level(meaning.level())
            has_extent = max(shape.width, shape.height) >= 1 or shape.polygon or shape.polyline
            if has_extent and own.role in ("wall", "ledge") and not _is_sensor(shape, own):
                yield shape, own

    def _placed_shapes(
        self, meaning: Meaning, gid: int, box: Placed
    ) -> Iterator[tuple[MapObject, Meaning, Points]]:
        for shape, own in self._shapes(meaning, gid):
            yield shape, own, corners_on_tile(shape, gid, self._library, box)

    def _outline(
        self, shape: MapObject, meaning: Meaning, points: Points, rows: range, columns: range
    ) -> Outline:
        if meaning.role == "ledge" and shape.polyline:
            # A ledge is the top of a cell, so a line drawn there is in the cell below.
            points = [(x, y + self._step / 4) for x, y in points]
        in_cells = [(x / self._step, y / self._step) for x, y in points]
        outline = Outline(in_cells, not shape.polyline, rows, columns)
        self._charge(meaning, outline.cost)
        if outline.follows_an_edge:
            self._report.warn(meaning.where, _ON_EDGE)
        return outline

    def _charge(self, meaning: Meaning, cost: int) -> None:
        self._cost += cost
        if self._cost > _MAX_COST:
            raise MapError(f"{meaning.where}: too many large walls, ramps and shapes; paint them as tiles")


def _is_sensor(shape: MapObject, meaning: Meaning) -> bool:
    is_flagged = any(meaning.flag(name, False) for name in ("sensor", "issensor", "istrigger"))
    return is_flagged or is_only_touched(shape.name) or is_only_touched(shape.kind)
