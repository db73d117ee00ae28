"""Where each player looks from: their actor, their camera's target, or somebody whom they follow."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from vimp_host.game.setup import Setup
from vimp_host.native import twin
from vimp_host.room.members import Roster, Seat


class Eye(NamedTuple):
    seat: Seat
    """Whose camera it is."""
    x: float
    y: float
    zoom: float


class Watching:
    def __init__(self, setup: Setup, roster: Roster) -> None:
        view, self._roster, self._skips_the_dead = setup.plugin.view, roster, setup.config.drop_in
        self.spawned: list[Seat] = []
        """Those whom a watcher might follow, dead ones too."""
        self._may_follow: Callable[[Seat, Seat], bool] = lambda watcher, other: True
        if view and view.watchers == "team":
            # Where everybody is on one team, that makes them friends only if they share their sight.
            has_friends = len(setup.teams) > 1 or view.shared
            self._may_follow = lambda me, other: other is me or (has_friends and other.team == me.team)

    def eye_of(self, seat: Seat) -> Eye | None:
        """None for a watcher who has nobody to follow."""
        if not (owner := self._camera_owner(seat)):
            return None
        target, zoom = owner.camera.target, owner.camera.zoom
        x, y = owner.place if target is None else target if type(target) is tuple else (target.x, target.y)
        return Eye(owner, x, y, zoom)

    def subject_of(self, seat: Seat) -> object:
        """What their camera is on."""
        owner = self._camera_owner(seat)
        return owner and (owner.actor if owner.camera.target is None else owner.camera.target)

    def followed_by(self, watcher: Seat) -> Seat | None:
        followed = self._roster.by_number.get(-1 if watcher.watching is None else watcher.watching)
        is_fit = followed is watcher or (followed and followed.alive and self._may_follow(watcher, followed))
        if is_fit and followed in self.spawned:
            return followed
        if followed in (choices := self._choices(watcher)):
            return followed
        # Somebody who has no killer to follow stays where they fell.
        has_fallen = watcher in self.spawned and not watcher.actor
        return watcher if has_fallen else next(iter(choices), None)

    def keep_following(self, watcher: Seat) -> None:
        """Makes whoever they have come to follow their choice."""
        followed = self.followed_by(watcher)
        watcher.watching = followed.number if followed else None

    def follow_next(self, watcher: Seat, step: int) -> None:
        """`step` is 1 or -1."""
        watcher.channel.camera_reset = True
        self.keep_following(watcher)
        if followed := self.followed_by(watcher):
            place, choices = self.spawned.index(followed), self._choices(watcher)
            others = (self.spawned[place + 1 :] + self.spawned[:place])[::step]
            watcher.watching = next((seat for seat in others if seat in choices), followed).number

    def _camera_owner(self, seat: Seat) -> Seat | None:
        return seat if seat.alive or seat.camera.target is not None else self.followed_by(seat)

    def _choices(self, watcher: Seat) -> list[Seat]:
        allowed = [seat for seat in self.spawned if self._may_follow(watcher, seat)]
        return (self._skips_the_dead and [seat for seat in allowed if seat.alive]) or allowed


@twin
def eyes_of(seats: Iterable[Seat], eye_of: Callable[[Seat], Eye | None]) -> list[Eye | None]:
    """The compiled twin asks only about those whose camera is not on their own actor."""
    return [*map(eye_of, seats)]
