from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.room.members import Phase
from vimp_host.room.play import inputs

pytestmark = needs_module
PLAIN = plain(inputs)
TIMES, FRAMES = st.floats(0, 1e9), st.integers(0, 2**32 - 1)
TICKS = st.builds(SimpleNamespace, frame=FRAMES, frame_time=st.floats(1, 100), next_frame=TIMES)


@given(st.sampled_from(Phase), st.none() | FRAMES | st.floats(-3e38, 3e38), st.booleans(), TIMES, TICKS)
def test_an_input_leaves_the_same_lag_and_time(phase, view, is_active, now, ticks):
    def noted(module):
        seat = SimpleNamespace(channel=SimpleNamespace(phase=phase, view_lag=None), active_at=-1.0)
        return repr((module.heard_from(seat, view, is_active, now, ticks), seat))

    assert noted(native.compiled) == noted(PLAIN)
