"""Settings come in layers. Later ones win, and an error names the layer that it came from."""

import os
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from vimp_host.problems import Key, describe, dotted
from vimp_host.settings.files import ConfigError, parse_json, read_table

FILE_VERSION = 1
MAX_DEPTH = 64
SERVER = "server"


def whole(value: object) -> object:
    """Many tools write every number with a point."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


Whole = Annotated[int, BeforeValidator(whole)]


class Table(BaseModel):
    """The base of every settings model: strict, frozen, and camelCase outside Python."""

    model_config = ConfigDict(
        strict=True, frozen=True, extra="forbid", allow_inf_nan=False, alias_generator=to_camel
    )

    def dump(self) -> dict[str, Any]:
        """As JSON data with camelCase keys, which `resolve` reads back to an equal value."""
        return self.model_dump(by_alias=True, exclude_unset=True)


T = TypeVar("T", bound=Table)


class Layer(NamedTuple):
    source: str
    values: Mapping[str, Any]


def deep_merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge at every depth; anything else, a list too, is replaced. The result shares no table."""
    merged = {}
    for key, value in {**base, **over}.items():
        if isinstance(value, Mapping):
            under = base.get(key) if key in over else None
            value = deep_merge(under if isinstance(under, Mapping) else {}, value)
        merged[key] = value
    return merged


def table_at(data: Any, *path: str) -> Mapping[str, Any]:
    """A table of free-form config, or an empty one."""
    for key in path:
        data = data.get(key) if isinstance(data, Mapping) else None
    return data if isinstance(data, Mapping) else {}


def list_at(data: Any, *path: str) -> list[Any]:
    found = table_at(data, *path[:-1]).get(path[-1])
    return list(found) if isinstance(found, list | tuple) else []


def file_layer(path: str | Path, section: str | None = None) -> Layer:
    """A config file's game keys, or its `section` table."""
    values = read_table(path)
    version = values.pop("version", FILE_VERSION)
    if type(version) not in (int, float):
        raise ConfigError(f"{path}: version must be a number, not {version!r}")
    if version != FILE_VERSION:
        raise ConfigError(f"{path}: version is {version!r}, but this release reads version {FILE_VERSION}")
    maps = values.get("maps")
    for name, entry in maps.items() if isinstance(maps, dict) else ():
        if isinstance(entry, str):
            values["maps"][name] = str(Path(path).absolute().parent / entry)
    return _section(str(path), values, section)


def set_layer(assignments: Iterable[str], section: str | None = None) -> Layer:
    """`--set dotted.key=JSON` options: the game's keys, or those under `section`. A bare word is text."""
    values: dict[str, Any] = {}
    for assignment in assignments:
        path, equals, text = (part.strip() for part in assignment.partition("="))
        keys = path.split(".")
        if not equals or not all(keys) or len(keys) > MAX_DEPTH:
            raise ConfigError(
                f"--set {assignment}: write it as dotted.key=VALUE, like timers.roundTime=60000"
            )
        try:
            value = parse_json(text)
        except (ValueError, RecursionError) as error:
            if text.startswith(("{", "[", '"')):
                raise ConfigError(f"--set {path}: the value is not valid JSON: {error}") from None
            value = text
        for key in reversed(keys):
            value = {key: value}
        values = deep_merge(values, _plain(value, "--set", ()))
    return _section("--set", values, section)


def _section(source: str, values: dict[str, Any], section: str | None) -> Layer:
    if section is None:
        return Layer(source, {key: value for key, value in values.items() if key != SERVER})
    table = values.get(section, {})
    if not isinstance(table, dict):
        raise ConfigError(f"{source}: {section} must be a table, not {table!r}")
    return Layer(f"{source} [{section}]", table)


def resolve(model: type[T], layers: Sequence[Layer]) -> T:
    """Merges the layers and checks the result."""
    merged: dict[str, Any] = {}
    for source, values in layers:
        merged = deep_merge(merged, _plain(values, source, ()))
    try:
        return model.model_validate(merged)
    except ValidationError as error:
        raise refusal(layers, *describe(model, merged, error)) from None


def refusal(layers: Sequence[Layer], path: Sequence[Key], problem: str) -> ConfigError:
    """An error that blames the last layer to set `path`, or as much of it as any layer sets."""

    def reach(layer: Layer) -> int:
        value: Any = layer.values
        for depth, key in enumerate(path):
            if not isinstance(value, Mapping) or key not in value:
                return depth
            value = value[key]
        return len(path)

    source = max(reversed(layers), key=reach).source if layers else "settings"
    return ConfigError(" ".join(filter(None, [f"{source}:", dotted(path), problem])))


def _plain(value: object, source: str, path: tuple[Key, ...]) -> Any:
    """A copy as JSON data, since settings travel to clients and into replays."""
    if len(path) > MAX_DEPTH:
        raise ConfigError(f"{source}: {dotted(path[:3])} is nested more than {MAX_DEPTH} deep")
    if isinstance(value, Mapping):
        return {str(key): _plain(item, source, (*path, str(key))) for key, item in value.items()}
    if isinstance(value, list | tuple):
        if set(map(type, value)) == {int}:  # a row of a map's tiles
            return list(value)
        return [_plain(item, source, (*path, index)) for index, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and isfinite(value)):
        return value
    allowed = "finite" if isinstance(value, float) else "text, a number, true, false, a list or a table"
    raise ConfigError(f"{source}: {dotted(path)} must be {allowed}, not {value!r}")
