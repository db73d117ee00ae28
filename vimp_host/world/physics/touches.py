"""Which bodies touch, and which of them have only just met."""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from vimp_host.world.geometry import overlaps
from vimp_host.world.physics.box2d import RESTING_SPEED, Meeting, Solid, World
from vimp_host.world.physics.crates import Crate
from vimp_host.world.physics.link import Link, Mover


class Touch(NamedTuple):
    """`a` came into the room before `b`, which is None for a wall or a crate."""

    a: Mover
    b: Mover | None
    strength: float
    """How fast they were closing."""


class Touches:
    def __init__(self, world: World) -> None:
        self._world = world
        self.pairs: dict[tuple[Solid, Solid], None] = {}
        """Those that touched as the last step began."""
        self._sensed: set[tuple[Link, Link]] = set()
        self._new: dict[tuple[Link, Link | None], float] = {}

    def follow(self, reports: bool) -> None:
        """After a step, while movers and crates still have the speeds that they had before it."""
        parted, met = self._world.contact_changes()
        before = self.pairs
        self.pairs = {
            (a, b): None
            for a, b in before
            if a.exists and b.exists and (a, b) not in parted and (b, a) not in parted
        }
        for meeting in met:
            self.pairs[meeting.a, meeting.b] = None
            # A change of level parts a pair and joins it again.
            if reports and (meeting.a, meeting.b) not in before and (meeting.b, meeting.a) not in before:
                self._note_meeting(meeting, before)

    def sense(self, sensors: Collection[Link], links: Iterable[Link]) -> None:
        before, self._sensed = self._sensed, set()
        widest = max(shape.reach for shape in {id(it.shape): it.shape for it in sensors}.values())
        for link in links:
            x, y, mover, reach = link.x, link.y, link.mover, link.shape.reach + widest
            for it in [it for it in sensors if -reach <= it.x - x <= reach and -reach <= it.y - y <= reach]:
                if (
                    it.footing.level == link.footing.level
                    and it.body.meets(link.body)
                    and overlaps(it.shape, (it.x, it.y, it.angle), link.shape, (x, y, link.angle))
                ):
                    self._sensed.add((it, link))
                    if (it, link) not in before:
                        self._note(it, link, math.hypot(mover.vx - it.mover.vx, mover.vy - it.mover.vy))

    def take_new(self) -> list[Touch]:
        """In the order in which the bodies came, which owes nothing to Box2D's own."""
        new, self._new = self._new, {}
        pairs = sorted(new, key=lambda pair: (pair[0].number, pair[1].number if pair[1] else 0))
        return [Touch(a.mover, b.mover if b else None, new[a, b]) for a, b in pairs]

    def _note_meeting(self, meeting: Meeting, before: Iterable[tuple[Solid, Solid]]) -> None:
        a, b, nx, ny, points = meeting
        closing = (_speed(a, x, y, nx, ny) - _speed(b, x, y, nx, ny) for x, y in points)
        strength = max([0.0, *closing])
        if not isinstance(a.owner, Link):
            a, b = b, a
        if isinstance(b.owner, Link):
            self._note(a.owner, b.owner, strength)
        # Sliding from one piece of wall to the next is no new touch.
        elif strength > RESTING_SPEED or not any(_is_on_map(a, pair) for pair in before):
            self._note(a.owner, None, strength)

    def _note(self, a: Link, b: Link | None, strength: float) -> None:
        pair = (b, a) if b and b.number < a.number else (a, b)
        self._new[pair] = max(strength, self._new.get(pair, 0.0))


def _is_on_map(solid: Solid, pair: tuple[Solid, Solid]) -> bool:
    return solid in pair and any(isinstance(each.owner, tuple | Crate) for each in pair)


def _speed(solid: Solid, x: float, y: float, nx: float, ny: float) -> float:
    """That of a point of it, along a direction."""
    it = solid.owner
    if isinstance(it, Crate):
        x, y, vx, vy, spin = x - it.pose[0], y - it.pose[1], it.vx, it.vy, it.spin
    elif isinstance(it, Link) and it.body.kind != "static":
        x, y, vx, vy, spin = x - it.x, y - it.y, it.mover.vx, it.mover.vy, it.mover.spin * it.turns
    else:
        return 0.0
    return (vx - spin * y) * nx + (vy + spin * x) * ny
