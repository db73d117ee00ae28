"""Learns to collect the starter game's coins with Stable-Baselines3, then plays in a live room.

Run it as: python ppo.py GAME [URL]
"""

import math
import sys

import numpy as np
import torch
from stable_baselines3 import PPO

from vimp_host.client import play
from vimp_host.rl import GameEnv, as_bot

# The bot must see the world as the learner did.
SENSES = {"normalize": True, "nearest": 1}


def progress(before, after):
    """Coins are rare at first, so coming closer to one is rewarded too."""
    coin = before.nearest("coin")
    if not (coin and after.me):
        return 0
    was, now = (math.dist((me.x, me.y), (coin.x, coin.y)) for me in (before.me, after.me))
    return (was - now) / 50 + after.score - before.score


def train(game, steps=8192):
    torch.set_num_threads(1)
    env = GameEnv(game, seconds=10, reward=progress, **SENSES)
    model = PPO("MlpPolicy", env, n_steps=512, batch_size=128, learning_rate=3e-3, gamma=0.5, seed=0)
    model.learn(steps)
    return lambda vector: model.predict(vector)[0]


def scores(game, policy=None, episodes=10):
    """Coins in each of some new episodes of 30 s. With no policy it plays at random."""
    env = GameEnv(game, seconds=30, **SENSES)
    env.action_space.seed(0)
    for seed in range(1, episodes + 1):
        (vector, info), done = env.reset(seed=seed), False
        while not done:
            action = policy(vector) if policy else env.action_space.sample()
            vector, _, terminated, truncated, info = env.step(action)
            done = terminated or truncated
        yield info["score"]


def main(game, url=None):
    policy = train(game)
    for name, coins in ("Random", [*scores(game)]), ("Trained", [*scores(game, policy)]):
        print(f"{name}: {np.mean(coins):.1f} coins in 30 s ({min(coins)} to {max(coins)}).")
    if url:
        print(f"Playing for 30 s. Join at {url} to watch.")
        print(f"Live: {play(url, as_bot(policy, **SENSES), 'Learner', seconds=30).score} coins.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
