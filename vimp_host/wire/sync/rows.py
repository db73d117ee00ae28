"""Writes the sections of a `vimp.sync` frame, which hold only what changes for one client.

A number travels as its *place*: itself for an integer, and its hundredths for an f32. A change is the step
between two places, so it is exact and errors cannot add up.
"""

from collections.abc import Collection, Container, Mapping, Sequence
from itertools import pairwise
from math import floor, hypot
from typing import Any

from vimp_host.native import twin
from vimp_host.wire.schema import Block
from vimp_host.wire.sync import BITS, OF_ACTORS, SINGLE, WIDE, WIDE_BITS, Section, pack_text
from vimp_host.wire.table import Table
from vimp_host.wire.varints import Steps, varint

Places = tuple[Any, ...]
Change = tuple[int, bytes]
"""The set of the fields that differ, and each one's step or whole text."""
Ids = Mapping[str, Collection[int]]
"""By snapshot key. Of a key that is not here, all the rows are meant."""
_STEPS = Steps(64)


@twin
class Records:
    """A table's rows as places. Those of still rows are taken over from the table `before`."""

    def __init__(self, table: Table, before: "Records | None" = None) -> None:
        self.table = table
        if before is None or table.resent or not table.block.layout.nullable:
            self._places = _places_by_id(table)
        else:
            changes = table.changes_since(before.table)
            self._places = before._places | _places_by_id(changes)
            for id in changes.rows:
                if id not in table.rows:
                    del self._places[id]
        self._zeros, self._before = zeros_of(table.block), before and before._places
        self._changed: dict[int, Change] = {}

    def places_of(self, id: int) -> Places:
        """Those of private fields too."""
        return self._places[id]

    def _whole(self, id: int) -> Change:
        places = self._places[id]
        if self.table.course_of:
            course = self.table.course_of(id)
            places = places[: -len(course)] + course
        return self._public_change(self._zeros, places)

    def _changes_since(self, old: "Records", ids: Collection[int]) -> dict[int, Change]:
        """What is worked out for one client is kept for the others who are as far."""
        before, after = old._places, self._places
        known = self._changed if before is self._before else {}
        change = self._public_change if self.table.block.has_secrets else change_between
        changes = {}
        for id in sorted([id for id in ids if before[id] != after[id]]):
            if id not in known:
                known[id] = change(before[id], after[id])
            if known[id][0]:
                changes[id] = known[id]
        return changes

    def _public_change(self, old: Places, new: Places) -> Change:
        if (block := self.table.block).has_secrets:
            new = tuple(a if it.audience else b for it, a, b in zip(block.fields, old, new, strict=True))
        return change_between(old, new)


@twin
def pack_rows(
    old_records: Mapping[str, Records],
    held_ids: Ids,
    records: Mapping[str, Records],
    seen_ids: Ids,
    baseline: Mapping[str, Table],
    actor_keys: Container[str],
    jumps: Ids,
) -> bytes:
    """Brings a client from the rows that it holds to those that it sees. `baseline` is the frame before."""
    sections = []
    for key, new in records.items():
        old, block, rows = old_records.get(key), new.table.block, new.table.rows
        if old is new and key not in held_ids and key not in seen_ids:
            continue
        held = set(held_ids.get(key, old.table.rows) if old else ())
        seen = set(seen_ids.get(key, rows))
        if held != seen:
            gone, come = sorted(held - seen), sorted(seen - held)
            # What was there before, unseen, only steps into view.
            older = baseline[key].rows if key in seen_ids and key in baseline else ()
            added = {id: new._whole(id) for id in come if id not in older}
            entered = {id: new._whole(id) for id in come if id in older}
            mark = OF_ACTORS * (key in actor_keys)
            sections += [
                pack_ids(block, Section.REMOVED, [id for id in gone if id not in rows]),
                pack_ids(block, Section.LEFT, [id for id in gone if id in rows]),
                pack_changes(block, Section.ADDED | mark, added),
                pack_changes(block, Section.ENTERED | mark, entered),
            ]
        if old and old is not new:
            sections.append(pack_changes(block, Section.CHANGED, new._changes_since(old, held & seen)))
        if key in jumps:
            sections.append(pack_ids(block, Section.JUMPED, sorted(held.intersection(seen, jumps[key]))))
    return b"".join(sections)


@twin
def pack_events(records: Mapping[str, Records], seen_ids: Ids) -> bytes:
    sections = []
    for key, events in records.items():
        wholes = map(events._whole, sorted(seen_ids.get(key, events.table.rows)))
        sections.append(pack_changes(events.table.block, Section.EVENTS, dict(enumerate(wholes))))
    return b"".join(sections)


def pack_ids(block: Block, section: int, ids: Sequence[int]) -> bytes:
    """A section of nothing but ids, which ascend."""
    return _section(block, section, [varint(id - last - 1) for last, id in pairwise([-1, *ids])])


def pack_changes(block: Block, section: int, changes: Mapping[int, Change]) -> bytes:
    """Their ids ascend. One that follows the last takes no bytes."""
    records, next_id = [], 0
    for id, (fields, steps) in changes.items():
        head = varint(2 * fields) if id == next_id else varint(2 * fields + 1) + varint(id - next_id)
        records.append(head + steps)
        next_id = id + 1
    return _section(block, section, records)


def _section(block: Block, section: int, records: Collection[bytes]) -> bytes:
    return bytes((block.id, section)) + varint(len(records)) + b"".join(records) if records else b""


def change_between(old: Places, new: Places) -> Change:
    fields, steps = 0, b""
    for field, after in enumerate(new):
        if after != old[field]:
            fields |= 1 << field
            steps += pack_text(after) if type(after) is str else _STEPS[after - old[field]]
    return fields, steps


def zeros_of(block: Block) -> Places:
    return tuple(["" if code == "s" else 0 for code in block.formats])


def _places_by_id(table: Table) -> dict[int, Places]:
    pairs = zip(table.block.formats, table.columns, strict=True) if table.rows else ()
    columns = [_float_places(column) if code == "f" else column for code, column in pairs]
    return (
        dict(zip(table.rows, zip(*columns, strict=True), strict=True))
        if columns
        else dict.fromkeys(table.rows, ())
    )


def _float_places(singles: Sequence[float]) -> list[int]:
    if hypot(*singles) >= WIDE:
        return [_wide(it) if abs(it) >= WIDE else _narrow_places([it])[0] for it in singles]
    return _narrow_places(singles)


def _narrow_places(singles: Sequence[float]) -> list[int]:
    return [floor(it * 100.0 + 0.5) if it >= 0.0 else -floor(0.5 - it * 100.0) for it in singles]


def _wide(single: float) -> int:
    place: int = 100 * WIDE + BITS.unpack(SINGLE.pack(abs(single)))[0] - WIDE_BITS
    return place if single > 0 else -place
