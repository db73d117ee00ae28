"""A server with no game: it discards what it reads, and writes each client one frame 30 times a second.

Usage: `python floor.py FRAME_RATE BYTES_A_FRAME`. A client's path names its room.
"""

import asyncio
import base64
import hashlib
import re
import sys
import time
from typing import cast

import uvloop

_WEBSOCKET_GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


class Room:
    def __init__(self, period: float, frame: bytes) -> None:
        self.clients: list[asyncio.Transport] = []
        self._period, self._frame = period, frame
        self._due = time.perf_counter()
        self._send()

    def _send(self) -> None:
        for client in self.clients:
            if not client.is_closing():
                client.write(self._frame)
        self._due += self._period
        asyncio.get_running_loop().call_later(self._due - time.perf_counter(), self._send)


class Client(asyncio.Protocol):
    def __init__(self, rooms: dict[bytes, Room], period: float, frame: bytes) -> None:
        self._rooms, self._period, self._frame = rooms, period, frame
        self._greeted = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self._greeted or not (key := re.search(rb"(?i)sec-websocket-key: (\S+)", data)):
            return
        self._greeted = True
        accept = base64.b64encode(hashlib.sha1(key[1] + _WEBSOCKET_GUID).digest())
        self._transport.write(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: " + accept + b"\r\n\r\n"
        )
        if (path := data.split()[1]) not in self._rooms:
            self._rooms[path] = Room(self._period, self._frame)
        self._rooms[path].clients.append(self._transport)


async def serve(frame_rate: int, size: int) -> None:
    frame = b"\x82\x7e" + (size - 4).to_bytes(2) + bytes(size - 4)
    rooms: dict[bytes, Room] = {}
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: Client(rooms, 1 / frame_rate, frame), "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1]), int(sys.argv[2])))
