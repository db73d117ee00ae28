"""Where our server's time goes in the scene, sampled from outside by py-spy.

`Runner.run` is the event loop itself. On a busy machine it also holds the time spent waiting for a core.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bench.cost.processes import OURS, playing, serving
from bench.cost.runs import PYTHON_WARM_UP
from bench.cost.scene import Scene

_SAMPLE_RATE = 400
_ROWS = 40


def profile(scene: Scene, rooms: int, seconds: float) -> str:
    py_spy = shutil.which("py-spy", path=Path(sys.executable).parent) or shutil.which("py-spy")
    if not py_spy:
        sys.exit("--profile needs py-spy: pip install py-spy")
    with (
        serving(OURS, scene) as server,
        playing(OURS, server, rooms, scene),
        tempfile.NamedTemporaryFile("r") as samples,
    ):
        time.sleep(PYTHON_WARM_UP)
        options = f"--pid {server.pid} --rate {_SAMPLE_RATE} --duration {max(1, round(seconds))} --format raw"
        command = [py_spy, "record", *options.split(), "--nonblocking", "--output", samples.name]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return tabulate(Path(samples.name).read_text())


def tabulate(stacks: str) -> str:
    """Takes py-spy's raw format. Time in C, the kernel's too, counts for the Python line that called it."""
    own: Counter[str] = Counter()
    within: Counter[str] = Counter()
    lines: Counter[str] = Counter()
    for entry in stacks.splitlines():
        stack, _, count = entry.rpartition(" ")
        if stack:
            frames = re.sub(r".*;(?=Runner\.run )", "", stack).split(";")  # Above the loop, all are alike.
            functions = [frame.rpartition(":")[0] + ")" for frame in frames]
            own[functions[-1]] += int(count)
            lines[frames[-1]] += int(count)
            within.update(dict.fromkeys(functions, int(count)))
    total = own.total()
    report = [f"{total} samples"]
    for title, counts in {"By function": own, "With callees": within, "By line": lines}.items():
        report += ["", title, *(f"{count / total:6.1%}  {name}" for name, count in counts.most_common(_ROWS))]
    return "\n".join(report)
