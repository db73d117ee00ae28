"""The soak's players, who come and go in every way that real ones do."""

import asyncio
import contextlib
import json
import random
import socket as tcp
import sys
import time
import urllib.request
from collections import Counter
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import urlsplit

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.typing import Subprotocol

from vimp_host.client.address import socket_url
from vimp_host.client.session import Session
from vimp_host.wire.codes import ServerPort

FAILED, MAP_CHANGE = "failed", "sees a map change"
# Whole frames fill a stalled reader's buffers sooner than deltas do.
_SUBPROTOCOLS = ("vimp.msgpack", "vimp.msgpack.compact")
_ENDINGS = ("leaves", "leaves", "drops", "resumes", "stalls", "quits the handshake", "opens a room")
_FRAMES_A_MOVE = 10


class Visitor:
    def __init__(self, url: str, game: str, number: int, end: float, tally: Counter[str]) -> None:
        self._url, self._game, self._name, self._end, self._tally = url, game, f"Guest{number}", end, tally
        self._random = random.Random(number)

    async def keep_visiting(self) -> None:
        token = None
        while time.monotonic() < self._end:
            ending = self._random.choice(_ENDINGS)
            try:
                if not token or self._random.random() < 0.3:
                    token = (await self._post("api/guest", {}))["token"]
                await self._visit(ending, Session(self._name, token=token))
            except Exception as error:
                print(f"a visitor who {ending} failed: {error!r}", file=sys.stderr)
                ending = FAILED
            self._tally[ending] += 1
            await asyncio.sleep(self._random.uniform(0.2, 2))

    async def _visit(self, ending: str, session: Session) -> None:
        link = self._url
        if ending == "opens a room":
            link = (await self._post("api/rooms", {"game": self._game}))["url"]
        async with self._socket(link) as socket:
            if ending == "quits the handshake":
                for _ in range(self._random.randrange(6)):
                    await self._exchange(socket, session)
                return
            await self._play(socket, session)
            if ending == "stalls":
                await self._stall(socket, session)
            elif ending in ("leaves", "opens a room"):
                await asyncio.gather(socket.close(), _read_to_end(socket))
        if ending == "resumes":
            session.resume()
            async with self._socket(link, resume=True) as socket:
                await self._play(socket, session)

    @contextlib.asynccontextmanager
    async def _socket(self, link: str, resume: bool = False) -> AsyncIterator[ClientConnection]:
        offer = [Subprotocol(self._random.choice(_SUBPROTOCOLS))]
        url = socket_url(link, resume=resume)
        line = tcp.socket()
        # With the usual buffer, a stalled reader misses its pings long before the server has to hold back.
        line.setsockopt(tcp.SOL_SOCKET, tcp.SO_RCVBUF, 4096)
        line.connect(("127.0.0.1", urlsplit(url).port))
        socket = await connect(url, sock=line, subprotocols=offer, ping_interval=None, max_size=None)
        try:
            yield socket
        finally:
            socket.transport.abort()

    async def _play(self, socket: ClientConnection, session: Session) -> None:
        last_frame = session.frames + self._random.randrange(60, 500)
        while session.frames < last_frame:
            await self._exchange(socket, session)
            if session.seated and session.frames % _FRAMES_A_MOVE == 0:
                seen = session.observe()
                session.act([key for key in seen.keys if self._random.random() < 0.3])
                if seen.vote and seen.vote.options and seen.vote.name != "teamChange":
                    session.vote(seen.vote.name, self._random.choice(seen.vote.options))
                if self._random.random() < 0.02:
                    session.say("good game")

    async def _stall(self, socket: ClientConnection, session: Session) -> None:
        """Some come back in time, and the server cuts the others off."""
        await asyncio.sleep(self._random.uniform(2, 40))
        with contextlib.suppress(ConnectionClosed):
            await self._play(socket, session)

    async def _exchange(self, socket: ClientConnection, session: Session) -> None:
        for message in session.take_outgoing():
            await socket.send(msgpack.packb(message))
        async with asyncio.timeout(30):
            received = session.receive(await socket.recv(decode=False))
        match received:
            case (ServerPort.MAP_DATA, data) if session.frames and not data.get("resume"):
                self._tally[MAP_CHANGE] += 1

    async def _post(self, path: str, body: dict[str, Any]) -> Any:
        def post() -> Any:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{self._url}/{path}", json.dumps(body).encode(), timeout=30) as answer:
                return json.load(answer)

        return await asyncio.to_thread(post)


async def _read_to_end(socket: ClientConnection) -> None:
    with contextlib.suppress(ConnectionClosed):
        async for _ in socket:
            pass


def run(url: str, game: str, players: int, seconds: float) -> Counter[str]:
    """Returns how many visits ended in each way."""
    tally: Counter[str] = Counter()

    async def visit() -> None:
        visitors = [Visitor(url, game, n, time.monotonic() + seconds, tally) for n in range(players)]
        await asyncio.gather(*(visitor.keep_visiting() for visitor in visitors))

    asyncio.run(visit())
    return tally
