"""Where some things were in the last few frames, and the projectiles whose paths crossed theirs."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vimp_host.native import twin
from vimp_host.room.play.projectiles.group import Sweeps
from vimp_host.world.geometry import ray_distance
from vimp_host.world.shapes import Pose, Shape

_MOST_PAIRS = 200_000
"""At a time, which bounds the memory that a pile of projectiles on a pile of targets takes."""


class Approach(NamedTuple):
    """A projectile that came within reach of a target. `start` and `way` are as the target saw them."""

    id: int
    target: Any
    start: complex
    way: complex
    angle: float
    since: float
    until: float

    def time_of_contact(self, shape: Shape, radius: float) -> float | None:
        length = abs(self.way)
        unit = self.way / length if length else 1 + 0j
        ray = self.start.real, self.start.imag, unit.real, unit.imag
        distance = ray_distance(shape, (0, 0, self.angle), *ray, margin=radius)
        if distance is None or distance > length:
            return None
        return self.since + (self.until - self.since) * (distance / length if length else 0)


class Trails(NamedTuple):
    """Each array has a column for each thing. All but `reach` have a row for each frame, the newest first."""

    place: NDArray[Any]
    """At the frame's end. NaN before the thing was there."""
    velocity: NDArray[Any]
    angle: NDArray[Any]
    reach: NDArray[Any]
    frame_seconds: float


class Targets:
    def __init__(self, frames: int, frame_seconds: float) -> None:
        self._frame_seconds = frame_seconds
        self._things: Sequence[Any] = []
        self._serials: Sequence[int] = []
        self._reach = np.zeros(0)
        self._place = np.zeros((frames, 0), complex)
        self._velocity = np.zeros((frames, 0), complex)
        self._angle = np.zeros((frames, 0))

    def record(
        self,
        things: Sequence[Any],
        serials: Sequence[int],
        poses: Sequence[Pose],
        reaches: Sequence[float],
        jumped: Container[int],
    ) -> None:
        """Once a frame. `serials` tell the things apart, and `jumped` has those that did not travel."""
        self._things = things
        if serials != self._serials:
            self._rearrange(serials)
        x, y, angle = np.array(poses, float).reshape(-1, 3).T
        place = x + 1j * y
        velocity = (place - self._place[0]) / self._frame_seconds
        velocity[~np.isfinite(velocity)] = 0
        if jumped:
            velocity[[serial in jumped for serial in serials]] = 0
        for past, newest in (self._place, place), (self._velocity, velocity), (self._angle, angle):
            past[1:], past[0] = past[:-1], newest
        self._reach = np.array(reaches, float)

    def approaches(self, sweeps: Sweeps, now: float) -> Iterator[Approach]:
        """Each is judged against the targets as they were its `lag` earlier."""
        if self._things:
            trails = Trails(self._place, self._velocity, self._angle, self._reach, self._frame_seconds)
            for id, column, *rest in close_pairs(sweeps, trails, now):
                yield Approach(id, self._things[column], *rest)

    def _rearrange(self, serials: Sequence[int]) -> None:
        known = {serial: column for column, serial in enumerate(self._serials)}
        columns = [known.get(serial, -1) for serial in serials]
        self._serials = serials
        self._place, self._velocity, self._angle = (
            np.column_stack([past, np.full(len(past), blank)])[:, columns]
            for past, blank in ((self._place, complex(np.nan, np.nan)), (self._velocity, 0), (self._angle, 0))
        )


@twin
def close_pairs(sweeps: Sweeps, trails: Trails, now: float) -> Iterator[tuple[Any, ...]]:
    """The fields of each `Approach`, with a column for its target. They come by column, and then by sweep."""
    frames = np.clip(np.rint(sweeps.lag / trails.frame_seconds), 0, len(trails.place) - 1).astype(int)
    for shots, columns in _near(sweeps, trails, int(frames.max()) + 1):
        rows, since, until = frames[shots], sweeps.since[shots], sweeps.until[shots]
        place, velocity = trails.place[rows, columns], trails.velocity[rows, columns]
        past_frame = since - sweeps.lag[shots] - (now - rows * trails.frame_seconds)
        start = sweeps.start[shots] - place - velocity * past_frame
        way = sweeps.end[shots] - sweeps.start[shots] - velocity * (until - since)
        share = -_dot(start, way) / np.maximum(_dot(way, way), 1e-18)
        gap = _length(start + way * np.minimum(np.maximum(share, 0), 1))
        close = np.flatnonzero(gap <= trails.reach[columns] + sweeps.radius[shots])
        close = close[np.lexsort((shots[close], columns[close]))]
        found = sweeps.ids[shots], columns, start, way, trails.angle[rows, columns], since, until
        yield from zip(*(part[close].tolist() for part in found), strict=True)


def _near(sweeps: Sweeps, trails: Trails, frames: int) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Pairs of a sweep and a column: the sweeps are sorted by x, and each target takes a run of them."""
    middle, places = (sweeps.start + sweeps.end) / 2, trails.place[:frames]
    margin = trails.reach + (_length(sweeps.end - sweeps.start) / 2 + sweeps.radius).max()
    margin += 1.5 * trails.frame_seconds * _length(trails.velocity[:frames]).max(0)
    order = np.argsort(middle.real, kind="stable")
    xs = middle.real[order]
    first = np.searchsorted(xs, np.fmin.reduce(places.real) - margin)
    counts = np.maximum(np.searchsorted(xs, np.fmax.reduce(places.real) + margin, "right") - first, 0)
    top, bottom = np.fmin.reduce(places.imag) - margin, np.fmax.reduce(places.imag) + margin
    batch = len(counts) if counts.sum() <= _MOST_PAIRS else max(1, _MOST_PAIRS // len(xs))
    for low in range(0, len(counts), batch):
        some = counts[low : low + batch]
        columns = low + np.repeat(np.arange(len(some)), some)
        shots = order[first[columns] + np.arange(len(columns)) - (np.cumsum(some) - some)[columns - low]]
        y = middle.imag[shots]
        is_near = (top[columns] <= y) & (y <= bottom[columns])
        if is_near.any():
            yield shots[is_near], columns[is_near]


def _dot(a: NDArray[Any], b: NDArray[Any]) -> Any:
    """Written out, since NumPy's complex product and `abs` round differently on different processors."""
    return a.real * b.real + a.imag * b.imag


def _length(way: NDArray[Any]) -> Any:
    return np.sqrt(_dot(way, way))
