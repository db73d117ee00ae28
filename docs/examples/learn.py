"""Learns to collect the starter game's coins with numpy alone, then plays in a live room.

Run it as: python learn.py GAME [URL]
"""

import math
import sys

import numpy as np

from vimp_host.client import play
from vimp_host.rl import GameEnv, as_bot


def closing_in(before, after):
    """Coins are too rare to learn from quickly, so the training reward is the ground gained on one."""
    coin = before.nearest("coin")
    old, new = (math.hypot(coin.x - seen.me.x, coin.y - seen.me.y) for seen in (before, after))
    return old - new


def train(game, steps=400):
    """Plays at random, and fits what each key is worth, given the direction to the nearest coin."""
    env = GameEnv(game, reward=closing_in, seconds=math.inf)
    coin = [env.features.index("coin.0.x"), env.features.index("coin.0.y")]
    env.action_space.seed(0)
    vector, _ = env.reset(seed=0)
    inputs, rewards = [], []
    for _ in range(steps):
        action = env.action_space.sample()
        inputs.append(np.outer(action, np.tanh(vector[coin] / 30)).ravel())
        vector, reward, *_ = env.step(action)
        rewards.append(reward)
    weights = np.linalg.lstsq(np.array(inputs), np.array(rewards))[0].reshape(-1, 2)
    return lambda vector: (weights @ np.tanh(vector[coin] / 30) > 5).astype(int)


def average_score(game, policy=None, episodes=5):
    """Coins in ten seconds. With no policy it plays at random."""
    env, total = GameEnv(game, seconds=10), 0.0
    env.action_space.seed(0)
    for seed in range(1, episodes + 1):
        (vector, _), done = env.reset(seed=seed), False
        while not done:
            action = policy(vector) if policy else env.action_space.sample()
            vector, reward, terminated, truncated, _ = env.step(action)
            total, done = total + reward, terminated or truncated
    return total / episodes


def main(game, url=None, seconds=60):
    policy = train(game)
    scores = {"random": average_score(game), "learned": average_score(game, policy)}
    print(f"Coins in 10 s: {scores['random']:g} at random, {scores['learned']:g} after training.")
    if url:
        print(f"Playing for {seconds} s. Join at {url} to watch.")
        scores["live"] = play(url, as_bot(policy), "Learner", seconds=seconds).score
        print(f"Coins in the live room: {scores['live']:g}.")
    return scores


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
