import json

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vimp_host.wire.codes import ServerPort
from vimp_host.wire.messages import (
    MAX_DEPTH,
    PLAIN_KEY,
    AimInput,
    KeyInput,
    Message,
    parse_input,
    parse_message,
    sent_time,
)

PAYLOADS = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats(-1e300, 1e300) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=40)
@given(st.integers(0, 21), PAYLOADS)
def test_a_message_reads_back_the_same_in_both_formats(port, payload):
    message = Message(port, payload)
    assert parse_message(message.json.decode()) == parse_message(message.msgpack) == (port, payload)


@given(st.text(st.characters(max_codepoint=130), max_size=6))
def test_the_short_cut_for_inputs_agrees_with_the_json_parser(text):
    assert parse_message(f'[5,"{text}"]') == parse_message(f' [5,"{text}"]')


@given(
    st.from_regex(
        r'\[5,"[0-9]{1,11}:(down|up):[a-zé_ ]{1,3}(:[-0-9.e]{1,4})?"(,[0-9.]{0,3})?\]', fullmatch=True
    )
)
def test_the_short_cut_for_keys_agrees_with_the_parsers(text):
    if key := PLAIN_KEY(text):
        seq, down, name, view = key.groups()
        port, payload = parse_message(f" {text}")
        assert (port, parse_input(payload)) == (5, (int(seq), bool(down), name, view and float(view)))


@pytest.mark.parametrize("text", ['[5,"7:up:left"]', '[5, "7:down:fire:12.25", 30500]'])
def test_ordinary_keys_take_the_short_cut(text):
    assert PLAIN_KEY(text)


@pytest.mark.parametrize(
    ("text", "time"), [("[8,5,120]", 120), ('[6, "a", 0]', 0), ("[8,120]", None), ('[7,["a",120]]', None)]
)
def test_a_third_item_is_the_time_of_sending(text, time):
    assert sent_time(text.encode()) == time
    assert parse_message(text) == tuple(json.loads(text)[:2])


def test_json_is_compact_and_unescaped():
    assert Message(ServerPort.CHAT_DATA, ["Аня", None]).json == '[15,["Аня",null]]'.encode()
    assert Message(8).json == b"[8,null]"


def test_both_formats_carry_the_same_data():
    message = Message(3, {1: (2, 10**30), "text": "a\ud83d"})
    assert json.loads(message.json) == [3, {"1": [2, 10**30], "text": "a?"}]
    assert msgpack.unpackb(message.msgpack) == [3, {"1": [2, 1e30], "text": "a?"}]


def test_a_missing_payload_is_null():
    assert parse_message("[2]") == parse_message(msgpack.packb([2])) == (2, None)


@pytest.mark.parametrize(
    "data",
    [
        *["", "5", "{}", "[]", '["5"]', "[true]", "[5.0]", "[-1]", "[256]", '[5,"x"] x'],
        *["[1,2,3,4]", "[1,2,null]", '[5,"x",01]'],
        *["[8,NaN]", "[8,[Infinity]]", "[8,1e999]", f"[8,{2**64}]", f"[8,{'9' * 5000}]"],
        *['[6,"\\ud83d"]', '[1,{"\\udc00":1}]', "[" * 60_000, "[1," + '{"a":' * 500 + "1" + "}" * 500 + "]"],
        *[
            b"",
            b"\xc1",
            b"\x92\x06",
            b"\x91\x01\x01",
            b"\x91" * 60_000,
            b"\xdd\xff\xff\xff\xff",
            b"\x92\x06\xa1\xff",
        ],
        *[b"\x92\x01\x81\x90\x01", b"\x92\x01\xd4\xff\x00", b"\x92\x01\xd4\x80\x00"],
        *map(
            msgpack.packb,
            [[6, b"raw"], [8, float("nan")], [1, {1: 2}], [1, {b"a": 2}], [1, msgpack.ExtType(1, b"")]],
        ),
        msgpack.packb([1, msgpack.Timestamp(1)]),
    ],
    ids=lambda data: ascii(data)[:30],
)
def test_anything_but_a_pair_of_plain_data_is_ignored(data):
    assert parse_message(data) is None


def test_nesting_is_bounded():
    assert parse_message("[1," + "[" * MAX_DEPTH + "]" * (MAX_DEPTH + 1))
    assert not parse_message("[1," + "[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 2))


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("1:down:fire", KeyInput(1, True, "fire", None)),
        ("4294967297:up:gun left", KeyInput(1, False, "gun left", None)),
        ("2:down:fire:120.25", KeyInput(2, True, "fire", 120.25)),
        ("3:aim:12.5:-7:3", AimInput(3, 12.5, -7.0, 3)),
        ("3:aim:1:2:1:120.25", AimInput(3, 1.0, 2.0, 1, 120.25)),
        ("3:aim:1e-07:-2.5e+21:0", AimInput(3, 1e-7, -2.5e21, 0)),
    ],
)
def test_inputs_are_parsed(text, parsed):
    assert parse_input(text) == parsed


@pytest.mark.parametrize(
    "number", ["nan", "NaN", "inf", "-Infinity", "1e999", "1e39", "-1e39", "", "1_0", "٣", " 1"]
)
def test_a_number_that_an_f32_cannot_hold_never_gets_through(number):
    for text in (
        f"1:aim:{number}:0:1",
        f"1:aim:0:{number}:1",
        f"1:aim:0:0:1:{number}",
        f"1:down:fire:{number}",
    ):
        assert parse_input(text) is None


@pytest.mark.parametrize(
    "payload",
    [
        7,
        None,
        ["1:up:a"],
        "",
        "1:down",
        "1:down:",
        "x:up:a",
        "-1:up:a",
        "1:hold:a",
        "1:aim:1:2",
        "1:aim:1:2:3\n",
    ],
)
def test_a_malformed_input_is_ignored(payload):
    assert parse_input(payload) is None
