from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from tests.room.spies import Spy, spies
from tests.sim.coins import plugin
from tests.sim.tools import SMALL_MAPS, TEAMED, variant
from vimp_host import GameInfo, UserError, View, predicted
from vimp_host.client import Action
from vimp_host.game.loading import installed_games
from vimp_host.rl import GameEnv, ParallelGameEnv, as_bot
from vimp_host.testing import Match


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", installed_games())
def test_a_bundled_game_passes_pettingzoos_tests(game):
    brief = {"map": SMALL_MAPS.get(game), "seconds": 1}
    parallel_api_test(ParallelGameEnv(game, 3, **brief), num_cycles=10)
    parallel_seed_test(lambda: ParallelGameEnv(game, bots=2, **brief), num_cycles=10)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", installed_games())
def test_a_bundled_game_is_made_by_name_and_passes_gymnasiums_check(game):
    settings = {"map": SMALL_MAPS.get(game), "seconds": 2, "actions": True, "render_mode": "rgb_array"}
    env = gymnasium.make(f"vimp/{game}-v0", **settings).unwrapped
    # With a spec it would load the game three more times, to render it as it does here.
    env.spec = None
    check_env(env, skip_render_check=True)
    assert env.render().shape == (480, 640, 3)


@predicted
def creep(me: Spy, keys, dt):
    me.x += keys.right * dt


def test_an_agent_observes_nothing_that_its_player_cannot_see():
    env = ParallelGameEnv(spies(View(200, 200), move=creep), 2)
    env.reset(seed=1)
    ann, bob = env._episode.room.machine.room.all(Spy)
    ann.x, ann.y, ann.debt, bob.x, bob.y, bob.debt = 300, 400, 111, 900, 400, 222

    def observed():
        return dict(zip(env.features, env.step({})[0]["agent_0"], strict=True))

    far = observed()
    assert (far["me.debt"], far["spy.0.present"]) == (111, 0)
    bob.x = 350
    near = observed()
    assert (near["spy.0.x"], near["spy.0.debt"]) == (50, 0) and 222 not in near.values()


def test_it_can_be_reset_after_a_value_that_no_frame_can_carry():
    env = ParallelGameEnv(spies(View(200, 200), move=creep), 1)
    env.reset(seed=1)
    env._episode.room.machine.room.all(Spy)[0].debt = None
    with pytest.raises(UserError, match="must be a number"):
        env.step({})
    env.reset(seed=1)
    assert "agent_0" in env.step({})[0]


def test_eight_agents_play_each_other_in_one_process():
    env = ParallelGameEnv("tanks", 8, seconds=1)
    parallel_api_test(env, num_cycles=10)
    env.reset()
    assert [(len(env.observe(a).allies), len(env.observe(a).enemies)) for a in env.agents] == [(3, 4)] * 8


def test_one_step_that_skips_four_frames_is_four_steps_of_one():
    coarse, fine = (ParallelGameEnv("tanks", bots=2, frame_skip=skip) for skip in (4, 1))
    coarse.reset(seed=3), fine.reset(seed=3)
    space, hashes = coarse.action_space("agent_0"), set()
    space.seed(1)
    for _ in range(30):
        actions = {agent: space.sample() for agent in coarse.agents}
        coarse.step(actions)
        for _ in range(4):
            fine.step(actions)
        assert coarse.state_hash() == fine.state_hash()
        hashes.add(coarse.state_hash())
    assert len(hashes) == 30


def test_features_are_named_relative_and_nearest_first():
    env = ParallelGameEnv(TEAMED, 2, nearest=2)
    vector = dict(zip(env.features, env.reset(seed=1)[0]["agent_0"], strict=True))
    seen = env.observe("agent_0")
    coin = seen.nearest("coin")
    assert (vector["alive"], vector["me.x"], vector["panel.fuel"]) == (1, seen.me.x, 50)
    assert (vector["coin.0.x"], vector["coin.0.y"]) == pytest.approx((coin.x - seen.me.x, coin.y - seen.me.y))
    assert (vector["runner.0.enemy"], vector["runner.0.ally"], vector["runner.1.present"]) == (1, 0, 0)
    assert vector["wall.0"] == pytest.approx(seen.map.wall_distance(seen.me.x, seen.me.y, 0, 1000))
    after = env.step({"agent_1": Action(["beep"])})[0]["agent_0"]
    assert after[env.features.index("beep.0.number")] == 1, "an event of the step's first frame is kept"


def chase(features, keys):
    x, y = (features.index(f"coin.0.{axis}") for axis in "xy")

    def policy(vector):
        wanted = {"right": vector[x] > 9, "left": vector[x] < -9, "down": vector[y] > 9, "up": vector[y] < -9}
        return [wanted.get(key, 0) for key in keys] + [0]

    return policy


def test_the_reward_is_the_change_in_score_unless_another_is_given():
    def total(**settings):
        env = GameEnv(plugin, seconds=10, **settings)
        (vector, info), policy, rewards, late = env.reset(seed=2), chase(env.features, env.keys), [], False
        while not late:
            vector, reward, ended, late, info = env.step(policy(vector))
            rewards.append(reward)
        assert (len(rewards), ended) == (75, False)
        return sum(rewards), info["score"]

    earned, score = total()
    assert earned == score > 2
    assert total(reward=lambda before, after: after.frame - before.frame)[0] == 300


def test_a_policy_gets_the_same_vectors_as_a_bot_as_it_did_in_training():
    env = ParallelGameEnv(plugin, 1)
    policy, trained, played = chase(env.features, env.keys), [env.reset(seed=1)[0]["agent_0"]], []
    for _ in range(20):
        trained.append(env.step({"agent_0": policy(trained[-1])})[0]["agent_0"])

    match = Match(plugin, seed=Random(1).getrandbits(63))
    tester, act = match.join("agent_0"), as_bot(lambda vector: played.append(vector) or policy(vector))
    tester.act(act(tester.observe()))
    tester.play(act)
    match.until(lambda: len(played) == len(trained))
    assert np.array_equal(trained, played)


def test_the_results_screen_terminates_an_episode():
    env = ParallelGameEnv(variant(info=GameInfo()), 1, frame_skip=30, config={"timers": {"mapTime": 10_000}})
    env.reset()
    while env.agents:
        _, _, ended, late, _ = env.step({})
    assert (ended, late) == ({"agent_0": True}, {"agent_0": False})


def test_mistakes_are_named():
    env = ParallelGameEnv(plugin)
    with pytest.raises(UserError, match="reset"):
        env.step({})
    env.reset()
    for actions, message in [
        ({"ann": []}, "no agent 'ann'"),
        ({"agent_0": [2, 0, 0, 0, 0, 0]}, "whole numbers"),
    ]:
        with pytest.raises(UserError, match=message):
            env.step(actions)
    with pytest.raises(UserError, match="agents, not 999"):
        ParallelGameEnv(plugin, 999)
