"""The parts of Tiled's format that matter here, under Tiled's own names."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import pydantic
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from vimp_host.world.maps.report import MAX_NUMBER, MapError

Number = Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Whole = Annotated[int, Field(ge=-(2**31), lt=2**31)]
Count = Annotated[int, Field(ge=0, lt=2**32)]


class Members(dict[str, Any]):
    """The value of a property whose type is the class `kind`."""

    kind = ""


def _by_name(value: object) -> object:
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return {str(item.get("name")): _value_of(item) for item in value}
    return value or {}


def _value_of(entry: dict[str, Any]) -> object:
    value = _plain(entry.get("value"))
    # A project spells the key with a capital.
    if isinstance(value, dict) and (kind := entry.get("propertytype") or entry.get("propertyType")):
        value = Members(value)
        value.kind = str(kind)
    return value


def _plain(value: object) -> object:
    """Tiled writes each item of a list as a type and a value."""
    if isinstance(value, list):
        return [_value_of(item) if isinstance(item, dict) and "value" in item else item for item in value]
    return {name: _plain(item) for name, item in value.items()} if type(value) is dict else value


Properties = Annotated[dict[str, Any], BeforeValidator(_by_name)]


class _Model(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class Named(_Model):
    """Anything that has a name, a class and custom properties."""

    usage: ClassVar[str] = ""
    """What a project calls this kind of thing, in a class's `useAs`."""
    name: str = ""
    # Tiled 1.9 wrote an object's or a tile's class as "class"; other versions write it as "type".
    kind: str = Field("", validation_alias=AliasChoices("class", "type"))
    properties: Properties = {}


class Point(_Model):
    x: Number = 0
    y: Number = 0


class Pictured(_Model):
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    transparentcolor: str = ""


class MapObject(Named, Point):
    usage = "object"
    id: Count = 0
    gid: Count = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    visible: bool = True
    ellipse: bool = False
    capsule: bool = False
    text: Any = None
    polygon: list[Point] = []
    polyline: list[Point] = []
    template: str = ""


class Chunk(_Model):
    x: Whole = 0
    y: Whole = 0
    width: Count = 0
    height: Count = 0
    data: Any = None


class TiledLayer(Named, Pictured, Chunk):
    usage = "layer"
    type: str
    kind: str = Field("", validation_alias="class")
    visible: bool = True
    opacity: Number = 1
    offsetx: Number = 0
    offsety: Number = 0
    tintcolor: str = ""
    parallaxx: float = 1
    parallaxy: float = 1
    repeatx: bool = False
    repeaty: bool = False
    mode: str = "normal"
    encoding: str = "csv"
    compression: str = ""
    draworder: str = "topdown"
    chunks: list[Chunk] = []
    objects: list[MapObject] = []
    layers: list["TiledLayer"] = []


class Shapes(_Model):
    """What was drawn on a tile in the collision editor."""

    objects: list[MapObject] = []


class Frame(_Model):
    tileid: Count = 0
    duration: Count = 0


class Tile(Named, Pictured):
    usage = "tile"
    id: Count = 0
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0
    objectgroup: Shapes | None = None
    animation: list[Frame] = []


class Tileset(Named, Pictured):
    firstgid: Count = 1
    source: str = ""
    tilewidth: Count = 0
    tileheight: Count = 0
    margin: Count = 0
    spacing: Count = 0
    columns: Count = 0
    tileoffset: Point = Field(default_factory=Point)
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    tiles: list[Tile] = []

    @model_validator(mode="before")
    @classmethod
    def _list_tiles(cls, value: object) -> object:
        """Before Tiled 1.2, JSON kept tiles and their properties in two objects, by tile id."""
        if not isinstance(value, dict):
            return value
        tiles, properties = value.get("tiles", {}), value.get("tileproperties", {})
        if not (isinstance(tiles, dict) and isinstance(properties, dict)):
            return value
        merged = {key: {"id": key, "properties": item} for key, item in properties.items()}
        for key, tile in tiles.items():
            merged[key] = {"id": key, **merged.get(key, {}), **tile} if isinstance(tile, dict) else tile
        return {**value, "tiles": list(merged.values())}


class Template(_Model):
    object: MapObject
    tileset: Tileset | None = None


class CustomType(_Model):
    name: str = ""
    type: str = "class"
    uses: list[str] | None = Field(None, validation_alias="useAs")
    members: Properties = Field({}, validation_alias=AliasChoices("members", "properties"))


class Project(_Model):
    folders: list[str] = []
    types: list[CustomType] = Field([], validation_alias="propertyTypes")
    object_types_file: str = Field("", validation_alias="objectTypesFile")
    """Where the classes were kept before Tiled 1.9."""


class TiledMap(Named):
    usage = "map"
    width: Count = 0
    height: Count = 0
    tilewidth: Annotated[int, Field(gt=0, le=2**16)]
    tileheight: Annotated[int, Field(gt=0, le=2**16)]
    infinite: bool = False
    backgroundcolor: str = ""
    tilesets: list[Tileset] = []
    layers: list[TiledLayer] = []


Model = TypeVar("Model", bound=_Model)


def validate(model: type[Model], document: object, path: Path) -> Model:
    try:
        return model.model_validate(document)
    except pydantic.ValidationError as error:
        details = error.errors(include_input=False)[:20]
        raise MapError(
            *(f"{path}: {'.'.join(map(str, item['loc']))}: {item['msg']}" for item in details)
        ) from None
