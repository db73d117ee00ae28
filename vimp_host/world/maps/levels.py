"""Reads the ground and the upper levels of a map, and checks that they fit together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from vimp_host.world.maps.grids import Mask, Tiles, first_cells
from vimp_host.world.maps.limits import MAX_LEVELS, size_problem
from vimp_host.world.maps.report import MAX_TILE_ID, Report, cell_name, is_number, is_tile_id, show

_LEVEL_KEYS = ("map", "floor", "walls", "layers", "volumes", "colors")
_NO_TILE = MAX_TILE_ID + 1


@dataclass(frozen=True)
class Level:
    prefix: str  # of its keys, in messages
    table: Mapping[str, Any]
    tiles: Tiles
    wall_ids: list[int]
    walls: Mask
    floor: Mask

    @property
    def walkable(self) -> Mask:
        return self.floor & ~self.walls


def level_tables(data: Mapping[str, Any], report: Report) -> list[dict[str, Any]]:
    """The objects that describe each level, the ground first."""
    upper = report.table("levels", data.get("levels"))
    if len(upper) >= MAX_LEVELS:
        report.error(
            "levels", f"a map has at most {MAX_LEVELS} levels, ground included, not {len(upper) + 1}"
        )
    keys = [str(number) for number in range(1, len(upper) + 1)]
    for key in sorted(upper.keys() - keys):
        report.error(f"levels.{key}", 'level keys must run "1", "2", ... without gaps')
    tables = [report.table(f"levels.{key}", upper.get(key), _LEVEL_KEYS) for key in keys[: MAX_LEVELS - 1]]
    return [dict(data), *tables]


def read_levels(tables: Sequence[Mapping[str, Any]], report: Report) -> list[Level] | None:
    """None if a grid is unusable, which leaves nothing to check cell by cell."""
    levels = []
    lengths = _row_lengths("map", tables[0].get("map"), report)
    if lengths and min(lengths) < max(lengths):
        short = lengths.index(min(lengths))
        report.warn(f"map[{short}]", f"has {lengths[short]} of {max(lengths)} tiles; the rest is open ground")
    for number, table in enumerate(tables):
        prefix = f"levels.{number}." if number else ""
        wall_key = "walls" if number else "physicsStatic"
        wall_ids = report.tile_ids(prefix + wall_key, table.get(wall_key))
        floor_ids = report.tile_ids(prefix + "floor", table.get("floor")) if number else wall_ids
        for tile in sorted(set(wall_ids) - set(floor_ids)):
            report.error(prefix + "walls", f"tile {tile} must also be in {prefix}floor")
        if lengths is None or (
            number and not _fits_ground(prefix + "map", table.get("map"), lengths, report)
        ):
            continue
        tiles = _read_tiles(prefix + "map", table["map"], max(lengths), report)
        floor = np.isin(tiles, floor_ids) if number else np.ones(tiles.shape, bool)
        levels.append(Level(prefix, table, tiles, wall_ids, np.isin(tiles, wall_ids), floor))
    return levels if len(levels) == len(tables) else None


def _row_lengths(where: str, grid: object, report: Report) -> list[int] | None:
    if not isinstance(grid, list | tuple) or not grid:
        report.expected(where, "a list of rows of tile ids", grid)
        return None
    if problem := size_problem(len(grid[0]) if isinstance(grid[0], list | tuple) else 1, len(grid)):
        report.error(where, problem)
        return None
    for index, row in enumerate(grid):
        if not isinstance(row, list | tuple):
            report.expected(f"{where}[{index}]", "a row of tile ids", row)
            return None
    lengths = [len(row) for row in grid]
    if problem := (size_problem(max(lengths), len(lengths)) if any(lengths) else "has no tiles"):
        report.error(where, problem)
        return None
    return lengths


def _fits_ground(where: str, grid: object, ground: list[int], report: Report) -> bool:
    lengths = _row_lengths(where, grid, report)
    if lengths is not None and len(lengths) != len(ground):
        report.error(where, f"has {len(lengths)} rows, but the ground has {len(ground)}")
    elif lengths is not None:
        for row, (length, wanted) in enumerate(zip(lengths, ground, strict=True)):
            if length != wanted:
                report.error(
                    f"{where}[{row}]", f"has {length} tiles, but that row of the ground has {wanted}"
                )
    return lengths == ground


def _read_tiles(where: str, grid: Sequence[Sequence[Any]], columns: int, report: Report) -> Tiles:
    tiles = np.full((len(grid), columns), _NO_TILE, np.int64)
    # A row at a time, so that other threads get their turn.
    for index, row in enumerate(grid):
        plain = set(map(type, row)) == {int} and min(row) >= 0 and max(row) <= MAX_TILE_ID
        if plain or all(map(is_tile_id, row)):
            tiles[index, : len(row)] = row
        else:
            column = next(column for column, tile in enumerate(row) if not is_tile_id(tile))
            report.error(
                where, f"{cell_name(index, column)} must be a whole tile id, not {show(row[column])}"
            )
    return tiles


def check_edges(levels: Sequence[Level], report: Report) -> None:
    """Whatever leaves a slab by an edge with no railing must have somewhere to land."""
    can_land = levels[0].walkable
    for level in levels[1:]:
        unsafe = np.pad(~level.floor & ~can_land, 1, constant_values=True)
        sides = {
            "north": unsafe[:-2, 1:-1],
            "south": unsafe[2:, 1:-1],
            "west": unsafe[1:-1, :-2],
            "east": unsafe[1:-1, 2:],
        }
        for side, beyond in sides.items():
            for row, column in first_cells(level.walkable & beyond):
                report.error(
                    level.prefix + "map",
                    f"the open {side} edge of {cell_name(row, column)} drops onto a wall or off the map; "
                    "add a railing",
                )
        can_land = np.where(level.floor, level.walkable, can_land)


def check_drawing(tables: Sequence[Mapping[str, Any]], report: Report) -> None:
    frames = _frame_count(tables[0].get("spriteSheet"), report)
    if not isinstance(backdrop := tables[0].get("backdrop", ""), str):
        report.expected("backdrop", "an image's file name", backdrop)
    for number, table in enumerate(tables):
        prefix = f"levels.{number}." if number else ""
        layers = report.table(prefix + "layers", table.get("layers"))
        for key, ids in layers.items():
            for tile in report.tile_ids(f"{prefix}layers.{key}", ids):
                if frames is not None and not 0 <= tile < frames:
                    complain = report.error if number else report.warn
                    complain(f"{prefix}layers.{key}", f"tile {tile} is not in spriteSheet.frames")
        for key, height in report.table(prefix + "volumes", table.get("volumes")).items():
            if key not in layers:
                report.error(f"{prefix}volumes.{key}", f"is not a key of {prefix}layers")
            if not (is_number(height) and 0 < height <= MAX_LEVELS):
                report.expected(f"{prefix}volumes.{key}", f"above 0 and at most {MAX_LEVELS}", height)
        for key, color in report.table(prefix + "colors", table.get("colors")).items():
            if not isinstance(color, str):
                report.expected(f"{prefix}colors.{key}", "a CSS colour", color)


def check_walls_show(levels: Sequence[Level], report: Report) -> None:
    for level in levels:
        layers = level.table.get("layers")
        if isinstance(layers, Mapping):
            lists = (ids for ids in layers.values() if isinstance(ids, list | tuple))
            drawn = {tile for ids in lists for tile in ids if is_tile_id(tile)}
            for tile in sorted(set(level.wall_ids) - drawn):
                report.warn(level.prefix + "layers", f"solid tile {tile} is in no layer, so it is invisible")


def _frame_count(value: object, report: Report) -> int | None:
    sheet = report.table("spriteSheet", value, ("img", "frames"))
    if not sheet:
        return None
    if not isinstance(sheet.get("img"), str):
        report.expected("spriteSheet.img", "an image's file name", sheet.get("img"))
    frames = report.items("spriteSheet.frames", sheet.get("frames"))
    for index, frame in enumerate(frames):
        report.numbers(f"spriteSheet.frames[{index}]", frame, "[x, y, width, height]", 4)
    return len(frames)
