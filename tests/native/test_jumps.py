import math
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.room.play import jumps

pytestmark = needs_module
PLAIN = plain(jumps)
NUMBERS = st.integers(-9, 9) | st.floats(-9, 9) | st.sampled_from([0.5] * 9 + [math.nan, None, 10**400])
ENTITIES = st.builds(SimpleNamespace, x=NUMBERS, y=NUMBERS)
TICKS = st.fixed_dictionaries({0: ENTITIES, 2: ENTITIES}) | st.dictionaries(st.integers(0, 3), ENTITIES)


@given(st.tuples(TICKS, TICKS, TICKS))
def test_the_same_places_are_noted_and_the_same_entities_change_their_pace(ticks):
    def found(module):
        places = [*map(module.Places, ticks)]
        return repr([[it.get(id) for it in places for id in range(4)], module.changed_pace(*places, 3.0)])

    assert found(native.compiled) == found(PLAIN)
