"""Gathers a Tiled map's spawn points."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vimp_host.world.maps.regions import main_area
from vimp_host.world.maps.report import MapError, Report, cell_name
from vimp_host.world.maps.text import ANY_TEAM, facing_centre
from vimp_host.world.tiled.convention import Meaning
from vimp_host.world.tiled.formats.model import MapObject
from vimp_host.world.tiled.names import read_name
from vimp_host.world.tiled.objects import Placed
from vimp_host.world.tiled.plan import Plan

# No room seats more, so a large painted zone is thinned out.
_MAX_LOOSE = 255
_MAX_COMPARISONS = 5_000_000
_STRAY = "is beyond the map's edge, so {} is used; move it, or give the map the property bounded = false"
_NONE = 'there are none, so players start {}; add point objects to a layer named "Spawns"'


class Spawns:
    """A point is loose if it is a tile or a word such as "start". It says where, and not how many."""

    def __init__(self, plan: Plan, step: int, report: Report) -> None:
        self._plan, self._step, self._report = plan, step, report
        self._teams: dict[str, list[list[float]]] = {}
        self._loose_objects: list[tuple[str, Meaning, Placed]] = []
        self._tiles: list[tuple[Meaning, NDArray[np.intp], NDArray[np.intp]]] = []

    def add_object(self, thing: MapObject, meaning: Meaning, box: Placed) -> None:
        is_firm, own = bool(meaning.reading and meaning.reading.is_firm), read_name(thing.name)
        team = "" if own and (own.is_firm or not is_firm) else thing.name
        if is_firm:
            self._add(team, meaning, box)
        else:
            self._loose_objects.append((team, meaning, box))

    def add_tiles(self, meaning: Meaning, columns: NDArray[np.intp], rows: NDArray[np.intp]) -> None:
        self._tiles.append((meaning, columns, rows))

    def finish(self, is_bounded: bool) -> dict[str, Any]:
        """Its keys of the map object. The walls must be complete."""
        firm = sum(map(len, self._teams.values()))
        loose = [*self._loose_objects, *self._open_tiles()]
        for team, meaning, box in loose[:: len(loose) // (_MAX_LOOSE + 1) + 1]:
            self._add(team, self._harmless(meaning), box)
        points = [point for team in self._teams.values() for point in team]
        if is_bounded:
            self._bring_in([point for point in points if not self._cell(point)])
        # With so few points, the host may have to choose more.
        if firm < 2:
            self._choose_area(list(filter(None, map(self._cell, points))))
        return {"respawns": self._teams, **({"shareSpawns": True} if loose else {})}

    def _cell(self, point: list[float]) -> tuple[int, int] | None:
        row, column = math.floor(point[1] / self._step), math.floor(point[0] / self._step)
        rows, columns = self._plan.shape
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def _bring_in(self, strays: list[list[float]]) -> None:
        """The closed edge would lock out whoever started beyond it."""
        if not strays:
            return
        cells = np.argwhere(main_area(self._plan.is_open, self._plan.is_painted))
        if not len(cells):
            return
        # A sample keeps the work bounded.
        cells = cells[:: len(cells) * len(strays) // _MAX_COMPARISONS + 1]
        centres = (cells[:, ::-1] + 0.5) * self._step
        for point in strays:
            nearest = np.hypot(*(centres - point[:2]).T).argmin()
            self._report.warn(
                f"the spawn point at {point[0]:g}, {point[1]:g}", _STRAY.format(cell_name(*cells[nearest]))
            )
            point[:2] = centres[nearest].tolist()

    def _add(self, team: str, meaning: Meaning, box: Placed) -> None:
        (x, y), (rows, columns), step = box.centre, self._plan.shape, self._step
        inwards = facing_centre(x, y, columns * step, rows * step)
        point = [round(x, 2), round(y, 2), meaning.number("angle", box.angle or inwards)]
        if "level" in meaning.properties:
            point.append(meaning.level())
        self._teams.setdefault(str(meaning.properties.get("team") or team or ANY_TEAM), []).append(point)

    def _harmless(self, meaning: Meaning) -> Meaning:
        """A spawner's `level` may be that of its monsters, which is no reason to refuse the map."""
        try:
            meaning.number("angle", 0)
            if meaning.level() < self._plan.level_count:
                return meaning
            problem = f"{meaning.where}: the map has no level {meaning.level()}"
        except MapError as error:
            problem = str(error)
        self._report.warn(problem, "the spawn point's angle and level are ignored")
        return Meaning(properties={"team": meaning.properties.get("team")})

    def _open_tiles(self) -> list[tuple[str, Meaning, Placed]]:
        found, step, (height, width) = [], self._step, self._plan.shape
        is_open = self._plan.is_open
        for meaning, columns, rows in self._tiles:
            fits = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
            if not meaning.level():
                fits[fits] = is_open[rows[fits], columns[fits]]
            if not fits.any():
                self._report.warn(
                    meaning.where, "its spawn tiles are in walls or off the map, so none is used"
                )
            cells = np.column_stack([columns, rows])[fits]
            for column, row in cells[:: len(cells) // (_MAX_LOOSE + 1) + 1].tolist():
                found.append(("", meaning, Placed(column * step, row * step, step, step, 0)))
        return found

    def _choose_area(self, marks: list[tuple[int, int]]) -> None:
        area = main_area(self._plan.is_open, self._plan.is_painted, marks)
        self._plan.keep_to(area)
        if not self._teams:
            rows, columns = np.flatnonzero(area.any(axis=1)), np.flatnonzero(area.any(axis=0))
            place = "anywhere"
            if len(rows):
                first, last = cell_name(rows[0], columns[0]), cell_name(rows[-1], columns[-1])
                place = f"in the area of {area.sum():,} tiles from {first} to {last}"
            self._report.warn("spawn points", _NONE.format(place))
