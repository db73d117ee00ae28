import math
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.room.play.watching import Eye
from vimp_host.room.sync import nearby

pytestmark = needs_module
PLAIN = plain(nearby)
PLACES = st.integers(-100, 100) | st.floats(-100, 100) | st.sampled_from([1e30, -math.inf, math.nan])
THINGS = st.dictionaries(st.integers(0, 150), st.tuples(PLACES, PLACES, st.integers(0, 30)), max_size=80)
EYES = st.lists(st.builds(Eye, st.none(), st.integers(-120, 120), st.floats(-120, 120), st.floats(0.2, 4)))


def found(module, steps, eyes):
    index = module.AreaIndex()
    for things, gone in steps:
        rows = things.values()
        index.update(nearby.Things([*things], [it[:2] for it in rows], [it[2] for it in rows]), gone)
        yield [sorted(seen["key"]) for seen in module.ids_in_view(eyes, [("key", index, 40, 25)])]


@given(st.lists(st.tuples(THINGS, st.sets(st.integers(0, 150))), max_size=3), EYES)
def test_each_eye_finds_the_same_things_as_they_come_move_and_go(steps, eyes):
    assert [*found(native.compiled, steps, eyes)] == [*found(PLAIN, steps, eyes)]


def test_an_actor_that_is_out_of_view_is_added_for_its_owner_alone():
    seats = [SimpleNamespace(id=id, actor=id != 2, actor_key=key) for id, key in enumerate("aaab")]
    eyes = [Eye(seat, 0, 0, 1) for seat in seats]
    for module in native.compiled, PLAIN:
        (index := module.AreaIndex()).update(nearby.Things([0, 1], [(0, 0), (99, 0)], [1, 1]))
        module.add_own_actors(eyes, seen := module.ids_in_view(eyes, [("a", index, 40, 25)]))
        assert [sorted(ids["a"]) for ids in seen] == [[0], [0, 1], [0], [0]]
