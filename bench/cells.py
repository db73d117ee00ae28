"""One room of `cells` with 200 connected players who steer, on its own map and on one of ten times the area.

python -m bench.cells [--runs 5] [--players 200] [--warm-up 15] [--seconds 10]
"""

import argparse
import math
import sys
from statistics import median

from bench.cost.processes import OURS, install_packages
from bench.cost.runs import Run, measure
from bench.cost.scene import CROWD
from bench.figures import print_table
from plugins.cells import dish

TILES = {"3,000 pellets": 120, "30,000 pellets": round(120 * math.sqrt(10))}


def run_once(tiles: int, options: argparse.Namespace) -> Run:
    scene = CROWD._replace(players=options.players, map=dish(tiles))
    run = measure(OURS, 1, options.warm_up, options.seconds, scene)
    return sys.exit(f"The run is void: {'; '.join(run.problems)}") if run.problems else run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--players", type=int, default=CROWD.players, help="the targets are for 200")
    parser.add_argument("--warm-up", type=float, default=15, help="seconds of play before measuring")
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    install_packages()
    runs = [[run_once(tiles, options) for tiles in TILES.values()] for _ in range(options.runs)]
    rows = [
        [
            median(it)
            for it in zip(*((run.cpu, run.kilobytes, run.checks["frames"]) for run in same), strict=True)
        ]
        for same in zip(*runs, strict=True)
    ]
    print_table(
        ["World", "CPU, % of a core", "kB/s a player", "Frames a second, fewest"],
        ([name, *(f"{it:.1f}" for it in row)] for name, row in zip(TILES, rows, strict=True)),
    )
    (cpu, kilobytes, _), (large_cpu, large_kilobytes, _) = rows
    figures = [
        ("CPU, cores", cpu / 100, 0.5),
        ("kB/s a player", kilobytes, 6),
        ("CPU at ten times the size ÷ usual", large_cpu / cpu, 1.25),
        ("Bytes at ten times the size ÷ usual", large_kilobytes / kilobytes, 1.25),
    ]
    print_table(
        ["", "Measured", "At most", ""],
        ([name, f"{it:.2f}", most, "met" if it <= most else "missed"] for name, it, most in figures),
    )


if __name__ == "__main__":
    main()
