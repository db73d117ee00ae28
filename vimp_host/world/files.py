"""Loads a map file of any supported kind."""

from pathlib import Path
from typing import Any, NamedTuple

from vimp_host.settings.files import read_text
from vimp_host.world.documents import parse_json
from vimp_host.world.images import find_images
from vimp_host.world.limits import MAX_FILE_BYTES


class MapFile(NamedTuple):
    """A map object, the file of each image that it names, and what its author should know."""

    data: dict[str, Any]
    images: dict[str, Path]
    warnings: list[str]


def load_map(path: str | Path) -> MapFile:
    """Reads a VIMP or Tiled map, told apart by content. `Terrain` checks the result."""
    path = Path(path)
    document = parse_json(read_text(path, MAX_FILE_BYTES), path)
    return MapFile(document, *find_images(document, path.resolve().parent))
