import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.client import pilot
from vimp_host.sim import held
from vimp_host.wire import sync
from vimp_host.wire.sync import reader

pytestmark = needs_module
PILOT, HELD, READER = plain(pilot), plain(held), plain(reader)
NUMBERS = (
    st.floats(-3e38, 3e38) | st.integers(-(2**32), 2**32) | st.integers(-900, 900).map(lambda n: n / 200)
)
IDS = st.integers(0, 2**32 - 1)
# Small whole numbers make things that are equally near.
VALUES = st.integers(-2, 2) | st.floats(-1e6, 1e6) | st.booleans()


@given(NUMBERS)
def test_a_float_arrives_as_the_same_hundredths(value):
    assert native.compiled.hundredths(value).hex() == HELD.hundredths(value).hex()


@given(
    st.none() | st.tuples(NUMBERS, NUMBERS),
    st.just(1) | st.floats(-1, 2**32),
    st.booleans(),
    st.none() | st.text(),
    st.none() | st.tuples(IDS, IDS, st.lists(NUMBERS | st.floats(), max_size=9)),
)
def test_a_view_is_read_the_same(camera, zoom, reset, shake, player):
    view = sync.pack_view(camera, zoom, False, reset, shake, player)
    assert repr(native.compiled.read_view(view)) == repr(READER.read_view(view))


@given(
    st.lists(st.tuples(VALUES, st.text(max_size=1), VALUES, VALUES), max_size=7),
    st.dictionaries(st.tuples(st.sampled_from("ab"), st.integers(0, 7)), st.booleans()),
    st.sampled_from([[], [(2, 1)], [(1, 0), (2, 1)], [(2, 0), (0, 1)]]),
    st.integers(0, 4),
    st.tuples(VALUES, VALUES),
)
def test_the_nearest_things_fill_a_vector_with_the_same_bits(rows, sides, axes, most, here):
    def filled(module):
        vector = np.zeros(30, np.float32)
        module.write_nearest(
            vector, 5, pilot.Slots("a", [0, 2, 3], axes, most), enumerate(rows), sides, *here
        )
        return vector.tobytes()

    assert filled(native.compiled) == filled(PILOT)
