"""Once a frame, finds what the projectiles have hit, and tells the game in the order in which it happened."""

import math
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from vimp_host.game.entity import Entity
from vimp_host.game.game import Game
from vimp_host.game.projectile import targets_of
from vimp_host.game.room import Hit
from vimp_host.game.setup import Setup
from vimp_host.room.play.entities import Group
from vimp_host.room.play.projectiles.flight import Flight
from vimp_host.room.play.projectiles.group import ProjectileGroup
from vimp_host.room.play.projectiles.targets import Targets
from vimp_host.room.play.scene import Scene
from vimp_host.world.physics import Crate


class Contact(NamedTuple):
    time: float
    projectile: Any
    flight: Flight
    target: Any
    """None for a wall, or the end of its time."""


class Judge:
    def __init__(self, setup: Setup, scene: Scene) -> None:
        self._scene, self._spares_allies = scene, setup.spares_allies
        seconds = setup.frame_seconds
        frames = math.ceil(setup.config.max_rewind / 1000 / seconds) + 1
        groups = {group.kind: group for group in scene.groups_of(Entity)}
        self._prey = {
            group: [groups[kind] for kind in targets_of(group.kind, [*groups])] for group in scene.projectiles
        }
        self._targets = {group: Targets(frames, seconds) for some in self._prey.values() for group in some}
        self._crates = Targets(frames, seconds)
        steps_bodies = any(motion.kind.body for motion in setup.motions.values())
        self._foreseen = {
            targets
            for group, targets in self._targets.items()
            if steps_bodies and group.kind.body and group.kind.body.is_foreseen
        }
        """Shooters see these in their own actor's time, and not in the past."""

    def contacts(self) -> Iterator[Contact]:
        """Since the last frame. What an earlier one's hook removes is left out of the later ones."""
        clock = self._scene.flight_clock
        self._record_targets()
        contacts = [it for group in self._scene.projectiles if group.live for it in self._contacts_of(group)]
        clock.frame = clock.now
        for contact in sorted(contacts, key=attrgetter("time")):
            if contact.projectile._flight is contact.flight and _is_there(contact.target):
                yield contact

    def report(self, contact: Contact, game: Game) -> None:
        time, projectile, flight, target = contact
        if target is not None:
            place = flight.place_at(time)
            flight.ends, flight.wall = time, None
        elif flight.wall:
            place = flight.wall[1]
        else:
            self._scene.remove(projectile)
            return
        self._scene.remove(projectile)
        entity, crate = (None, target) if isinstance(target, Crate) else (target, None)
        game.on_hit(projectile, Hit(place.real, place.imag, abs(place - flight.start), entity, crate))

    def _prey_of(self, group: ProjectileGroup) -> list[Group]:
        return [it for it in self._prey[group] if it.of_actors or group.kind.hits is not None]

    def _record_targets(self) -> None:
        for group in dict.fromkeys(it for flown in self._prey for it in self._prey_of(flown)):
            live, serials = [*group.live.values()], [*map(group.serial_of, group.live)]
            jumped = {group.serial_of(id) for id in self._scene.recent_jumps(group) if id in group.live}
            poses = [(it.x, it.y, it.angle) for it in live]
            self._targets[group].record(live, serials, poses, [*map(group.reach_of, live)], jumped)
        if crates := self._scene.physics.crates:
            self._scene.physics.read_crates()
            poses, reaches = [it.pose for it in crates], [it.reach for it in crates]
            self._crates.record(crates, range(len(crates)), poses, reaches, ())

    def _contacts_of(self, group: ProjectileGroup) -> Iterator[Contact]:
        sweeps, now = group.sweeps(), self._scene.flight_clock.now
        sources: list[Any] = [(self._targets[it], it.shape_of) for it in self._prey_of(group)]
        for targets, shape_of in *sources, (self._crates, attrgetter("shape")):
            seen = sweeps._replace(lag=0 * sweeps.lag) if targets in self._foreseen else sweeps
            for approach in targets.approaches(seen, now):
                projectile, target = group.live[approach.id], approach.target
                if not self._passes(projectile, target):
                    time = approach.time_of_contact(shape_of(target), projectile._flight.radius)
                    if time is not None:
                        yield Contact(time, projectile, projectile._flight, target)
        for projectile in map(group.live.__getitem__, sweeps.ended):
            yield Contact(projectile._flight.ends, projectile, projectile._flight, None)

    def _passes(self, projectile: Any, target: Any) -> bool:
        if target.level != projectile._flight.level:
            return True
        shooter, victim = projectile.player, getattr(target, "player", None)
        if not (shooter and victim and victim.actor is target):
            return False
        return victim is shooter or (self._spares_allies and victim.team == shooter.team)


def _is_there(target: Any) -> bool:
    return target is None or (target.enabled if isinstance(target, Crate) else target.id is not None)
