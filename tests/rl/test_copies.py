import copy
import pickle
import random

import numpy as np
import pytest
import supersuit

from tests.sim.coins import Coins, plugin
from tests.sim.tools import COINS, invoke, variant
from tests.sim.watching.tab import Tab
from vimp_host import UserError
from vimp_host.client import Action
from vimp_host.rl import GameEnv, ParallelGameEnv, episode


def pickled(env):
    return pickle.loads(pickle.dumps(env))


def carry_on(env, steps):
    """Through the end of the episode and into the next."""
    told = []
    for _ in range(steps):
        vector, *rest = env.step(env.action_space.sample())
        told.append((vector.tolist(), *rest))
        if rest[2]:
            told.append(env.reset()[0].tolist())
    return told


@pytest.mark.parametrize("duplicate", [copy.deepcopy, pickled])
def test_a_copy_carries_on_exactly_as_the_original_does(duplicate):
    env = GameEnv("tanks", bots=3, seconds=2)
    env.reset(seed=1)
    carry_on(env, 8)
    keys = ["forward", "fire"]
    env.step(Action(keys, say="hello"))
    keys.clear()
    twin = duplicate(env)
    assert twin.observe().me == env.observe().me
    assert carry_on(twin, 10) == carry_on(env, 10)


@pytest.mark.parametrize("game", [plugin, COINS])
def test_a_game_given_as_an_object_or_a_file_is_pickled_before_and_after_an_episode(game):
    env = pickled(ParallelGameEnv(game))
    env.reset(seed=1)
    env.close()
    twin = pickled(env)
    assert twin.agents == []
    assert np.array_equal(twin.reset()[0]["agent_1"], env.reset()[0]["agent_1"])


def test_a_game_that_cannot_be_repeated_is_named():
    class Fickle(Coins):
        def spawn(self, player, at):
            return super().spawn(player, at._replace(x=100 + random.random()))

    env = GameEnv(variant(Fickle))
    env.reset()
    with pytest.raises(UserError, match=r"room\.random"):
        copy.deepcopy(env)


def test_an_endless_episode_plays_on_but_is_no_longer_kept(monkeypatch):
    monkeypatch.setattr(episode, "MAX_REMEMBERED", 2)
    env = GameEnv(plugin)
    env.reset()
    carry_on(env, 3)
    with pytest.raises(UserError, match="only for 2"):
        copy.deepcopy(env)


def test_supersuit_scales_and_multiplies_an_environment_that_has_been_reset():
    env = ParallelGameEnv(plugin, seconds=0.2, render_mode=None)
    x = env.features.index("me.x")
    scaled = supersuit.normalize_obs_v0(env).reset(seed=1)[0]
    assert 0.3 < min(scaled["agent_0"][x], scaled["agent_1"][x]) < max(it[x] for it in scaled.values()) < 0.7

    many = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 2)
    many.reset(seed=1)
    cut_off = [many.step(np.zeros((4, len(env.keys) + 1), int))[3].tolist() for _ in range(3)]
    assert cut_off == [[0] * 4, [1] * 4, [0] * 4]


@pytest.mark.parametrize("game", ["tanks", plugin])
def test_a_saved_episode_replays_to_its_last_step(game, tmp_path):
    env = GameEnv(game)
    env.reset(seed=1)
    carry_on(env, 9)
    env.save_replay(tmp_path / "best.replay")
    result = invoke("replay", tmp_path / "best.replay")
    assert result.exit_code == 0, result.output
    assert f"to tick {4 * env.observe().frame}: all" in result.output


def test_a_saved_episode_is_watched_up_to_what_the_agent_last_saw(tmp_path):
    env = GameEnv(plugin)
    env.reset(seed=1)
    carry_on(env, 4)
    env.save_replay(tmp_path / "best.replay")
    seen, status = Tab(tmp_path / "best.replay").watch(1000)
    assert (status["ended"], status["problem"]) == (True, None)
    assert [(it.x, it.y) for it in seen.all("runner")] == [(env.observe().me.x, env.observe().me.y)]
