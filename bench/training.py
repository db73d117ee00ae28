"""Environment steps in a CPU second, for one agent and three bots in tanks, beside another vimp-host."""

import argparse
import subprocess
import sys
from statistics import median

# Each interpreter runs this, so it uses only what every release has. Resets count.
_STEPPER = """
import sys, time
from vimp_host.rl import GameEnv

env = GameEnv("tanks", bots=3, frame_skip=4)
env.action_space.seed(0)
env.reset(seed=0)
for line in sys.stdin:
    actions = [env.action_space.sample() for _ in range(int(line))]
    start = time.process_time()
    for action in actions:
        if any(env.step(action)[2:4]):
            env.reset()
    print(time.process_time() - start, flush=True)
"""
_TURN = 50
TARGET = 2


def seconds_of(pythons: list[str], steps: int) -> list[float]:
    """They take short turns, so that a drift in the machine's speed favours neither."""
    totals = [0.0] * len(pythons)
    # With -P, each imports the vimp-host that it has installed, and not the one in this folder.
    pipe = subprocess.PIPE
    children = [
        subprocess.Popen([python, "-P", "-c", _STEPPER], stdin=pipe, stdout=pipe, text=True)
        for python in pythons
    ]
    try:
        for _ in range(steps // _TURN):
            for place, child in enumerate(children):
                assert child.stdin and child.stdout
                print(_TURN, file=child.stdin, flush=True)
                if not (answer := child.stdout.readline()):
                    sys.exit(f"{pythons[place]} could not step the environment.")
                totals[place] += float(answer)
    finally:
        for child in children:
            child.communicate()
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.training", description=__doc__)
    parser.add_argument("--against", metavar="PYTHON", required=True, help="it has the rl extra")
    parser.add_argument("--runs", type=int, default=5, help="(default: 5)")
    parser.add_argument("--episodes", type=int, default=4, help="of a minute, in each run (default: 4)")
    options = parser.parse_args()
    steps, ratios = options.episodes * 450, []
    for _ in range(options.runs):
        ours, theirs = seconds_of([sys.executable, options.against], steps)
        print(f"Steps a CPU second: ours {steps / ours:.0f}, theirs {steps / theirs:.0f}", flush=True)
        ratios.append(theirs / ours)
    print(f"Ours is {median(ratios):.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f}).")
    sys.exit(median(ratios) < TARGET)


if __name__ == "__main__":
    main()
