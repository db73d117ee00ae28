"""How tanks feels in Chromium over a slow link: response, prediction error, hits, and script time.

Run with `python -m bench.netcode [--latency MS] [--jitter MS]`. It exits with 1 if a target is missed.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

TANK_LENGTH = 8
SHOTS = 100
VIMP_HOST = [sys.executable, "-c", "from vimp_host.cli import main; main()"]
HARMLESS = [f"--set=parts.weapons.{weapon}.damage=0" for weapon in ("w1", "w2")]
RAPID_GUN = ["--set=parts.weapons.w1.reload=50", "--set=parts.weapons.w1.impulse=0"]
# At full speed and full lock a tank circles with a radius of 20 units. The players start 70 apart.
CIRCLING = "def act(observation):\n    return ['forward', 'right']\n"
FIELD = {
    "step": 10,
    "scale": 1,
    "map": [[0] * 200] * 200,
    "respawns": {"team1": [[1000, 1000, 0]], "team2": [[1070, 980, 0]]},
}


@contextlib.contextmanager
def started(*arguments: str) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen([*VIMP_HOST, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()


class Bench:
    def __init__(self, browser: Browser, folder: Path, latency: float, jitter: float) -> None:
        self._browser = browser
        self._serve = ["serve", "tanks", "--port=0", f"--database={folder / 'vimp.db'}", "--log-level=error"]
        self._serve += [f"--latency={latency}", f"--jitter={jitter}", *HARMLESS]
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

    def hit_share(self, *settings: str) -> float:
        with (
            self._playing(*self._field, *RAPID_GUN, *settings) as (page, url),
            started("bot", url, "--script", str(self._target), "--team", "team2"),
        ):
            page.wait_for_function("() => vimp.game.me && vimp.game.entities.tank.size === 2")
            page.wait_for_timeout(1500)
            return float(sum(page.evaluate(f"bench.shoot({SHOTS})")) / SHOTS)

    def script_time(self) -> tuple[float, int]:
        """CPU milliseconds of all script, network handlers included, for each drawn frame."""
        with self._playing("--map=foundry", "--bots=30") as (page, _):
            page.wait_for_timeout(4000)  # The teams meet, and the browser compiles what is hot.
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            fight = page.evaluate("bench.fight(8)")
            metrics = {
                each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]
            }
        return 1000 * metrics["ScriptDuration"] / fight["frames"], fight["tanks"]

    @contextlib.contextmanager
    def _playing(self, *arguments: str) -> Iterator[tuple[Page, str]]:
        with (
            started(*self._serve, *arguments) as server,
            self._browser.new_page(viewport={"width": 1280, "height": 720}) as page,
        ):
            url = next(
                found[0] for line in server.stdout or () if (found := re.search(r"http\S+/play", line))
            )
            page.goto(url)
            page.fill("input[name=name]", "Bench")
            page.click("#auth-enter")
            page.wait_for_selector(".vote:not([hidden])")
            page.keyboard.press("1")
            page.wait_for_function("() => vimp.game.me")
            page.evaluate(Path(__file__).with_suffix(".js").read_text())
            yield page, url


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=150, help="the round trip, in ms")
    parser.add_argument("--jitter", type=float, default=0)
    options = parser.parse_args()
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        bench = Bench(browser, Path(folder), options.latency, options.jitter)
        counts, median, worst = bench.response_and_error()
        hits, plain_hits = bench.hit_share(), bench.hit_share("--set=maxRewind=0")
        script, tanks = bench.script_time()

    rows = [
        (
            statistics.median(counts) == 1,
            f"{counts.count(1)} of {len(counts)} presses show in the next frame",
        ),
        (
            worst < TANK_LENGTH / 4,
            f"prediction error in tank lengths: median {median / TANK_LENGTH:.3f}, "
            f"99th percentile {worst / TANK_LENGTH:.3f} (target under 0.25)",
        ),
        (
            hits >= 0.95,
            f"{hits:.0%} of {SHOTS} shots hit (target 95%); {plain_hits:.0%} with no compensation",
        ),
        (script < 4, f"{script:.2f} ms of script a frame with {tanks} tanks (target under 4)"),
    ]
    print(f"Round trip {options.latency:g} ms, jitter {options.jitter:g} ms")
    for met, text in rows:
        print("ok    " if met else "MISSED", text)
    return 0 if all(met for met, _ in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
