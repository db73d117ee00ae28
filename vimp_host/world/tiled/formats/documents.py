"""Parses the text of a map, tileset or template file."""

import json
import math
import re
from pathlib import Path
from typing import Any

from vimp_host.settings.files import parse_json
from vimp_host.world.maps.limits import MAX_TILES
from vimp_host.world.maps.report import MapError
from vimp_host.world.tiled.formats.markup import MAX_DEPTH, parse_xml

_GRID = re.compile(r'"(?:map|data)"\s*:\s*\[[-\d\s,.\[\]]*\]', re.ASCII)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_document(text: str, path: Path) -> dict[str, Any]:
    """Reads JSON or Tiled's XML, told apart by the first character."""
    content = text.lstrip()
    if not content:
        raise MapError(f"{path} is empty")
    if content.startswith("<"):
        return parse_xml(content, path)
    _check_grid_sizes(text, path)
    try:
        # Calling back into Python lets other threads run; otherwise a large grid would stall every room.
        document = parse_json(
            text, parse_int=lambda digits: int(digits), parse_float=_finite, parse_constant=_finite
        )
        _check_depth(document, MAX_DEPTH)
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(document, ensure_ascii=False).encode()
    except ValueError as error:
        raise MapError(f"{path} is not valid JSON: {error}") from None
    except RecursionError:
        raise MapError(f"{path} is nested more than {MAX_DEPTH} deep") from None
    if not isinstance(document, dict):
        raise MapError(f"{path} must hold one JSON object, in braces")
    return document


def _check_grid_sizes(text: str, path: Path) -> None:
    """Counting commas refuses an oversize grid long before parsing it would."""
    for grid in _GRID.finditer(text):
        if (tiles := text.count(",", *grid.span()) + 1) > MAX_TILES:
            raise MapError(
                f"{path}: a grid of {tiles:,} tiles is too large; the limit is {MAX_TILES:,} (1024 x 1024)"
            )


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number


def _check_depth(value: object, allowed: int) -> None:
    """A map is sent on to clients, and encoders refuse deep nesting."""
    if isinstance(value, dict | list):
        if not allowed:
            raise RecursionError
        items = value.values() if isinstance(value, dict) else value
        for item in [item for item in items if type(item) is not int]:
            _check_depth(item, allowed - 1)
