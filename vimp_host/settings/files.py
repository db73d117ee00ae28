"""Reads the text files that users write, however their editor saved them."""

import json
import re
import tomllib
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from vimp_host.errors import UserError

MAX_TABLE_BYTES = 8 * 1024 * 1024
_NOT_JSON = {
    r"//|/\*|#": "JSON has no comments; remove the one",
    r",\s*[]}]": "JSON allows no trailing comma; remove the one",
    r"'": "JSON has no single quotes; write double ones",
    r"True|False|None": "JSON writes true, false and null; correct the word",
}


class ConfigError(UserError):
    """A setting, or a file of them, that cannot be used."""


def read_text(path: str | Path, limit: int) -> str:
    """The text of a Unicode file of at most `limit` bytes, with every line ending in a line feed."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise ConfigError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit:
        raise ConfigError(f"{path} is larger than the limit of {limit:,} bytes")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line, encoding = error.object[: error.start].count(b"\n") + 1, error.encoding.upper()
        raise ConfigError(f"{path}: line {line} is not {encoding} text; save it as UTF-8") from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_table(path: str | Path) -> dict[str, Any]:
    """A TOML or JSON file. If its name does not say which, its first character does."""
    text = read_text(path, MAX_TABLE_BYTES)
    suffix = Path(path).suffix.lower()
    is_json = suffix == ".json" or (suffix != ".toml" and text.lstrip().startswith(("{", "//", "/*")))
    try:
        table = parse_json(text) if is_json else tomllib.loads(text)
    except ValueError as error:
        raise ConfigError(f"{path} is not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    except RecursionError:
        raise ConfigError(f"{path} is nested too deeply") from None
    if not isinstance(table, dict):
        raise ConfigError(f"{path} must hold one JSON object, in braces")
    return table


def parse_json(text: str, **hooks: Any) -> Any:
    """Like TOML, refuses a repeated key, where `json` alone would drop the first value in silence."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, **hooks)
    except json.JSONDecodeError as error:
        # Before Python 3.13 the parser stops at the bracket that follows a trailing comma.
        before = text[: error.pos].rstrip()
        stops = [error.pos, len(before) - 1] if before.endswith(",") else [error.pos]
        for pattern, cause in _NOT_JSON.items():
            for stop in (stop for stop in stops if re.compile(pattern).match(text, stop)):
                at = json.JSONDecodeError("", text, stop)
                raise ValueError(f"{cause} at line {at.lineno} column {at.colno}") from None
        raise


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} appears twice in one object")
        table[key] = value
    return table


def bundled_table(name: str) -> dict[str, Any]:
    """A fresh copy of one of the JSON files in `config/`."""
    table: dict[str, Any] = json.loads(_bundled(name))
    return table


@cache
def _bundled(name: str) -> bytes:
    return (resources.files("vimp_host.config") / name).read_bytes()
