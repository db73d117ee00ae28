"""The part of a recording that shows the match: its shots, and what a page needs to draw them."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import msgpack

from vimp_host.game.derived.defaults import scoreboard_params
from vimp_host.game.entity import Entity, key_of, shape_of
from vimp_host.game.setup import Setup
from vimp_host.room.sync.filmer import Depth

FOOTAGE_VERSION = 1
"""A shot holds a frame of `vimp.sync`, so a change to those bytes raises this too."""
_MAX_CLIP = 256 << 20


class Shot(NamedTuple):
    """One frame, as `Filmer` packs it."""

    time: float
    tick: int
    depth: int
    frame: bytes
    changes: dict[str, Any]


class Clip:
    """Shots that wait to be written as one record. Only its first may be a key."""

    def __init__(self) -> None:
        self.packed = bytearray()
        self._start, self._depth = 0.0, Depth.CHANGES

    def add(self, time: float, depth: Depth, shot: bytes) -> None:
        if not self.packed:
            self._start, self._depth = time, depth
        self.packed += shot

    def take(self) -> tuple[float, int, bytes]:
        packed, self.packed = self.packed, bytearray()
        return float(self._start), int(self._depth), zlib.compress(packed, 1)


def shots_in(packed: bytes) -> Iterator[Shot]:
    unpacker = msgpack.Unpacker(strict_map_key=False, max_buffer_size=_MAX_CLIP)
    unpacker.feed(packed)
    return (Shot(*item) for item in unpacker)


def shots_of_clip(data: bytes) -> Iterator[Shot]:
    return shots_in(zlib.decompressobj().decompress(data, _MAX_CLIP))


def scenery_of(setup: Setup) -> dict[str, Any]:
    """Plain data, with no code in it."""
    client, folder, view = json.loads(json.dumps(setup.client)), setup.assets.parent, setup.plugin.view
    # The leaderboards are the lobby's, so the room's own table takes their place.
    if client["modules"]["stat"]["params"].get("mode") == "leaderboard":
        client["modules"]["stat"]["params"] = scoreboard_params(setup.plugin, setup.config)
    shapes = {key_of(kind): shape_of(kind) for kind in setup.kinds if issubclass(kind, Entity)}
    images = {}
    for name, path in setup.images.items():
        with suppress(ValueError):  # On Windows it may be on another drive.
            images[name] = os.path.relpath(path, folder).replace(os.sep, "/")
    return {
        "client": client,
        "maps": {name: {"scale": it.wire["scale"], "setId": it.crate_key} for name, it in setup.maps.items()},
        "reaches": {key: [*it.size_fields] or float(it.reach) for key, it in shapes.items()},
        "watchers": view and view.watchers,
        "folder": str(folder),
        "images": images,
    }
