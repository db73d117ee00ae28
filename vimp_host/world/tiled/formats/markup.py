"""Reads Tiled's XML files into the shape of its JSON files."""

from pathlib import Path
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from vimp_host.world.maps.report import MapError

MAX_DEPTH = 64
MAX_ELEMENTS = 500_000
_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}


def parse_xml(text: str, path: Path) -> dict[str, Any]:
    root = _parse(text, path)
    if root.tag == "objecttypes":
        types = [{"name": kind.get("name", ""), "members": list(map(_property, kind))} for kind in root]
        return {"type": "list of object types", "propertyTypes": types}
    if root.tag not in ("map", "tileset", "template"):
        raise MapError(f"{path}: is XML, but not a Tiled file: it starts with <{root.tag[:40]}>")
    return {**_convert(root), "type": root.tag}


def _parse(text: str, path: Path) -> Element:
    parser, builder = expat.ParserCreate(), TreeBuilder()
    open_tags: list[str] = []
    elements = 0

    def refuse(problem: str) -> NoReturn:
        raise MapError(f"{path}: line {parser.CurrentLineNumber}: {problem}")

    def is_cell(tag: str) -> bool:
        return tag == "tile" and bool(open_tags) and open_tags[-1] in ("data", "chunk")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal elements
        if is_cell(tag):
            # The oldest encoding has an element a cell, which as a tree would take far too much memory.
            builder.data(attributes.get("gid", "0") + ",")
        else:
            builder.start(tag, attributes)
            elements += 1
        open_tags.append(tag)
        if len(open_tags) > MAX_DEPTH or elements > MAX_ELEMENTS:
            refuse(f"more than {MAX_ELEMENTS:,} elements, or more than {MAX_DEPTH} inside each other")

    def end(tag: str) -> None:
        open_tags.pop()
        if not is_cell(tag):
            builder.end(tag)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    # Entities and default attributes let a small file expand without bound. Tiled writes neither.
    parser.EntityDeclHandler = lambda *_: refuse("XML entity declarations are not allowed")
    parser.AttlistDeclHandler = lambda *_: refuse("XML attribute declarations are not allowed")
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise MapError(f"{path} is not valid XML: {error}") from None
    return builder.close()


def _convert(element: Element) -> dict[str, Any]:
    table: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[Any]] = {}
    for child in element:
        match child.tag:
            case "properties":
                table["properties"] = [_property(item) for item in child if item.tag == "property"]
            case "objectgroup" if element.tag == "tile":
                table["objectgroup"] = _convert(child)
            case "tileset" | "object" if element.tag == "template":
                table[child.tag] = _convert(child)
            case tag if tag in _LAYER_TYPES:
                lists.setdefault("layers", []).append({**_convert(child), "type": _LAYER_TYPES[tag]})
            case "tileset" | "tile" | "object":
                lists.setdefault(child.tag + "s", []).append(_convert(child))
            case "data":
                table |= child.attrib
                table["data"] = child.text or ""
                lists["chunks"] = [{**chunk.attrib, "data": chunk.text or ""} for chunk in child]
            case "image":
                names = {
                    "source": "image",
                    "width": "imagewidth",
                    "height": "imageheight",
                    "trans": "transparentcolor",
                }
                table |= {name: child.attrib[key] for key, name in names.items() if key in child.attrib}
            case "tileoffset" | "text":
                table[child.tag] = dict(child.attrib)
            case "animation":
                table["animation"] = [dict(frame.attrib) for frame in child]
            case "ellipse" | "capsule" | "point":
                table[child.tag] = True
            case "polygon" | "polyline":
                points = (point.partition(",") for point in child.get("points", "").split())
                table[child.tag] = [{"x": x, "y": y} for x, _, y in points]
    return table | lists


def _property(element: Element) -> dict[str, Any]:
    kind, text = element.get("type"), element.get("value", element.get("default", element.text or ""))
    value: object = text
    if kind == "class":
        members = map(_property, element.iterfind("properties/property"))
        value = {member["name"]: member["value"] for member in members}
    elif kind == "list":
        value = [_property(item) for item in element.iterfind("item")]
    elif kind == "bool":
        value = text == "true"
    elif kind in ("int", "float", "object"):
        try:
            value = float(text) if kind == "float" else int(text)
        except ValueError:
            value = text
    return {"name": element.get("name", ""), "value": value, "propertytype": element.get("propertytype")}
