"""Medians, ranges and targets, as Markdown tables."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from bench.cost.processes import COLYSEUS, FLOOR, FLOOR_5, FORMAT_5, OURS
from bench.cost.runs import Run

MEASURES = {
    "cpu": "CPU, % of a core",
    "megabytes": "Memory, MB",
    "kilobytes": "kB/s a client",
    "gap": "Frame gap p99, ms",
}
_COMPARED_ROOMS = 5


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


def select(runs: Iterable[Run], server: str, rooms: int) -> list[Run]:
    return [run for run in runs if (run.server, run.rooms) == (server, rooms)]


def middle(runs: Iterable[Run], measure: str) -> float:
    return float(median(getattr(run, measure) for run in runs))


def targets(runs: Sequence[Run]) -> list[Target]:
    """Ratios of medians. A target whose runs were not made is left out."""
    found = []

    def ratio(
        name: str,
        measure: str,
        top: tuple[str, int],
        bottom: tuple[str, int],
        must: float,
        aim: float | None = None,
        *,
        at_least: bool = False,
        scale: float = 1,
    ) -> None:
        if (over := select(runs, *top)) and (under := select(runs, *bottom)):
            value = scale * middle(over, measure) / max(middle(under, measure), 1e-9)
            sound = not any(run.problems for run in over + under)
            found.append(Target(name, value, must, aim, at_least, sound))

    counts = {run.rooms for run in runs if run.server == OURS and run.rooms}
    rooms = min(counts, key=lambda count: abs(count - _COMPARED_ROOMS))
    ours, theirs, at = (OURS, rooms), (COLYSEUS, rooms), f"{rooms} room{'s' * (rooms > 1)}"
    ratio(f"Colyseus's CPU ÷ ours, {at}", "cpu", theirs, ours, 1.5, 2.5, at_least=True)
    ratio(f"Our bytes a client ÷ Colyseus's, {at}", "kilobytes", ours, theirs, 0.8, 0.5)
    ratio(f"Our memory ÷ Colyseus's, {at}", "megabytes", ours, theirs, 0.8, 0.5)
    ratio(f"Our frame gap p99 ÷ Colyseus's, {at}", "gap", ours, theirs, 1.05, 1.0)
    ratio("Our CPU a room at 10 rooms ÷ at 1", "cpu", (OURS, 10), (OURS, 1), 1.0, scale=1 / 10)
    ratio("Our idle CPU ÷ Colyseus's", "cpu", (OURS, 0), (COLYSEUS, 0), 0.25)
    ratio("Our CPU ÷ the floor's, 1 room, format 5", "cpu", (FORMAT_5, 1), (FLOOR_5, 1), 3)
    if plain := select(runs, FORMAT_5, 1):
        sound = not any(run.problems for run in plain)
        name = "Our memory in MB, 1 room, format 5"
        found.append(Target(name, middle(plain, "megabytes"), 120, None, False, sound))
    return found


def tables(runs: Sequence[Run]) -> str:
    figures = [
        [server, str(rooms or "idle"), *(_spread(group, measure) for measure in MEASURES)]
        for rooms in sorted({run.rooms for run in runs})
        for server in (OURS, COLYSEUS, FLOOR, FORMAT_5, FLOOR_5)
        if (group := select(runs, server, rooms))
    ]
    verdicts = [
        [each.name, f"{each.value:.2f}", _limit(each, each.must), _limit(each, each.aim), each.verdict]
        for each in targets(runs)
    ]
    parts = [
        _table(["Server", "Rooms", *MEASURES.values()], figures),
        _table(["Target", "Measured", "Must reach", "Aim", "Result"], verdicts),
        "\n".join(
            f"Check failed: {run.server}, {run.rooms}: {text}" for run in runs for text in run.problems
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
