"""The event loop for Windows.

The default one there closes the listening socket after one failed accept. This one rests on `select`,
which on Windows ends the loop if it is given more than 512 sockets.
"""

import asyncio
import logging
import signal
import socket
import threading
from typing import Any

from vimp_host.server.log_quota import LogQuota

log = logging.getLogger(__name__)

MOST_SOCKETS = 500


class SelectLoop(asyncio.SelectorEventLoop):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # On Windows a signal does not interrupt `select`, so an idle server would not notice Ctrl-C.
        self._signalled, self._signaller = socket.socketpair()
        self._signaller.setblocking(False)
        self.add_reader(self._signalled, self._signalled.recv, 4096)
        self._hears_signals = threading.current_thread() is threading.main_thread()
        if self._hears_signals:
            signal.set_wakeup_fd(self._signaller.fileno())

    async def create_server(self, *args: Any, sock: socket.socket, **options: Any) -> asyncio.Server:  # type: ignore[override]
        bounded = _BoundedListener(sock.family, sock.type, sock.proto, sock.detach())
        return await super().create_server(*args, sock=bounded, **options)

    def close(self) -> None:
        super().close()
        if self._hears_signals:
            signal.set_wakeup_fd(-1)
        self._signalled.close()
        self._signaller.close()


class _BoundedListener(socket.socket):
    """The server's limits come too late for a burst, and miss sockets in a TLS handshake or closing."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._accepted: list[socket.socket] = []
        self._quota = LogQuota()

    def accept(self) -> tuple[socket.socket, Any]:
        newcomer, address = super().accept()
        self._accepted = [each for each in self._accepted if each.fileno() != -1]
        if len(self._accepted) >= MOST_SOCKETS:
            newcomer.close()
            if self._quota.allows("full"):
                log.warning("refusing connections: a process on Windows holds only %d", MOST_SOCKETS)
            raise ConnectionAbortedError  # The loop takes it for a client that gave up.
        self._accepted.append(newcomer)
        return newcomer, address
