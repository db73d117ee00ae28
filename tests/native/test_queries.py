import math
from itertools import product

from hypothesis import example, given
from hypothesis import strategies as st

from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.room.play import entities, grid

pytestmark = needs_module
PLAIN_GRID, PLAIN_ENTITIES = plain(grid), plain(entities)
CELLS = {cell: {0: cell} for cell in product(range(-12, 12), repeat=2) if sum(cell) % 3}
PLACES = st.integers(-10, 10) | st.floats(-10, 10) | st.sampled_from([1e30, -math.inf, math.nan])


class Disc:
    def __init__(self, x, y, radius):
        self.x, self.y, self.radius = x, y, radius


@given(st.sampled_from([0.1, 0.7, 1, 2.0]), PLACES, PLACES, st.floats(-1, 9) | st.just(math.nan))
@example(0.1, 1.0, -1.0, 0.0)  # 1.0 / 0.1 is 10, but 1.0 // 0.1 is 9.
def test_a_square_touches_the_same_cells_in_the_same_order(size, x, y, half):
    square = CELLS, size, x, y, half
    assert native.compiled.cells_within(*square) == PLAIN_GRID.cells_within(*square)


@given(st.lists(st.builds(Disc, PLACES, PLACES, PLACES)), PLACES, PLACES, st.sampled_from([None, "radius"]))
def test_a_scan_finds_the_same_entities(discs, x, y, radius_field):
    query = [dict(enumerate(discs[:3])), dict(enumerate(discs[3:]))], x, y, 4.0, radius_field
    assert native.compiled.scan(*query) == PLAIN_ENTITIES.scan(*query)
