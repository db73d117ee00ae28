import gc
import weakref

import numpy
import pytest

from tests.wire.readers import read_in_python
from tests.wire.scenes import REGISTRY, SCHEMA, block, exact, expected_snapshot, random_scene
from vimp_host.wire.frame import Packer, PackError
from vimp_host.wire.header import pack_view
from vimp_host.wire.schema import F32_MAX, Schema
from vimp_host.wire.stream import FrameReader

NAN, INF = float("nan"), float("inf")
MISFITS = [
    *[(ty, given, 0) for ty in ("u8", "u16", "u32") for given in (-1, -1e39, NAN, -INF)],
    *[(f"u{bits}", given, 2**bits - 1) for bits in (8, 16, 32) for given in (2**bits, 1e39, INF, 10**400)],
    *[("f32", sign * given, sign * F32_MAX) for sign in (1, -1) for given in (1e39, INF, 10**400)],
    ("f32", NAN, 0.0),
    ("u8", 12.7, 13),
]


def one_field(ty, on_clamp=None):
    return Packer(Schema.parse({"thing": block("indexed8", ty)}), on_clamp)


def test_a_frame_has_the_documented_bytes():
    schema = Schema.parse({"tank": block("indexed8", "f32", "u8", id=7)})
    frame = Packer(schema).pack(1, 2.0, [("tank", [(3, [1.5, 100]), (4, None)])])
    assert frame.encode(pack_view((1.0, -2.0), True, "4:9")) == bytes.fromhex(
        "05 05 00000001 4000000000000000 07 3f800000 c0000000 03 343a39  07 02 03 01 3fc00000 64 04 00"
    )


@pytest.mark.parametrize("seed", range(10))
def test_whatever_is_packed_decodes_to_its_rounded_self(seed):
    packer = Packer(SCHEMA, on_clamp=lambda key, field: None)
    for blocks in random_scene(seed):
        [decoded] = read_in_python(REGISTRY, [packer.pack(1, 2.0, blocks).encode(pack_view())])
        assert (
            exact(decoded["snapshot"]) == exact(expected_snapshot(blocks)) == exact(packer.snapshot(blocks))
        )


@pytest.mark.parametrize(("ty", "given", "sent"), MISFITS, ids=lambda value: str(value)[:12])
def test_a_number_that_does_not_fit_is_clamped_and_reported_or_else_refused(ty, given, sent):
    blocks, reports = [("thing", [(1, [given]), (2, [5])])], []
    assert one_field(ty, lambda *where: reports.append(where)).snapshot(blocks) == {
        "thing": {"1": [sent], "2": [5]}
    }
    assert reports == [("thing", "f0")]
    with pytest.raises(PackError, match=rf"thing\.f0 is .* {ty} holds"):
        one_field(ty).pack(1, 0, blocks)


@pytest.mark.parametrize(
    ("ty", "given"),
    [
        ("f32", -1),
        ("u8", 3.0),
        ("u8", True),
        ("u8", numpy.int64(9)),
        ("f32", numpy.float32(2)),
        ("u8", numpy.True_),
    ],
)
def test_any_kind_of_number_that_fits_is_taken_as_it_is(ty, given):
    assert one_field(ty).snapshot([("thing", [(1, [given])])]) == {"thing": {"1": [given]}}


@pytest.mark.parametrize("ty", ["f32", "u8"])
@pytest.mark.parametrize("given", ["1", None, [1], 1j])
def test_a_value_of_the_wrong_type_is_always_an_error(ty, given):
    with pytest.raises(PackError, match=r"thing\.f0 .* must be a number"):
        one_field(ty, lambda key, field: None).pack(1, 0, [("thing", [(1, [given])])])


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ([("nope", [])], "'nope' is not a snapshot key"),
        ([("shot", []), ("shot", [])], "'shot' is in one frame twice"),
        ([("pet", [(1, [1, 2])])], "'pet' needs 1 or 3 values"),
        ([("crate", [(1, None)])], "'crate' needs 2 or 3 values"),
        ([("mark", [(256, [])])], "id 256; its ids are 0 to 255"),
        ([("mine", [(2**32, None)])], "its ids are 0 to 4294967295"),
        ([("mark", [(index, []) for index in range(256)])], "'mark' has 256 rows .* holds 255"),
        ([("shot", [[0, 0]] * 65536)], "'shot' has 65536 rows .* holds 65535"),
    ],
)
def test_rows_that_a_block_cannot_carry_are_refused_by_name(blocks, message):
    with pytest.raises(PackError, match=message):
        Packer(SCHEMA, lambda key, field: None).pack(1, 0, blocks)


@pytest.mark.parametrize(
    ("given", "sent"),
    [(NAN, 0), (INF, F32_MAX), (-1e39, -F32_MAX), (10**400, F32_MAX), (None, 0)],
    ids="abcde",
)
def test_a_view_always_goes_out_finite(given, sent):
    data = Packer(SCHEMA).pack(1, 0, []).encode(pack_view((given, 1), player=(3, 4, [given] * 8, False)))
    frame = FrameReader(SCHEMA).read(data)
    assert (frame.camera, frame.player.state) == ((sent, 1), [sent] * 8)


def test_an_odd_view_is_made_to_fit():
    view = pack_view((0, 0), shake="é" + "9" * 300, player=(3, 2**32 + 4, [1.0, 2.0], True))
    frame = FrameReader(SCHEMA).read(Packer(SCHEMA).pack(1, 0, []).encode(view))
    assert frame.shake == "?" + "9" * 254
    assert frame.player == (3, 4, [1, 2, 0, 0, 0, 0, 0, 0], True)


def test_a_frame_does_not_keep_earlier_ones_alive():
    packer = Packer(SCHEMA)
    frame = packer.pack(1, 0, [("mark", [(1, [])])])
    first = weakref.ref(frame.sections["mark"])
    for seq in (2, 3):
        frame = packer.pack(seq, 0, [("mark", [(1, [])])], frame)
    gc.collect()
    assert first() is None
