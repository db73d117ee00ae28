"""The Gymnasium environment."""

import re
from pathlib import Path
from typing import Any

import gymnasium

from vimp_host.client.observation import Observation
from vimp_host.client.pilot import Vector
from vimp_host.game.loading import installed_games
from vimp_host.rl.parallel import RENDER_MODES, ParallelGameEnv
from vimp_host.sim.opening import GameSource


class GameEnv(gymnasium.Env[Vector, Any]):
    """One agent against the game's own bots, as many as it has by default. The rest is as in parallel."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 7.5}  # noqa: RUF012

    def __init__(self, game: GameSource, *, bots: int | None = None, **settings: Any) -> None:
        self._env = env = ParallelGameEnv(game, 1, bots=bots, **settings)
        (self._agent,) = env.possible_agents
        self.features, self.keys, self.actions = env.features, env.keys, env.actions
        self.metadata, self.render_mode = env.metadata, env.render_mode
        self.observation_space = env.observation_space(self._agent)
        self.action_space = env.action_space(self._agent)

    def observe(self) -> Observation:
        return self._env.observe(self._agent)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        vectors, infos = self._env.reset(int(self.np_random.integers(2**63)))
        return vectors[self._agent], infos[self._agent]

    def step(self, action: Any) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        agent = self._agent
        vectors, rewards, ended, late, infos = self._env.step({agent: action})
        return vectors[agent], rewards[agent], ended[agent], late[agent], infos[agent]

    def render(self) -> Any:
        return self._env.render()

    def save_replay(self, path: str | Path) -> None:
        self._env.save_replay(path)

    def close(self) -> None:
        self._env.close()


def register_installed_games() -> None:
    """Each becomes `vimp/NAME-v0`, if Gymnasium allows its name."""
    for game in installed_games():
        if re.fullmatch(r"[\w.-]+", game):
            gymnasium.register(f"vimp/{game}-v0", "vimp_host.rl:GameEnv", kwargs={"game": game})
