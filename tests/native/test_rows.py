import random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.effort import seeds
from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.room.sync.interest import Sight
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.sync_viewer import SyncViewer
from vimp_host.server.net.framing import BINARY, header
from vimp_host.wire import sync
from vimp_host.wire.fields import FIELD_TYPES
from vimp_host.wire.schema import Schema
from vimp_host.wire.sync import rows as sync_rows
from vimp_host.wire.table import Table

pytestmark = needs_module
PLAIN_ROWS, PLAIN_SYNC = plain(sync_rows), plain(sync)
FIELDS = [{"name": ty, "ty": ty} for ty in FIELD_TYPES] + [{"name": "own", "ty": "u8", "audience": "owner"}]
BLOCKS = Schema.parse(
    {
        "moving": {"id": 1, "kind": "indexed8", "class": "hot", "fields": FIELDS},
        "still": {"id": 2, "kind": "indexed32", "class": "event", "fields": FIELDS},
        "event": {"id": 3, "kind": "list16", "class": "event", "fields": FIELDS},
    }
).blocks
NUMBERS = st.sampled_from([0, 1, 0.005, -0.015]) | st.floats() | st.integers(-(2**33), 2**65) | st.booleans()
ROWS = st.tuples(
    *(st.text(max_size=3) | st.just("é" * 201) if it["ty"] == "text" else NUMBERS for it in FIELDS)
)
IDS = st.sampled_from([0, 1, 2, 3, 200, 2**32 - 1])
STEPS = st.tuples(st.dictionaries(IDS, ROWS | st.none(), max_size=3), st.none() | st.sets(IDS), st.sets(IDS))


def frames(rows_module, key, steps):
    """Each step has the rows that come, change or go, those in view, and those that jump."""
    rows, records, ids, baseline = {}, {}, {}, {}
    for changes, in_view, jumps in steps:
        rows = {id: row for id, row in (rows | changes).items() if row}
        table, seen = Table(BLOCKS[key], rows), {} if in_view is None else {key: in_view & rows.keys()}
        new = {key: rows_module.Records(table, records.get(key))}
        yield rows_module.pack_rows(records, ids, new, seen, baseline, ["moving"], {key: jumps})
        yield [new[key].places_of(id) for id in rows]
        records, ids, baseline = new, seen, {key: table}


@given(st.sampled_from(["moving", "still"]), st.lists(STEPS, max_size=5))
def test_rows_that_come_change_and_go_give_the_same_bytes(key, steps):
    assert [*frames(native.compiled, key, steps)] == [*frames(PLAIN_ROWS, key, steps)]


def test_a_section_of_many_rows_gives_the_same_bytes():
    steps = [({id: (id * n,) * 8 + (str(n), 1) for id in range(0, 900, n)}, None, {3, 600}) for n in (1, 3)]
    assert [*frames(native.compiled, "still", steps)] == [*frames(PLAIN_ROWS, "still", steps)]


@pytest.mark.parametrize("key", ["moving", "still"])
@pytest.mark.parametrize("seed", seeds(2))
def test_clients_who_see_different_rows_each_get_what_they_would_alone(key, seed):
    dice, rows, snapshot = random.Random(seed), {}, None
    clients = {conn: SimpleNamespace(link=SimpleNamespace(behind=False), compact=True) for conn in range(5)}
    together, alone = ({conn: SyncViewer() for conn in clients} for _ in range(2))
    for seq in range(8):
        for id in dice.sample(range(300), 100):
            row = [*rows.pop(id, (0,) * 8 + ("", 0))]
            row[at] = str(seq) if (at := dice.randrange(10)) == 8 else dice.randrange(2)
            rows |= {id: tuple(row)} if dice.random() < 0.9 else {}
        snapshot = Snapshot(seq, 0, {key: Table(BLOCKS[key], {**rows})}, snapshot)
        for conn, client in clients.items():
            seen = {id for id in rows if dice.random() < 0.99**conn and not 60 * conn < id < 70 * conn}
            client.outbox = []
            together[conn].sight = alone[conn].sight = Sight({key: seen}, {})
        native.compiled.queue_frames(clients, snapshot, [(*each, b"\0") for each in together.items()])
        for conn, client in clients.items():
            frame = b"".join(alone[conn].write(snapshot, b"\0", compact=True, behind=False))
            assert b"".join(client.outbox) == header(BINARY, len(frame)) + frame


@given(st.lists(ROWS, max_size=3), st.booleans())
def test_events_give_the_same_bytes(rows, is_limited):
    table = Table(BLOCKS["event"], dict(enumerate(rows)))
    seen = {"event": range(0, len(rows), 2)} if is_limited else {}
    ours, theirs = (
        it.pack_events({"event": it.Records(table)}, seen) for it in (native.compiled, PLAIN_ROWS)
    )
    assert ours == theirs


@given(
    st.integers(0, 7), NUMBERS | st.sampled_from([-129, -128, 127, 128, 255, 256, 2**15, 2**16, 2**31, 2**32])
)
def test_a_value_that_surely_fits_is_not_clamped(index, value):
    row = [*BLOCKS["moving"].zeros]
    assert native.compiled.surely_fits(Table(BLOCKS["moving"], {0: tuple(row)}))
    row[index] = value
    table = Table(BLOCKS["moving"], {0: tuple(row)})
    assert table.columns and not (table._misfits and native.compiled.surely_fits(table))


@given(
    st.none() | st.tuples(NUMBERS, NUMBERS),
    st.just(1) | st.floats(0.01, 100),
    st.tuples(st.booleans(), st.booleans(), st.none() | st.text(max_size=5)),
    st.none() | st.tuples(st.integers(0, 300), st.integers(0, 2**33), st.lists(NUMBERS, max_size=4)),
    st.booleans(),
)
def test_a_view_gives_the_same_bytes(camera, zoom, flags, player, blind):
    arguments = camera, zoom, *flags, player, blind
    assert native.compiled.pack_view(*arguments) == PLAIN_SYNC.pack_view(*arguments)
