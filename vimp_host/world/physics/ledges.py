"""One-way tiles and bodies, which hold only what comes from above. See also web/net/physics/standing.js.

Box2D has no say on a single pair. So a body gets a solid copy of each ledge that holds it, which nothing
else meets.
"""

from collections.abc import Iterable, Iterator

from vimp_host.world.geometry import extent
from vimp_host.world.physics.box2d import RESTING_SPEED, Solid, World
from vimp_host.world.physics.groups import private_filter
from vimp_host.world.physics.link import Link
from vimp_host.world.shapes import WALLS
from vimp_host.world.terrain import Rect, Terrain

# Feet that are this far below a ledge's top still land on it.
_TOLERANCE = 1.0


class Ledges:
    def __init__(self, world: World, terrain: Terrain, dt: float) -> None:
        self._world, self._terrain, self._dt = world, terrain, dt
        self.platforms: list[Link] = []
        self._copies: dict[tuple[Link, Link | Rect], Solid] = {}

    @property
    def is_in_use(self) -> bool:
        return bool(self.platforms or self._copies)

    def update(self, links: Iterable[Link]) -> None:
        before, self._copies = self._copies, {}
        for link in links:
            if link.body.kind != "dynamic" or getattr(link.mover, "dropping", False):
                continue
            half_width, half_height = extent(link.shape, link.angle)
            feet = link.y + half_height
            lowest = feet + self._terrain.step + abs(link.mover.vy) * self._dt
            for ledge, (left, top, width, _), vy in self._near(link, lowest):
                if not (left - half_width < link.x < left + width + half_width and link.y < top < lowest):
                    continue
                if (link, ledge) in before:
                    self._copies[link, ledge] = before.pop((link, ledge))
                elif feet <= top + _TOLERANCE and link.mover.vy >= vy - RESTING_SPEED:
                    self._copies[link, ledge] = self._copy(ledge, link)
        for copy in before.values():
            copy.remove()
        for (_, ledge), copy in self._copies.items():
            if isinstance(ledge, Link):
                copy.place(ledge.x, ledge.y, 0)
                if ledge.body.kind == "kinematic":
                    copy.set_velocity(ledge.mover.vx, ledge.mover.vy, 0)

    def _near(self, link: Link, lowest: float) -> Iterator[tuple[Link | Rect, tuple[float, ...], float]]:
        """Those that may hold it, each with its place and its vy."""
        if link.footing.level == 0 and WALLS not in link.body.ignores:
            for rect in self._terrain.ledges.between(link.y, lowest):
                yield rect, rect, 0.0
        for it in self.platforms:
            if it.footing.level == link.footing.level and it.body.meets(link.body):
                x, y = extent(it.shape, 0)
                yield (
                    it,
                    (it.x - x, it.y - y, 2 * x, 2 * y),
                    it.mover.vy if it.body.kind == "kinematic" else 0.0,
                )

    def _copy(self, ledge: Link | Rect, link: Link) -> Solid:
        filter = private_filter(link.number)
        if isinstance(ledge, Link):
            pose = ledge.x, ledge.y, 0
            copy = self._world.add_body(ledge.body, ledge.shape, pose, filter, turns=False, sleeps=False)
        else:
            copy = self._world.add_wall(*ledge, filter)
        copy.owner, copy.is_ledge = ledge, True
        return copy
