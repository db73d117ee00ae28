"""One server measured once, and the checks that it really did the work."""

import sys
import time
from dataclasses import dataclass, field
from statistics import mean
from typing import Any

from bench.cost.processes import COLYSEUS, FLOOR, OURS, playing, serving
from bench.cost.scene import CROWD, FRAME_RATE, KEY_RATE, SHOT_RATE, STEP_RATE, TANKS, Scene

# The share of a rate that may be missing. Frames get more because Node's intervals drift, and shots because
# a short run cuts through the script.
_SLACK = 0.05
_FRAME_SLACK = 0.1
_SHOT_SLACK = 0.2
# In world units a second. A tank is 8 long, and some spend a while against a wall.
_SLOWEST_TANK = 1
_SLOWEST_MEAN = 15
_STUCK_SHARE = 0.1
# Each tank must have driven its own length since it joined, which is before the measurement starts.
_SHORTEST_JOURNEY = 8
# A player in a corner of the crowd's map sees about this many.
_FEWEST_PELLETS = 10
# Node collects garbage once, some eight seconds after it starts, and that is not its idle cost.
_SETTLE_SECONDS = 12
# Node gets cheaper for a dozen seconds as it compiles. Python needs only time for the tanks to spread out.
PYTHON_WARM_UP = 3


@dataclass
class Run:
    """`cpu` is in percent of a core and `gap`, the 99th percentile between frames, in milliseconds."""

    server: str
    rooms: int
    cpu: float
    megabytes: float
    kilobytes: float = 0.0
    """What a client receives in a second."""
    gap: float = 0.0
    checks: dict[str, float] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    game: str = TANKS.game


def measure(
    name: str,
    rooms: int,
    warm_up: float,
    seconds: float,
    scene: Scene = TANKS,
    like: Run | None = None,
    python: str = sys.executable,
) -> Run:
    """A floor sends as many bytes as the run that it is `like`."""
    has_game = name != FLOOR
    frame_bytes = round(like.kilobytes * 1000 / FRAME_RATE) if like else 0
    with serving(name, scene, frame_bytes, python) as server, playing(name, server, rooms, scene) as players:
        # Cells grow, and see further as they do, so a crowd is measured at one age.
        time.sleep(warm_up if name == COLYSEUS or scene.game == CROWD.game else min(warm_up, PYTHON_WARM_UP))
        ticks = server.ticks() if has_game else 0.0
        players.start_counting()
        started, cpu = time.perf_counter(), server.cpu_seconds()
        time.sleep(seconds)
        cpu = 100 * (server.cpu_seconds() - cpu) / (time.perf_counter() - started)
        megabytes = server.megabytes()
        tick_rate = (server.ticks() - ticks) / (time.perf_counter() - started) / rooms if has_game else None
        seen = players.stop_counting()
    checks = summarise(seen, tick_rate, scene.game)
    kilobytes = mean(seen["byteRates"]) / 1000
    return Run(
        name, rooms, cpu, megabytes, kilobytes, seen["gap"], checks, problems_of(checks, rooms), scene.game
    )


def measure_idle(seconds: float) -> list[Run]:
    """Both at once, since neither does enough to disturb the other."""
    with serving(OURS) as ours, serving(COLYSEUS) as colyseus:
        time.sleep(_SETTLE_SECONDS)
        before = [(OURS, ours, ours.cpu_seconds()), (COLYSEUS, colyseus, colyseus.cpu_seconds())]
        time.sleep(seconds)
        return [
            Run(name, 0, 100 * (server.cpu_seconds() - cpu) / seconds, server.megabytes())
            for name, server, cpu in before
        ]


def summarise(seen: dict[str, Any], tick_rate: float | None, game: str = TANKS.game) -> dict[str, float]:
    """Rates are a second. Those of frames and keys are of the player who had the fewest."""
    checks = {"frames": min(seen["frameRates"]), "keys": min(seen["keyRates"]), "playersCpu": seen["cpu"]}
    if tick_rate is None:
        return checks
    if game == CROWD.game:
        return checks | {
            "ticks": tick_rate,
            "pellets": seen["pellets"],
            "fastestCell": max(seen["speeds"], default=0),
        }
    return checks | {
        "ticks": tick_rate,
        "shots": seen["shotRate"],
        "movingTanks": sum(speed >= _SLOWEST_TANK for speed in seen["speeds"]),
        "drivenTanks": sum(journey >= _SHORTEST_JOURNEY for journey in seen["journeys"]),
        "meanSpeed": mean(seen["speeds"] or [0]),
    }


def problems_of(checks: dict[str, float], rooms: int) -> list[str]:
    least = {
        "frames": FRAME_RATE * (1 - _FRAME_SLACK),
        "keys": KEY_RATE * (1 - _SLACK),
        "ticks": STEP_RATE * (1 - _SLACK),
        "shots": SHOT_RATE * (1 - _SHOT_SLACK),
        "movingTanks": rooms * TANKS.players * (1 - _STUCK_SHARE),
        "drivenTanks": rooms * TANKS.players,
        "meanSpeed": _SLOWEST_MEAN,
        "pellets": _FEWEST_PELLETS,
        "fastestCell": _SLOWEST_MEAN,
    }
    return [
        f"{name} is {checks[name]:.4g}, below {limit:.4g}"
        for name, limit in least.items()
        if checks.get(name, limit) < limit
    ]
