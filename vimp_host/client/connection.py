"""A session on a real WebSocket. A task of its own reads it, whatever the bot is busy with."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from ssl import SSLCertVerificationError
from typing import Any, TypeVar

import msgpack
from websockets.asyncio.client import ClientConnection
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidProxy, InvalidURI
from websockets.typing import Subprotocol

from vimp_host.client.address import is_on_this_machine, socket_url
from vimp_host.client.errors import ClientError, Disconnected, Unreachable, WrongVersion, error_for_close
from vimp_host.client.observation import Decision, Observation
from vimp_host.client.session import Session
from vimp_host.wire.codes import CloseCode

_SUBPROTOCOLS = [*map(Subprotocol, ("vimp.msgpack.sync", "vimp.msgpack.compact", "vimp.msgpack"))]
_PASSING = (CloseCode.STALE_HOST, CloseCode.TOO_SLOW, CloseCode.RESTARTING)
_MAX_MESSAGE = 64 << 20
_MAX_UNSENT = 1_000
_CLOSE_SECONDS = 1
SILENCE_SECONDS = 3
RESUME_SECONDS = 15
RETRY_SECONDS = 0.5

T = TypeVar("T")


class Client:
    """A player in a live room. `connect` makes one. Iterate over it for observations."""

    def __init__(self, link: str, session: Session) -> None:
        self._link = link
        self._session = session
        self._observed = 0
        self._news = asyncio.Event()
        self._unsent = asyncio.Event()
        self._task = asyncio.create_task(self._stay_connected())
        self._task.add_done_callback(lambda _: self._news.set())

    async def observe(self) -> Observation:
        """The latest frame, waiting only if it has been observed already. Raises if the room is lost."""
        await self._next_frame()
        return self._session.observe()

    async def __aiter__(self) -> AsyncIterator[Observation]:
        while True:
            yield await self.observe()

    def act(self, action: Decision) -> None:
        """Takes an `Action`, or just the keys to hold."""
        self._session.act(action)
        self._wake_writer()

    def say(self, text: str) -> None:
        self._session.say(text)
        self._wake_writer()

    def send(self, name: str, /, **arguments: Any) -> None:
        """Calls one of the game's actions. If it is refused, a later observation has it in `refusals`."""
        self._session.call(name, arguments)
        self._wake_writer()

    def vote(self, name: str, option: str) -> None:
        self._session.vote(name, option)
        self._wake_writer()

    async def _unless_lost(self, work: asyncio.Future[T]) -> T:
        """Awaits something else, but raises at once if the room is lost meanwhile."""
        either: list[asyncio.Future[Any]] = [work, self._task]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            work.cancel()
        if work.cancelled():
            await self._wait_for_frame()
        return work.result()

    def _wake_writer(self) -> None:
        self._session.trim_outgoing(_MAX_UNSENT)
        self._unsent.set()

    async def _next_frame(self) -> None:
        await self._wait_for_frame()
        self._observed = self._session.frames

    async def _wait_for_frame(self) -> None:
        while not self._task.done():
            if self._session.frames > self._observed and self._session.seated:
                return
            self._news.clear()
            await self._news.wait()
        raise error_for_close(CloseCode.NORMAL) if self._task.cancelled() else self._task.result()

    async def _leave(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _stay_connected(self) -> Exception:
        """Comes back after a lost link, a move or a reload, and returns what finally ended the session."""
        session, clock = self._session, asyncio.get_running_loop().time
        give_up = clock() + RESUME_SECONDS
        while True:
            frames = session.frames
            try:
                await self._run_connection()
            except Exception as error:
                if session.frames > frames:
                    give_up = clock() + RESUME_SECONDS
                code = error.code if isinstance(error, Disconnected) else None
                lost = isinstance(error, Unreachable) and session.frames > 0
                if clock() > give_up or not (lost or code in _PASSING):
                    return error
                if code == CloseCode.RESTARTING:
                    session.forget_seat()
            if session.frames == frames:
                await asyncio.sleep(RETRY_SECONDS)
            self._link = session.moved_to or self._link
            session.resume()

    async def _run_connection(self) -> None:
        url = socket_url(self._link, resume=self._session.can_resume)
        try:
            socket = await open_socket(
                url,
                subprotocols=_SUBPROTOCOLS,
                proxy=None if is_on_this_machine(url) else True,
                compression=None,
                ping_interval=None,
                max_size=_MAX_MESSAGE,
                open_timeout=SILENCE_SECONDS if self._session.frames else None,
            )
        except SSLCertVerificationError as error:
            raise Unreachable(
                f"The certificate of {url} is not trusted: {error.verify_message.rstrip('.')}. "
                "If you made it yourself, name its PEM file in the variable SSL_CERT_FILE."
            ) from None
        except (OSError, InvalidHandshake, InvalidURI) as error:
            raise Unreachable(f"No game server answers at {url}: {error}") from None
        except (InvalidProxy, ImportError) as error:  # SOCKS needs a package of its own.
            reason = error.msg  # Without the proxy's URL, which may hold a password.
            raise ClientError(f"The system's proxy cannot be used for {url}: {reason}") from None
        writer = asyncio.create_task(self._write(socket))
        try:
            if socket.subprotocol is None:
                raise WrongVersion(f"The server at {url} does not speak vimp.msgpack.")
            await self._read(socket)
        except (asyncio.CancelledError, ClientError) as error:
            if not isinstance(error, Unreachable):
                await self._say_goodbye(socket)
            raise
        finally:
            writer.cancel()
            # With no close frame, the host keeps the seat.
            socket.transport.abort()

    async def _read(self, socket: ClientConnection) -> None:
        self._unsent.set()
        while True:
            try:
                data = await self._next_message(socket)
            except ConnectionClosed as closed:
                if closed.rcvd is None:
                    raise Unreachable("The connection to the server was lost.") from None
                raise error_for_close(closed.rcvd.code, closed.rcvd.reason) from None
            self._session.receive(data)
            if self._session.has_outgoing:
                self._wake_writer()
            self._news.set()

    async def _next_message(self, socket: ClientConnection) -> bytes:
        """Counts silence in slices, so that a stall of our own loop is not blamed on the host."""
        for _ in range(3):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(SILENCE_SECONDS / 3 if self._session.frames else None):
                    return await socket.recv(decode=False)
        raise Unreachable("The server stopped answering.")

    async def _write(self, socket: ClientConnection) -> None:
        with contextlib.suppress(ConnectionClosed):
            while await self._unsent.wait():
                self._unsent.clear()
                await self._flush(socket)

    async def _flush(self, socket: ClientConnection) -> None:
        for message in self._session.take_outgoing():
            await socket.send(msgpack.packb(message))

    async def _say_goodbye(self, socket: ClientConnection) -> None:
        with contextlib.suppress(TimeoutError, ConnectionClosed):
            async with asyncio.timeout(_CLOSE_SECONDS):
                await self._flush(socket)
                # The host's answer is behind whatever it has already sent.
                await asyncio.gather(socket.close(), _discard(socket), return_exceptions=True)


async def _discard(socket: ClientConnection) -> None:
    async for _ in socket:
        pass


@contextlib.asynccontextmanager
async def connect(
    url: str,
    name: str = "Bot",
    *,
    team: str | None = None,
    token: str | None = None,
    form: Mapping[str, Any] | None = None,
    timeout: float = 30,
) -> AsyncIterator[Client]:
    """Joins a room, and leaves it at the end of the `async with` block.

    With no `team` it picks the smallest. `form` answers the game's own fields of the join form.
    """
    async with joined(url, Session(name, team, token, form), timeout) as client:
        yield client


@contextlib.asynccontextmanager
async def joined(url: str, session: Session, timeout: float) -> AsyncIterator[Client]:
    client = Client(socket_url(url), session)
    try:
        try:
            async with asyncio.timeout(timeout):
                await client._wait_for_frame()
        except TimeoutError:
            raise Unreachable(f"{url} did not let this player in within {timeout:g} seconds.") from None
        yield client
    finally:
        await client._leave()
