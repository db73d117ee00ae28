"""Loads a map file of any supported kind."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vimp_host.settings.files import read_text
from vimp_host.world.maps.images import find_images
from vimp_host.world.maps.limits import MAX_FILE_BYTES
from vimp_host.world.maps.report import MapError
from vimp_host.world.tiled.formats.documents import parse_document
from vimp_host.world.tiled.importer import import_tiled
from vimp_host.world.tiled.survey import Survey

# A key that gives each away.
_OTHER_FILES = {
    "__header__": "an LDtk project, which cannot be read; export it for Tiled (TMX), in its settings",
    "layerInstances": "an LDtk level, which cannot be read; export its project for Tiled (TMX)",
    "ogmoVersion": "an Ogmo Editor file, which cannot be read; make the map in Tiled",
    "folders": "a Tiled project, not a map; give one of its maps",
}


class MapFile(NamedTuple):
    """A map object, the file of each image that it names, and what its author should know."""

    data: dict[str, Any]
    images: dict[str, Path]
    warnings: list[str]


def load_map(
    path: str | Path, solid: Mapping[str, bool] | None = None, survey: Survey | None = None
) -> MapFile:
    """Reads a VIMP or Tiled map, told apart by content. `Terrain` checks the result.

    For a Tiled map, `solid` says which layers block, and `survey` is told what each became.
    """
    path = Path(path)
    document = parse_document(read_text(path, MAX_FILE_BYTES), path)
    if document.get("type") in ("tileset", "template", "world", "list of object types"):
        raise MapError(f"{path} is a Tiled {document['type']}, not a map; give a map file")
    if "step" not in document:
        if document.get("type") == "map" or "tilewidth" in document:
            return MapFile(*import_tiled(document, path, solid or {}, survey or Survey()))
        if kind := next((kind for key, kind in _OTHER_FILES.items() if key in document), None):
            raise MapError(f"{path} is {kind}")
    return MapFile(document, *find_images(document, path.resolve().parent))
