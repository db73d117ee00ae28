"""Drives a real room with raw protocol messages on the virtual clock."""

import itertools
import json
from dataclasses import dataclass, field

from tests.setups import prepared
from vimp_host.clock import VirtualClock
from vimp_host.room.events import Connect, Disconnect, Identify, Resume, message_event
from vimp_host.room.machine import RoomMachine
from vimp_host.settings.layers import Layer
from vimp_host.wire.messages import parse_message
from vimp_host.wire.stream import FrameReader


@dataclass(eq=False)
class Client:
    table: "Table"
    conn: int
    reader: FrameReader
    inbox: list = field(default_factory=list)
    closed: int | None = None
    seq: int = 0
    answers_pings: bool = True
    behind: bool = False
    sync: bool = False
    data: list = field(default_factory=list)
    """Every message and frame, as bytes."""
    _unread: list = field(default_factory=list)
    """Most tests look at no frame, so each is decoded only when one does."""
    _frames: list = field(default_factory=list)
    _world: dict = field(default_factory=dict)

    @property
    def frames(self):
        self._read_frames()
        return self._frames

    @property
    def world(self):
        """By snapshot key and id: the rows that its frames add up to."""
        self._read_frames()
        return self._world

    @property
    def seat(self):
        return next(seat for seat in self.table.machine.seats if seat.channel.conn == self.conn)

    def send_text(self, text):
        if message := parse_message(text):
            self.table.handle(message_event(self.conn, *message[:2]))

    def send(self, port, payload=None):
        self.send_text(json.dumps([port, payload]))

    def key(self, action, name):
        self.seq += 1
        self.send(5, f"{self.seq}:{action}:{name}")

    def say(self, text):
        """Sends a chat line and waits for the answers."""
        self.send(6, text)
        self.table.advance(100)

    def vote(self, name, option):
        self.send(7, [name, option])
        self.table.advance(100)

    def load_map(self):
        self.send(3)
        self.send(4)

    def leave(self, clean=True):
        self.table.handle(Disconnect(self.conn, clean))

    def take(self, port):
        """The payloads that came on a port since it was last taken."""
        taken = [payload for got, payload in self.inbox if got == port]
        self.inbox = [message for message in self.inbox if message[0] != port]
        return taken

    def take_frame(self, data):
        self.data.append(data)
        self._unread.append(data)

    def clear_world(self, keys):
        if self.sync:
            self._world = {key: rows for key, rows in self.world.items() if keys and key not in keys}

    def _read_frames(self):
        unread, self._unread = self._unread, []
        for frame in map(self.reader.read, unread):
            self._frames.append(frame)
            self._add_to_world(frame)

    def _add_to_world(self, frame):
        for key, rows in frame.snapshot.items() if self.sync else ():
            if isinstance(rows, dict):
                base = 36 if self.table.setup.schema.blocks[key].kind == "indexed32" else 10
                held = self._world.get(key, {}) | {
                    int(name.lstrip("d") if base == 10 else name, base): row for name, row in rows.items()
                }
                self._world[key] = {id: row for id, row in held.items() if row is not None}

    def news(self):
        """Port 21 as it now stands."""
        return {key: value for port, news in self.inbox if port == 21 for key, value in news.items()}


class Table:
    """A room, its clock and its clients."""

    def __init__(self, plugin, config=None, *, room=None, spec=None, seed=1, epoch=0, checkpoint=None):
        self.setup = prepared(plugin, [Layer("the test", config or {})]).for_room(room or {})
        self.clock = VirtualClock(seed, epoch)
        self.clients = {}
        self.notices = []
        self.flushed = None
        """How many messages each client had, when the room last asked not to hold them back."""
        self.journal = []
        self._pings = []
        self._conns = itertools.count(1000 if checkpoint else 0)
        self.machine = RoomMachine(self.setup, self.clock, self, spec, checkpoint)
        self.room = self.machine.room

    @property
    def bots(self):
        return [seat for seat in self.machine.seats if seat.is_bot]

    def handle(self, event):
        self.journal.append((self.clock.monotonic(), event))
        self.machine.handle(event)

    def advance(self, ms):
        end = self.clock.monotonic() + ms
        while self.clock.monotonic() < round(end, 6):
            self.clock.advance_to(min(end, self.clock.monotonic() + 50))
            pings, self._pings = self._pings, []
            for client, ping in pings:
                client.send(8, ping)

    def connect(self, sync=False):
        client = self._client(sync)
        self.handle(Connect(client.conn, sync))
        return client

    def resume(self, seat, heard=None, sync=False):
        client = self._client(sync)
        self.handle(Resume(client.conn, seat, heard, sync))
        return client

    def join(self, name, team=None, *, account=None, seat=None, color=None, sync=False, wait=100, **form):
        client = self.connect(sync)
        client.send(0, {"extended": True})
        if account or seat is not None:
            self.handle(Identify(client.conn, account, color=color, seat=seat))
        defaults = {param["name"]: param["value"] for param in self.setup.auth["params"]}
        client.send(1, {**defaults, "name": name, **form})
        client.send(2)
        client.load_map()
        if team:
            client.send(7, ["teamChange", team])
        self.advance(wait)
        return client

    def forget(self):
        """Empties every inbox, so that a test sees only what follows."""
        for client in self.clients.values():
            client.inbox.clear()
            client.frames.clear()

    def noticed(self, kind):
        return [notice for notice in self.notices if isinstance(notice, kind)]

    def _client(self, sync):
        conn = next(self._conns)
        self.clients[conn] = Client(self, conn, FrameReader(self.setup.schema), sync=sync)
        return self.clients[conn]

    # The room's outlet

    def send(self, conn, message):
        if client := self.clients.get(conn):
            assert client.closed is None
            port, payload = json.loads(message.json)
            client.inbox.append((port, payload))
            client.data.append(message.json)
            if port == 11:
                client.clear_world(payload)
            if port == 10 and client.answers_pings:
                self._pings.append((client, payload))

    def flush(self):
        self.flushed = {conn: len(client.data) for conn, client in self.clients.items()}

    def frame(self, snapshot, views):
        for conn, viewer, view in views:
            client = self.clients.get(conn)
            if client and (parts := viewer.write(snapshot, view, compact=False, behind=client.behind)):
                client.take_frame(b"".join(parts))

    def close(self, conn, code):
        if client := self.clients.get(conn):
            assert client.closed is None
            client.closed = code

    def notice(self, notice):
        self.notices.append(notice)


class StatTable:
    """The scoreboard as a client holds it."""

    def __init__(self):
        self.rows, self.heads = {}, {}

    def apply(self, payload):
        rows, heads, *whole = payload
        if whole and whole[0]:
            self.rows = {}
        for id, team, cells, *_ in rows:
            if cells is None:
                self.rows.pop((team, id), None)
            else:
                self.rows.setdefault((team, id), {}).update(_filled(cells))
        for team, cells, *_ in heads:
            self.heads.setdefault(team, {}).update(_filled(cells))


def _filled(cells):
    return {index: cell for index, cell in enumerate(cells) if cell is not None}
