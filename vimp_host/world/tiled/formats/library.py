"""The files that a Tiled map refers to: tilesets, templates and images."""

import bisect
import hashlib
import re
from pathlib import Path
from typing import Any, NamedTuple

from vimp_host.errors import UserError
from vimp_host.settings.files import read_text
from vimp_host.world.maps.images import image_problem, image_size
from vimp_host.world.maps.limits import MAX_FILE_BYTES, MAX_TILESETS
from vimp_host.world.maps.report import MapError, Report
from vimp_host.world.tiled.formats.documents import parse_document
from vimp_host.world.tiled.formats.model import MapObject, Pictured, Template, Tile, Tileset, validate

# The top four bits of a global tile id are flips.
ID_MASK, FLIP_SHIFT = 0x0FFF_FFFF, 29
DIAGONAL, VERTICAL, HORIZONTAL = 1, 2, 4


class Image(NamedTuple):
    name: str | None  # None if the file cannot be used
    width: int
    height: int


class Found(NamedTuple):
    """A tile, and the folder that its image's path starts from."""

    tileset: Tileset
    tile: Tile
    folder: Path


class Library:
    def __init__(self, tilesets: list[Tileset], path: Path, report: Report) -> None:
        if len(tilesets) > MAX_TILESETS:
            raise MapError(f"has {len(tilesets)} tilesets; the limit is {MAX_TILESETS}")
        self.folder = path.parent
        self.images: dict[str, Path] = {}
        self.lacks_images = False
        self._report = report
        self._bytes_left = MAX_FILE_BYTES
        self._known_images: dict[Path, Image] = {}
        self._templates: dict[Path, MapObject] = {}
        self._shapes: dict[int, list[MapObject]] = {}
        self._first_gids: list[int] = []
        self._tilesets: list[tuple[Tileset, dict[int, Tile], Path]] = []
        for entry in sorted(tilesets, key=lambda entry: entry.firstgid):
            source = locate(self.folder, entry.source) if entry.source else path
            tileset = validate(Tileset, self._read("tileset", source), source) if entry.source else entry
            self._first_gids.append(entry.firstgid)
            self._tilesets.append((tileset, {tile.id: tile for tile in tileset.tiles}, source))

    def find(self, gid: int) -> Found:
        gid &= ID_MASK
        index = bisect.bisect_right(self._first_gids, gid) - 1
        if index < 0:
            raise MapError(f"tile {gid} is in none of the map's tilesets")
        (tileset, tiles, source), number = self._tilesets[index], gid - self._first_gids[index]
        return Found(tileset, tiles.get(number) or Tile(id=number), source.parent)

    def image(self, owner: Pictured, folder: Path) -> Image:
        path = locate(folder, owner.image)
        if path not in self._known_images:
            self._known_images[path] = self._add_image(owner, path)
        return self._known_images[path]

    def size(self, gid: int) -> tuple[int, int]:
        """Of a tile's picture, in its own pixels."""
        tileset, tile, folder = self.find(gid)
        if not tile.image:
            return tileset.tilewidth, tileset.tileheight
        _, width, height = self.image(tile, folder)
        return tile.width or width or tileset.tilewidth, tile.height or height or tileset.tileheight

    def shapes(self, gid: int) -> list[MapObject]:
        """What was drawn on a tile in the collision editor."""
        if (gid := gid & ID_MASK) not in self._shapes:
            _, tile, folder = self.find(gid)
            drawn = tile.objectgroup.objects if tile.objectgroup else []
            self._shapes[gid] = [self._whole_shape(shape, folder) for shape in drawn]
        return self._shapes[gid]

    def _whole_shape(self, shape: MapObject, folder: Path) -> MapObject:
        try:
            shape = self.with_template(shape, folder)
        except UserError as error:
            self._report.warn("a collision shape lacks its template", str(error))
        # On a tile, a loop goes round something solid. On a map it may be the fence of a yard.
        if len(shape.polyline) > 3 and shape.polyline[0] == shape.polyline[-1]:
            return shape.model_copy(update={"polygon": shape.polyline, "polyline": []})
        return shape

    def with_template(self, thing: MapObject, folder: Path | None = None) -> MapObject:
        """An object with whatever it leaves to its template filled in."""
        if not thing.template:
            return thing
        path = locate(folder or self.folder, thing.template)
        if path not in self._templates:
            self._templates[path] = self._read_template(path)
        base = self._templates[path]
        own = {name: getattr(thing, name) for name in thing.model_fields_set}
        return base.model_copy(update={**own, "properties": base.properties | thing.properties})

    def _read_template(self, path: Path) -> MapObject:
        template = validate(Template, self._read("template", path), path)
        if template.tileset is not None:
            # A template numbers its tile by its own tileset, which the map has under another first id.
            wanted = locate(path.parent, template.tileset.source)
            sources = [source for _, _, source in self._tilesets]
            if wanted not in sources:
                raise MapError(
                    f"the template {path.name} needs the tileset {wanted.name}, which the map lacks"
                )
            template.object.gid += self._first_gids[sources.index(wanted)] - template.tileset.firstgid
        return template.object

    def _read(self, what: str, path: Path) -> dict[str, Any]:
        if not path.is_file():
            raise MapError(f"the {what} {path} was not found; put it there, or embed it in the map")
        self._bytes_left -= path.stat().st_size
        if self._bytes_left < 0:
            raise MapError(
                f"its tilesets and templates are larger than the limit of {MAX_FILE_BYTES >> 20} MB"
            )
        return parse_document(read_text(path, MAX_FILE_BYTES), path)

    def _add_image(self, owner: Pictured, path: Path) -> Image:
        if problem := image_problem(path) if owner.image else "is not in a file of its own":
            self.lacks_images = True
            self._report.warn(f"image {owner.image!r}", f"{problem}, so plain colours are used")
            return Image(None, owner.imagewidth, owner.imageheight)
        content = path.read_bytes()
        # All of a game's maps share one folder of images, where two called tiles.png must not meet.
        stem = re.sub(r"[^A-Za-z0-9_-]+", "-", path.stem)[:40]
        name = f"{stem}-{hashlib.sha256(content).hexdigest()[:10]}{path.suffix.lower()}"
        self.images[name] = path
        return Image(name, *image_size(content) or (owner.imagewidth, owner.imageheight))


def locate(folder: Path, reference: str) -> Path:
    try:
        return (folder / reference.replace("\\", "/")).resolve()
    except (OSError, ValueError, RuntimeError):
        raise MapError(f"{reference[:200]!r} is not a usable path") from None
