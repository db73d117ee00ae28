"""Predicts a player's next frame as a browser would, and compares it with what the host then sends."""

import copy
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import Field

from vimp_host.game.entity import Entity, key_of, shape_of
from vimp_host.game.player import Keys, set_stick
from vimp_host.game.room import Room
from vimp_host.game.setup import Setup
from vimp_host.room.machine import RoomMachine
from vimp_host.settings.layers import Table, Whole
from vimp_host.sim.checks.invariants import Breach
from vimp_host.sim.local import LocalClient
from vimp_host.world.changing import ChangingTerrain
from vimp_host.world.geometry import overlaps
from vimp_host.world.physics import Physics
from vimp_host.world.terrain import Terrain

_ENOUGH_SAMPLES = 100
_TOLERATED_SHARE = 0.8


class Divergence(Table):
    """Limits for the components of the player block, in its order."""

    thresholds: list[float] = Field(default_factory=list)
    default_threshold: float = 1.0
    angles: list[Whole] = Field(default_factory=list)
    capacity: Whole = 64


class _Start(NamedTuple):
    actor: Any
    guess: Any
    keys: Keys
    held: Sequence[str]
    tick: int
    time: float


class Drift:
    """With `limits`, one miss is a breach. Without, only steady drift is: a bump cannot be foreseen."""

    def __init__(self, setup: Setup, limits: Divergence | None) -> None:
        self._samples = Counter[type]()
        self._setup = setup
        self._strict, self._limits = limits is not None, limits or Divergence()
        self._misses = Counter[type]()
        self._last_miss: dict[type, str] = {}
        self._start: _Start | None = None
        self._terrain: Terrain | None = None
        self._changes: dict[str, bool] = {}
        self._physics: Physics | None = None

    @property
    def can_judge(self) -> bool:
        return max(self._samples.values(), default=0) >= (1 if self._strict else _ENOUGH_SAMPLES)

    def before_frame(self, machine: RoomMachine, peer: LocalClient) -> None:
        """Call it at a frame's instant, when no input will come before the next frame."""
        seat = next((seat for seat in machine.seats if seat.channel.conn == peer.conn and seat.alive), None)
        self._start = None
        if seat and type(seat.actor) in self._setup.motions and not seat.actor.z:
            guess, keys = copy.copy(seat.actor), copy.deepcopy(seat.keys)
            self._start = _Start(seat.actor, guess, keys, list(seat.held), machine.tick, machine.room.time)

    def after_frame(self, machine: RoomMachine, peer: LocalClient) -> None:
        start, self._start = self._start, None
        state = peer.session.knowledge.own_state
        if not (start and state and start.actor.id is not None and start.actor.player.alive):
            return
        self._predict(start, machine.tick - start.tick, machine.room.map)
        motion = self._setup.motions[type(start.actor)]
        self._samples[motion.kind] += 1
        for index, (name, real) in enumerate(zip(motion.state_fields, state, strict=False)):
            error = getattr(start.guess, name) - real
            if index in self._limits.angles or self._is_angle(motion.kind, name):
                error = math.remainder(error, math.tau)
            limits = self._limits.thresholds
            if abs(error) > (limits[index] if index < len(limits) else self._limits.default_threshold):
                if _may_have_bumped(start, machine.room):
                    self._samples[motion.kind] -= 1
                    return
                self._misses[motion.kind] += 1
                move = motion.move.function.__name__
                miss = f"`{move}` foresees {name} = {real + error:.2f}, and the host sent {real:.2f}"
                self._last_miss[motion.kind] = miss
                if self._strict:
                    raise Breach("predictionDrift", miss)
                return

    def finish(self) -> None:
        """Each class is judged by itself, or a rare one that always drifts would pass."""
        for kind, misses in self._misses.items():
            samples = self._samples[kind]
            if samples >= _ENOUGH_SAMPLES and misses > samples * _TOLERATED_SHARE:
                raise Breach(
                    "predictionDrift",
                    f"{misses} of {samples} frames were mispredicted (lately {self._last_miss[kind]}); "
                    "something other than `move` keeps changing the actor",
                )

    def close(self) -> None:
        if self._physics:
            self._physics.close()
        self._terrain = self._physics = None

    def _is_angle(self, kind: type[Entity], name: str) -> bool:
        fields = self._setup.schema.blocks[key_of(kind)].fields
        return name == "angle" or any(field.name == name and field.interp == "lerpAngle" for field in fields)

    def _predict(self, start: _Start, steps: int, terrain: Terrain) -> None:
        config, guess = self._setup.config, start.guess
        dt, kind = config.timers.time_step / 1000, type(guess)
        move = self._setup.motions[kind].move
        changes = terrain.changes if isinstance(terrain, ChangingTerrain) else {}
        if kind.body and (terrain is not self._terrain or changes != self._changes):
            self.close()
            walls = Terrain({**terrain.data, "physicsDynamic": []}, scale=terrain.scale)
            self._terrain, self._changes = terrain, dict(changes)
            fall_time, gravity = self._setup.fall_time, self._setup.plugin.gravity
            self._physics = Physics(ChangingTerrain(walls, changes), dt, fall_time, gravity)
        physics = self._physics if kind.body else None
        if physics:
            physics.add(guess, kind.body, shape_of(kind), self._setup.turns(kind))
        for step in range(1, steps + 1):
            move(guess, start.keys, dt, *([start.time + step * dt] if move.takes_time else []))
            if physics:
                physics.step()
            for key in config.player_keys:
                setattr(start.keys, key, key in start.held)
            if "pressed" not in config.player_keys:
                vars(start.keys.pressed).update(dict.fromkeys(config.player_keys, False))
            if self._setup.has_stick:
                set_stick(start.keys, start.actor.player.tilt)
        if physics:
            physics.remove(guess)


def _may_have_bumped(start: _Start, room: Room) -> bool:
    """The guess is made among walls alone, so another body or a crate explains any miss."""
    actor = start.actor
    if not actor.body:
        return False
    shape, pose = shape_of(type(actor)), (actor.x, actor.y, actor.angle)
    margin = shape.reach / 2 + actor.distance_to(start.guess)
    solid = (it for it in room.all(Entity) if it is not actor and it.body and it.body.kind != "sensor")
    if any(overlaps(shape, pose, shape_of(type(it)), (it.x, it.y, it.angle), margin) for it in solid):
        return True
    # A crate's place is its corner.
    return any(actor.distance_to((it.x, it.y)) <= 2 * it.reach + shape.reach + margin for it in room.crates)
