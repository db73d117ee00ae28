import json

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.server.net import framing

pytestmark = needs_module
PLAIN = plain(framing)
USUAL = [
    "1:down:fire",
    "4294967297:up:left:12.5",
    "3:aim:-1.5e3:7:3:0.25",
    "4:aim:1:2:0",
    "5:stick:-0.5:1E-2",
]


def framed(text, sent_at, is_json):
    parts = [5, text] + [sent_at] * (sent_at is not None)
    data = json.dumps(parts, separators=",:").encode() if is_json else msgpack.packb(parts)
    return Frame(Opcode.TEXT if is_json else Opcode.BINARY, data).serialize(mask=True)


def typed(inputs):
    return inputs and [(type(input), repr(input), sent_at) for input, sent_at in inputs]


@pytest.mark.parametrize("is_json", [True, False])
@pytest.mark.parametrize("sent_at", [None, 0, 127, 200, 70_000, 2**32 - 1])
def test_what_our_clients_send_is_read_alike(is_json, sent_at):
    data = b"".join(framed(text, sent_at, is_json) for text in USUAL)
    read = native.compiled.framed_inputs(data, 7)
    assert len(read) == len(USUAL) and typed(read) == typed(PLAIN.framed_inputs(data, 7))


@settings(max_examples=300)
@given(st.from_regex(r"-?[0-9]{1,9}(\.[0-9]{1,9})?", fullmatch=True))
def test_a_number_is_rounded_as_python_rounds_it(number):
    [(stick, _)] = native.compiled.framed_inputs(framed(f"1:stick:{number}:0", None, True), 7)
    assert repr(stick.x) == repr(float(number))


@settings(max_examples=300)
@given(
    st.builds(framed, st.sampled_from(USUAL), st.none() | st.integers(-1, 2**33), st.booleans()),
    st.integers(0, 40),
    st.sampled_from(b'0159:.-+eE",] \\\x00\x80\xcc\xd9'),
    st.integers(0, 3),
)
def test_a_damaged_input_is_read_alike_or_left_to_python(frame, at, byte, cut):
    data = bytearray(frame)
    if (at := at % len(data)) >= 6:
        byte ^= data[2 + (at - 6) % 4]
    data[at] = byte
    data = bytes(data[: -1 if cut == 3 else None])
    assert typed(native.compiled.framed_inputs(data, 7)) in (None, typed(PLAIN.framed_inputs(data, 7)))
