"""One room with its agents in it. The same seed and the same steps always give the same episode."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from vimp_host.client.observation import Action, Observation
from vimp_host.client.pilot import Pilot, Plan, VectorLayout
from vimp_host.errors import UserError
from vimp_host.game.setup import Setup
from vimp_host.native.basics import rounded
from vimp_host.room.events import RoomSpec
from vimp_host.room.play.waiting import ALL_READY_SECONDS
from vimp_host.sim.direct import DirectRoom, DirectSession
from vimp_host.sim.local import JournalMaker, LocalClient
from vimp_host.wire.table import PackError

MAX_REMEMBERED = 100_000
"""Agents' decisions in one episode, after which it can no longer be played again."""
_JOINING_FRAMES = 2
_IDLE = Plan(Action())

Reward = Callable[[Observation, Observation], float]
Step = Mapping[str, Plan]


class Conditions(NamedTuple):
    """What every episode of an environment has in common."""

    setup: Setup
    spec: RoomSpec
    layout: VectorLayout
    agents: Sequence[str]
    frame_skip: int
    seconds: float


class History(NamedTuple):
    """It stands in for an episode's state, since a Box2D world cannot be copied."""

    seed: int
    steps: Sequence[Step]
    state_hash: bytes
    is_closed: bool


class _Agent(NamedTuple):
    peer: LocalClient
    pilot: Pilot


class Episode:
    def __init__(self, conditions: Conditions, seed: int, journal: JournalMaker | None = None) -> None:
        setup, spec, layout, agents, self._frame_skip, seconds = conditions
        self.room = room = DirectRoom(setup, seed, spec, journal=journal)
        self._shut = weakref.finalize(self, room.shut)
        self._agents = {name: _Agent(room.connect(DirectSession(name)), Pilot(layout)) for name in agents}
        self._seed, self._decisions = seed, 0
        self._steps: list[Step] = []
        self._last_hash: bytes | None = None
        for _ in range(_JOINING_FRAMES):
            room.advance_frame()
        if setup.config.waiting_room:
            for peer, _ in self._agents.values():
                peer.session.call("ready", {})
            room.advance_to(room.clock.monotonic() + ALL_READY_SECONDS * 1000 + 100)
        for peer, pilot in self._agents.values():
            pilot.see(peer.session.observe())
        self._ends_at = round(room.clock.monotonic() + seconds * 1000, 3)
        self.playing = list(agents)

    @classmethod
    def repeat(
        cls, conditions: Conditions, history: History, journal: JournalMaker | None = None
    ) -> "Episode":
        episode = cls(conditions, history.seed, journal)
        for step in history.steps:
            episode.step(step)
        for agent in conditions.agents:
            episode.pilot(agent).forget_events()
        if episode.room.machine.state_hash() != history.state_hash:
            episode.close()
            raise UserError(
                "The episode went differently when it was played again. A game must take chance from "
                "room.random and time from room.time; `vimp-host sim` finds where it does not."
            )
        return episode

    @property
    def is_late(self) -> bool:
        return rounded(self.room.clock.time, 3) >= self._ends_at

    def has_ended_for(self, agent: str) -> bool:
        return self.room.machine.in_results or self._agents[agent].peer.conn is None

    def pilot(self, agent: str) -> Pilot:
        return self._agents[agent].pilot

    def close(self) -> None:
        with suppress(PackError):  # The step that met such a value has raised it already.
            self._last_hash = self._last_hash or self.room.machine.state_hash()
        self._shut()

    def history(self) -> History:
        if self._decisions > MAX_REMEMBERED:
            raise UserError(f"An episode can be copied or saved only for {MAX_REMEMBERED:,} agents' steps.")
        state_hash = self._last_hash or self.room.machine.state_hash()
        return History(self._seed, tuple(self._steps), state_hash, is_closed=not self._shut.alive)

    def step(self, plans: Step, reward: Reward | None = None) -> dict[str, float]:
        """Gives what each agent that was playing has earned."""
        seats = [(name, *self._agents[name], plans.get(name, _IDLE)) for name in self.playing]
        for _, peer, _, plan in seats:
            peer.session.controls.check(plan.action.keys)
        self._remember(plans)
        earned = dict.fromkeys(self.playing, 0.0)
        for frame in range(self._frame_skip):
            for _, peer, pilot, plan in seats:
                peer.session.act((plan.continued() if frame else plan).action, pilot.aim(plan))
            self.room.advance_frame()
            for name, peer, pilot, _ in seats:
                before = pilot.seen
                pilot.see(peer.session.observe())
                if reward:
                    earned[name] += float(reward(before, pilot.seen))
        self.playing = [] if self.is_late else [name for name in earned if not self.has_ended_for(name)]
        return earned

    def _remember(self, plans: Step) -> None:
        self._decisions += len(self.playing)
        if self._decisions <= MAX_REMEMBERED:
            self._steps.append(plans)
        else:
            self._steps.clear()
