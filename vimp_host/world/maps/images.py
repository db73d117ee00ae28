"""Decides which files a map may have served as its images."""

import re
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from vimp_host.world.maps.limits import MAX_FILE_BYTES

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
_JPEG_FRAME_MARKERS = (0xFFC0, 0xFFC1, 0xFFC2)
# SVG is left out, because it can carry scripts.
_SIGNATURE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL)


def image_problem(path: Path) -> str | None:
    """Why a file is not a usable image, if it is not. Both its name and its content must be an image's."""
    try:
        if not path.is_file():
            return "was not found"
        if path.stat().st_size > MAX_FILE_BYTES:
            return f"is larger than {MAX_FILE_BYTES >> 20} MB"
        with path.open("rb") as file:
            if path.suffix.lower() in IMAGE_SUFFIXES and _SIGNATURE.match(file.read(12)):
                return None
    except (OSError, ValueError):
        return "cannot be read"
    return "is not a PNG, JPEG, GIF, WebP or BMP image"


def image_size(content: bytes) -> tuple[int, int] | None:
    """Width and height, for the formats used by Tiled files that are too old to state them."""
    try:
        if content.startswith(b"\x89PNG"):
            return struct.unpack_from(">II", content, 16)
        if content.startswith(b"GIF"):
            return struct.unpack_from("<HH", content, 6)
        if content.startswith(b"BM"):
            width, height = struct.unpack_from("<ii", content, 18)
            return abs(width), abs(height)
        at = 2
        while content.startswith(b"\xff\xd8"):
            marker, length, _, height, width = struct.unpack_from(">HHBHH", content, at)
            if marker in _JPEG_FRAME_MARKERS:
                return width, height
            at += 2 + length
    except struct.error:
        pass
    return None


def image_names(data: Mapping[str, Any]) -> list[str]:
    """Every image that a map object names, once each. The map need not be valid."""
    art = data.get("art")
    owners = [
        data.get("spriteSheet"),
        {"img": data.get("backdrop")},
        *_entries(data.get("physicsDynamic")),
        *_entries(art.get("tiles") if isinstance(art, Mapping) else None),
    ]
    names = (owner.get("img") for owner in owners if isinstance(owner, Mapping))
    return list(dict.fromkeys(name for name in names if isinstance(name, str)))


def find_images(data: Mapping[str, Any], folder: Path) -> tuple[dict[str, Path], list[str]]:
    """Looks for a map's images in its folder and in the `img` folders near it. Also gives warnings."""
    images, warnings = {}, []
    for name in image_names(data):
        if name.startswith("/") or ".." in name.split("/") or re.search(r"[\\:]", name):
            warnings.append(f"image {name!r} must be a name inside the map's folder; plain colours are used")
            continue
        places = [base / name for base in (folder, folder / "img", folder.parent / "img")]
        problems = [image_problem(place) for place in places]
        if None in problems:
            images[name] = places[problems.index(None)]
        else:
            problem = next((text for text in problems if text != "was not found"), "was not found")
            warnings.append(f"image {name!r} {problem}; unless the game has it, plain colours are used")
    return images, warnings


def _entries(value: object) -> Iterator[object]:
    return iter(value if isinstance(value, list | tuple) else ())
