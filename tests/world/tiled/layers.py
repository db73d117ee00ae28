"""Layers in Tiled's JSON, and the walls that come of them."""

from tests.world.samples import grid


def tiles(name, picture, **properties):
    rows = grid(picture)
    data = [tile for row in rows for tile in row]
    size = {"width": len(rows[0]), "height": len(rows)}
    return {"type": "tilelayer", "name": name, "data": data, **size, **listed(properties)}


def objects(name, *things, **properties):
    return {"type": "objectgroup", "name": name, "objects": things, **listed(properties)}


def listed(properties):
    return {"properties": [{"name": name, "value": value} for name, value in properties.items()]}


def walls(loaded):
    solid = loaded.data["physicsStatic"]
    return " ".join("".join("#" if tile in solid else "." for tile in row) for row in loaded.data["map"])
