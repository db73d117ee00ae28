"""Reads the players' sockets once a wake, in place of the event loop's once a message.

Waking costs far more than reading. Linux notes when each packet arrives, so nothing is lost by waiting.
"""

import asyncio
import contextlib
import select
import socket
import sys
import time
from collections.abc import Callable
from struct import Struct

from vimp_host.native import twin

_SO_TIMESTAMPNS = 35  # The socket module has no name for it.
_TIMESPEC = Struct("ll")
_NOTE_BYTES = 64
# More than a player sends between two wakes. Whoever fills it goes back to the event loop.
_READ_BYTES = 448
# A packet gets its note a moment before it can be read.
_SLACK = 0.005

Reader = Callable[[bytes, float], None]


class BorrowedSocket(socket.socket):
    """A transport's socket, which only the transport may close."""

    is_dated = True
    """False once data has come with no note of its time, as it does in some sandboxes."""

    def __del__(self) -> None:
        self.detach()


Taken = tuple[BorrowedSocket, asyncio.Transport, Reader]


def borrow(transport: asyncio.Transport) -> BorrowedSocket | None:
    """None unless the transport is plain TCP on Linux. Detach the socket when the connection is lost."""
    theirs = transport.get_extra_info("socket")
    if sys.platform == "linux" and theirs and not transport.get_extra_info("sslcontext"):
        with contextlib.suppress(OSError):
            theirs.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
            borrowed = BorrowedSocket(theirs.family, theirs.type, theirs.proto, theirs.fileno())
            borrowed.setblocking(False)
            return borrowed
    return None


class Intake:
    """It takes sockets only between `start` and `stop`, when somebody is sure to call `read` soon."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._epoll: select.epoll | None = None
        self._taken: dict[int, Taken] = {}
        self._read_at = 0.0

    def start(self) -> None:
        if sys.platform == "linux" and not self._epoll:
            with contextlib.suppress(OSError):  # With no descriptor to spare, the event loop reads on.
                self._epoll, self._read_at = select.epoll(), self._now()

    def stop(self) -> None:
        for sock, _, _ in list(self._taken.values()):
            self.give_back(sock)
        if self._epoll:
            self._epoll.close()
            self._epoll = None

    def take(self, sock: BorrowedSocket, transport: asyncio.Transport, read: Reader) -> None:
        """From now on `read` gets the socket's data, with the time at which the last of it arrived."""
        if self._epoll and sock.is_dated and sock.fileno() not in self._taken and not transport.is_closing():
            self._epoll.register(sock, select.EPOLLIN)
            self._taken[sock.fileno()] = sock, transport, read
            transport.pause_reading()

    def give_back(self, sock: socket.socket) -> None:
        if self._epoll and (taken := self._taken.pop(sock.fileno(), None)):
            self._epoll.unregister(sock)
            if not (transport := taken[1]).is_closing():
                transport.resume_reading()

    def read(self) -> None:
        earliest, self._read_at = self._read_at - _SLACK, self._now()
        if not (self._epoll and self._taken):
            return
        received = receive_ready(self._epoll, self._taken, _READ_BYTES)
        now = self._now()
        # The kernel's notes are in Unix time. That can jump, so one out of range is ignored.
        offset = now - time.time()
        for (sock, _, read), data, noted in received:
            if not noted or not 0 < len(data) < _READ_BYTES:
                sock.is_dated = bool(noted)
                self.give_back(sock)  # The transport knows what to do with an ending, an error or a flood.
            if data:
                read(data, noted + offset if earliest <= noted + offset <= now else now)


@twin
def receive_ready(
    epoll: "select.epoll", taken: dict[int, Taken], most_bytes: int
) -> list[tuple[Taken, bytes, float]]:
    """What has come for each, and the Unix time of its arrival, or 0. An error gives no data."""
    received = []
    for fd, _ in epoll.poll(0, len(taken)):
        try:
            data, notes, _, _ = taken[fd][0].recvmsg(most_bytes, _NOTE_BYTES)
        except OSError:
            data, notes = b"", []
        seconds, nanoseconds = _TIMESPEC.unpack(notes[0][2]) if notes else (0, 0)
        received.append((taken[fd], data, seconds + nanoseconds / 1e9))
    return received
