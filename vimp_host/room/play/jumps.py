"""Tells a teleport from fast movement, so that nothing is drawn or hit on its way between two places."""

import copy
import math
from array import array
from collections import deque
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from itertools import count, pairwise
from typing import Any

from vimp_host.game.entity import Entity
from vimp_host.native import twin

MOST_WATCHED = 2000
"""Of a class with more entities than this, only the jumps that are declared are known."""
_FRAMES = 4
"""So many are remembered. What moves by steps ten times a second is then seen to have a habit."""

Jumps = Mapping[str, AbstractSet[int]]
"""By snapshot key, the ids that did not travel to their place from that of the frame before."""
_NONE: AbstractSet[int] = frozenset()


@twin
class Places:
    """Where some entities are. It packs the numbers, since floats that outlive a frame are dear to free."""

    __slots__ = ("_ids", "_index", "_xs", "_ys")

    def __init__(self, live: Mapping[int, Entity]) -> None:
        self._ids = [*live]
        self._index: dict[int, int] | None = None
        try:
            self._xs = array("d", [it.x for it in live.values()])
            self._ys = array("d", [it.y for it in live.values()])
        except (TypeError, OverflowError):  # A place that is no number is for the encoder to report.
            self._ids, self._xs, self._ys = [], array("d"), array("d")

    def get(self, id: int) -> tuple[float, float] | None:
        if self._index is None:
            self._index = dict(zip(self._ids, count()))
        return None if (at := self._index.get(id)) is None else (self._xs[at], self._ys[at])


class JumpDetector:
    """For one class. A jump is one tick's step that is over twice as long as the steps round it, by `least`.

    Only a tick shows it: over a whole frame, a short teleport looks like a quick start.
    """

    def __init__(self, live: Mapping[int, Entity], least: float, dt: float) -> None:
        self._live, self._least, self._dt = live, least, dt
        self._frames: deque[list[Places]] = deque(maxlen=_FRAMES)
        self._ticks: list[Places] = []
        self._declared: set[int] = set()

    def declare(self, id: int) -> None:
        self._declared.add(id)

    def end_frame(self) -> AbstractSet[int]:
        if not self._live:
            self._frames.clear()
            self._ticks, self._declared = [], set()
            return _NONE
        note_places([self], MOST_WATCHED)
        self._frames.append(self._ticks)
        jumped, self._declared, self._ticks = self._declared, set(), []
        try:
            for id in self._suspects():
                if self._has_jumped(id):
                    jumped.add(id)
        except (TypeError, OverflowError):
            pass  # A velocity that is no number is for the encoder to report.
        return jumped

    def so_far(self) -> AbstractSet[int]:
        """What `end_frame` would return now."""
        trial = copy.copy(self)
        trial._frames, trial._ticks, trial._declared = self._frames.copy(), [*self._ticks], {*self._declared}
        return trial.end_frame()

    def _suspects(self) -> list[int]:
        frames = self._frames
        if len(frames) < 2:
            return []
        before = frames[-3 if len(frames) > 2 else -2]
        return changed_pace(frames[-1][-1], frames[-2][-1], before[-1], self._least / 2)

    def _has_jumped(self, id: int) -> bool:
        *earlier, ticks = self._frames
        *steps, longest = sorted(_steps(id, [earlier[-1][-1], *ticks]) or [0j], key=abs)
        entity, usual = self._live[id], (abs(longest) - self._least) / 2
        if max([math.hypot(entity.vx, entity.vy) * self._dt, *map(abs, steps)]) >= usual:
            return False
        past = _steps(id, [places for frame in earlier for places in frame])
        # An older step is a habit only as far as it went the same way.
        habits = [*map(abs, past[-1:]), *((step / longest).real * abs(longest) for step in past)]
        return bool(steps or past) and max(habits, default=0) < usual


@twin
def note_places(detectors: list[JumpDetector], most: int) -> None:
    """At the end of each tick. Of more than `most` entities, none is noted."""
    for detector in detectors:
        if live := detector._live:
            detector._ticks.append(Places(live if len(live) <= most else {}))


@twin
def changed_pace(now: Places, last: Places, before: Places, least: float) -> list[int]:
    """Those whose step in this frame is unlike their step in the last."""
    rows: Iterable[Any]
    if now._ids == last._ids == before._ids:
        rows = zip(now._ids, now._xs, now._ys, last._xs, last._ys, before._xs, before._ys, strict=True)
    else:
        places = zip(now._ids, now._xs, now._ys, strict=True)
        rows = [(id, x, y, *b, *(before.get(id) or b)) for id, x, y in places if (b := last.get(id))]
    return [
        id for id, x, y, bx, by, ax, ay in rows if abs(x - 2.0 * bx + ax) + abs(y - 2.0 * by + ay) > least
    ]


def _steps(id: int, ticks: list[Places]) -> list[complex]:
    return [complex(*b) - complex(*a) for a, b in pairwise([it.get(id) for it in ticks]) if a and b]
