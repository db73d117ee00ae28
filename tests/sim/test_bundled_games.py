"""Every bundled game, simulated, recorded and replayed."""

import asyncio
from functools import partial

import pytest

from tests.effort import EFFORT, seeds
from tests.server.running import running
from tests.sim.tools import SMALL_MAPS, invoke
from vimp_host.client.hunter import Hunter
from vimp_host.client.runner import run_bots
from vimp_host.game.loading import installed_games
from vimp_host.settings.layers import Layer
from vimp_host.sim.journal import Journal
from vimp_host.sim.opening import setup_of
from vimp_host.sim.recorder import Recorder
from vimp_host.sim.records import Kind, Recording
from vimp_host.sim.replay import Replay, setup_for
from vimp_host.sim.simulation import Simulation, SimulationPlan

# Chaos meets a whole map change, the results and the end of a grace, within a few seconds.
SHORT = {"resumeGrace": 3000, "voteTime": 1000, "mapChangeDelay": 500, "mapTime": 10_000, "resultsTime": 1000}
HURRY = Layer("test", {"timers": SHORT})


def replay_each_round(recording):
    run = Replay(recording, setup_for(recording))
    starts = [(record.time, at) for record, at in recording.records() if record.kind == Kind.CHECKPOINT]
    for time, offset in starts:
        run.start(offset)
        run.run_to(time + 2500)
    run.stop()
    assert run.hashes >= len(starts)
    return len(starts)


@pytest.mark.parametrize("seed", seeds(1, first=1))
@pytest.mark.parametrize("game", installed_games())
def test_it_survives_chaos_and_every_round_replays_from_its_own_checkpoint(game, seed, tmp_path):
    setup = setup_of(game, HURRY, map=SMALL_MAPS.get(game), bots=4)
    recorder = Recorder(tmp_path, tmp_path)
    journal = partial(Journal, setup, recorder=recorder, name="chaos", source=game)
    report = Simulation(setup, SimulationPlan(13, seed, players=4, chaos=True), journal).run()
    recorder.close()
    assert report.ticks >= 13 * 119
    assert 13 * 29 < report.frames < 4 * 13 * 30, "some frames arrive, and some are lost to the chaos"
    assert sum(replay_each_round(Recording(file)) for file in tmp_path.iterdir()) >= 2


@pytest.mark.parametrize("game", installed_games())
async def test_a_match_over_real_sockets_replays_to_the_same_hashes(game, tmp_path):
    async with running(game, record=str(tmp_path)) as server:
        await run_bots(server.url, {"Ann": Hunter(1), "Bob": Hunter(2)}, print, seconds=1.5)
    (file,) = tmp_path.iterdir()
    result = await asyncio.to_thread(invoke, "replay", file)
    assert result.exit_code == 0 and "recorded states agree" in result.output
    kinds = [record.kind for record, _ in Recording(file).records()]
    assert kinds.count(Kind.HASH) >= 1 and len(kinds) > 20
    assert b"127.0.0.1" not in file.read_bytes()


def test_tank_bots_go_on_winning_rounds():
    few_frames, seconds = Layer("test", {"timers": {"networkSendRate": 40}}), 150 * EFFORT
    report = Simulation(setup_of("tanks", few_frames, bots=4), SimulationPlan(seconds)).run()
    assert report.ticks >= 120 * seconds - 10
    assert list(report.team_scores) == ["team1", "team2"]
    assert report.wins["team1"] >= 2 and report.wins["team2"] >= 2
