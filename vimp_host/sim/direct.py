"""Clients that are handed the room's frames and hand it their inputs, with no bytes in between.

They come to know exactly what a client on a socket would, since the room's own `Sight` limits both.
"""

import json
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgpack

from vimp_host.client.controls import Controls
from vimp_host.client.knowledge import Knowledge
from vimp_host.client.observation import Row
from vimp_host.client.session import Session
from vimp_host.native.basics import named_tuple
from vimp_host.room.events import RoomEvent, message_event
from vimp_host.room.sync.interest import Sight
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.views import Views
from vimp_host.sim.held import HeldRows, Receiver
from vimp_host.sim.local import LocalClient, LocalRoom
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.inputs import AimInput, KeyInput, StickInput
from vimp_host.wire.messages import Message, parse_message
from vimp_host.wire.sync.reader import read_view

# These hold only text and numbers, and nobody keeps them. Any other payload is copied as JSON would.
_PANEL, _PING = int(ServerPort.PANEL_DATA), int(ServerPort.PING)


class _Knowledge(Knowledge):
    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__(config)
        blocks = self.schema.blocks
        self._receivers = {key: Receiver(block) for key, block in blocks.items()}
        self._held = {key: HeldRows(self._receivers[key], self._flights.get(key)) for key in self.rows}

    def look(self, snapshot: Snapshot, sight: Sight, view: bytes) -> None:
        self._take_header(snapshot.seq, snapshot.time, read_view(view))
        if not snapshot.baseline:
            self._clear(None)
        for key, table in snapshot.state.items():
            before = self._held[key]
            if not (table.rows or before.ids):
                continue
            after = self._held[key] = before.at(snapshot, sight)
            if after.ids is not before.ids and key in snapshot.actor_keys:
                self._take_actors({id: key for id in after.ids if id not in before.ids})
        for key, table in snapshot.events.items():
            receive = self._receivers[key].receive
            self._events.extend((key, receive(table.rows[n])) for n in sorted(sight.ids.get(key, table.rows)))

    def _present_tables(self) -> Mapping[str, Mapping[int, Row]]:
        return self._held.copy()

    def _clear(self, keys: Sequence[str] | None) -> None:
        for key in self._held.keys() if keys is None else self._held.keys() & keys:
            self._held[key] = HeldRows(self._receivers[key], self._flights.get(key))


class _Controls(Controls):
    def __init__(self, keys: Mapping[str, Any], conn: int, post: Callable[[Any], None]) -> None:
        super().__init__(keys, post)
        self._conn, self._post = conn, post

    def _send_key(self, key: str, down: bool) -> None:
        self.sent += 1
        self._post(named_tuple(KeyInput, (self._conn, self.sent, down, key, self.view)))

    def _send_pointer(self) -> None:
        self.sent += 1
        self._post(named_tuple(AimInput, (self._conn, self.sent, *self._pointer, None)))

    def _send_tilt(self) -> None:
        self.sent += 1
        self._post(StickInput(self._conn, self.sent, *self._tilt))


class DirectSession(Session):
    knowledge: _Knowledge

    def __init__(self, name: str, team: str | None = None) -> None:
        super().__init__(name, team)
        self.conn = 0
        self.inbox: deque[Message | tuple[Snapshot, Sight, bytes]] = deque()
        self.events: list[RoomEvent] = []
        """For the room."""

    def read(self) -> None:
        while self.inbox:
            if not isinstance(item := self.inbox.popleft(), Message):
                self.knowledge.look(*item)
                self._after_frame()
            elif item.port == _PANEL:  # It comes at most frames, and needs no answer.
                self.knowledge.take(item.port, item.payload)
            else:
                self.take(item.port, item.payload if item.port == _PING else json.loads(item.json)[1])

    def send(self, port: int, payload: Any = None) -> None:
        if message := parse_message(msgpack.packb((int(port), payload))):
            self.events.append(message_event(self.conn, *message[:2]))

    def _parts_for(self, config: Mapping[str, Any]) -> tuple[Knowledge, Controls]:
        return _Knowledge(config), _Controls(config["prediction"]["playerKeys"], self.conn, self._post_input)

    def _post_input(self, input: RoomEvent) -> None:
        if self.ready:
            self.events.append(input)


class DirectRoom(LocalRoom):
    """A local room for `DirectSession`s, whose links have no lag."""

    peers: dict[int, Any]

    def exchange(self) -> None:
        busy, handle = True, (self._journal or self.machine).handle
        while busy:
            peers, busy = [*self.peers.values()], False
            for peer in peers:
                if peer.session.inbox:
                    peer.session.read()
            for peer in peers:
                if events := peer.session.events:
                    busy, peer.session.events = True, []
                    for event in events:
                        if peer.conn is not None:
                            handle(event)

    def send(self, conn: int, message: Message) -> None:
        if peer := self.peers.get(conn):
            peer.session.inbox.append(message)

    def frame(self, snapshot: Snapshot, views: Views) -> None:
        for conn, viewer, view in views:
            if peer := self.peers.get(conn):
                peer.session.inbox.append((snapshot, viewer.sight, view))

    def _attach(self, peer: LocalClient) -> int:
        assert isinstance(peer.session, DirectSession)
        peer.session.conn = super()._attach(peer)
        return peer.session.conn
