import math

import gymnasium
import numpy as np
import pytest

from tests.room.market import market
from tests.room.spies import Spy, spies
from tests.sim.coins import Coin, Runner, plugin
from tests.sim.tools import TEAMED
from vimp_host import UserError, View
from vimp_host.rl import GameEnv, ParallelGameEnv, as_bot
from vimp_host.testing import Match


def test_bounds_come_from_a_fields_type_and_the_map():
    env = GameEnv(plugin)
    env.reset()
    space, size = env.observation_space, env.observe().map.width
    bounds = dict(zip(env.features, zip(space.low, space.high, strict=True), strict=True))
    assert [bounds[name] for name in ("alive", "me.mood", "wall.3", "me.x", "coin.1.y", "panel.fuel")] == [
        *((0, 1), (0, 255), (0, 1000)),
        *((-size, 2 * size), (-3 * size, 3 * size), (-100_000, 100_000)),
    ]


def test_a_normalized_observation_is_the_same_in_training_and_for_a_bot():
    env = GameEnv(plugin, normalize=True)
    env.reset(seed=1)
    room = env._env._episode.room.machine.room
    (me,), terrain = room.all(Runner), room.map
    me.x, me.y, me.mood = terrain.width / 4, terrain.height * 3, 255
    room.add(Coin(me.x - 4 * terrain.step, me.y))
    vector = env.step(np.zeros(6))[0]
    named = dict(zip(env.features, vector, strict=True))
    assert [
        named[it] for it in ("alive", "me.x", "me.y", "me.mood", "coin.0.x", "beep.0.x")
    ] == pytest.approx([1, 0.25, 1, 1, -0.5, 0])
    assert named["panel.fuel"] == pytest.approx(math.log(51) / math.log(100_001))
    assert vector in env.observation_space

    given = []
    as_bot(lambda vector: given.append(vector) or np.zeros(6), normalize=True)(env.observe())
    assert np.array_equal(given, [vector])


def test_actions_with_few_calls_join_the_action_space_when_asked_for():
    assert GameEnv(market()).actions == []
    env = GameEnv(market(), actions=True)
    assert env.actions[:3] == [("open_shop", {}), ("buy", {"item": "sword"}), ("buy", {"item": "apple"})]
    assert [name for name, _ in env.actions[3:]] == ["note"] * 4
    env.reset()
    choice = [0] * (len(env.action_space) - 1) + [3]
    assert env.step(choice)[1] == 1, "it is called once, and not at each frame of the step"
    assert env.observe().data["bag"] == {"sword": 0, "apple": 1}

    match = Match(market())
    (ann := match.join("Ann")).play(as_bot(lambda vector: choice, actions=env.actions))
    match.until(lambda: ann.score == 2)


def test_calls_can_be_listed_by_hand_and_one_with_endless_arguments_must_be():
    five = "buy", {"item": "sword", "count": 5}
    assert GameEnv(market(), actions=["open_shop", five]).actions == [("open_shop", {}), five]
    for actions, message in (
        (["paint"], "paint: name is no Literal"),
        (["by"], "no action 'by'"),
        ([3], "pairs"),
    ):
        with pytest.raises(UserError, match=message):
            GameEnv(market(), actions=actions)
    with pytest.raises(UserError, match=r"env\.actions"):
        as_bot(print, actions=True)


def test_a_picture_shows_each_look_in_its_place_and_colour():
    env = ParallelGameEnv(TEAMED, 2, render_mode="rgb_array")
    env.reset(seed=1)
    picture, seen = env.render(), env.observe("agent_0")
    scale = min(640 / seen.map.width, 480 / seen.map.height)

    def color_at(it):
        x, y = it.x - seen.map.width / 2, it.y - seen.map.height / 2
        return bytes(picture[round(240 + y * scale), round(320 + x * scale)]).hex()

    assert [*map(color_at, [seen.me, *seen.enemies, seen.nearest("coin")])] == ["ff6b5e", "55a8ff", "ffd700"]


def test_a_picture_shows_nothing_that_the_agent_cannot_see():
    env = ParallelGameEnv(spies(View(200, 200)), 2, render_mode="rgb_array")
    env.reset(seed=1)
    ann, bob = env._episode.room.machine.room.all(Spy)
    ann.x, ann.y, pictures = 300, 400, []
    # The picture is wider than the view.
    for bob.x, bob.y in (900, 400), (425, 400), (380, 400):
        env.step({})
        pictures.append(env.render().tobytes())
    assert pictures[0] == pictures[1] != pictures[2]


def test_an_unknown_render_mode_is_named():
    with pytest.raises(UserError, match="rgb_array"):
        GameEnv(plugin, render_mode="human")
    with pytest.warns(UserWarning, match="rgb_array"):
        assert gymnasium.make("vimp/snakes-v0", render_mode=None).unwrapped.render() is None
