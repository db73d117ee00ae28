"""The real room and real client sessions in one process, joined by queues on a virtual clock."""

import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import msgpack

from vimp_host.client.errors import ClientError, error_for_close
from vimp_host.client.session import Session
from vimp_host.clock import VirtualClock
from vimp_host.game.setup import Setup
from vimp_host.native.basics import rounded
from vimp_host.room import events
from vimp_host.room.events import Notice, RoomEvent, RoomSpec
from vimp_host.room.machine import RoomMachine
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.views import Views
from vimp_host.sim.journal import Journal
from vimp_host.wire.codes import CloseCode
from vimp_host.wire.messages import Message, parse_message

EPOCH = 1_700_000_000_000
_BEHIND = 30

JournalMaker = Callable[[RoomSpec, VirtualClock], Journal]


@dataclass(eq=False)
class LocalClient:
    """A client and its link. Each way takes `lag` ms, and nothing moves before `stalled_until`."""

    session: Session
    conn: int | None = None
    seat: int | None = None
    error: ClientError | None = None
    """Why the host closed the link."""
    lag: float = 0.0
    stalled_until: float = 0.0
    down: deque[tuple[float, bytes]] = field(default_factory=deque)
    up: deque[tuple[float, bytes]] = field(default_factory=deque)

    @property
    def is_behind(self) -> bool:
        return len(self.down) > _BEHIND


class LocalRoom:
    """It is the room's outlet. A number that its field cannot hold is an error here.

    `journal` makes a journal for the room. `on_data` sees what each peer reads, `on_notice` every notice.
    `on_frame` comes as each frame is made. Without `sync`, clients speak the compact format.
    """

    def __init__(
        self,
        setup: Setup,
        seed: int,
        spec: RoomSpec | None = None,
        *,
        sync: bool = True,
        journal: JournalMaker | None = None,
        on_data: Callable[[LocalClient, bytes, Any], None] | None = None,
        on_notice: Callable[[Notice], None] | None = None,
        on_frame: Callable[[int], None] | None = None,
    ) -> None:
        self.setup = setup
        self.clock = VirtualClock(seed, EPOCH)
        self.peers: dict[int, LocalClient] = {}
        self._spec = spec or RoomSpec()
        self._sync = sync
        self._make_journal, self._on_data, self._on_notice = journal, on_data, on_notice
        self._on_frame = on_frame
        self._numbers = itertools.count(1)
        self._checkpoint: bytes | None = None
        self._open()

    def connect(self, session: Session, lag: float = 0.0, **identity: Any) -> LocalClient:
        """`identity` is what a server would look up: the fields of `Identify`."""
        peer = LocalClient(session, lag=lag)
        self.handle(events.Connect(conn := self._attach(peer), self._sync))
        if identity:
            self.handle(events.Identify(conn, **identity))
        self.exchange()
        return peer

    def disconnect(self, peer: LocalClient, *, clean: bool = True) -> None:
        if (conn := self._detach(peer)) is not None:
            self.handle(events.Disconnect(conn, clean))

    def resume(self, peer: LocalClient) -> None:
        """Comes back on a new link, as the server lets a client with the right key."""
        if peer.seat is None:
            raise error_for_close(CloseCode.RESUME_REFUSED)
        self._detach(peer)
        peer.session.resume()
        self.handle(events.Resume(self._attach(peer), peer.seat, sync=self._sync))
        self.exchange()

    def hand_over(self) -> None:
        """Moves the room to a new machine at a new round, as a deploy does."""
        self.handle(events.Restart())
        peers = [peer for peer in self.peers.values() if peer.seat is not None]
        for peer in list(self.peers.values()):
            self._detach(peer)
        self.shut()
        self._spec = replace(self._spec, epoch=self._spec.epoch + 1)
        self._open()
        for conn in list(self.machine.connections):
            self.handle(events.Disconnect(conn, clean=False))
        for peer in peers:
            self.resume(peer)

    def handle(self, event: RoomEvent) -> None:
        (self._journal or self.machine).handle(event)

    def advance_to(self, time: float) -> None:
        """Clients read and answer at every frame on the way, and at the end."""
        self.exchange()
        end = rounded(time, 6)
        while self.clock.monotonic() < end:
            self.clock.advance_to(min(time, self.machine.next_frame))
            if self._journal:
                self._journal.mark()
            self.exchange()

    def advance_frame(self) -> None:
        self.advance_to(self.machine.next_frame)

    def exchange(self) -> None:
        """Carries every message that is due, and the answers to those, until both sides are quiet."""
        now, busy = self.clock.monotonic(), True
        while busy:
            peers = [peer for peer in self.peers.values() if peer.stalled_until <= now]
            for peer in peers:
                self._read(peer, now)
            busy = sum(self._write(peer, now) for peer in peers) > 0

    def note_crash(self, error: Exception) -> None:
        if self._journal:
            self._journal.crashed(error)

    def note_end(self) -> None:
        """A replay runs up to its last record."""
        if self._journal:
            self._journal.mark(always=True)

    def shut(self) -> None:
        if self._journal:
            self._journal.close()
        self.machine.close()

    # The outlet

    def send(self, conn: int, message: Message) -> None:
        if peer := self.peers.get(conn):
            peer.down.append((self.clock.monotonic() + peer.lag, message.msgpack))

    def flush(self) -> None:
        pass

    def frame(self, snapshot: Snapshot, views: Views) -> None:
        if self._on_frame:
            self._on_frame(snapshot.seq)
        for conn, viewer, view in views:
            peer = self.peers.get(conn)
            if peer and (parts := viewer.write(snapshot, view, True, peer.is_behind)):
                peer.down.append((self.clock.monotonic() + peer.lag, b"".join(parts)))

    def close(self, conn: int, code: CloseCode) -> None:
        if peer := self.peers.get(conn):
            self._detach(peer)
            peer.error = error_for_close(code)

    def notice(self, notice: Notice) -> None:
        match notice:
            case events.Seated(conn, seat) if conn in self.peers:
                self.peers[conn].seat = seat
            case events.Checkpointed(data):
                self._checkpoint = data
        if self._on_notice:
            self._on_notice(notice)

    def _open(self) -> None:
        self._journal = self._make_journal and self._make_journal(self._spec, self.clock)
        if self._journal:
            self.machine = self._journal.open(self, self._checkpoint, strict=True)
        else:
            spec, checkpoint = self._spec, self._checkpoint
            self.machine = RoomMachine(self.setup, self.clock, self, spec, checkpoint, strict=True)

    def _attach(self, peer: LocalClient) -> int:
        peer.conn, peer.error = next(self._numbers), None
        self.peers[peer.conn] = peer
        return peer.conn

    def _detach(self, peer: LocalClient) -> int | None:
        conn, peer.conn = peer.conn, None
        peer.down.clear()
        peer.up.clear()
        if conn is not None:
            del self.peers[conn]
        return conn

    def _read(self, peer: LocalClient, now: float) -> None:
        while peer.down and peer.down[0][0] <= now:
            data = peer.down.popleft()[1]
            decoded = peer.session.receive(data)
            if self._on_data:
                self._on_data(peer, data, decoded)

    def _write(self, peer: LocalClient, now: float) -> bool:
        if peer.session.has_outgoing:
            peer.up.extend((now + peer.lag, msgpack.packb(pair)) for pair in peer.session.take_outgoing())
        wrote = False
        while peer.conn is not None and peer.up and peer.up[0][0] <= now:
            if message := parse_message(peer.up.popleft()[1]):
                self.handle(events.message_event(peer.conn, *message[:2]))
                wrote = True
        return wrote
