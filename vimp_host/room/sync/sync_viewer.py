"""What one client of `vimp.sync` holds, and the diff that brings it to what it may see."""

from collections.abc import Collection, Mapping

from vimp_host.room.sync.hud import HudState
from vimp_host.room.sync.interest import EVERYTHING
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.fields import Audience
from vimp_host.wire.frame import Tables
from vimp_host.wire.messages import Message
from vimp_host.wire.sync import Flag, Section
from vimp_host.wire.sync.rows import (
    Ids,
    Places,
    Records,
    change_between,
    pack_changes,
    pack_events,
    pack_ids,
    pack_rows,
    zeros_of,
)
from vimp_host.wire.varints import varint

_JOLTS, _KEY = int(Flag.RESET | Flag.SHAKE), int(Flag.KEY)
_NO_RECORDS: Mapping[str, Records] = {}


class SyncViewer:
    """Whatever it returns must be sent, in order. A newcomer and a laggard get the same kind of diff.

    `Bodies` in native/views.pxi is a twin of `write`, for the usual frame.
    """

    def __init__(self) -> None:
        self.sight = EVERYTHING
        """For the next frame."""
        self.hud = HudState(None, {})
        self.clear()

    def keyframe(self, state: Tables, time: float) -> Message:
        """It is empty: the first frame brings the world."""
        self.clear()
        return Message(ServerPort.FIRST_SHOT_DATA, [{}, 0, time, 0])

    def clear(self) -> None:
        """The client was told to drop its entities."""
        self._records = _NO_RECORDS
        self._ids: Ids = {}
        """Which rows of `_records` it holds."""
        self._secrets: dict[str, dict[int, Places]] = {}
        self._missed_jumps: dict[str, set[int]] = {}

    def write(
        self, snapshot: Snapshot, view: bytes, compact: bool, behind: bool
    ) -> tuple[bytes, bytes] | None:
        """A frame, as the client's own header and a body that others may share.

        A client that is `behind` gets only events and removals, or None if there are none.
        """
        held = self._records
        if held is _NO_RECORDS:
            view = (view[0] | _KEY).to_bytes() + view[1:]
        if behind:
            body = self._urgent(snapshot)
            return (snapshot.sync_stamp + view, body) if body or view[0] & _JOLTS else None
        ids, secrets, _, shots = self.sight
        if ids or self._ids or self._missed_jumps or held is not snapshot.earlier_records:
            body = self._rows(snapshot, ids)
        elif snapshot.shared_body is None:
            body = snapshot.shared_body = self._rows(snapshot, ids)
        else:
            body = snapshot.shared_body
        if shots:
            body += self._claims(snapshot)
        self._records, self._ids = snapshot.records, ids
        if secrets or self._secrets:
            body += b"".join([self._tell_secrets(key) for key in {**self._secrets, **secrets}])
        return snapshot.sync_stamp + view, body

    def _rows(self, snapshot: Snapshot, ids: Ids) -> bytes:
        jumps = snapshot.jumps
        if self._missed_jumps:
            self._note_jumps(snapshot)
            jumps, self._missed_jumps = self._missed_jumps, {}
        body = pack_rows(
            self._records, self._ids, snapshot.records, ids, snapshot.baseline, snapshot.actor_keys, jumps
        )
        return body + pack_events(snapshot.event_records, ids) if snapshot.events else body

    def _held(self, key: str) -> Collection[int]:
        return self._ids.get(key, self._records[key].table.rows) if key in self._records else ()

    def _claims(self, snapshot: Snapshot) -> bytes:
        """Gives the `_shot` of each of its player's projectiles that it is about to get."""
        sections = []
        for key, shots in self.sight.shots.items():
            table = snapshot.state[key]
            held, seen = self._held(key), self.sight.ids.get(key, table.rows)
            last_field = 1 << len(table.block.fields) - 1
            coming = sorted(id for id in shots if id not in held and id in seen)
            changes = {id: (last_field, varint(2 * shots[id])) for id in coming}
            sections.append(pack_changes(table.block, Section.CHANGED, changes))
        return b"".join(sections)

    def _tell_secrets(self, key: str) -> bytes:
        """They are changes like any other, which only this client is sent."""
        records, held = self._records[key], self._held(key)
        told = {id: places for id, places in self._secrets.pop(key, {}).items() if id in held}
        allowed = self.sight.secrets.get(key, {}).items()
        due = {id: _secret_places(records, id, audience) for id, audience in allowed if id in held}
        if due:
            self._secrets[key] = due
        if due == told:
            return b""
        zeros = zeros_of(block := records.table.block)
        pairs = ((id, told.get(id, zeros), due.get(id, zeros)) for id in sorted(told | due))
        changes = {id: change_between(before, after) for id, before, after in pairs if before != after}
        return pack_changes(block, Section.CHANGED, changes)

    def _urgent(self, snapshot: Snapshot) -> bytes:
        """Events and removals. A removal cannot wait, or an id's next holder would pass for its last."""
        self._note_jumps(snapshot)
        sections = []
        for key, changes in snapshot.changes.items():
            held = self._held(key)
            if gone := sorted(id for id, row in changes.rows.items() if row is None and id in held):
                sections.append(pack_ids(changes.block, Section.REMOVED, gone))
                self._ids = {**self._ids, key: set(held).difference(gone)}
                for id in gone:
                    self._secrets.get(key, {}).pop(id, None)
        return b"".join(sections) + pack_events(snapshot.event_records, self.sight.ids)

    def _note_jumps(self, snapshot: Snapshot) -> None:
        for key, jumped in snapshot.jumps.items():
            self._missed_jumps.setdefault(key, set()).update(filter(self._held(key).__contains__, jumped))


def _secret_places(records: Records, id: int, audience: Audience) -> Places:
    """Of the private fields that an audience may see, with zeros for all others."""
    block = records.table.block
    triples = zip(block.fields, records.places_of(id), zeros_of(block), strict=True)
    return tuple(
        [place if Audience.ALL < field.audience <= audience else zero for field, place, zero in triples]
    )
