"""One connection to a room: its limits, its messages as events, and what waits to be written to it."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from vimp_host.room.events import Connect, Disconnect, Receive, Release, RoomEvent
from vimp_host.room.summary import SeatSummary
from vimp_host.server.metrics import Metrics
from vimp_host.server.net.budgets import Budget
from vimp_host.server.net.framing import framed, framed_inputs
from vimp_host.server.net.link import Link
from vimp_host.server.net.opening import ConnectRequest
from vimp_host.server.settings import Limits
from vimp_host.wire.codes import ClientPort, CloseCode
from vimp_host.wire.inputs import KEYS_PORT, parse_input
from vimp_host.wire.messages import Message, parse_message

log = logging.getLogger(__name__)

_MAX_HELD = 32
_PORTS = frozenset(ClientPort)
_WITHOUT_PAYLOAD = {
    ClientPort.AUTH_RESPONSE,
    ClientPort.MODULES_READY,
    ClientPort.MAP_READY,
    ClientPort.FIRST_SHOT_READY,
    ClientPort.LEAVE,
}
_WITH_SECRETS = (ClientPort.AUTH_RESPONSE, ClientPort.RESUME_REQUEST)
_LONGEST_REQUEST = 4096
# The garbage collector visits each list and table that waits in a queue, while every room stands still.
_MOST_CONTAINERS = 32
# Work that cannot be timed here: a look at the database, and copying a large message to the kernel.
_CHECK_SECONDS, _SECONDS_A_BYTE, _LARGE = 0.002, 1e-9, 16 * 1024


class Post(Protocol):
    def __call__(self, event: RoomEvent, stamp: float | None, budget: Budget | None = None) -> None: ...


class RemoteClient:
    """`post` takes an event for the room. `authenticate` takes each message that holds a secret."""

    def __init__(
        self,
        conn: int,
        link: Link,
        request: ConnectRequest,
        limits: Limits,
        metrics: Metrics,
        room_label: str,
        post: Post,
        authenticate: Callable[["RemoteClient", int, dict[str, Any]], Coroutine[None, None, None]],
        on_detach: Callable[[], object],
    ) -> None:
        self.conn, self.link = conn, link
        self.address, self.hostname, self._proxied = request.address, request.hostname, request.proxied
        self.account: str | None = None
        self.game_id: int | None = None
        """None until it is seated."""
        self.extended = False
        self.in_room = not request.resuming
        """Whether the room knows of it. One that resumes must first prove its claim."""
        self.compact = link.subprotocol.endswith("compact")
        self.sync = link.subprotocol.endswith("sync")
        self.outbox: list[bytes] = []
        self._limits, self._metrics, self._room_label = limits, metrics, room_label
        self._post, self._authenticate, self._on_detach = post, authenticate, on_detach
        self._allowance = 0
        self._allowance_until = self._heard_at = 0.0
        self._stalled_seconds = self._forms = 0
        self._attached, self._awaits_turn = True, False
        self._check: asyncio.Task[None] | None = None
        self._held: list[tuple[int, Any]] = []

        patience = limits.resume_time if request.resuming else limits.handshake_time
        loop = asyncio.get_running_loop()
        self.deadline = loop.call_later(patience / 1000, self.expel, CloseCode.HANDSHAKE_TIMEOUT)
        link.receiver = self
        self._tell_room(Connect(conn, self.sync))

    def take_inputs(self, data: bytes, stamp: float) -> int:
        """`received`, for nearly every read of a player's."""
        if stamp >= self._allowance_until:
            self._allowance, self._allowance_until = self._limits.messages_per_second, stamp + 1
        inputs = framed_inputs(data, self.conn)
        if not inputs or len(inputs) > self._allowance or self.game_id is None:
            return 0
        self._allowance -= len(inputs)
        if len(inputs) == 1 and stamp >= self._heard_at:
            self._heard_at = stamp
            self._post(inputs[0][0], stamp)
            return 1
        last_sent = max([sent_at or 0 for _, sent_at in inputs])
        for input, sent_at in inputs:
            self._post(input, self._arrival(stamp, sent_at, last_sent))
        return len(inputs)

    def received(self, messages: list[str | bytes], stamp: float) -> None:
        if stamp >= self._allowance_until:
            self._allowance, self._allowance_until = self._limits.messages_per_second, stamp + 1
        allowance = self._allowance
        self._allowance -= len(messages)
        allowed = messages if self._allowance >= 0 else messages[: max(0, allowance)]

        parsed, last_sent = [], 0
        for data in allowed:
            if message := parse_message(data):
                parsed.append(message)
                if (sent_at := message[2]) and sent_at > last_sent:
                    last_sent = sent_at
            else:
                self.link.note_costly()
        for port, payload, sent_at in parsed:
            self._arrival(stamp, sent_at, last_sent)
            if port == KEYS_PORT and self.game_id is not None and (key := parse_input(self.conn, payload)):
                self._post(key, self._heard_at)
            else:
                self._take_request(port, payload)

        if self._allowance < 0:
            self._metrics.dropped_messages.inc(len(messages) - len(allowed))
            self._heard_at = max(self._heard_at, stamp)
            if allowance >= 0 and self.in_room:
                self._post(Release(self.conn), self._heard_at)

    def lost(self, clean: bool) -> None:
        self.detach()
        self._tell_room(Disconnect(self.conn, clean))

    def send(self, message: Message) -> None:
        self.outbox.append(data := framed(message, self.link.subprotocol))
        if len(data) > _LARGE:
            self.link.budget.charge(len(data) * _SECONDS_A_BYTE)

    def flush(self) -> int:
        """Writes all that waits at once, and returns its size."""
        data = b"".join(self.outbox)
        self.outbox.clear()
        if self.link.write(data):
            return len(data)
        self.expel(CloseCode.TOO_SLOW, keep_seat=True)
        return 0

    def seated(self, seat: SeatSummary) -> None:
        self.game_id, self.account, self.extended = seat.id, seat.account, seat.extended
        self.link.start_playing()
        self.deadline.cancel()

    def each_second(self) -> None:
        """Seconds are counted, not timed, so that a stall of ours is not held against the client."""
        self._stalled_seconds = self._stalled_seconds + 1 if self.link.behind else 0
        if self._stalled_seconds * 1000 > self._limits.stall_time:
            self.expel(CloseCode.TOO_SLOW, keep_seat=True)
        elif self._proxied:
            self.link.probe()

    def close(self, code: CloseCode, reason: str | None = None) -> None:
        """Ends a connection that the room has forgotten, after whatever it was last told."""
        self.link.write(b"".join(self.outbox))
        self.link.close(code, reason)
        self.detach()
        self._metrics.closes.labels(code.name.lower()).inc()
        if code > CloseCode.STALE_HOST:
            fields = {"room": self._room_label, "address": self.address, "reason": code.name.lower()}
            log.info("connection closed", extra=fields)

    def expel(self, code: CloseCode, reason: str | None = None, *, keep_seat: bool = False) -> None:
        """Ends the connection, and tells the room."""
        self.close(code, reason)
        self._tell_room(Disconnect(self.conn, clean=not keep_seat))

    def detach(self) -> None:
        """Lets go of the link without closing it."""
        self.link.receiver, self._attached = None, False
        self.outbox.clear()
        self._held.clear()
        self.deadline.cancel()
        self._on_detach()
        if self._check:
            self._check.cancel()

    def _arrival(self, stamp: float, sent_at: int | None, last_sent: int) -> float:
        """A read has one time of arrival, its last message's. The sender's clock dates the others."""
        arrived = stamp if sent_at is None else stamp - (last_sent - sent_at) / 1000
        if arrived > self._heard_at:  # No message may overtake an earlier one.
            self._heard_at = arrived
        return self._heard_at

    def _tell_room(self, event: RoomEvent, stamp: float | None = None) -> None:
        if self.in_room:
            self._post(event, stamp, self.link.budget)

    def _take_request(self, port: int, payload: Any) -> None:
        self.link.note_costly()
        if port not in _PORTS or not self._attached:
            return
        if port == ClientPort.PONG and not isinstance(payload, int | float):
            return
        if port == ClientPort.PONG and self.game_id is not None:
            # It is never kept waiting, since it measures the round trip.
            self._post(Receive(self.conn, port, payload), self._heard_at)
            return
        # Only a player's free input gets here without having had its turn.
        if self.game_id is not None and self.link.budget.in_debt and not self._awaits_turn:
            self._awaits_turn = True
            self.link.budget.defer(self._take_turn)
        self._route(port, payload, self._heard_at)

    def _take_turn(self) -> None:
        self._awaits_turn = False
        self._route_held()

    def _route(self, port: int, payload: Any, stamp: float | None = None) -> None:
        """Secrets stop here: they must reach neither the room nor its journal."""
        if self._check or self._awaits_turn:
            if len(self._held) < _MAX_HELD:
                is_claim = port in _WITH_SECRETS and self.game_id is None and _is_flat(payload)
                self._held.append((port, payload if is_claim else _trimmed(port, payload)))
        elif port == ClientPort.RESUME_REQUEST:
            if not self.in_room:
                self._start_check(port, payload if isinstance(payload, dict) else {})
        elif port == ClientPort.AUTH_RESPONSE and isinstance(payload, dict):
            if self.in_room and self.game_id is None:
                self._take_form(payload)
        else:
            self._tell_room(Receive(self.conn, port, _trimmed(port, payload)), stamp)

    def _take_form(self, form: dict[str, Any]) -> None:
        self._forms += 1
        if self._forms > self._limits.form_attempts:
            self.expel(CloseCode.TOO_MANY_CONNECTIONS, "The form was refused too many times. Join again.")
        else:
            self._start_check(ClientPort.AUTH_RESPONSE, form)

    def _start_check(self, port: int, payload: dict[str, Any]) -> None:
        """Later messages are held until it ends."""
        budget = self.link.budget

        async def check() -> None:
            await budget.turn()
            budget.charge(_CHECK_SECONDS)
            await budget.pay_for(self._authenticate(self, port, payload))

        self._check = asyncio.create_task(check())
        self._check.add_done_callback(self._checked)

    def _checked(self, check: asyncio.Task[None]) -> None:
        self._check = None
        if not check.cancelled() and (error := check.exception()):
            log.error("could not identify a player", exc_info=error)
            self._metrics.errors.labels("identity").inc()
            self.expel(CloseCode.SERVER_BUSY)
        self._route_held()

    def _route_held(self) -> None:
        held, self._held = self._held, []
        for port, payload in held:
            if self._attached:
                self._route(port, payload)


def _trimmed(port: int, payload: Any) -> Any:
    """Without what no room would read, which would only fill its journal."""
    if port in _WITHOUT_PAYLOAD:
        return None
    if isinstance(payload, str):
        return payload[:_LONGEST_REQUEST]
    return payload if _is_flat(payload) and len(repr(payload)) <= _LONGEST_REQUEST else None


def _is_flat(payload: Any) -> bool:
    containers = [payload] if type(payload) in (list, dict) else []
    for container in containers:
        values = container.values() if type(container) is dict else container
        containers += [value for value in values if type(value) in (list, dict)]
        if len(containers) > _MOST_CONTAINERS:
            return False
    return True
