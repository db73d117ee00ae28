"""The classes of a Tiled project. A map leaves out every property that still has its class's default."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vimp_host.errors import UserError
from vimp_host.settings.files import read_text
from vimp_host.world.maps.limits import MAX_FILE_BYTES
from vimp_host.world.maps.report import MapError, Report
from vimp_host.world.tiled.formats.documents import parse_document
from vimp_host.world.tiled.formats.library import locate
from vimp_host.world.tiled.formats.model import CustomType, Members, Named, Project, validate

_MAX_FOLDERS_UP = 5
# Classes hold classes, so a small project can describe a huge value.
_MAX_DEFAULTS, _MAX_DEPTH = 200_000, 16


class Classes:
    def __init__(self, project: Project | None = None, path: Path | None = None) -> None:
        self.path = path
        self._types = {it.name: it for it in project.types if it.type == "class"} if project else {}
        self._defaults: dict[str, dict[str, Any]] = {}
        self._defaults_left = _MAX_DEFAULTS

    def defaults(self, thing: Named) -> Mapping[str, Any]:
        found = self._types.get(thing.kind)
        if not found or (found.uses is not None and thing.usage not in found.uses):
            return {}
        if thing.kind not in self._defaults:
            self._defaults[thing.kind] = self._members(thing.kind, ())
        return self._defaults[thing.kind]

    def properties(self, thing: Named) -> dict[str, Any]:
        """Its own, over those of its class."""
        return _merge(self.defaults(thing), self._filled(thing.properties, ()))

    def _members(self, kind: str, within: tuple[str, ...]) -> dict[str, Any]:
        if kind not in self._types or kind in within or len(within) > _MAX_DEPTH:
            return {}
        self._defaults_left -= len(self._types[kind].members)
        if self._defaults_left < 0:
            raise MapError(
                f"the classes of {self.path} give more than {_MAX_DEFAULTS:,} defaults, which is the limit"
            )
        return dict(self._filled(self._types[kind].members, (*within, kind)))

    def _filled(self, value: Any, within: tuple[str, ...]) -> Any:
        if isinstance(value, list):
            return [self._filled(item, within) for item in value]
        if not isinstance(value, dict):
            return value
        own = {name: self._filled(item, within) for name, item in value.items()}
        return _merge(self._members(value.kind, within), own) if isinstance(value, Members) else own


def find_classes(map_path: Path, report: Report) -> Classes:
    """Those of the nearest project, in the map's folder or above it."""
    map_path = map_path.resolve()
    for folder in map_path.parents[: _MAX_FOLDERS_UP + 1]:
        paths = sorted(folder.glob("*.tiled-project"))
        if projects := [(project, path) for path in paths if (project := _read(path, report))]:
            return Classes(*max(projects, key=lambda found: _lists(found[0], found[1], map_path)))
    return Classes()


def _read(path: Path, report: Report) -> Project | None:
    project = None
    try:
        project = _parse(read_text(path, MAX_FILE_BYTES), path)
        if project.object_types_file:
            project.types[:0] = _object_types(locate(path.parent, project.object_types_file))
    except UserError as error:
        report.warn("class defaults", f"are not read, because {' '.join(str(error).split())}")
    return project


def _object_types(path: Path) -> list[CustomType]:
    if not path.is_file():
        raise MapError(f"the project's object types file {path} was not found")
    text = read_text(path, MAX_FILE_BYTES)
    # As JSON, the file is a bare list.
    return _parse(f'{{"propertyTypes": {text}}}' if text.lstrip().startswith("[") else text, path).types


def _parse(text: str, path: Path) -> Project:
    return validate(Project, parse_document(text, path), path)


def _lists(project: Project, path: Path, map_path: Path) -> bool:
    return any(map_path.is_relative_to(path.parent / folder) for folder in project.folders)


def _merge(defaults: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**defaults, **own}
    for name, value in own.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict):
            merged[name] = _merge(defaults[name], value)
    return merged
