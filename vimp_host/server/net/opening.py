"""The start of a WebSocket: its socket's options, and the HTTP request that opens it."""

import contextlib
import logging
import socket
from collections.abc import Container, Sequence
from http import HTTPStatus
from typing import NamedTuple

from websockets.http11 import Request
from websockets.protocol import OPEN
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

_SUBPROTOCOLS = ("vimp.msgpack.sync", "vimp.sync", "vimp.msgpack.compact", "vimp.compact", "vimp.msgpack")
# Left to itself, the kernel takes megabytes for a client that has stopped reading.
_UNSENT_BYTES = 16 * 1024

_library_log = logging.getLogger("vimp_host.websockets")
_library_log.setLevel(logging.WARNING)  # Below this it logs payloads, and those hold tokens.


class ConnectRequest(NamedTuple):
    """Who has opened a link, and what they ask for."""

    address: str
    proxied: bool
    room: str | None
    resuming: bool
    hostname: str | None
    origin: str | None


def send_promptly(sock: socket.socket) -> None:
    with contextlib.suppress(OSError):
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
        else:
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * _UNSENT_BYTES)


def new_protocol(message_bytes: int) -> ServerProtocol:
    return ServerProtocol(select_subprotocol=_select, max_size=message_bytes, logger=_library_log)


def answer_upgrade(protocol: ServerProtocol, data: bytes, paths: Container[str]) -> Request | None:
    """`data` is a whole request. Leaves the answer in `protocol`, and returns the request if it opened."""
    protocol.receive_data(data)
    request = next(iter(protocol.events_received()), None)
    if not isinstance(request, Request):
        if not any(protocol.writes):
            protocol.writes.insert(0, protocol.reject(HTTPStatus.BAD_REQUEST, "Bad request.\n").serialize())
        return None
    if request.path.partition("?")[0] in paths:
        protocol.send_response(protocol.accept(request))
    else:
        protocol.send_response(protocol.reject(HTTPStatus.NOT_FOUND, "Not found.\n"))
    return request if protocol.state is OPEN else None


def _select(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    return next((Subprotocol(name) for name in _SUBPROTOCOLS if name in offered), None)
