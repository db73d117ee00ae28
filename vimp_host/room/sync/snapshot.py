"""The room at one frame, and the one diff that brings any client to it."""

from collections.abc import Container, Mapping
from functools import cached_property
from typing import Self

from vimp_host.room.play.jumps import Jumps
from vimp_host.room.sync.events import NO_EVENTS, Events
from vimp_host.wire.codes import SYNC_FORMAT_VERSION, ServerPort
from vimp_host.wire.frame import Frame, Tables
from vimp_host.wire.header import STAMP
from vimp_host.wire.sync.rows import Records
from vimp_host.wire.table import Table

NOTHING: Tables = {}
"""What a client holds before its first snapshot, and as a round starts."""

_MOST_STILL = 30_000


def diff(baseline: Tables, state: Tables) -> dict[str, Table]:
    changes = {}
    for key, table in state.items():
        old = baseline.get(key)
        if (table is not old or table.resent) and (changed := table.changes_since(old)).rows:
            changes[key] = changed
    return changes


class Snapshot:
    """It never changes. The encoders, the rewind history and the hash all read its tables.

    Whatever is worked out from it for one client is kept for the others.
    """

    def __init__(
        self,
        seq: int,
        time: float,
        state: Tables,
        previous: Self | None,
        events: Events = NO_EVENTS,
        actor_keys: Container[str] = (),
        jumps: Jumps | None = None,
    ) -> None:
        self.seq, self.time, self.state, self.actor_keys = seq, time, state, actor_keys
        self.events, self.places, self.addressed = events
        self.jumps = jumps or {}
        self.baseline: Tables = previous.state if previous else NOTHING
        self.changes = diff(self.baseline, state)
        self.sync_stamp = STAMP.pack(ServerPort.SHOT_DATA, SYNC_FORMAT_VERSION, seq & 0xFFFFFFFF, time)
        self.earlier_records: Mapping[str, Records] = (previous and previous._records) or {}
        self.shared_body: bytes | None = None
        """For all who hold the whole of `earlier_records` and see everything."""
        self._records: Mapping[str, Records] | None = None
        self._frame: Frame | None = None
        self._earlier_frame: Frame | None = previous._frame if previous else None

    @property
    def frame(self) -> Frame:
        """For all who hold `baseline` and speak an older subprotocol."""
        if not self._frame:
            self._frame = Frame(self.seq, self.time, {**self.changes, **self.events}, self._earlier_frame)
            self._earlier_frame = None
        return self._frame

    @property
    def records(self) -> Mapping[str, Records]:
        if self._records is None:
            records = {}
            for key, table in self.state.items():
                before = self.earlier_records.get(key)
                records[key] = before if before and before.table is table else Records(table, before)
            self._records = records
        return self._records

    @cached_property
    def event_records(self) -> Mapping[str, Records]:
        return {key: Records(table) for key, table in self.events.items()}

    @property
    def fits_format_5(self) -> bool:
        """Also for a newcomer, whose frame may hold a removal for each of the rows."""
        many = (len(table.rows) > _MOST_STILL for table in self.state.values())
        return not any(many) and all(table.fits_format_5 for table in self.changes.values())
