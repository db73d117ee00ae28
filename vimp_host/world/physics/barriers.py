"""Puts a map's walls and ramp guards into a physics world."""

from collections.abc import Container, Iterable, Iterator

from vimp_host.world.physics.box2d import Filter, Solid, World
from vimp_host.world.physics.climbing import guard_filter, wall_filter
from vimp_host.world.terrain import Rect, Terrain

# A map with more walls than this gets them chunk by chunk, as bodies come near.
BUILT_AT_ONCE = 1500
CHUNK_TILES = 4
MAX_CHUNKS = 4096

Wall = tuple[Rect, Filter]
Chunk = tuple[int, int]


class Barriers:
    def __init__(self, world: World, terrain: Terrain) -> None:
        self._world = world
        self._terrain = terrain
        self._solids: dict[Wall, Solid] = {}
        self._chunks: dict[Chunk, list[Wall]] = {}
        self._chunk_size = CHUNK_TILES * terrain.step
        self._limit = MAX_CHUNKS
        self.is_complete = sum(map(len, terrain.walls)) + 3 * len(terrain.ramps) <= BUILT_AT_ONCE
        if self.is_complete:
            self._build(self._all_walls())

    def refresh(self, areas: list[tuple[float, float, float]]) -> None:
        """After the terrain has changed. A wall that is the same keeps its body, and so its contacts."""
        if self.is_complete:
            self._build(walls := dict.fromkeys(self._all_walls()))
            self._remove_all_but(walls)
        else:
            self._chunks = {}
            self.cover(areas)
            self._keep_only(areas)

    def cover(self, areas: list[tuple[float, float, float]]) -> None:
        """Builds what is missing within each (x, y, reach)."""
        for chunk in self._touched(areas):
            if chunk not in self._chunks:
                self._chunks[chunk] = list(self._walls_of(chunk))
                self._build(self._chunks[chunk])
        if len(self._chunks) > self._limit:
            self._keep_only(areas)

    def _keep_only(self, areas: list[tuple[float, float, float]]) -> None:
        self._chunks = {chunk: self._chunks[chunk] for chunk in self._touched(areas)}
        self._limit = len(self._chunks) + MAX_CHUNKS
        self._remove_all_but({wall for walls in self._chunks.values() for wall in walls})

    def _remove_all_but(self, needed: Container[Wall]) -> None:
        for wall in [wall for wall in self._solids if wall not in needed]:
            self._solids.pop(wall).remove()

    def _touched(self, areas: list[tuple[float, float, float]]) -> Iterator[Chunk]:
        size, terrain = self._chunk_size, self._terrain
        last_column, last_row = (terrain.columns - 1) // CHUNK_TILES, (terrain.rows - 1) // CHUNK_TILES
        for x, y, reach in areas:
            reach += terrain.step  # Another body may shove this one farther than its own speed says.
            columns = range(max(0, int((x - reach) / size)), min(last_column, int((x + reach) / size)) + 1)
            for row in range(max(0, int((y - reach) / size)), min(last_row, int((y + reach) / size)) + 1):
                for column in columns:
                    yield column, row

    def _all_walls(self) -> Iterator[Wall]:
        for level, rects in enumerate(self._terrain.walls):
            filter = wall_filter(level)
            yield from ((rect, filter) for rect in (*rects, *self._terrain.edges))
        yield from ((rect, guard_filter(ramp)) for ramp in self._terrain.ramps for rect in ramp.guards)

    def _walls_of(self, chunk: Chunk) -> Iterator[Wall]:
        terrain, step = self._terrain, self._terrain.step
        xs, ys = (
            [(index * CHUNK_TILES + tile + 0.5) * step for tile in range(CHUNK_TILES)] for index in chunk
        )
        for level in range(terrain.level_count):
            filter = wall_filter(level)
            yield from ((rect, filter) for rect in terrain.walls_in(xs[0], ys[0], xs[-1], ys[-1], level))
            yield from ((rect, filter) for rect in terrain.edges)
        if terrain.ramps:
            for ramp in dict.fromkeys(terrain.ramp_at(x, y) for y in ys for x in xs):
                if ramp:
                    yield from ((rect, guard_filter(ramp)) for rect in ramp.guards)

    def _build(self, walls: Iterable[Wall]) -> None:
        for wall in walls:
            if wall not in self._solids:
                self._solids[wall] = self._world.add_wall(*wall[0], wall[1])
