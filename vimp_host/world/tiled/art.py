"""Builds a map's `art`: how a Tiled map looks, apart from what it means."""

import colorsys
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vimp_host.world.maps.grids import Mask
from vimp_host.world.maps.limits import MAX_ANIMATION_FRAMES, MAX_DISTINCT_TILES
from vimp_host.world.maps.report import MapError
from vimp_host.world.tiled.convention import Sheet
from vimp_host.world.tiled.formats.library import FLIP_SHIFT, ID_MASK, Library
from vimp_host.world.tiled.formats.model import Pictured, TiledMap
from vimp_host.world.tiled.objects import place_in_cell

_BACKGROUND, _WALL_COLOR = "#2c3138", "#1b1e24"


class Art:
    def __init__(self, tiled: TiledMap, library: Library) -> None:
        self._library = library
        self._step = tiled.tilewidth
        # Cells are square in a game, so a map whose tiles are not is stretched to fit.
        self.stretch = tiled.tilewidth / tiled.tileheight
        self._background = _color(tiled.backgroundcolor) or _BACKGROUND
        self._tiles: list[dict[str, Any] | None] = [None]
        self._indexes = {0: 0}
        self._stills: dict[int, int] = {}
        self._layers: list[dict[str, Any]] = []

    def to_json(self) -> dict[str, Any] | None:
        art = {"background": self._background, "tiles": self._tiles, "layers": self._layers}
        return art if self._layers else None

    def index(self, gid: int) -> int:
        """A tile's place in `tiles`. Each way of flipping it has its own."""
        if gid not in self._indexes:
            self._indexes[gid] = self._add_tile(gid) if gid & ID_MASK else 0
        return self._indexes[gid]

    def add_grid(
        self, sheet: Sheet, x: float, y: float, gids: Sequence[int], cells: NDArray[np.intp]
    ) -> None:
        """`cells` index `gids`."""
        # An array of objects makes every row share one int a tile, where each cell would have its own.
        indexes = np.array([self.index(gid) for gid in gids], object)
        self._add_layer(sheet, offset=[x, y], map=[indexes[row].tolist() for row in cells])

    def add_sprites(self, sheet: Sheet, sprites: list[list[float]]) -> None:
        if sprites:
            self._add_layer(sheet, offset=[0, 0], sprites=sprites)

    def add_picture(self, sheet: Sheet, x: float, y: float) -> None:
        name, width, height = self._library.image(sheet.layer, self._library.folder)
        if name and width and height:
            box = [0, 0, width, height * self.stretch]
            tile = {
                "img": name,
                "frame": [0, 0, width, height],
                "box": box,
                "flip": 0,
                "color": self._background,
                **_transparency(sheet.layer),
            }
            self.add_sprites(sheet, [[self._add(tile), x, y, box[2], box[3], 0]])

    def add_plain_walls(self, level: int, walls: Mask) -> None:
        """Without their images, walls would look like any other tile."""
        index = self._add(self._plain(_WALL_COLOR))
        grid = [[index if wall else 0 for wall in row.tolist()] for row in walls]
        self._layers.append({"level": level, "above": False, "opacity": 1, "offset": [0, 0], "map": grid})

    def _add_layer(self, sheet: Sheet, **content: object) -> None:
        level, above = sheet.meaning.level(), sheet.meaning.flag("above", False)
        self._layers.append({"level": level, "above": above, "opacity": sheet.opacity, **content})

    def _add_tile(self, gid: int) -> int:
        tile, entry = self._library.find(gid).tile, self._describe(gid)
        frames = [frame for frame in tile.animation[:MAX_ANIMATION_FRAMES] if frame.duration]
        if frames and "img" in entry:
            entry["animation"] = [[self._still(gid - tile.id + it.tileid), it.duration] for it in frames]
        return self._add(entry)

    def _still(self, gid: int) -> int:
        """A frame shows a tile's own picture, even if that tile is animated too."""
        if gid not in self._stills:
            self._stills[gid] = self._add(self._describe(gid))
        return self._stills[gid]

    def _add(self, tile: dict[str, Any]) -> int:
        if len(self._tiles) > MAX_DISTINCT_TILES:
            raise MapError(f"uses more than {MAX_DISTINCT_TILES:,} different tiles, which is the limit")
        self._tiles.append(tile)
        return len(self._tiles) - 1

    def _plain(self, color: str) -> dict[str, Any]:
        return {
            "frame": [0, 0, self._step, self._step],
            "box": [0, 0, self._step, self._step],
            "flip": 0,
            "color": color,
        }

    def _describe(self, gid: int) -> dict[str, Any]:
        tileset, tile, folder = self._library.find(gid)
        color, owner = _plain_color(gid & ID_MASK), tile if tile.image else tileset
        image = self._library.image(owner, folder)
        if image.name is None:
            return self._plain(color)
        x, y, (width, height) = tile.x, tile.y, self._library.size(gid)
        if not tile.image:
            margin, spacing = tileset.margin, tileset.spacing
            columns = tileset.columns or (image.width - margin + spacing) // max(1, width + spacing)
            row, column = divmod(tile.id, max(1, columns))
            x, y = margin + column * (width + spacing), margin + row * (height + spacing)
        return {
            "img": image.name,
            "frame": [x, y, width, height],
            "box": list(place_in_cell(gid, self._library, self._step, self.stretch)[:4]),
            "flip": gid >> FLIP_SHIFT,
            "color": color,
            **_transparency(owner),
        }


def _color(text: str) -> str | None:
    """Tiled writes rrggbb or aarrggbb, mostly after a #."""
    color = re.fullmatch(r"#?(?:[0-9a-f]{2})?([0-9a-f]{6})", text.lower())
    return f"#{color[1]}" if color else None


def _transparency(owner: Pictured) -> dict[str, str]:
    return {"transparent": color} if (color := _color(owner.transparentcolor)) else {}


def _plain_color(number: int) -> str:
    """A muted colour. Steps of the golden ratio keep neighbouring tiles apart."""
    channels = colorsys.hls_to_rgb(number * 0.618034 % 1, 0.42, 0.16)
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)
