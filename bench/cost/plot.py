"""The results as a small SVG: a panel for each measure, with a bar for a median and a line for its range."""

from collections.abc import Iterator, Sequence

from bench.cost.processes import COLYSEUS, FLOOR, OURS
from bench.cost.report import MEASURES, middle, select, title_of
from bench.cost.runs import Run

_COLORS = {OURS: "#0072b2", COLYSEUS: "#e69f00", FLOOR: "#a0a0a0"}
_PANEL_WIDTH, _PANEL_HEIGHT, _LEGEND_HEIGHT = 400, 200, 36
_MARGIN, _BASELINE, _TALLEST = 20, 170, 125


def svg(runs: Sequence[Run]) -> str:
    width, height = 2 * _PANEL_WIDTH, 2 * _PANEL_HEIGHT + _LEGEND_HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="11" text-anchor="middle">',
        "<title>What the same scenes cost on each server</title>",
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    for index, (server, color) in enumerate(_COLORS.items()):
        x = width / 2 - 160 + 120 * index
        parts.append(f'<rect x="{x}" y="12" width="12" height="12" fill="{color}"/>')
        parts.append(f'<text x="{x + 18}" y="22" text-anchor="start">{server}</text>')
    for index, measure in enumerate(MEASURES):
        x, y = index % 2 * _PANEL_WIDTH, _LEGEND_HEIGHT + index // 2 * _PANEL_HEIGHT
        parts += [f'<g transform="translate({x} {y})">', *_panel(runs, measure), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _panel(runs: Sequence[Run], measure: str) -> Iterator[str]:
    shown = [run for run in runs if run.rooms and run.server in _COLORS]
    scenes = dict.fromkeys((run.rooms, run.game) for run in shown)
    scale = _TALLEST / max(getattr(run, measure) for run in shown)
    group_width = (_PANEL_WIDTH - 2 * _MARGIN) / len(scenes)
    bar = group_width / (len(_COLORS) + 0.7)
    yield f'<text x="{_PANEL_WIDTH / 2}" y="18" font-weight="bold">{MEASURES[measure]}</text>'
    for column, scene in enumerate(scenes):
        centre = _MARGIN + (column + 0.5) * group_width
        yield f'<text x="{centre:.1f}" y="{_BASELINE + 16}">{title_of(*scene)}</text>'
        for place, (server, color) in enumerate(_COLORS.items(), start=-1):
            if not (group := select(shown, server, *scene)):
                continue
            x, value = centre + place * bar, middle(group, measure)
            ends = [_BASELINE - getattr(run, measure) * scale for run in group]
            yield (
                f'<rect x="{x - bar / 2 + 1:.1f}" y="{_BASELINE - value * scale:.1f}" width="{bar - 2:.1f}" '
                f'height="{value * scale:.1f}" fill="{color}"/>'
                f'<path d="M{x:.1f} {min(ends):.1f}V{max(ends):.1f}" stroke="black"/>'
                f'<text x="{x:.1f}" y="{min(ends) - 4:.1f}">{value:.{int(value < 100)}f}</text>'
            )
