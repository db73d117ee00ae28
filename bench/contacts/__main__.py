"""Kicks a ball, pushes on a door, rides a lift and jumps, in Chromium over a slow link.

Run with `python -m bench.contacts [--latency MS] [--jitter MS]`. It exits with 1 if a target is missed.
"""

import contextlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page

from bench.contacts.shaft import Door, Hero, Lift
from bench.netcode import Findings, report, started
from plugins.football import Ball, Car
from plugins.football import plugin as football
from vimp_host import Box
from vimp_host.game.entity import shape_of
from vimp_host.world.geometry import point_distance

HERE = Path(__file__).parent
JUMPS = 5


def hold(page: Page, letter: str, seconds: float) -> list[dict[str, Any]]:
    return list(page.evaluate("([letter, seconds]) => hold(letter, seconds)", [letter, seconds]))


def half(kind: Any) -> tuple[float, float]:
    box = shape_of(kind)
    assert isinstance(box, Box)
    return box.width / 2, box.height / 2


class Bench:
    def __init__(self, browser: Browser, folder: Path, serving: list[str]) -> None:
        self._browser, self._folder, self._serving = browser, folder, serving

    def ball(self) -> Findings:
        # Both teams start level with the ball, so holding `forward` hits it at nearly full speed.
        pitch = football.maps["pitch"]
        lane = pitch | {"respawns": {team: points[1:2] for team, points in pitch["respawns"].items()}}
        (file := self._folder / "lane.json").write_text(json.dumps(lane))
        with self._playing("football", "--bots=0", f"--map={file}") as page:
            frames = hold(page, "W", 2)
        radius = shape_of(Ball).reach
        cars, balls = ([frame[name] for frame in frames] for name in ("me", "ball"))
        poses = [(car["x"], car["y"], car["angle"]) for car in cars]
        rest = balls[0]["x"], balls[0]["y"]
        met = next(n for n, pose in enumerate(poses) if point_distance(shape_of(Car), pose, *rest) <= radius)
        moved = next(n for n, ball in enumerate(balls) if abs(ball["x"] - rest[0]) > 0.5)
        yield moved - met <= 2, f"the ball moves {moved - met} drawn frames after the contact (target 2)"
        gaps = (
            point_distance(shape_of(Car), pose, it["x"], it["y"])
            for pose, it in zip(poses, balls, strict=True)
        )
        sunk = max(0.0, radius - min(gaps)) / (2 * radius)
        yield sunk < 0.2, f"the car sinks in by {sunk:.3f} of the ball's width (target under 0.2)"

    def shaft(self) -> Findings:
        with self._playing(str(HERE / "shaft.py")) as page:
            pushing = hold(page, "D", 3)
            jumps = [hold(page, "W", 0.5)[0]["me"] for _ in range(JUMPS)]
            hold(page, "A", 3.2)
            riding = [it for it in hold(page, "", 14)[60:] if it["lift"]["y"] < 250 and it["me"]["y"] < 240]
        beyond = max(it["me"]["x"] + half(Hero)[0] - it["door"]["x"] + half(Door)[0] for it in pushing)
        yield abs(beyond) < 2, f"a player is drawn {beyond:.2f} units into a closed door (target under 2)"
        shown = sum(it["y"] < pushing[-1]["me"]["y"] - 0.01 for it in jumps)
        yield shown == JUMPS, f"{shown} of {JUMPS} jumps show in the next drawn frame"
        off = max(abs(it["lift"]["y"] - half(Lift)[1] - it["me"]["y"] - half(Hero)[1]) for it in riding)
        yield (
            off < 2,
            f"a rider is drawn at most {off:.2f} units off the lift, in {len(riding)} frames (target 2)",
        )

    def script_time(self) -> Findings:
        with self._playing("football", "--bots=5") as page:
            hold(page, "W", 3)
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            frames = sum(len(hold(page, letter, 1)) for letter in "WAWDWAWD")
            metrics = {it["name"]: it["value"] for it in session.send("Performance.getMetrics")["metrics"]}
        script = 1000 * metrics["ScriptDuration"] / frames
        yield (
            script < 4,
            f"{script:.2f} ms of script a frame, 6 cars at {frames / 8:.0f} fps (target under 4)",
        )

    @contextlib.contextmanager
    def _playing(self, *arguments: str) -> Iterator[Page]:
        with (
            started("serve", *arguments, *self._serving) as server,
            self._browser.new_page(viewport={"width": 640, "height": 360}) as page,
        ):
            page.goto(next(it[0] for line in server.stdout or () if (it := re.search(r"http\S+/play", line))))
            page.fill("input[name=name]", "Bench")
            page.click("#auth-enter")
            page.wait_for_function("() => vimp.game.me")
            page.evaluate((HERE / "page.js").read_text())
            hold(page, "", 2)  # The first pings come in.
            yield page


def findings(browser: Browser, folder: Path, serving: list[str]) -> Findings:
    bench = Bench(browser, folder, serving)
    for measure in bench.ball, bench.shaft, bench.script_time:
        yield from measure()


if __name__ == "__main__":
    sys.exit(report(__doc__, findings, jitter=20))
