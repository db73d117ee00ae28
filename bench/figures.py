"""What the benchmarks of bots' play share."""

import math
import statistics
from collections.abc import Iterable, Sequence

from vimp_host import Entity
from vimp_host.testing import Match

SAMPLE_SECONDS = 0.25


class Stuck:
    """The longest that anything tried to move without getting a tile away from one spot."""

    def __init__(self) -> None:
        self.longest = 0.0
        self._spots: dict[Entity, tuple[float, float, float]] = {}

    def sample(self, match: Match, trying: Iterable[Entity]) -> None:
        old, self._spots = self._spots, {}
        for entity in trying:
            spot = old.get(entity)
            if not spot or math.dist(spot[:2], (entity.x, entity.y)) > match.room.map.step:
                spot = entity.x, entity.y, match.time
            self._spots[entity] = spot
            self.longest = max(self.longest, match.time - spot[2])


def spread(seconds: Sequence[float]) -> str:
    return f"{statistics.median(seconds):.0f} ({min(seconds):.0f} to {max(seconds):.0f})" if seconds else "-"


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("|", " | ".join(heads), "|")
    print("| --- " * len(heads) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
