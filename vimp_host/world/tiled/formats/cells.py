"""Decodes tile layers, and never expands one past the size that it declares."""

import base64
import binascii
import sys
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vimp_host.world.maps.limits import size_problem
from vimp_host.world.maps.report import MapError
from vimp_host.world.tiled.formats.model import Chunk, TiledLayer

Gids = NDArray[np.uint32]

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
# Work goes in batches of this size, so that other threads get their turn.
_BATCH = 2**15


class Patch(NamedTuple):
    """A grid of Tiled's global tile ids, and the cell of its top-left corner."""

    column: int
    row: int
    gids: Gids


class Bounds(NamedTuple):
    column: int
    row: int
    columns: int
    rows: int


def declared_tiles(layer: TiledLayer) -> int:
    return sum(chunk.width * chunk.height for chunk in layer.chunks or [layer])


def read_layer(layer: TiledLayer, infinite: bool) -> Patch | None:
    """The smallest grid that holds all of a layer's tiles; None if it has none."""
    try:
        chunks: Sequence[Chunk] = layer.chunks or (
            [] if infinite and not str(layer.data or "").strip() else [layer]
        )
        patches = [patch for chunk in chunks if (patch := _crop(chunk, _decode(chunk, layer)))]
        if len(patches) < 2:
            return patches[0] if patches else None
        column, row, columns, rows = bounds(patches)
    except ValueError as error:
        raise MapError(f"layer {layer.name!r}: {error}") from None
    gids = np.zeros((rows, columns), np.uint32)
    for patch in patches:
        gids[patch.row - row :, patch.column - column :][: len(patch.gids), : patch.gids.shape[1]] = (
            patch.gids
        )
    return Patch(column, row, gids)


def bounds(patches: Sequence[Patch]) -> Bounds:
    column, row = min(patch.column for patch in patches), min(patch.row for patch in patches)
    columns = max(patch.column + patch.gids.shape[1] for patch in patches) - column
    rows = max(patch.row + patch.gids.shape[0] for patch in patches) - row
    if problem := size_problem(columns, rows):
        raise MapError(f"the painted area of {problem}")
    return Bounds(column, row, columns, rows)


def _crop(chunk: Chunk, gids: Gids) -> Patch | None:
    if not gids.any():
        return None
    rows, columns = np.flatnonzero(gids.any(axis=1)), np.flatnonzero(gids.any(axis=0))
    inner = gids[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return Patch(chunk.x + int(columns[0]), chunk.y + int(rows[0]), inner)


def _decode(chunk: Chunk, layer: TiledLayer) -> Gids:
    if problem := size_problem(chunk.width, chunk.height):
        raise ValueError(problem)
    count, data = chunk.width * chunk.height, chunk.data
    if isinstance(data, str) and layer.encoding == "base64":
        raw = _unpack(data, layer.compression, 4 * count)
        _check_count(len(raw) / 4, chunk)
        gids = np.frombuffer(raw, "<u4")
    elif isinstance(data, str) and layer.encoding == "csv":
        text = data.strip().removesuffix(",")
        _check_count(text.count(",") + bool(text), chunk)
        gids = _join(_split(text))
    elif isinstance(data, list):
        _check_count(len(data), chunk)
        gids = _join(data[start : start + _BATCH] for start in range(0, count, _BATCH))
    else:
        raise ValueError("has no tile data in CSV or base64")
    return gids.reshape(chunk.height, chunk.width)


def _check_count(found: float, chunk: Chunk) -> None:
    if found != chunk.width * chunk.height:
        amount = "more" if found > chunk.width * chunk.height else "fewer"
        raise ValueError(f"its data holds {amount} tiles than its size of {chunk.width} x {chunk.height}")


def _unpack(text: str, compression: str, size: int) -> bytes:
    if compression not in ("", "zlib", "gzip", "zstd"):
        raise ValueError(
            f"{compression[:20]} compression is not supported; choose a Tile Layer Format in Map Properties"
        )
    try:
        raw = base64.b64decode(text)
        if compression == "zstd":
            return _unpack_zstd(raw, size + 1)
        return zlib.decompressobj(_GZIP_OR_ZLIB).decompress(raw, size + 1) if compression else raw
    except (binascii.Error, zlib.error) as error:
        raise ValueError(f"its {compression or 'base64'} data is damaged: {error}") from None


def _unpack_zstd(raw: bytes, limit: int) -> bytes:
    # Few maps need it, so it is not loaded at every start.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        return zstd.ZstdDecompressor().decompress(raw, limit)
    except zstd.ZstdError as error:
        raise ValueError(f"its zstd data is damaged: {error}") from None


def _split(text: str) -> Iterator[list[str]]:
    start = 0
    while start < len(text):
        end = text.find(",", start + _BATCH)
        end = len(text) if end < 0 else end
        yield text[start:end].split(",")
        start = end + 1


def _join(batches: Iterator[list[str]]) -> Gids:
    try:
        arrays = [np.array(list(map(int, batch)), np.uint32) for batch in batches]
    except (ValueError, TypeError, OverflowError):
        raise ValueError("its data holds something that is not a tile id") from None
    return np.concatenate(arrays) if arrays else np.zeros(0, np.uint32)
