"""Reads the JSON of a map or tileset file."""

import json
from pathlib import Path
from typing import Any, NoReturn

from vimp_host.world.report import MapError


def parse_json(text: str, path: Path) -> dict[str, Any]:
    def refuse(constant: str) -> NoReturn:
        raise MapError(f"{path}: {constant} is not a JSON number")

    try:
        # The call back into Python lets other threads run; without it one large grid would stall every room.
        document = json.loads(text, parse_int=lambda digits: int(digits), parse_constant=refuse)
    except json.JSONDecodeError as error:
        raise MapError(f"{path}: line {error.lineno}, column {error.colno}: not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise MapError(f"{path}: the JSON is nested too deeply or holds an overlong number") from None
    if not isinstance(document, dict):
        raise MapError(f"{path}: must hold one JSON object")
    return document
