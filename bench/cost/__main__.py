"""Runs our server, a Colyseus room and a floor of bare sockets in turn. Needs Linux and Node."""

import argparse
import json
import os
import platform
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bench.cost import plot, report
from bench.cost.processes import (
    COLYSEUS,
    FLOOR,
    FORMAT_5,
    OTHER,
    OURS,
    PURE,
    TLS,
    install_packages,
    node_version,
)
from bench.cost.profiling import profile
from bench.cost.runs import Run, measure, measure_idle
from bench.cost.scene import CROWD, TANKS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.cost", description=__doc__)
    add = parser.add_argument
    add("--rooms", type=_count, nargs="+", default=[5], help="counts of tank rooms (default: 5)")
    add("--runs", type=_count, default=5, help="runs of each server (default: 5)")
    add("--seconds", type=_count, default=10, help="length of a measurement (default: 10)")
    add("--warm-up", type=_count, default=15, help="seconds of play before it, for Node (default: 15)")
    add("--quick", action="store_true", help="leave out the floor, format 5, TLS and the idle servers")
    add("--json", type=Path, default=Path("build/cost.json"), help="every run (default: %(default)s)")
    add("--plot", type=Path, default=Path("build/cost.svg"), help="the plot (default: %(default)s)")
    add("--profile", choices=["tanks", "crowd"], help="only profile our server on that scene")
    add("--against", metavar="PYTHON", help="also run this interpreter's vimp-host, and our own plain Python")
    options = parser.parse_args()
    if platform.system() != "Linux":
        sys.exit("This benchmark needs Linux, to pin processes to cores and read their CPU clocks.")

    install_packages()
    if options.profile:
        scene, rooms = (CROWD, 1) if options.profile == "crowd" else (TANKS, max(options.rooms))
        print(profile(scene, rooms, options.seconds))
        return
    machine, runs = _machine(), []
    for number in range(options.runs):
        for run in _one_pass(number, options):
            runs.append(run)
            what = f"{report.title_of(run.rooms, run.game)}, {run.server}"
            figures = f"{what}: {run.cpu:.2f}% CPU, {run.megabytes:.0f} MB"
            print(f"[{number + 1}/{options.runs}] {figures}", *run.problems, sep="; ", file=sys.stderr)

    results = {
        "version": 2,
        "machine": machine,
        "seconds": options.seconds,
        "warmUp": options.warm_up,
        "targets": [target._asdict() | {"verdict": target.verdict} for target in report.targets(runs)],
        "runs": [asdict(run) for run in runs],
    }
    print(", ".join(f"{name}: {value}" for name, value in machine.items()), report.tables(runs), sep="\n\n")
    for path, text in [(options.json, json.dumps(results, indent=1)), (options.plot, plot.svg(runs))]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    print(f"\nWrote {options.json} and {options.plot}.")
    sys.exit(any(run.problems for run in runs))


def _one_pass(number: int, options: argparse.Namespace) -> Iterator[Run]:
    timing = options.warm_up, options.seconds
    # They take turns to go first, so that a drift in the machine's speed favours neither.
    turn = -1 if number % 2 else 1
    for rooms in options.rooms:
        pair = {name: measure(name, rooms, *timing) for name in (OURS, COLYSEUS)[::turn]}
        yield from pair.values()
        if not options.quick:
            yield measure(FLOOR, rooms, *timing, like=pair[OURS])
    for name in (PURE, OTHER)[::turn] if options.against else ():
        python = options.against if name == OTHER else sys.executable
        yield measure(name, report.COMPARED_ROOMS, *timing, python=python)
    for name in (OURS, COLYSEUS)[::turn]:
        yield measure(name, 1, *timing, CROWD)
    if not options.quick:
        yield from (measure(name, report.COMPARED_ROOMS, *timing) for name in (FORMAT_5, TLS))
        yield from () if number else measure_idle(options.seconds)


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _machine() -> dict[str, Any]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "processor": model[1] if model else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "load": round(os.getloadavg()[0], 1),
        "python": platform.python_version(),
        "node": node_version(),
    }


if __name__ == "__main__":
    main()
