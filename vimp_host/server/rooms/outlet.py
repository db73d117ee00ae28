"""Where a live room's output goes."""

from collections.abc import Callable

from vimp_host.native import twin
from vimp_host.room.events import Notice
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.views import Views
from vimp_host.server.metrics import Metrics
from vimp_host.server.net.framing import BINARY, header
from vimp_host.server.rooms.client import RemoteClient
from vimp_host.wire.codes import CloseCode
from vimp_host.wire.messages import Message


class ClientOutlet:
    """Gathers what the machine says, so that a wake usually costs one write a client."""

    def __init__(
        self, clients: dict[int, RemoteClient], metrics: Metrics, notice: Callable[[Notice], None]
    ) -> None:
        self._clients = clients
        self._dropped_frames = metrics.dropped_frames
        self.notice = notice
        self.bytes_written = 0

    def send(self, conn: int, message: Message) -> None:
        if client := self._clients.get(conn):
            client.send(message)

    def frame(self, snapshot: Snapshot, views: Views) -> None:
        if dropped := queue_frames(self._clients, snapshot, views):
            self._dropped_frames.inc(dropped)

    def flush(self) -> None:
        self.bytes_written += flush_all([*self._clients.values()])

    def close(self, conn: int, code: CloseCode) -> None:
        if client := self._clients.get(conn):
            client.close(CloseCode(code))


@twin
def queue_frames(clients: dict[int, RemoteClient], snapshot: Snapshot, views: Views) -> int:
    """Returns how many of the clients are behind."""
    dropped = 0
    for conn, viewer, view in views:
        if client := clients.get(conn):
            dropped += (behind := client.link.behind)
            if parts := viewer.write(snapshot, view, client.compact, behind):
                start, body = parts
                client.outbox += header(BINARY, len(start) + len(body)), start, body
    return dropped


@twin
def flush_all(clients: list[RemoteClient]) -> int:
    """Returns how many bytes that was."""
    return sum([client.flush() for client in clients if client.outbox])
