"""Bots play snakes and holdout on the virtual clock: life and wave lengths, and time spent stuck.

python -m bench.survival [--seeds 1]
"""

import argparse
import math
import statistics
from collections.abc import Iterable, Sequence

from vimp_host import Entity, Player
from vimp_host.testing import Match

SAMPLE_SECONDS = 0.25
LONGEST_MATCH = 900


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


def snakes(map: str, seed: int) -> list[object]:
    lives: list[float] = []
    born: dict[Player, float] = {}
    stuck = Stuck()
    with Match("snakes", map=map, bots=None, seed=seed) as match:
        while not match.results:
            for bot in match.room.players:
                if bot.alive:
                    born.setdefault(bot, match.time)
                elif bot in born:
                    lives.append(match.time - born.pop(bot))
            stuck.sample(match, (bot.actor for bot in born))
            match.advance(SAMPLE_SECONDS)
        return [map, len(lives), spread(lives), match.results[0]["score"], f"{stuck.longest:.1f}"]


def holdout(bots: int, seed: int) -> list[object]:
    waves: dict[int, float] = {}
    stuck = Stuck()
    with Match("holdout", bots=bots, seed=seed) as match:
        game = match.game
        while not match.results and match.time < LONGEST_MATCH:
            if game.wave and not game.resting:
                waves[game.wave] = waves.get(game.wave, 0) + SAMPLE_SECONDS
            walking = (
                p for p in match.room.players if p.keys.up or p.keys.down or p.keys.left or p.keys.right
            )
            stuck.sample(match, (bot.actor for bot in walking if bot.alive))
            match.advance(SAMPLE_SECONDS)
        return [bots, game.wave, spread(list(waves.values())), game.score, f"{stuck.longest:.1f}"]


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("|", " | ".join(heads), "|")
    print("| --- " * len(heads) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="matches for each map and team size")
    seeds = range(1, parser.parse_args().seeds + 1)
    print_table(
        ["Snakes map", "Crashes", "Life that ended, s: median (range)", "Winning length", "Longest stuck, s"],
        (snakes(map, seed) for map in ("meadow", "rockery") for seed in seeds),
    )
    print_table(
        ["Holdout bots", "Last wave", "Wave, s: median (range)", "Team score", "Longest stuck, s"],
        (holdout(bots, seed) for bots in (1, 2, 4) for seed in seeds),
    )


if __name__ == "__main__":
    main()
