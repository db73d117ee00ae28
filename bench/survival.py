"""Bots play snakes and holdout on the virtual clock: life and wave lengths, and time spent stuck.

python -m bench.survival [--seeds 1]
"""

import argparse

from bench.figures import SAMPLE_SECONDS, Stuck, print_table, spread
from vimp_host import Player
from vimp_host.testing import Match

LONGEST_MATCH = 900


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
