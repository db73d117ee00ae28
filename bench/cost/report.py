"""Medians, ranges and targets, as Markdown tables."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from bench.cost.processes import COLYSEUS, OTHER, OURS, PURE
from bench.cost.runs import Run
from bench.cost.scene import CROWD, TANKS

MEASURES = {
    "cpu": "CPU, % of a core",
    "megabytes": "Memory, MB",
    "kilobytes": "kB/s a client",
    "gap": "Frame gap p99, ms",
}
COMPARED_ROOMS = 5


class Target(NamedTuple):
    name: str
    value: float
    must: float
    aim: float | None
    at_least: bool
    sound: bool
    """Whether every run behind it passed its checks."""

    def reaches(self, limit: float) -> bool:
        return self.value >= limit if self.at_least else self.value <= limit

    @property
    def verdict(self) -> str:
        if not self.sound:
            return "void: a check failed"
        if not self.reaches(self.must):
            return "miss"
        return "pass, aim met" if self.aim is not None and self.reaches(self.aim) else "pass"


def select(runs: Iterable[Run], server: str, rooms: int, game: str) -> list[Run]:
    return [run for run in runs if (run.server, run.rooms, run.game) == (server, rooms, game)]


def title_of(rooms: int, game: str) -> str:
    return "the crowd" if game == CROWD.game else f"{rooms} tank room{'s' * (rooms > 1)}" if rooms else "idle"


def middle(runs: Iterable[Run], measure: str) -> float:
    return float(median(getattr(run, measure) for run in runs))


def targets(runs: Sequence[Run]) -> list[Target]:
    """Ratios of medians. A target whose runs were not made is left out."""
    tanks, crowd, idle = (COMPARED_ROOMS, TANKS.game), (1, CROWD.game), (0, TANKS.game)
    wanted = [
        ("Colyseus's CPU ÷ ours", "cpu", COLYSEUS, OURS, tanks, 1.5, 2.5),
        ("Colyseus's CPU ÷ ours", "cpu", COLYSEUS, OURS, crowd, 1.5, 2.5),
        ("Our bytes ÷ Colyseus's", "kilobytes", OURS, COLYSEUS, tanks, 0.4, 0.3),
        ("Our bytes ÷ Colyseus's", "kilobytes", OURS, COLYSEUS, crowd, 0.6, 0.4),
        *(("Our memory ÷ Colyseus's", "megabytes", OURS, COLYSEUS, it, 0.7, 0.5) for it in (tanks, crowd)),
        *(("Our frame gap p99 ÷ Colyseus's", "gap", OURS, COLYSEUS, it, 1.05, 1.0) for it in (tanks, crowd)),
        ("Our CPU ÷ Colyseus's", "cpu", OURS, COLYSEUS, idle, 0.25, None),
        ("Our CPU ÷ the other version's", "cpu", OURS, OTHER, tanks, 1.1, None),
        ("Our CPU in plain Python ÷ the other version's", "cpu", PURE, OTHER, tanks, 1.25, 1.0),
    ]
    found = []
    for name, measure, top, bottom, scene, must, aim in wanted:
        if (over := select(runs, top, *scene)) and (under := select(runs, bottom, *scene)):
            value = middle(over, measure) / max(middle(under, measure), 1e-9)
            sound = not any(run.problems for run in over + under)
            found.append(Target(f"{name}, {title_of(*scene)}", value, must, aim, top == COLYSEUS, sound))
    return found


def tables(runs: Sequence[Run]) -> str:
    groups = dict.fromkeys((run.server, run.rooms, run.game) for run in runs)
    figures = [
        [title_of(*group[1:]), group[0], *(_spread(select(runs, *group), measure) for measure in MEASURES)]
        for group in sorted(groups, key=lambda group: (group[2] == CROWD.game, group[1]))
    ]
    verdicts = [
        [each.name, f"{each.value:.2f}", _limit(each, each.must), _limit(each, each.aim), each.verdict]
        for each in targets(runs)
    ]
    parts = [
        _table(["Scene", "Server", *MEASURES.values()], figures),
        _table(["Target", "Measured", "Must reach", "Aim", "Result"], verdicts),
        "\n".join(
            f"Check failed: {run.server}, {title_of(run.rooms, run.game)}: {text}"
            for run in runs
            for text in run.problems
        ),
    ]
    return "\n\n".join(filter(None, parts))


def _spread(runs: Sequence[Run], measure: str) -> str:
    values = [getattr(run, measure) for run in runs]
    if measure in ("kilobytes", "gap") and not runs[0].rooms:
        return ""
    digits = 0 if measure == "megabytes" else 1 if runs[0].rooms else 3
    return f"{median(values):.{digits}f} ({min(values):.{digits}f}–{max(values):.{digits}f})"


def _limit(target: Target, limit: float | None) -> str:
    return "" if limit is None else f"{'≥' if target.at_least else '≤'} {limit:g}"


def _table(head: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    lines = [head, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
