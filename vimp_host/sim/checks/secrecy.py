"""Checks that each client holds exactly what it may see.

The rules are written out again here, slowly and plainly, so that a fault in the room's fast ones shows.
"""

import math
from collections import deque
from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from vimp_host.game.entity import Entity, has_place, is_always_visible, key_of, shape_of
from vimp_host.game.projectile import Projectile
from vimp_host.game.setup import Setup
from vimp_host.game.view import View
from vimp_host.room.machine import RoomMachine
from vimp_host.room.members import Seat
from vimp_host.room.play.watching import Eye
from vimp_host.room.sync.nearby import STILL_MARGIN
from vimp_host.sim.checks.invariants import Breach
from vimp_host.sim.local import LocalClient
from vimp_host.wire.fields import Audience

_MOST_ON_THEIR_WAY = 32
Allowed = dict[tuple[str, int], tuple[bool, Audience]]
"""By snapshot key and id: whether the client must hold it, and which of its fields it may know."""


class _Thing(NamedTuple):
    """What is the same about an entity whoever looks."""

    entity: Entity
    key: str
    reach: float | None
    """None if it has no place."""
    is_still: bool
    is_always_visible: bool


class Secrecy:
    """It looks at one frame in `every`."""

    def __init__(self, setup: Setup, every: int = 15) -> None:
        self._setup, self._every = setup, every
        self._due: WeakKeyDictionary[LocalClient, deque[tuple[int, Allowed]]] = WeakKeyDictionary()

    def note_frame(self, seq: int, machine: RoomMachine, peers: Iterable[LocalClient]) -> None:
        if seq % self._every or not self._setup.hides_something:
            return
        seats = {seat.channel.conn: seat for seat in machine.seats if seat.channel.ready}
        things = self._things(machine.room.all(Entity))
        # One that has a backlog is spared the rows.
        for peer in (peer for peer in peers if peer.conn in seats and not peer.is_behind):
            due = self._due.setdefault(peer, deque(maxlen=_MOST_ON_THEIR_WAY))
            due.append((seq, self._allowed(machine, seats[peer.conn], things)))

    def check(self, peer: LocalClient, seq: int) -> None:
        allowed = next((allowed for due, allowed in self._due.get(peer, ()) if due == seq), None)
        if allowed is None:
            return
        name, held = peer.session.name, peer.session.knowledge.rows
        for (key, id), (must, _) in allowed.items():
            if must and id not in held[key]:
                raise Breach("hiddenState", f"{name} was not sent {key} {id}, which they can see")
        for key in {key_of(kind) for kind in self._setup.kinds} & held.keys():
            for id, row in held[key].items():
                if (key, id) not in allowed:
                    raise Breach("hiddenState", f"{name} was sent {key} {id}, which they cannot see")
                for field, value in zip(self._setup.schema.blocks[key].fields, row, strict=True):
                    audience = Audience.OWNER if field.name == "_shot" else field.audience
                    if value and audience > allowed[key, id][1]:
                        raise Breach("hiddenState", f"{name} was sent the private {field.name} of {key} {id}")

    def _things(self, entities: Iterable[Entity]) -> list[_Thing]:
        things: list[_Thing] = []
        for kind, alike in groupby(entities, type):
            key, shape = key_of(kind), shape_of(kind) if has_place(kind) else None
            moves = self._setup.schema.blocks[key].hot or issubclass(kind, Projectile)
            traits = not moves, is_always_visible(kind)
            things += (_Thing(it, key, shape.of(it).reach if shape else None, *traits) for it in alike)
        return things

    def _allowed(self, machine: RoomMachine, seat: Seat, things: list[_Thing]) -> Allowed:
        view, allowed = self._setup.plugin.view, {}
        is_limited = view and (seat.alive or view.watchers != "everything")
        eyes = [eye] if (eye := machine.eye_of(seat)) else []
        if view and view.shared and eye:
            friends = (other for other in machine.seats if other.alive and other.team == eye.seat.team)
            eyes += filter(None, map(machine.eye_of, friends))
        for thing in things:
            must = may = not is_limited or thing.is_always_visible
            if view and not must:
                slack = STILL_MARGIN if thing.is_still else 0
                must = may = any(_sees(machine, view, eye, thing, slack) for eye in eyes)
                if may and slack:
                    must = any(_sees(machine, view, eye, thing, 0) for eye in eyes)
            if may:
                allowed[thing.key, thing.entity.id or 0] = must, _audience(seat, thing.entity.player)
        return allowed


def _audience(seat: Seat, owner: Any) -> Audience:
    return (
        Audience.OWNER
        if owner is seat
        else Audience.TEAM
        if owner and owner.team == seat.team
        else Audience.ALL
    )


def _sees(machine: RoomMachine, view: View, eye: Eye, thing: _Thing, slack: float) -> bool:
    entity, reach = thing.entity, thing.reach
    if entity is eye.seat.actor:
        return True
    if reach is not None:
        dx, dy = entity.x - eye.x, entity.y - eye.y
        margin = reach + slack * min(view.width, view.height) / eye.zoom
        if not (
            abs(dx) <= view.width / 2 / eye.zoom + margin and abs(dy) <= view.height / 2 / eye.zoom + margin
        ):
            return False
        distance, level = math.hypot(dx, dy), eye.seat.actor.level if eye.seat.actor else 0
        if view.walls and (needed := distance - max(reach, 1)) > 0:
            angles = (math.atan2(dy, dx) + side * reach / distance for side in (0, 1, -1))
            if all(machine.room.map.wall_distance(eye.x, eye.y, it, needed, level) < needed for it in angles):
                return False
    return not view.sees or bool(view.sees(eye.seat, entity))
