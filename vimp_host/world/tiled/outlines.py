"""Which cells a shape fills."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vimp_host.world.maps.grids import Mask

Points = Sequence[tuple[float, float]]

# In cells. A line drawn by hand misses the edge that it follows by about this much.
_SLACK = 0.1
_TINY = 1e-6


class Outline:
    """A polygon or a line, measured in cells. `rows` and `columns` are those that it reaches in a window."""

    def __init__(self, points: Points, is_closed: bool, rows: range, columns: range) -> None:
        self._xs, self._ys = zip(*points, strict=True)
        self._is_closed = is_closed
        self._edges = list(pairwise([*points, points[0]] if is_closed or len(points) == 1 else points))
        self.rows, self.columns = _span(self._ys, rows), _span(self._xs, columns)
        self._x, self._y = np.array(self.columns)[None, :] + 0.5, np.array(self.rows)[:, None] + 0.5

    @property
    def cost(self) -> int:
        """How much work `cells` is: the tests of a cell against an edge, plus an allowance for each edge."""
        return (len(self.rows) * len(self.columns) + 1000) * len(self._edges)

    @property
    def follows_an_edge(self) -> bool:
        """Whether some of it is a line between cells, which fills neither."""
        if not self._is_closed:
            return any(_is_between_cells(*edge) for edge in self._edges)
        return any(
            _extent(along) > 2 * _SLACK and _is_astride(across)
            for along, across in ((self._xs, self._ys), (self._ys, self._xs))
        )

    def cells(self) -> Mask:
        """Those whose centres are inside. A line or a thin part fills those that it passes through."""
        if not self._is_closed:
            return self._crossed()
        inside = self._inside()
        if inside.all() and not self.follows_an_edge:
            return inside
        if not inside.any() and min(_extent(self._xs), _extent(self._ys)) < 1:
            return _stretch(self._xs, self._x) & _stretch(self._ys, self._y) & (not self.follows_an_edge)
        crossed = self._crossed()
        return inside | crossed & _grown(crossed & ~_grown(inside))

    def _inside(self) -> Mask:
        x, y, inside = self._x, self._y, np.zeros((len(self.rows), len(self.columns)), bool)
        for (x0, y0), (x1, y1) in self._edges:
            if abs(y1 - y0) > 1e-9:
                inside ^= ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
        return inside

    def _crossed(self) -> Mask:
        x, y, crossed = self._x, self._y, np.zeros((len(self.rows), len(self.columns)), bool)
        for start, end in self._edges:
            if not _is_between_cells(start, end):
                (x0, y0), (x1, y1) = start, end
                dx, dy = x1 - x0, y1 - y0
                is_on_line = abs(dx * (y - y0) - dy * (x - x0)) <= (abs(dx) + abs(dy)) * (0.5 - _TINY)
                crossed |= is_on_line & _reach((x0, x1), x) & _reach((y0, y1), y)
        return crossed


def _extent(values: Sequence[float]) -> float:
    return max(values) - min(values)


def _middle(values: Sequence[float]) -> float:
    return (max(values) + min(values)) / 2


def _is_between_cells(start: tuple[float, float], end: tuple[float, float]) -> bool:
    return any(max(abs(a - round(a)), abs(b - round(a))) <= _SLACK for a, b in zip(start, end, strict=True))


def _is_astride(values: Sequence[float]) -> bool:
    """Whether a shape is so thin, and so evenly on both sides of an edge, that it belongs to neither."""
    extent, middle = _extent(values), _middle(values)
    return extent <= 2 * _SLACK and abs(middle - round(middle)) <= (extent / 4 or _SLACK)


def _reach(values: Sequence[float], centres: np.ndarray) -> Mask:
    """Along one axis, the cells that it enters by more than the slack."""
    return np.asarray(abs(centres - _middle(values)) < _extent(values) / 2 + 0.5 - _SLACK + _TINY)


def _stretch(values: Sequence[float], centres: np.ndarray) -> Mask:
    """The same, but what is smaller than a cell gets just the one that holds its middle."""
    if _extent(values) >= 1:
        return _reach(values, centres)
    return np.asarray(centres == math.floor(_middle(values) + _TINY) + 0.5)


def _grown(mask: Mask) -> Mask:
    wide = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    wide[1:-1, 1:-1] = mask
    tall = wide[:-2] | wide[1:-1] | wide[2:]
    return tall[:, :-2] | tall[:, 1:-1] | tall[:, 2:]


def _span(values: Sequence[float], window: range) -> range:
    low = math.floor(min(values) + _TINY)
    first = min(max(low, window.start), window.stop)
    return range(first, max(first, min(max(math.ceil(max(values) - _TINY), low + 1), window.stop)))
