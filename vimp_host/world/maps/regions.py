"""Finds the connected areas of a grid, and the one in which a game is meant to be played."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vimp_host.world.maps.grids import Mask

# What a cell counts for. They are finite, so that a hollow pillar does not beat the field round it.
_ENCLOSED, _PAINTED = 16, 64
_BARE, _MIN_FLOOR = 0.2, 4


def main_area(is_open: Mask, is_painted: Mask, marks: Sequence[tuple[int, int]] = ()) -> Mask:
    """The largest enclosed, painted area; if any has a (row, column) of `marks`, the largest of those."""
    rooms = label(is_open)
    rim = np.concatenate([rooms[0], rooms[-1], rooms[:, 0], rooms[:, -1]])
    weights = np.where(np.isin(rooms, rim), 1, _ENCLOSED) * is_open
    patches = label(is_open & is_painted)
    # In a room that is mostly bare, paint is a rug or a bush. In the void, a large enough patch is a floor.
    is_bare = np.bincount(rooms.ravel(), is_painted.ravel()) < np.bincount(rooms.ravel()) * _BARE
    is_speck = np.bincount(patches.ravel()) < _MIN_FLOOR
    patches[is_bare[rooms] & ((weights > 1) | is_speck[patches])] = 0
    best, area = (False, 0.0), is_open
    for labels, weight in ((rooms, 1), (patches, _PAINTED)):
        scores = np.bincount(labels.ravel(), weights.ravel()) * weight
        scores[0] = 0
        marked = [int(labels[mark]) for mark in marks if labels[mark]]
        number = max(marked, key=scores.__getitem__) if marked else int(scores.argmax())
        if (bool(marked), scores[number]) > best:
            best, area = (bool(marked), scores[number]), labels == number
    return area


def label(mask: Mask) -> NDArray[np.intp]:
    """Set cells that are joined by their sides share a number. The others have 0."""
    starts = mask & ~np.pad(mask, ((0, 0), (1, 0)))[:, :-1]
    runs = np.cumsum(starts).reshape(mask.shape) * mask
    joins = mask[:-1] & mask[1:] & (starts[:-1] | starts[1:])
    above, below = runs[:-1][joins], runs[1:][joins]
    roots = np.arange(runs.max() + 1)
    while (apart := roots[above] != roots[below]).any():
        above, below = roots[above[apart]], roots[below[apart]]
        np.minimum.at(roots, np.maximum(above, below), np.minimum(above, below))
        while (roots != (higher := roots[roots])).any():
            roots = higher
    return np.asarray(roots[runs])
