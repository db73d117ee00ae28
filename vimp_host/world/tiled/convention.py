"""What the names, classes and properties in a Tiled map mean to a game."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from vimp_host.world.maps.limits import MAX_LEVELS
from vimp_host.world.maps.ramps import DIRECTIONS
from vimp_host.world.maps.report import MapError, is_number, show
from vimp_host.world.tiled.formats.model import Named, TiledLayer
from vimp_host.world.tiled.names import (
    Reading,
    Role,
    blocks_if_true,
    is_only_touched,
    is_player,
    read_name,
    stands_in_for_walls,
)
from vimp_host.world.tiled.project import Classes

_SOLID_PROPERTIES = ("solid", "collides", "collision", "wall")
_KIND_PROPERTIES = ("type", "class", "kind", "tiletype", "collisiontype", "bodytype")
_YES, _NO = ("true", "1", "yes"), ("false", "0", "no")
_BLOCKS, _PASSES = (*_YES, "full", "all", "static"), (*_NO, "none", "off")


@dataclass(frozen=True)
class Meaning:
    """A role and properties, handed down from group to layer to tile to object. The nearest one wins."""

    layer: str = "the map"
    object: int | None = None
    role: Role | None = None
    why: str = ""
    """With no role, it is empty unless something says that the thing does not block."""
    properties: Mapping[str, Any] = field(default_factory=dict)
    reading: Reading | None = None
    """The name that gave the role, or took it away."""
    ruling: bool | None = None
    """Whether the game's config makes the layer solid. Nothing in the map outweighs it."""

    @property
    def where(self) -> str:
        return self.layer if self.object is None else f"{self.layer}, object {self.object}"

    def inner(self, thing: Named, classes: Classes, tile: Named | None = None) -> "Meaning":
        """What was set on an object's `tile` outweighs the defaults of the object's class."""
        given = classes.properties(thing)
        overridden = tile.properties.keys() - thing.properties.keys() if tile else set()
        own = {name: value for name, value in given.items() if name not in overridden}
        lowered = {name.lower(): value for name, value in own.items()}
        meaning = replace(self, properties={**self.properties, **lowered})._named(thing)
        if meaning.role in (None, "wall") and (said := _solidity(own, thing)):
            name, is_solid = said
            source = "" if name in thing.properties else f" of the class {show(thing.kind)}"
            meaning = meaning.solid(is_solid, f"the property {name} = {_written(own[name])}{source}")
        if meaning.role in (None, "wall") and self.ruling is not None:
            meaning = meaning.ruled(self.ruling)
        if meaning.role in (None, "wall", "ledge") and "oneway" in meaning.properties:
            if meaning.flag("oneway", False) and self.ruling is not False:
                return replace(meaning, role="ledge", why="the property oneWay")
            if meaning.role == "ledge":
                return replace(meaning, role=None, why="")
        return meaning

    def solid(self, is_solid: bool, why: str) -> "Meaning":
        return replace(self, role="wall" if is_solid else None, why=why, reading=None)

    def ruled(self, is_solid: bool) -> "Meaning":
        return replace(self.solid(is_solid, "solidLayers"), ruling=is_solid)

    def _named(self, thing: Named) -> "Meaning":
        texts = {"class": thing.kind, "name": thing.name}
        found = [(reading, what) for what, text in texts.items() if (reading := read_name(text))]
        if not found:
            touched = [what for what, text in texts.items() if is_only_touched(text)]
            if touched and self.role is None and not self.why:
                return self.solid(False, f"the {touched[0]} {show(texts[touched[0]])}")
            return self
        reading, what = max(found, key=lambda it: (it[0].role is None, it[0].is_firm))
        # An object called "start" or "block" is still what its layer says.
        may_change = self.role is None or (self.role == "wall" and not (reading.role and self.reading))
        if not (reading.is_firm or may_change):
            return self
        return replace(self, role=reading.role, why=f"the {what} {show(texts[what])}", reading=reading)

    def or_marker(self, thing: Named) -> "Meaning":
        """A small object may only mark where somebody starts, even among the walls of its layer."""
        if self.role not in (None, "wall"):
            return self
        if read_name(thing.name) or read_name(thing.kind) or _solidity(thing.properties, thing):
            return self
        for what, text in (("class", thing.kind), ("name", thing.name)):
            if is_player(text):
                return replace(self, role="spawn", why=f"the {what} {show(text)}", reading=Reading("spawn"))
            if is_only_touched(text) and self.reading:
                return self.solid(False, f"the {what} {show(text)}")
        return self

    def on_level(self, level: int) -> "Meaning":
        return replace(self, properties={**self.properties, "level": level})

    def flag(self, name: str, default: bool) -> bool:
        return str(self.properties.get(name, default)).lower() in _YES

    def number(self, name: str, default: float) -> float:
        value = self.properties.get(name.lower(), default)
        try:
            # Tiled's default property type is text.
            number = float(value) if isinstance(value, str) else value
        except ValueError:
            number = None
        if not is_number(number):
            raise MapError(f"{self.where}: the property {name!r} must be a number, not {show(value)}")
        return number

    def level(self, name: str = "level", default: int = 0) -> int:
        level = self.number(name, default)
        if level not in range(MAX_LEVELS):
            raise MapError(
                f"{self.where}: the property {name!r} must be 0 to {MAX_LEVELS - 1}, not {level:g}"
            )
        return int(level)

    def ramp(self) -> tuple[str, int] | None:
        """A ramp's direction and the level that it leads to; None if it has no direction."""
        if "dir" not in self.properties:
            return None
        direction = str(self.properties["dir"]).lower()
        if direction not in DIRECTIONS:
            raise MapError(
                f"{self.where}: the property 'dir' must be north, south, west or east, not {show(direction)}"
            )
        return direction, self.level("to", self.level() + 1)


def _written(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else show(value)


def _solidity(properties: Mapping[str, Any], thing: Named) -> tuple[str, bool] | None:
    """The property that says whether a thing blocks, and what it says."""
    for name in sorted(properties, key=_rank):
        # Some engines only ask whether a property is there, so their maps leave it empty.
        text = str(properties[name]).strip() or ("true" if name in thing.properties else "")
        if (blocks := _blocks(name, text)) is not None:
            return name, blocks
    return None


def _rank(name: str) -> int:
    if name.lower() in _SOLID_PROPERTIES:
        return _SOLID_PROPERTIES.index(name.lower())
    return len(_SOLID_PROPERTIES) + (name.lower() in _KIND_PROPERTIES)


def _blocks(name: str, value: str) -> bool | None:
    if_true, text = blocks_if_true(name), value.lower()
    if if_true:
        return text in _BLOCKS if text in (*_BLOCKS, *_PASSES) else blocks_if_true(value)
    if if_true is False and text in _YES:
        return False
    # An unticked "no collision" does not make a wall, as an unticked "walkable" does.
    if if_true is False and text in _NO and blocks_if_true(f"not {name}"):
        return True
    if name.lower().replace("_", "") in _KIND_PROPERTIES:
        return True if (name.lower(), text) == ("bodytype", "static") else blocks_if_true(value)
    return None


@dataclass(frozen=True)
class Sheet:
    """A layer with all that it inherits from its groups."""

    layer: TiledLayer
    meaning: Meaning
    x: float
    y: float
    opacity: float


def flatten(
    layers: Sequence[TiledLayer], classes: Classes, solid: Mapping[str, bool], group: Sheet | None = None
) -> Iterator[Sheet]:
    """Each layer from the bottom one up, after its group. A hidden one has opacity 0.

    `solid` is the game's word on layers, by their names in lower case.
    """
    for layer in layers:
        outer = group or Sheet(layer, Meaning(), 0, 0, 1)
        meaning = replace(outer.meaning, layer=f"layer {layer.name!r}").inner(layer, classes)
        if (ruling := solid.get(layer.name.lower())) is not None and (ruling or meaning.role != "spawn"):
            meaning = meaning.ruled(ruling)
        sheet = Sheet(
            layer,
            meaning,
            outer.x + layer.offsetx,
            outer.y + layer.offsety,
            outer.opacity * min(max(layer.opacity, 0), 1) * layer.visible,
        )
        yield sheet
        yield from flatten(layer.layers, classes, solid, sheet)


def with_stand_ins(sheets: list[Sheet]) -> list[Sheet]:
    """Where no layer is a wall, one called "Platforms" or the like is."""
    if any(sheet.meaning.role == "wall" for sheet in sheets):
        return sheets
    return [_stand_in(sheet) for sheet in sheets]


def _stand_in(sheet: Sheet) -> Sheet:
    meaning, name = sheet.meaning, sheet.layer.name
    if meaning.role or meaning.why or not stands_in_for_walls(name) or meaning.level():
        return sheet
    return replace(sheet, meaning=meaning.solid(True, f"the name {show(name)}, as no layer says walls"))
