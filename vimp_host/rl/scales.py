"""How large each number of an observation can be, and its form between -1 and 1."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from vimp_host.client.pilot import RAY_LENGTH, RAYS, Vector, VectorLayout
from vimp_host.wire.fields import FIELD_TYPES
from vimp_host.world.terrain import Terrain

USUAL = 100_000
"""The bound of a number that nothing limits, such as a speed or a panel's cell."""
_HALFWAY_TILES = 4
_WHOLE = {name: (type.low, type.high) for name, type in FIELD_TYPES.items() if not type.is_float}


class Scales:
    """A feature's kind is a wire type's name, "angle", "wall", "x" or "y" of our own, or an "offset"."""

    def __init__(self, layout: VectorLayout, config: Mapping[str, Any]) -> None:
        sent = {
            key: {it["name"]: _kind_of(it) for it in block.get("fields", ())}
            for key, block in config["snapshot"].items()
        }
        kinds = ["flag"] * (1 + len(layout.own_keys))
        for name in layout.own:
            each = {sent.get(it["key"], {}).get(name, "f32") for it in layout.movements}
            kinds.append(name if name in ("x", "y", "angle") else each.pop() if len(each) == 1 else "f32")
        kinds += ["f32"] * len(layout.panel) + ["wall"] * RAYS
        for key, names in layout.fields.items():
            known = {"angle": "angle", "mine": "flag", **sent[key], "x": "offset", "y": "offset"}
            kinds += ["flag", "flag", "flag", *(known.get(name, "f32") for name in names)] * layout.nearest
        self._kinds = kinds
        self._angles, self._distances = self._where("angle"), self._where("wall", "offset")
        self._across, self._down = self._where("x"), self._where("y")
        self._logs = np.log1p([min(_WHOLE.get(kind, (0, USUAL))[1], USUAL) for kind in kinds])

    def bounds(self, maps: Iterable[Terrain]) -> tuple[Vector, Vector]:
        """A place may be outside the map by as much as the map's size."""
        size = max(max(terrain.width, terrain.height) for terrain in maps)
        places = {"x": (-size, 2 * size), "y": (-size, 2 * size), "offset": (-3 * size, 3 * size)}
        known = {**_WHOLE, **places, "wall": (0, RAY_LENGTH)}
        low, high = np.array([known.get(kind, (-USUAL, USUAL)) for kind in self._kinds], np.float32).T
        return low, high

    def normalized(self, vector: Vector, terrain: Terrain) -> Vector:
        """Zero stays zero. Distances and amounts are finest near it, where a difference matters most."""
        scaled = np.copysign(np.log1p(np.abs(vector)), vector) / self._logs
        distances = vector[self._distances]
        scaled[self._distances] = distances / (np.abs(distances) + _HALFWAY_TILES * terrain.step)
        scaled[self._angles] = (vector[self._angles] / math.pi + 1) % 2 - 1
        scaled[self._across] = vector[self._across] / terrain.width
        scaled[self._down] = vector[self._down] / terrain.height
        return np.asarray(scaled.clip(-1, 1), np.float32)

    def _where(self, *kinds: str) -> Any:
        return np.flatnonzero([kind in kinds for kind in self._kinds])


def _kind_of(field: Mapping[str, Any]) -> str:
    is_angle = field.get("interp") == "lerpAngle" or (field["name"], field["ty"]) == ("angle", "f32")
    return "angle" if is_angle else str(field["ty"])
