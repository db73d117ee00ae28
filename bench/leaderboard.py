"""How the time to read a leaderboard grows with the results stored: `python -m bench.leaderboard`."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from sqlalchemy import Engine

from vimp_host.game.info import Entry, GameInfo
from vimp_host.store import leaderboards, migrate, results
from vimp_host.store.database import database_url, open_engine, transaction

NOW = 1_900_000_000.0
MONTH = 30 * 86400
RESULTS_A_PLAYER = 5
READS = 200


def filled(path: Path, count: int) -> Engine:
    """A database with `count` duels and their points, written by the server's own code."""
    engine, info, chance = open_engine(database_url(path)), GameInfo(), random.Random(1)
    migrate.prepare(engine)
    with transaction(engine, writing=True) as connection:
        for number in range(count):
            winner, loser = (f"player{n}" for n in chance.sample(range(count // RESULTS_A_PLAYER), 2))
            ended, points = NOW - MONTH * (1 - number / count), chance.randint(1, 500)
            entries = [Entry(winner, winner, score=points), Entry(loser, loser)]
            results.record(connection, results.Result("bench", entries, {}, ended), info)
            leaderboards.add(connection, leaderboards.Tally("bench", winner, winner, points, ended))
    return engine


def milliseconds(engine: Engine, read: Callable[..., object]) -> float:
    started = time.perf_counter()
    with transaction(engine, writing=False) as connection:
        read(connection)
    return (time.perf_counter() - started) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=100_000)
    count = parser.parse_args().results
    reads: dict[str, Callable[..., object]] = {
        f"top 10, {board}": partial(leaderboards.top, game="bench", board=board, now=NOW)
        for board in leaderboards.BOARDS
    }
    reads["own place, all"] = partial(
        leaderboards.places, game="bench", board="all", now=NOW, accounts=["player7"]
    )
    with tempfile.TemporaryDirectory() as folder:
        engines = [filled(Path(folder, f"{size}.db"), size) for size in (count // 10, count)]
        print(f"{'median ms with results':24}{count // 10:>10,}{count:>10,}{'ratio':>8}")
        for name, read in reads.items():
            # Interleaved, so that a change in the machine's load falls on both sizes.
            samples = [[milliseconds(engine, read) for engine in engines] for _ in range(READS)]
            small, large = map(median, zip(*samples, strict=True))
            print(f"{name:24}{small:10.3f}{large:10.3f}{large / small:8.2f}")
        for engine in engines:
            engine.dispose()


if __name__ == "__main__":
    main()
