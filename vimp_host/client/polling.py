"""A client for a program with a frame loop of its own. The connection lives in a thread."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, Self

from vimp_host.client.connection import Client, joined
from vimp_host.client.controls import Controls
from vimp_host.client.errors import error_for_close
from vimp_host.client.observation import Action, Decision, Observation, as_action
from vimp_host.client.session import Session
from vimp_host.client.timeline import Timeline
from vimp_host.errors import UserError
from vimp_host.wire.codes import CloseCode
from vimp_host.wire.decode import DecodedFrame

# A fast loop would otherwise exceed the host's limit on messages with its pointer alone.
_POINTER_SECONDS = 1 / 60


class _SharedSession(Session):
    """Two threads use it, and its timeline, under its `lock`."""

    def __init__(self, timeline: Timeline, *identity: Any) -> None:
        super().__init__(*identity)
        self.lock, self._timeline = threading.Lock(), timeline
        self.can_be_drawn = False

    def receive(self, data: bytes) -> DecodedFrame | tuple[int, Any]:
        with self.lock:
            received = super().receive(data)
            if isinstance(received, DecodedFrame) and self.seated:
                self._timeline.push(self.knowledge.observe(), received, time.perf_counter())
                self.can_be_drawn = True
            return received

    def take_outgoing(self) -> list[tuple[int, Any]]:
        with self.lock:
            return super().take_outgoing()

    def resume(self) -> None:
        with self.lock:
            super().resume()


class PollingClient:
    """Joins a room as `connect` does, and waits for the first frame. After that only `close` waits.

    It draws everything `delay` seconds in the past, its own actor too: it does not predict.
    """

    def __init__(
        self,
        url: str,
        name: str = "Player",
        *,
        team: str | None = None,
        token: str | None = None,
        form: Mapping[str, Any] | None = None,
        timeout: float = 30,
        delay: float | None = None,
    ) -> None:
        if delay is not None and not 0 <= delay <= 1:
            raise UserError(f"delay is in seconds, from 0 to 1, not {delay}.")
        self._timeline = Timeline(delay)
        self._session = _SharedSession(self._timeline, name, team, token, form)
        self._wanted = self._told = Action([])
        self._told_at = 0.0
        self._told_by: Controls | None = None
        self._lost: BaseException | None = None
        self._joined: Future[Client] = Future()
        self._closing: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, args=(url, timeout), name="client", daemon=True)
        self._thread.start()
        try:
            self._client = self._joined.result()
        except BaseException:
            self._closing.cancel()
            raise

    def poll(self) -> Observation:
        """The world as it should be drawn now. Raises if the room is lost."""
        with self._using_session():
            self._tell()
            return self._timeline.sample(time.perf_counter())

    def act(self, action: Decision) -> None:
        """Takes what is held now. A key that works once a press must be let go to work again."""
        with self._using_session() as session:
            action = as_action(action)
            self._wanted = replace(action, keys=session.controls.check(action.keys))
            self._tell()

    def say(self, text: str) -> None:
        with self._using_session() as session:
            session.say(text)

    def send(self, name: str, /, **arguments: Any) -> None:
        with self._using_session() as session:
            session.call(name, arguments)

    def vote(self, name: str, option: str) -> None:
        with self._using_session() as session:
            session.vote(name, option)

    def close(self) -> None:
        self._closing.cancel()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tell(self) -> None:
        wanted, controls, now = self._wanted, self._session.controls, time.perf_counter()
        # Joining again, as after a reload, brings controls that hold nothing.
        told = self._told if controls is self._told_by else Action([])
        is_early = now - self._told_at < _POINTER_SECONDS
        if wanted == told or (is_early and _without_places(wanted) == _without_places(told)):
            return
        self._wanted = told  # If it is refused, it is not tried again.
        controls.view = round(self._timeline.view, 2)
        keys = [key for key in wanted.keys if not (controls.once[key] and key in told.keys)]
        self._session.act(replace(wanted, keys=keys))
        self._wanted = self._told = replace(wanted, say=None, vote=None, send=None)
        self._told_at, self._told_by = now, controls

    @contextlib.contextmanager
    def _using_session(self) -> Iterator[Session]:
        if self._lost:
            raise self._lost
        with self._session.lock:
            yield self._session
        if self._session.has_outgoing:
            with contextlib.suppress(RuntimeError):  # The loop has just ended, which the next call will say.
                self._loop.call_soon_threadsafe(self._client._wake_writer)

    def _run(self, url: str, timeout: float) -> None:
        try:
            asyncio.run(self._stay(url, timeout))
        except asyncio.CancelledError:
            self._lost = error_for_close(CloseCode.NORMAL)
        except Exception as error:
            self._lost = error
        if not self._joined.done():
            self._joined.set_exception(self._lost)

    async def _stay(self, url: str, timeout: float) -> None:
        self._loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        asyncio.wrap_future(self._closing).add_done_callback(lambda _: task.cancel())
        async with joined(url, self._session, timeout) as client:
            while True:
                await client._next_frame()
                if self._session.can_be_drawn and not self._joined.done():
                    self._joined.set_result(client)


def _without_places(action: Action) -> Action:
    def flat(point: tuple[float, float] | None) -> tuple[float, float] | None:
        return None if point is None else (0, 0)

    return replace(action, aim=flat(action.aim), hover=flat(action.hover), steer=flat(action.steer))
