"""The PettingZoo environment."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from vimp_host.client.observation import Action, Observation, as_argument
from vimp_host.client.pilot import Plan, Vector, VectorLayout
from vimp_host.errors import UserError
from vimp_host.game.loading import game_file
from vimp_host.game.plugin import Plugin
from vimp_host.rl.calls import Actions, calls_of
from vimp_host.rl.episode import Conditions, Episode, Reward
from vimp_host.rl.saving import save_replay
from vimp_host.rl.scales import Scales
from vimp_host.room.events import RoomSpec
from vimp_host.settings.layers import Layer
from vimp_host.sim.opening import NO_IDLE_KICK, GameSource, MapSource, setup_of, without_delay

FRAME_SKIP = 4
NEAREST = 4
RENDER_MODES = ["rgb_array"]


def _change_in_score(before: Observation, after: Observation) -> float:
    # A new map starts the scores again, which is nobody's doing.
    return after.score - before.score if after.map_name == before.map_name else 0


class ParallelGameEnv(ParallelEnv):  # type: ignore[misc]
    """`agents` clients in one room. A step holds their actions for `frame_skip` frames.

    `reward(before, after)` is summed over those frames. An episode is cut off after `seconds`, and
    terminates on the results screen. A dead agent stays in it, as a player waits for the next round.
    """

    metadata: dict[str, Any] = {"name": "vimp_host", "render_modes": RENDER_MODES}  # noqa: RUF012
    render_mode: str | None = None

    def __init__(
        self,
        game: GameSource,
        agents: int = 2,
        *,
        bots: int | None = 0,
        frame_skip: int = FRAME_SKIP,
        seconds: float = 60,
        reward: Reward = _change_in_score,
        nearest: int = NEAREST,
        map: MapSource | None = None,
        config: Mapping[str, Any] | None = None,
        options: Mapping[str, Any] | None = None,
        normalize: bool = False,
        actions: Actions = False,
        render_mode: str | None = None,
    ) -> None:
        self._game = game if isinstance(game, Plugin) else game_file(game) or game
        layer = Layer("config", dict(config or {}))
        self._prepare = partial(setup_of, self._game, NO_IDLE_KICK, layer, map=map, bots=bots)
        setup = without_delay(self._prepare(), people=True)
        if not 1 <= agents <= setup.config.max_players:
            raise UserError(f"This game takes 1 to {setup.config.max_players} agents, not {agents}.")
        if frame_skip < 1 or not seconds > 0:
            raise UserError(f"frame_skip and seconds must be above 0, not {frame_skip} and {seconds}.")
        if render_mode not in (None, *RENDER_MODES):
            raise UserError(
                f'render_mode is None or "rgb_array", not {render_mode!r}. To watch, use save_replay.'
            )
        self.render_mode, self._reward, self._normalize = render_mode, reward, normalize
        self.metadata = {**self.metadata, "render_fps": 1 / (setup.frame_seconds * frame_skip)}
        self.actions = calls_of(setup.plugin, actions)
        """The calls that an action's last number chooses among, from 1."""
        layout = VectorLayout(setup.client, nearest, self.actions)
        self.features = layout.features
        """The name of each number of an observation."""
        self.keys = layout.keys
        """The key that each number of an action holds."""
        self.possible_agents = [f"agent_{number}" for number in range(agents)]
        self.agents: list[str] = []
        spec = RoomSpec(options=dict(options or {}))
        self._conditions = Conditions(setup, spec, layout, tuple(self.possible_agents), frame_skip, seconds)
        self._scales = Scales(layout, setup.client)
        self._random = Random()
        self._episode: Episode | None = None

        low, high = (-1, 1) if normalize else self._scales.bounds(it.terrain for it in setup.maps.values())
        self.observation_spaces = {
            agent: gymnasium.spaces.Box(low, high, (len(self.features),)) for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: gymnasium.spaces.MultiDiscrete(layout.choices) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.spaces.MultiDiscrete:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Observation:
        """The named form of an agent's latest frame."""
        return self._latest.pilot(agent).seen

    def state_hash(self) -> str:
        return self._latest.room.machine.state_hash().hex()

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Vector], dict[str, dict[str, Any]]]:
        self.close()
        if seed is not None:
            self._random.seed(int(seed))
        self._episode = Episode(self._conditions, self._random.getrandbits(63))
        self.agents = list(self.possible_agents)
        return self._vectors(self.agents), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        """An agent with no action lets go of its keys."""
        if not self.agents:
            raise UserError("No episode is running; call reset() first.")
        if unknown := [agent for agent in actions if agent not in self.possible_agents]:
            known = ", ".join(self.possible_agents)
            raise UserError(f"There is no agent {unknown[0]!r}; the agents are {known}.")
        episode = self._latest
        plans = {agent: self._plan(actions[agent]) for agent in self.agents if agent in actions}
        rewards = episode.step(plans, self._reward)
        ended = {agent: episode.has_ended_for(agent) for agent in rewards}
        late = {agent: not ended[agent] and agent not in episode.playing for agent in rewards}
        infos = {agent: {"score": episode.pilot(agent).seen.score} for agent in rewards}
        self.agents = list(episode.playing)
        return self._vectors(rewards), rewards, ended, late, infos

    def render(self) -> NDArray[np.uint8] | None:
        """A plain picture of what the first agent sees."""
        if self.render_mode is None:
            gymnasium.logger.warn('To render, make the environment with render_mode="rgb_array".')
            return None
        from vimp_host.rl.picture import picture_of  # Nothing else needs Pillow.

        return picture_of(self.observe(self.possible_agents[0]))

    def save_replay(self, path: str | Path) -> None:
        """Writes the latest episode so far, for `vimp-host replay`."""
        save_replay(Path(path), self._game, self._conditions, self._latest.history())

    def close(self) -> None:
        if self._episode:
            self._episode.close()
        self.agents = []

    def __getstate__(self) -> dict[str, Any]:
        """A setup is prepared again, and an episode is played again."""
        conditions = self._conditions._replace(setup=None)  # type: ignore[arg-type]
        history = self._episode and self._episode.history()
        return vars(self) | {"_conditions": conditions, "_episode": history}

    def __setstate__(self, state: dict[str, Any]) -> None:
        setup = without_delay(state["_prepare"](), people=True)
        self._resume(state | {"_conditions": state["_conditions"]._replace(setup=setup)})

    def __deepcopy__(self, memo: dict[int, Any]) -> "ParallelGameEnv":
        """It shares what never changes."""
        twin = memo[id(self)] = object.__new__(type(self))
        shared = {name: vars(self)[name] for name in ("_game", "_prepare", "_conditions", "_scales")}
        shared["_episode"] = self._episode and self._episode.history()
        own = {name: value for name, value in vars(self).items() if name not in shared}
        twin._resume(copy.deepcopy(own, memo) | shared)
        return twin

    def _resume(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        if history := state["_episode"]:
            self._episode = Episode.repeat(self._conditions, history)
            if history.is_closed:
                self.close()

    @property
    def _latest(self) -> Episode:
        if not self._episode:
            raise UserError("There has been no episode; call reset() first.")
        return self._episode

    def _plan(self, choice: Any) -> Plan:
        if isinstance(choice, Action):
            # It is kept to be played again, so it must hold nothing that can change or run out.
            keys = choice.keys if isinstance(choice.keys, str) else tuple(choice.keys)
            send = choice.send and (choice.send[0], {k: as_argument(v) for k, v in choice.send[1].items()})
            choice = copy.deepcopy(replace(choice, keys=keys, send=send))
        return self._conditions.layout.plan(choice)

    def _vectors(self, agents: Iterable[str]) -> dict[str, Vector]:
        vectors = {agent: self._latest.pilot(agent).vector() for agent in agents}
        if not self._normalize:
            return vectors
        return {agent: self._scales.normalized(it, self.observe(agent).map) for agent, it in vectors.items()}
