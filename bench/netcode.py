"""How tanks feels in Chromium over a slow link: response, prediction error, hits, and script time.

Run with `python -m bench.netcode [--latency MS] [--jitter MS]`. It exits with 1 if a target is missed.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

TANK_LENGTH = 8
CLICKS = 100
FIGHT_SECONDS = 8
VIMP_HOST = [sys.executable, "-m", "vimp_host"]
HARMLESS = [f"--set=parts.weapons.{weapon}.damage=0" for weapon in ("w1", "w2")]
# With a reload under 150 ms, the allowance for an early press would fire a second, stale shot.
RAPID_GUN = ["--set=parts.weapons.w1.reload=160", "--set=parts.weapons.w1.impulse=0"]
# At full speed and full lock a tank circles with a radius of 20 units. The players start 70 apart.
CIRCLING = "def act(observation):\n    return ['forward', 'right']\n"
FIELD = {
    "step": 10,
    "scale": 1,
    "map": [[0] * 200] * 200,
    "respawns": {"team1": [[1000, 1000, 0]], "team2": [[1070, 980, 0]]},
}

Findings = Iterator[tuple[bool, str]]
"""Whether each target is met, and what was measured."""


@contextlib.contextmanager
def started(*arguments: str) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen([*VIMP_HOST, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()  # A polite stop would wait for the match to end.


class Bench:
    def __init__(self, browser: Browser, folder: Path, serving: list[str]) -> None:
        self._browser = browser
        self._serve = ["serve", "tanks", *serving, *HARMLESS]
        self._target = folder / "target.py"
        self._target.write_text(CIRCLING)
        (folder / "field.json").write_text(json.dumps(FIELD))
        self._field = [f"--map={folder / 'field.json'}", "--bots=0"]

    def response_and_error(self) -> tuple[list[int], float, float]:
        """Frames until each press showed; the median and 99th percentile of the drawn tank's error."""
        with self._playing(*self._field) as (page, _):
            counts = page.evaluate("bench.framesToRespond(10)")
            trails = page.evaluate("bench.drive(15)")
        shown, truth = np.array(trails["shown"]), np.array(trails["truth"])
        dx, dy = (shown[:, axis] - np.interp(shown[:, 0], truth[:, 0], truth[:, axis]) for axis in (1, 2))
        median, worst = np.percentile(np.hypot(dx, dy), [50, 99])
        return counts, float(median), float(worst)

    def hits(self, *settings: str) -> tuple[int, int]:
        """How many shots hit, and how many were fired."""
        with (
            self._playing(*self._field, *RAPID_GUN, *settings) as (page, url),
            started("bot", url, "--script", str(self._target), "--team", "team2"),
        ):
            page.wait_for_function("() => vimp.game.me && vimp.game.entities.tank.size === 2")
            page.wait_for_timeout(1500)
            hits: list[int] = page.evaluate(f"bench.shoot({CLICKS})")
        return sum(hits), len(hits)

    def script_time(self) -> tuple[float, int, float]:
        """CPU milliseconds of script for each drawn frame, network handlers included; tanks; frame rate."""
        with self._playing("--map=foundry", "--bots=30") as (page, _):
            page.wait_for_timeout(4000)  # The teams meet, and the browser compiles what is hot.
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            fight = page.evaluate(f"bench.fight({FIGHT_SECONDS})")
            metrics = {
                each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]
            }
        return (
            1000 * metrics["ScriptDuration"] / fight["frames"],
            fight["tanks"],
            fight["frames"] / FIGHT_SECONDS,
        )

    @contextlib.contextmanager
    def _playing(self, *arguments: str) -> Iterator[tuple[Page, str]]:
        # The window is small because pixels are painted in software here. It shows the same piece of world.
        with (
            started(*self._serve, *arguments) as server,
            self._browser.new_page(viewport={"width": 640, "height": 360}) as page,
        ):
            url = next(
                found[0] for line in server.stdout or () if (found := re.search(r"http\S+/play", line))
            )
            page.goto(url)
            page.fill("input[name=name]", "Bench")
            page.click("#auth-enter")
            page.wait_for_selector(".vote >> text=Spectators")  # The teams come a round trip later.
            page.keyboard.press("1")
            page.wait_for_function("() => vimp.game.me")
            page.evaluate(Path(__file__).with_suffix(".js").read_text())
            yield page, url


def findings(browser: Browser, folder: Path, serving: list[str]) -> Findings:
    bench = Bench(browser, folder, serving)
    counts, median, worst = bench.response_and_error()
    yield max(counts) == 1, f"{counts.count(1)} of {len(counts)} presses show in the next drawn frame"
    errors = f"median {median / TANK_LENGTH:.3f}, 99th percentile {worst / TANK_LENGTH:.3f}"
    yield worst < TANK_LENGTH / 4, f"prediction error in tank lengths: {errors} (target under 0.25)"
    (hit, fired), (plain_hit, plain_fired) = bench.hits(), bench.hits("--set=maxRewind=0")
    plain = f"{plain_hit} of {plain_fired} with no compensation"
    yield hit >= 0.95 * max(fired, CLICKS), f"{hit} of {fired} shots hit (target 95%); {plain}"
    script, tanks, rate = bench.script_time()
    yield script < 4, f"{script:.2f} ms of script a frame, {tanks} tanks at {rate:.0f} fps (target under 4)"


def report(description: str, measure: Callable[[Browser, Path, list[str]], Findings], jitter: float) -> int:
    """A benchmark's command line. `measure` gets a browser, a scratch folder and options for `serve`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--latency", type=float, default=150, help="the round trip, in ms")
    parser.add_argument("--jitter", type=float, default=jitter)
    options = parser.parse_args()
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        serving = ["--port=0", f"--database={folder}/vimp.db", "--log-level=error"]
        serving += [f"--latency={options.latency}", f"--jitter={options.jitter}"]
        print(f"Round trip {options.latency:g} ms, jitter {options.jitter:g} ms")
        missed = False
        for is_met, text in measure(browser, Path(folder), serving):
            print("ok    " if is_met else "MISSED", text, flush=True)
            missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(report(__doc__, findings, jitter=0))
