"""Finds what is in each camera's rectangle."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, Self, cast

import numpy as np

from vimp_host.native import twin
from vimp_host.room.play.entities import Group
from vimp_host.room.play.projectiles.group import ProjectileGroup
from vimp_host.room.play.watching import Eye

STILL_MARGIN = 1 / 16
"""Still entities are sent this share of the view's shorter side early, as a predicted camera runs ahead."""


class Things(NamedTuple):
    """Some entities, crates or events of one snapshot key."""

    ids: Sequence[int]
    places: Sequence[tuple[float, float]]
    reaches: Sequence[float]

    @classmethod
    def of(cls, group: Group, ids: Iterable[int]) -> Self:
        if isinstance(group, ProjectileGroup):
            flown = [*ids]
            reaches = (
                [group.reach_of(group.live[id]) for id in flown]
                if group.varies
                else [group.shape.reach] * len(flown)
            )
            return cls(flown, cast(Any, group.places(flown)), reaches)
        entities = [*map(group.live.__getitem__, ids := [*ids])]
        return cls(ids, [(it.x, it.y) for it in entities], [*map(group.reach_of, entities)])


@twin
class AreaIndex:
    def __init__(self) -> None:
        self._ids, self._edges = np.zeros(0, np.int64), np.zeros((4, 0))

    def update(self, things: Things, gone: Collection[int] = ()) -> None:
        """Adds the things, or moves them if they are here already."""
        (x, y), reach = np.array(things.places, float).reshape(-1, 2).T, np.array(things.reaches, float)
        stays = ~np.isin(self._ids, [*things.ids, *gone])
        self._ids = np.append(self._ids[stays], np.array(things.ids, np.int64))
        with np.errstate(invalid="ignore"):
            self._edges = np.hstack([self._edges[:, stays], [x - reach, y - reach, x + reach, y + reach]])

    def _within(self, eyes: list[Eye], half_x: float, half_y: float) -> list[Collection[int]]:
        x, y, zoom = np.array([eye[1:] for eye in eyes], float).reshape(-1, 3).T[:, :, None]
        (left, top, right, bottom), far_x, far_y = self._edges, half_x / zoom, half_y / zoom
        near = (x - far_x <= right) & (left <= x + far_x) & (y - far_y <= bottom) & (top <= y + far_y)
        return [set(self._ids[row].tolist()) for row in near]


@twin
def ids_in_view(eyes: list[Eye], finders: list[tuple[str, AreaIndex, float, float]]) -> list[dict[str, Any]]:
    """For each eye, by key, those that reach into its view. A finder has half the view's width and height."""
    seen: list[dict[str, Any]] = [{} for _ in eyes]
    for key, index, half_x, half_y in finders:
        for ids, near in zip(seen, index._within(eyes, half_x, half_y), strict=True):
            ids[key] = near
    return seen


@twin
def add_own_actors(eyes: list[Eye], seen: list[dict[str, Any]]) -> None:
    """Wherever a camera is, it shows the actor of its owner."""
    for eye, ids in zip(eyes, seen, strict=True):
        seat = eye.seat
        if seat.actor and (key := seat.actor_key) in ids and seat.id not in ids[key]:
            ids[key] = {*ids[key], seat.id}
