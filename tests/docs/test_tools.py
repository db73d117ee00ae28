"""The examples of the pages on testing, bots, training, replays and the protocol."""

import asyncio
import json
import runpy
from contextlib import closing
from itertools import islice

import pytest

from tests.docs.pages import ROOT, blocks
from tests.server.running import running, serving
from tests.sim.tools import invoke
from vimp_host import text_map
from vimp_host.sim.checks.invariants import NAMES
from vimp_host.testing import Match

STARTER = ROOT / "vimp_host/cli/starter/game.py"


def run(page, index):
    names = {}
    exec(blocks(page, "python")[index], names)
    return names


@pytest.mark.parametrize("index", range(len(blocks("docs/testing.md", "python"))))
def test_the_test_kits_examples_pass(index):
    (test,) = (value for name, value in run("docs/testing.md", index).items() if name.startswith("test_"))
    test()


def test_the_example_bot_gets_a_kill():
    match = Match("tanks")
    bot, _ = match.join("Bot"), match.join("Target")
    bot.play(run("docs/bots.md", 0)["act"])
    match.until(lambda: bot.score >= 1)


async def test_the_async_example_hears_itself():
    async with running("tanks", bots=0) as server:
        assert await run("docs/bots.md", 1)["greet"](server.url) == "Greeter"


async def test_the_polling_example_sees_its_tank_move():
    def moves(url):
        with closing(run("docs/bots.md", 2)["drive"](url)) as frames:
            start = next(filter(None, frames))
            return any(places != start for places in islice(frames, 600))

    async with running("tanks", bots=0) as server:
        assert await asyncio.to_thread(moves, server.url)


async def test_the_protocols_example_joins_and_gets_sync_frames():
    def first_frame(url):
        with closing(run("docs/protocol.md", 0)["frames"](url)) as frames:
            return next(frames)

    async with running("tanks", bots=0) as server:
        assert (await asyncio.to_thread(first_frame, server.socket_url))[:2] == bytes([5, 134])


def test_the_watching_example_draws_and_saves_an_episode(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("docs/training.md", 2)["picture"].shape == (480, 640, 3)
    assert (tmp_path / "best.replay").exists()


def test_the_training_examples_play_an_episode_out():
    solo = run("docs/training.md", 0)
    assert solo["truncated"] and solo["observation"] in solo["env"].observation_space
    assert list(run("docs/training.md", 1)["truncations"].values()) == [True] * 4


def test_a_policy_learned_with_numpy_beats_random_play_and_scores_in_a_live_room(tmp_path):
    # Small and without walls, so that any few seconds bring a coin.
    yard = text_map("\n".join(["#" * 10, "#@.......#", *["#........#"] * 6, "#" * 10]))
    (tmp_path / "yard.json").write_text(json.dumps(yard))
    with serving(STARTER, "--map", tmp_path / "yard.json") as server:
        scores = runpy.run_path(str(ROOT / "docs/examples/learn.py"))["main"](STARTER, server.url, seconds=3)
    assert scores["learned"] > 4 * scores["random"]
    assert scores["live"] >= 1


def test_the_scenario_passes_and_every_invariant_is_described(tmp_path):
    (tmp_path / "scenario.json").write_text(blocks("docs/replays.md", "json")[0])
    result = invoke("sim", "tanks", "--scenario", tmp_path / "scenario.json")
    assert result.exit_code == 0, result.output
    assert all(f"| `{name}` |" in (ROOT / "docs/replays.md").read_text(encoding="utf-8") for name in NAMES)
