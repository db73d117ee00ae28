"""Who may see what. Everything that a client learns of the world passes through here."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

from vimp_host.game.entity import Entity, has_place, is_always_visible
from vimp_host.game.setup import Setup
from vimp_host.native.basics import named_tuple
from vimp_host.room.members import Roster, Seat
from vimp_host.room.play.entities import Group
from vimp_host.room.play.round import Round
from vimp_host.room.play.watching import Eye, eyes_of
from vimp_host.room.sync.nearby import STILL_MARGIN, AreaIndex, Things, add_own_actors, ids_in_view
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.wire.fields import Audience
from vimp_host.wire.sync.rows import Ids


class Sight(NamedTuple):
    """What one client may see, until the next frame. Of a key that is in neither table, it sees every row."""

    ids: Ids
    """Of entities, and of events by their number."""
    secrets: Mapping[str, Mapping[int, Audience]]
    """The rows whose private fields it gets, and which of them."""
    fog: bool = False
    shots: Mapping[str, Mapping[int, int]] = {}
    """Its player's own projectiles, each with its `_shot`."""


_NO_SECRETS: Mapping[str, Mapping[int, Audience]] = {}
EVERYTHING = Sight({}, _NO_SECRETS)
"""But for private fields."""


class Interest:
    """One for each round. It builds on its last answer, so it must be asked about every snapshot in turn."""

    def __init__(self, setup: Setup, roster: Roster, round: Round) -> None:
        self._view, self._roster, self._round = setup.plugin.view, roster, round
        groups = {group.block.key: group for group in round.scene.groups_of(Entity)}
        self._secretive = [group for group in groups.values() if group.block.has_secrets]
        self._hidden = {
            key: it for key, it in groups.items() if self._view and not is_always_visible(it.kind)
        }
        placed = [group for group in self._hidden.values() if has_place(group.kind)]
        self._still = [it for it in placed if not (it.block.hot or it in round.scene.projectiles)]
        self._moving = [group for group in placed if group not in self._still]
        self._placeless = [group for group in self._hidden.values() if not has_place(group.kind)]
        self._indexes: dict[str, AreaIndex] = {}
        """Those of the still classes."""

    def sights(self, snapshot: Snapshot, seats: Sequence[Seat]) -> list[Sight]:
        sights, flown = self._sights(snapshot, seats), self._round.scene.projectiles
        for index, seat in enumerate(seats) if flown else ():
            if shots := {group.block.key: group.shots[seat] for group in flown if seat in group.shots}:
                sights[index] = sights[index]._replace(shots=shots)
        return sights

    def _sights(self, snapshot: Snapshot, seats: Sequence[Seat]) -> list[Sight]:
        if not (self._view or self._secretive or snapshot.addressed):
            return [EVERYTHING] * len(seats)
        seen = self._in_view(snapshot, seats) if self._view else [None] * len(seats)
        secrets = self._secrets(snapshot)
        if not (secrets or snapshot.addressed):
            fogged = _NO_SECRETS, True, EVERYTHING.shots
            return [EVERYTHING if ids is None else named_tuple(Sight, (ids,) + fogged) for ids in seen]  # noqa: RUF005
        sights = []
        for seat, ids in zip(seats, seen, strict=True):
            own = {
                key: {**teams.get(seat.team, {}), **owners.get(seat, {})} for key, teams, owners in secrets
            }
            limited = self._with_addressed(snapshot, seat, ids or {}) if snapshot.addressed else ids or {}
            sights.append(Sight(limited, own, fog=ids is not None))
        return sights

    def unlimited(self, snapshot: Snapshot) -> Sight:
        """For somebody who looks at a replay from outside the game."""
        keys = (group.block.key for group in self._secretive)
        return Sight({}, {key: dict.fromkeys(snapshot.state[key].rows, Audience.OWNER) for key in keys})

    def _secrets(self, snapshot: Snapshot) -> list[tuple[str, dict[str, Any], dict[Seat, Any]]]:
        """For each key with private fields: its rows by their owner's team, and by their owner."""
        found = []
        for group in self._secretive:
            teams: dict[str, Any] = defaultdict(dict)
            owners: dict[Any, Any] = defaultdict(dict)
            for id in snapshot.state[group.block.key].rows:
                if owner := group.live[id].player:
                    teams[owner.team][id], owners[owner][id] = Audience.TEAM, Audience.OWNER
            found.append((group.block.key, teams, owners))
        return found

    @staticmethod
    def _with_addressed(snapshot: Snapshot, seat: Seat, ids: Ids) -> Ids:
        """An event that is addressed goes to its addressees, wherever it happens, and to nobody else."""
        ids = dict(ids)
        for key, addressed in snapshot.addressed.items():
            in_view = ids.get(key, snapshot.events[key].rows)
            ids[key] = {
                *(n for n in in_view if n not in addressed),
                *(n for n, to in addressed.items() if seat.number in to),
            }
        return ids

    def _in_view(self, snapshot: Snapshot, seats: Sequence[Seat]) -> list[Any]:
        """For each seat the ids by key, or None if nothing is hidden from it."""
        view, eye_of = self._view, self._round.watching.eye_of
        assert view
        blinkered = [seat for seat in seats if seat.alive] if view.watchers == "everything" else seats
        eyes, things = eyes_of(blinkered, eye_of), self._things(snapshot)
        blind = dict.fromkeys([*things, *self._hidden], ())
        if view.shared:
            seen = self._look_together(snapshot, things, [*filter(None, eyes)], blind)
        else:
            seen = self._look(snapshot, things, [*filter(None, eyes)])
        if len(seen) == len(seats):
            return seen
        in_view = dict.fromkeys(blinkered, blind) | dict(zip(compress(blinkered, eyes), seen, strict=True))
        return [*map(in_view.get, seats)]

    def _look_together(
        self, snapshot: Snapshot, things: dict[str, Things], eyes: list[Eye], blind: Ids
    ) -> list[Any]:
        """What each eye sees with the help of its team's living players."""
        teams = {eye.seat.team for eye in eyes}
        friends = [seat for seat in self._roster.everybody if seat.alive and seat.team in teams]
        everybody = {eye.seat: eye for eye in (*eyes, *map(self._round.watching.eye_of, friends)) if eye}
        seen = dict(zip(everybody, self._look(snapshot, things, [*everybody.values()]), strict=True))
        by_team = {team: _merged([blind, *(seen[it] for it in friends if it.team == team)]) for team in teams}
        seats = [eye.seat for eye in eyes]
        return [by_team[it.team] if it.alive else _merged([by_team[it.team], seen[it]]) for it in seats]

    def _things(self, snapshot: Snapshot) -> dict[str, Things]:
        scene, state = self._round.scene, snapshot.state
        things = {it.block.key: Things.of(it, state[it.block.key].rows) for it in self._moving}
        if key := scene.crate_key:
            crates = scene.physics.crates
            things[key] = Things(
                range(len(crates)), [it.pose[:2] for it in crates], [it.reach for it in crates]
            )
        for key, places in snapshot.places.items():
            things[key] = Things(range(len(places)), places, [0.0] * len(places))
        return things

    def _look(self, snapshot: Snapshot, things: dict[str, Things], eyes: list[Eye]) -> list[dict[str, Any]]:
        """What each eye sees by itself."""
        view = self._view
        assert view
        half_x, half_y, margin = view.width / 2, view.height / 2, STILL_MARGIN * min(view.width, view.height)
        finders = [(key, _indexed(some), half_x, half_y) for key, some in things.items()]
        finders += [
            (it.block.key, self._index_of(it, snapshot), half_x + margin, half_y + margin)
            for it in self._still
        ]
        seen = ids_in_view(eyes, finders)
        for group in self._placeless:
            for ids in seen:
                ids[group.block.key] = snapshot.state[group.block.key].rows
        lookups = (
            {
                key: dict(zip(some.ids, zip(some.places, some.reaches, strict=True), strict=True))
                for key, some in things.items()
            }
            if view.walls
            else {}
        )
        for eye, ids in zip(eyes, seen, strict=True) if view.walls or view.sees else ():
            if view.walls:
                self._hide_behind_walls(eye, ids, lookups)
            if view.sees:
                for key, group in self._hidden.items():
                    ids[key] = {id for id in ids[key] if view.sees(eye.seat, group.live[id])}
        add_own_actors(eyes, seen)
        return seen

    def _index_of(self, group: Group, snapshot: Snapshot) -> AreaIndex:
        key = group.block.key
        # No change in a row tells of a place that is not sent.
        if key not in self._indexes or not {"x", "y"} <= group.block.positions.keys():
            self._indexes[key] = _indexed(Things.of(group, snapshot.state[key].rows))
        elif changes := snapshot.changes.get(key):
            present = [id for id, row in changes.rows.items() if row is not None]
            self._indexes[key].update(Things.of(group, present), changes.rows)
        return self._indexes[key]

    def _hide_behind_walls(
        self, eye: Eye, ids: dict[str, Any], lookups: Mapping[str, Mapping[int, Any]]
    ) -> None:
        for key, lookup in lookups.items():
            ids[key] = {id for id in ids[key] if self._is_in_sight(eye, *lookup[id])}
        for group in self._still:
            near = ((id, group.live[id]) for id in ids[group.block.key])
            ids[group.block.key] = {
                id for id, it in near if self._is_in_sight(eye, (it.x, it.y), group.reach_of(it))
            }

    def _is_in_sight(self, eye: Eye, place: tuple[float, float], reach: float) -> bool:
        """Whether a line reaches its middle or either side. A little slack shows what is on a wall's face."""
        dx, dy = place[0] - eye.x, place[1] - eye.y
        distance, angle, actor = math.hypot(dx, dy), math.atan2(dy, dx), eye.seat.actor
        needed, level, ray = (
            distance - max(reach, 1),
            actor.level if actor else 0,
            self._round.map.terrain.wall_distance,
        )
        if needed <= 0:
            return True
        side = reach / distance
        return any(ray(eye.x, eye.y, angle + turn, needed, level) >= needed for turn in {0, side, -side})


def _indexed(things: Things) -> AreaIndex:
    index = AreaIndex()
    index.update(things)
    return index


def _merged(sights: Sequence[Ids]) -> Ids:
    return {key: set().union(*(sight[key] for sight in sights)) for key in sights[0]}
