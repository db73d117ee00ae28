"""Goes through a Tiled map's layers and gives each thing its place in the map object."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vimp_host.spelling import did_you_mean
from vimp_host.world.maps import limits
from vimp_host.world.maps.report import MapError, Report, show
from vimp_host.world.maps.text import CRATE_PHYSICS
from vimp_host.world.tiled.art import Art
from vimp_host.world.tiled.convention import Meaning, Sheet, flatten, with_stand_ins
from vimp_host.world.tiled.formats.cells import Bounds, Gids, Patch, bounds, declared_tiles, read_layer
from vimp_host.world.tiled.formats.library import ID_MASK, Library
from vimp_host.world.tiled.formats.model import MapObject, TiledMap, validate
from vimp_host.world.tiled.names import is_only_touched
from vimp_host.world.tiled.objects import Placed, place
from vimp_host.world.tiled.plan import EMPTY, Plan
from vimp_host.world.tiled.project import Classes, find_classes
from vimp_host.world.tiled.solids import Solids
from vimp_host.world.tiled.spawns import Spawns
from vimp_host.world.tiled.survey import Survey

_MAP_NUMBERS = ("scale", "levelHeight")
_LAYER_TYPES = ("tilelayer", "objectgroup", "imagelayer")
_MARKER_TILES = 4
_NO_WALLS = 'there are none; name a layer "Walls", or list the layers that block in the config\'s solidLayers'
_ALL_WALLS = "they fill the map; see why with `vimp-host map check`, and open a layer with solidLayers"


def import_tiled(
    document: Mapping[str, Any], path: Path, solid: Mapping[str, bool], survey: Survey
) -> tuple[dict[str, Any], dict[str, Path], list[str]]:
    """The map object, its images and warnings. `solid` overrules the map, by a layer's name."""
    if (orientation := document.get("orientation", "orthogonal")) != "orthogonal":
        raise MapError(
            f"{path}: the orientation is {show(orientation)}, and only orthogonal maps can be played"
        )
    tiled, report = validate(TiledMap, document, path), Report()
    try:
        classes = find_classes(path, report)
        sheets = list(flatten(tiled.layers, classes, {name.lower(): it for name, it in solid.items()}))
        survey.describe(sheets, classes.path)
        sheets = with_stand_ins([sheet for sheet in sheets if sheet.layer.type != "group"])
        _check_limits(tiled, sheets)
        library = Library(tiled.tilesets, path, report)
        data = _Importer(tiled, sheets, library, classes, report, survey).run()
        return data, library.images, report.warnings
    except MapError as error:
        raise MapError(*(f"{path}: {problem}" for problem in error.problems)) from None
    except OSError as error:
        raise MapError(f"{path}: cannot read a file that it names: {error.strerror}") from None


def _check_limits(tiled: TiledMap, sheets: Sequence[Sheet]) -> None:
    if not tiled.infinite and (problem := limits.size_problem(tiled.width, tiled.height)):
        raise MapError(problem)
    _check_count(len(sheets), limits.MAX_LAYERS, "layers")
    _check_count(sum(len(sheet.layer.objects) for sheet in sheets), limits.MAX_OBJECTS, "objects")
    _check_count(
        sum(declared_tiles(sheet.layer) for sheet in sheets),
        limits.MAX_LAYER_TILES,
        "tiles in all its layers",
    )


def _check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise MapError(f"has {count:,} {what}; the limit is {limit:,}")


class _Importer:
    def __init__(
        self,
        tiled: TiledMap,
        sheets: Sequence[Sheet],
        library: Library,
        classes: Classes,
        report: Report,
        survey: Survey,
    ) -> None:
        self.tiled, self.sheets, self.library, self.classes = tiled, sheets, library, classes
        self.report, self.survey = report, survey
        self.step = tiled.tilewidth
        self.patches: list[Patch | None] = []
        area = 0
        for sheet in sheets:
            patch = read_layer(sheet.layer, tiled.infinite) if sheet.layer.type == "tilelayer" else None
            # Small chunks that lie far apart make a large grid.
            area += patch.gids.size if patch else 0
            _check_count(area, limits.MAX_LAYER_TILES, "tiles in all its layers")
            self.patches.append(patch)
        painted = [patch for patch in self.patches if patch]
        self.bounds = (
            bounds(painted) if tiled.infinite and painted else Bounds(0, 0, tiled.width, tiled.height)
        )
        if problem := limits.size_problem(*self.bounds[2:]) if all(self.bounds[2:]) else "has no tiles":
            raise MapError(problem)
        self.art, self.plan = Art(tiled, library), Plan(self.bounds.columns, self.bounds.rows, report)
        self.solids = Solids(self.plan, library, classes, self.step, self.art.stretch, report)
        self.spawns = Spawns(self.plan, self.step, report)
        self.crates: list[dict[str, Any]] = []

    def run(self) -> dict[str, Any]:
        for sheet, patch in zip(self.sheets, self.patches, strict=True):
            x = sheet.x - self.bounds.column * self.step
            y = sheet.y * self.art.stretch - self.bounds.row * self.step
            if sheet.layer.type not in _LAYER_TYPES:
                problem = f"has the unknown type {show(sheet.layer.type)}, so no tiles are read from it"
                self.report.warn(sheet.meaning.where, problem + did_you_mean(sheet.layer.type, _LAYER_TYPES))
            if patch:
                self._add_tiles(sheet, patch, x + patch.column * self.step, y + patch.row * self.step)
            elif sheet.layer.objects:
                self._add_objects(sheet, x, y)
            elif sheet.layer.image:
                self._add_picture(sheet, x, y)
            else:
                self.survey.count(replace(sheet.meaning, role=None, why=""), "tile", 0)
        walls = self.plan.walls()
        for level, mask in walls.items() if self.library.lacks_images else ():
            self.art.add_plain_walls(level, mask)
        if not walls:
            self.report.warn("walls", _NO_WALLS)
        elif not self.plan.is_open.any():
            self.report.warn("walls", _ALL_WALLS)
        own = Meaning().inner(self.tiled, self.classes)
        is_bounded = own.flag("bounded", True)
        starts = self.spawns.finish(is_bounded)
        data = {"step": self.step, **self.plan.to_json(), **starts, "physicsDynamic": self.crates}
        data |= {name: own.number(name, 1) for name in _MAP_NUMBERS if name.lower() in own.properties}
        data["bounded"] = is_bounded
        game = _game_data(self.classes.properties(self.tiled), _MAP_NUMBERS)
        return data | {
            key: value for key, value in {"art": self.art.to_json(), "game": game}.items() if value
        }

    def _add_tiles(self, sheet: Sheet, patch: Patch, x: float, y: float) -> None:
        distinct = _distinct(patch.gids)
        _check_count(len(distinct), limits.MAX_DISTINCT_TILES, f"different tiles in {sheet.meaning.where}")
        gids, cells = distinct.tolist(), np.searchsorted(distinct, patch.gids)
        level, column, row = sheet.meaning.level(), round(x / self.step), round(y / self.step)
        tiles, singled_out = np.full(len(gids), EMPTY, np.uint8), {}
        for index, (gid, count) in enumerate(zip(gids, np.bincount(cells.ravel()).tolist(), strict=True)):
            if not gid & ID_MASK:
                continue
            meaning = self.solids.meaning_of(sheet.meaning, gid)
            # The layer decides the level, whatever its tiles say.
            meaning = meaning.on_level(level)
            if meaning.role == "crate":
                self.report.warn(meaning.where, "its tiles are only drawn; crates must be objects")
                meaning = replace(meaning, role=None, why="")
            self.survey.count(meaning, "tile", count)
            if meaning.role == "spawn" or self.solids.follows_shapes(meaning, gid):
                singled_out[index], meaning = meaning, replace(meaning, role=None)
            tiles[index] = self.plan.tile_for(meaning)
        self.plan.paint(level, column, row, tiles[cells])
        shift = x - column * self.step, y - row * self.step
        for index, rows, columns in _places(cells, list(singled_out)):
            if (meaning := singled_out[index]).role == "spawn":
                self.spawns.add_tiles(meaning, columns + column, rows + row)
            else:
                self.solids.add_tiles(gids[index], meaning, columns + column, rows + row, shift)
        if sheet.opacity:
            self.art.add_grid(sheet, x, y, gids, cells)
            if not level and not is_only_touched(sheet.layer.name):
                self.plan.note_picture(column, row, patch.gids != 0)

    def _add_picture(self, sheet: Sheet, x: float, y: float) -> None:
        self.survey.count(replace(sheet.meaning, role=None, why=""), "picture")
        if sheet.opacity:
            self.art.add_picture(sheet, x, y)
            _, width, height = self.library.image(sheet.layer, self.library.folder)
            rows, columns = round(height * self.art.stretch / self.step), round(width / self.step)
            cells = np.broadcast_to(True, (min(rows, 2**16), min(columns, 2**16)))
            self.plan.note_picture(round(x / self.step), round(y / self.step), cells)

    def _add_objects(self, sheet: Sheet, x: float, y: float) -> None:
        sprites = []
        for thing in map(self.library.with_template, sheet.layer.objects):
            tile = self.library.find(thing.gid).tile if thing.gid & ID_MASK else None
            outer = self.solids.meaning_of(sheet.meaning, thing.gid) if tile else sheet.meaning
            meaning = replace(outer, object=thing.id).inner(thing, self.classes, tile)
            box = place(thing, self.library, x, y, self.art.stretch)
            if max(box.width, box.height) <= _MARKER_TILES * self.step and not (
                thing.polygon or thing.polyline
            ):
                meaning = meaning.or_marker(thing)
            self.survey.count(meaning, "object", id=thing.id)
            if meaning.role == "spawn":
                self.spawns.add_object(thing, meaning, box)
            elif meaning.role == "crate":
                self._add_crate(thing, meaning, box)
            elif meaning.role:
                self.solids.add_object(thing, meaning, box)
            is_marker = meaning.role == "spawn" and meaning.reading and meaning.reading.is_firm
            if tile and thing.visible and sheet.opacity and meaning.role != "crate" and not is_marker:
                sprites.append((thing.y, [self.art.index(thing.gid), *(round(part, 2) for part in box)]))
        if sheet.layer.draworder == "topdown":
            sprites.sort(key=lambda sprite: sprite[0])
        self.art.add_sprites(sheet, [sprite for _, sprite in sprites])

    def _add_crate(self, thing: MapObject, meaning: Meaning, box: Placed) -> None:
        if not (box.width and box.height):
            box = Placed(*box.point(-self.step / 2, -self.step / 2), self.step, self.step, box.angle)
        crate: dict[str, Any] = {
            "position": [round(box.x, 2), round(box.y, 2)],
            "angle": box.angle,
            "width": box.width,
            "height": box.height,
            "level": meaning.level(),
            **{name: meaning.number(name, default) for name, default in CRATE_PHYSICS.items()},
        }
        if thing.gid & ID_MASK:
            crate["tile"] = self.art.index(thing.gid)
        if game := _game_data(self.classes.properties(thing), ("level", *CRATE_PHYSICS)):
            crate["game"] = game
        self.crates.append(crate)


def _distinct(gids: Gids) -> Gids:
    # Sorting lets other threads run, where `np.unique` may not.
    ordered = np.sort(gids, axis=None)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


def _places(
    cells: NDArray[np.intp], wanted: Sequence[int]
) -> Iterator[tuple[int, NDArray[np.intp], NDArray[np.intp]]]:
    """Each wanted value, with its rows and columns. One sort serves for any number of them."""
    if wanted:
        order = np.argsort(cells, axis=None, kind="stable")
        ordered = cells.ravel()[order]
        for value in wanted:
            start, end = np.searchsorted(ordered, [value, value + 1])
            yield value, *np.divmod(order[start:end], cells.shape[1])


def _game_data(properties: Mapping[str, Any], used: Sequence[str]) -> dict[str, Any]:
    """The properties that mean nothing to the host, which are left for the game."""
    taken = {name.lower() for name in used}
    game = {name: value for name, value in properties.items() if name.lower() not in taken}
    try:
        json.dumps(game, allow_nan=False)
    except ValueError:
        raise MapError(f"a property holds a number that is not finite: {show(game)}") from None
    return game
