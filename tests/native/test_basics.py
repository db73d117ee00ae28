from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.native import basics
from vimp_host.wire.inputs import KeyInput

pytestmark = needs_module
NEAR_TIES = st.builds(
    lambda n, power: (10 * n + 5) / 10**power, st.integers(-(2**46), 2**46), st.integers(1, 7)
)


@given(st.floats() | st.floats(-1e4, 1e4) | NEAR_TIES)
def test_a_number_is_rounded_as_python_rounds_it(value):
    for digits in range(8):
        assert repr(native.compiled.rounded(value, digits)) == repr(round(value, digits))


def test_a_named_tuple_is_made_and_no_other_class_is():
    fields = 1, 2, True, "fire", None
    assert repr(native.compiled.named_tuple(KeyInput, fields)) == repr(KeyInput(*fields))
    with pytest.raises(TypeError, match="no tuple"):
        native.compiled.named_tuple(dict, fields)


def test_those_who_have_something_are_found_by_a_dotted_path():
    owners = [SimpleNamespace(bag=SimpleNamespace(items=it)) for it in ([], [0], None, "a", 0)]
    for module in native.compiled, plain(basics):
        assert module.having(owners, "bag.items") == [owners[1], owners[3]]
        with pytest.raises(AttributeError, match="purse"):
            module.having(owners, "purse")
