import pytest
from hypothesis import given
from hypothesis import strategies as st

from vimp_host.wire.decode import FrameError, round2
from vimp_host.wire.fields import F32_MAX, FIELD_TYPES
from vimp_host.wire.header import STAMP
from vimp_host.wire.schema import Schema
from vimp_host.wire.stream import FrameReader
from vimp_host.wire.sync import Section, pack_view
from vimp_host.wire.sync.rows import Records, pack_rows
from vimp_host.wire.table import PackError, Table
from vimp_host.wire.varints import varint

FIELDS = [{"name": ty, "ty": ty} for ty in FIELD_TYPES]
SCHEMA = Schema.parse({"thing": {"id": 7, "kind": "indexed8", "class": "hot", "fields": FIELDS}})
BLOCK = SCHEMA.blocks["thing"]
START = STAMP.pack(5, 134, 1, 2.0)
VALUES = {
    "f32": st.floats(width=32, allow_nan=False, allow_infinity=False),
    "flag": st.booleans(),
    "text": st.text(max_size=200),
}
ROWS = st.tuples(
    *(VALUES.get(ty) if ty in VALUES else st.integers(it.low, it.high) for ty, it in FIELD_TYPES.items())
)


def frame(section, *records):
    return START + bytes([0, BLOCK.id, section, len(records)]) + b"".join(records)


def sections(old, new):
    return pack_rows({"thing": old} if old else {}, {}, {"thing": new}, {}, {}, (), {})


def sent(*rows):
    """What a client reads when one row takes each of these values in turn."""
    reader, old, held = FrameReader(SCHEMA), None, None
    for row in rows:
        new = Records(Table(BLOCK, {300: row}))
        held = reader.read(START + b"\0" + sections(old, new)).snapshot.get("thing", held)
        yield held["300"]
        old = new


def row_with(**values):
    return [values.get(field.name, field.type.zero) for field in BLOCK.fields]


@given(st.lists(ROWS, min_size=1, max_size=5))
def test_every_type_arrives_as_format_5_would_round_it_and_no_error_adds_up(rows):
    for row, read in zip(rows, sent(*rows), strict=True):
        assert read == [round2(row[0]) if abs(row[0]) < 2**31 else row[0], *row[1:]]
        assert [*map(type, read)] == [*map(type, row)]


@pytest.mark.parametrize(
    ("name", "given", "fitted"),
    [
        ("i8", -200, -128),
        ("i16", 1.6, 2),
        ("i32", 2**40, 2**31 - 1),
        ("f32", float("nan"), 0),
        ("f32", -1e300, -F32_MAX),
        ("text", "é" * 201, "é" * 200),
    ],
)
def test_a_value_that_does_not_fit_is_clamped_and_reported_or_else_an_error(name, given, fitted):
    row, clamped = row_with(**{name: given}), []
    Table(BLOCK, {0: row}).check(lambda key, field: clamped.append(field))
    assert (next(sent(row)), clamped) == (row_with(**{name: fitted}), [name])
    with pytest.raises(PackError, match=f"thing.{name} is .* but a field of type {name} holds"):
        Table(BLOCK, {0: row}).check(None)


def test_a_text_field_takes_only_text_and_a_flag_anything():
    with pytest.raises(PackError, match=r"thing.text \(text\) must be text, not 7"):
        Table(BLOCK, {0: row_with(text=7)}).check(lambda key, field: None)
    assert next(sent(row_with(flag=[1], text="\ud800"))) == row_with(flag=True, text="?")


def test_text_is_sent_only_when_it_changes():
    old, new = (Records(Table(BLOCK, {1: row_with(u8=count, text="a long motto")})) for count in (1, 2))
    assert sections(old, new) == bytes([7, Section.CHANGED, 1, 0b101, 1, 2])


def test_an_id_that_follows_the_last_takes_no_bytes():
    old, new = (Records(Table(BLOCK, {id: row_with(u8=count) for id in (0, 1, 2, 9)})) for count in (1, 2))
    assert sections(old, new) == bytes([7, Section.CHANGED, 4, 0b100, 2, 0b100, 2, 0b100, 2, 0b101, 6, 2])


def test_the_player_block_has_any_length_and_places_the_camera():
    state = [3.5, 4.25, *range(40)]
    read = FrameReader(SCHEMA).read(START + pack_view(None, 0.25, True, True, "4:9", (200, 2**32 + 5, state)))
    assert (read.camera, read.zoom, read.reset, read.shake) == ((3.5, 4.25), 0.25, True, "4:9")
    assert read.player == (200, 5, state, False)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (frame(Section.CHANGED, b"\1\0"), "badDelta"),
        (frame(Section.LEFT, b"\1"), "badDelta"),
        (frame(Section.EVENTS, b"\0"), "badDelta"),
        (frame(Section.ADDED, varint(2 << len(FIELDS))), "badDelta"),
        (frame(Section.ADDED, b"\2" + b"\xff" * 9), "badDelta"),
        (frame(Section.ADDED, b"\1" + varint(2**32 - 1), b"\0"), "badDelta"),
        (frame(Section.ADDED, varint(2 << 8) + b"\5ab"), "truncated"),
        (START + b"\0\x09\2\0", "badDelta"),
        (START + b"\x08\0\1\x7f", "truncated"),
    ],
)
def test_a_damaged_frame_is_refused(data, reason):
    with pytest.raises(FrameError) as refusal:
        FrameReader(SCHEMA).read(data)
    assert refusal.value.reason == reason
