"""One WebSocket, straight on its transport: no task, no queue and no waiting."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Container
from typing import Protocol, cast

from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import OPEN

from vimp_host.server.metrics import Metrics
from vimp_host.server.net.allowance import FRAME_COST, Allowance
from vimp_host.server.net.budgets import Budget, Budgets
from vimp_host.server.net.framing import BINARY, CLOSE, MASKED, SHORT, TEXT, measure
from vimp_host.server.net.intake import BorrowedSocket, Intake, borrow
from vimp_host.server.net.opening import answer_upgrade, new_protocol, send_promptly
from vimp_host.server.settings import Limits
from vimp_host.wire.codes import CLOSE_REASONS, CloseCode

log = logging.getLogger(__name__)

_LEAVING = (1000, 1001, 1005)  # normal, tab closed, no code given
_INVALID_TEXT = 1007
_MAX_REASON = 123
_PROBES_IN_FLIGHT = 2
_MOST_COST_A_BYTE = 6  # of an input, whose frame is at least 15 bytes long
_DISCARD_SECONDS, _DISCARD_SECONDS_A_BYTE = 2e-5, 1e-9


class Receiver(Protocol):
    def received(self, messages: list[str | bytes], stamp: float) -> None:
        """The messages of one read, of which the last arrived at `stamp`."""

    def take_inputs(self, data: bytes, stamp: float) -> int:
        """A short cut for a read that is all inputs. Returns how many it took: all, or none."""

    def lost(self, clean: bool) -> None:
        """The link ended other than by `Link.close`. It is `clean` if the client said goodbye."""


class Link(asyncio.Protocol):
    """It opens for a request to one of `paths`, and is in `links` for as long as it has a transport."""

    # With so many attributes, each link would otherwise have a table of its own to look them up in.
    __slots__ = (
        "_admitted", "_allowance", "_before_joining", "_blocked", "_budgets", "_fragments", "_greeted",
        "_intake", "_largest_write", "_limits", "_links", "_metrics", "_now", "_on_open", "_paths", "_paused",
        "_playing", "_protocol", "_socket", "_timer", "_transport", "_unanswered_probes", "_unread", "behind",
        "budget", "free_descriptor", "local_port", "open", "peer", "receiver", "subprotocol",
    )  # fmt: skip

    def __init__(
        self,
        limits: Limits,
        now: Callable[[], float],
        intake: Intake,
        budgets: Budgets,
        metrics: Metrics,
        paths: Container[str],
        links: set["Link"],
        on_open: Callable[["Link", Request], None],
    ) -> None:
        self.receiver: Receiver | None = None
        """While there is none, messages are dropped."""
        self.peer = ""
        self.local_port: int | None = None
        self.subprotocol = ""
        self.open = False
        self.behind = False
        """Whether the client has yet to read what it was sent earlier."""
        self.free_descriptor = -1
        """The socket's, while it is open and nothing waits to be written to it."""
        self._playing = self._admitted = False
        self._socket: BorrowedSocket | None = None
        self._blocked = False
        self._unanswered_probes = 0
        self._limits, self._now, self._intake, self._metrics = limits, now, intake, metrics
        self._budgets, self._paths, self._links, self._on_open = budgets, paths, links, on_open
        self._protocol = new_protocol(limits.message_bytes)
        self._greeted = False
        self._unread = b""
        self._fragments: list[Frame] = []
        self._allowance = Allowance(limits.bytes_per_second)
        self._before_joining = 2 * limits.message_bytes
        """The bytes that may still be read until it plays."""
        self._paused = False
        self._largest_write = 0
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        # A plain transport pauses above its limit, but one with TLS at it: with 0, even when nothing waits.
        is_encrypted = transport.get_extra_info("sslcontext") is not None
        self._transport.set_write_buffer_limits(high=int(is_encrypted), low=0)
        self._socket = borrow(self._transport)
        self._links.add(self)
        self.peer = (transport.get_extra_info("peername") or [""])[0]
        self.local_port = (transport.get_extra_info("sockname") or [None, None])[1]
        self.budget = self._budgets.of_peer(self.peer)
        if sock := transport.get_extra_info("socket"):
            send_promptly(sock)

    def connection_lost(self, exc: Exception | None) -> None:
        self._leave_intake()
        if self._socket:
            self._socket.detach()
            self._socket = None
        self._links.discard(self)
        self.budget.sockets -= self._admitted
        self.budget.players -= self._playing
        self._admitted = self._playing = False
        if self._timer:
            self._timer.cancel()
        self._end(clean=False)

    def pause_writing(self) -> None:
        self.behind = self._blocked = True
        self._note_descriptor()

    def resume_writing(self) -> None:
        self._blocked = False
        self._note_descriptor()
        self._count_probes(self._unanswered_probes)

    def data_received(self, data: bytes) -> None:
        self._read(data, self._now())
        if self._playing and self._socket and self.open and not self._paused and not self._unread:
            self._intake.take(self._socket, self._transport, self._read)

    def _read(self, data: bytes, stamp: float) -> None:
        if not self.open:
            return self._discard(data) if self._greeted else self._greet(data)
        allowance = self._allowance
        if stamp >= allowance.ends:
            allowance.begin_second(stamp, self.budget, self._playing)
        if self._unread:
            data = self._unread + data
        elif (
            allowance.free > _MOST_COST_A_BYTE * len(data)
            and self.receiver
            and not (self._paused or self._fragments)
            and (taken := self.receiver.take_inputs(data, stamp))
        ):
            allowance.free -= taken * FRAME_COST + len(data)
            return None
        if self._paused:
            self._unread = data  # Under TLS or simulated latency, some was already on its way.
        elif self._parse(data, stamp):
            self._pay_for_the_rest(stamp)
        return None

    def _parse(self, data: bytes, stamp: float, paid: bool = False) -> bool:
        """Takes frames while there is free input. True if it left some that it could have taken."""
        messages: list[str | bytes] = []
        allowance = self._allowance
        at, length, ended, stopped = 0, len(data), False, False
        try:
            while at + 1 < length and allowance.free > 0 and not ended:
                kind, size = data[at], data[at + 1] - MASKED
                if 0 <= size <= SHORT and TEXT <= kind <= BINARY and not self._fragments:
                    if (end := at + 6 + size) > length:
                        break
                    payload = apply_mask(data[at + 6 : end], data[at + 2 : at + 6])
                    messages.append(payload.decode() if kind == TEXT else payload)
                elif stopped := not paid and (size > SHORT or bool(self._fragments)):
                    break
                else:
                    if (end := self._receive_other_frame(data, at, messages)) == at:
                        break
                    ended = self._protocol.state is not OPEN
                allowance.free -= FRAME_COST + end - at
                at = end
        except UnicodeDecodeError:
            self._protocol.fail(_INVALID_TEXT, "A text message must be UTF-8.")
            self._send_pending()
            ended = True
        self._unread = data[at:]
        left_some = at < length and (stopped or allowance.free <= 0)
        if not at and not paid:
            self.note_costly()  # Or a frame could be dripped for nothing.
        if messages and self.receiver:
            self.receiver.received(messages, stamp)
        if ended:
            self._finish()
        return left_some and self.open

    def _pay_for_the_rest(self, stamp: float) -> None:
        while not self._allowance.is_spent and self.budget.ready:
            started = self._now()
            more = self._read_piece(stamp)
            self.budget.charge_since(started)
            if not more:
                return
        self._pause(stamp)

    def _read_piece(self, stamp: float) -> bool:
        size, was_free = len(self._unread), self._allowance.begin_piece()
        more = self._parse(self._unread, stamp, paid=True)
        self._allowance.end_piece(was_free)
        if not self._playing:
            self._before_joining -= size - len(self._unread)
            if self._before_joining < 0 and self.open:
                self._expel(CloseCode.TOO_BIG, "Your client sent too much before it had joined.")
        return more and self.open

    def _pause(self, stamp: float) -> None:
        """Until the next second if this one's bytes are spent, else until the address's turn."""
        self._paused = True
        self._leave_intake()
        if not self._transport.is_closing():
            self._transport.pause_reading()
        if self._allowance.is_spent:
            self._set_timer(self._allowance.ends - stamp, lambda: self.budget.defer(self._take_turn))
        else:
            self.budget.defer(self._take_turn)

    def _take_turn(self) -> None:
        if self.open:
            now = self._now()
            if now >= self._allowance.ends or self._allowance.is_spent:
                self._allowance.begin_second(now, self.budget, self._playing)
            if self._read_piece(now):
                self._pause(now)
            elif not self._transport.is_closing():
                self._paused = False
                self._transport.resume_reading()

    def _expel(self, code: CloseCode, reason: str) -> None:
        receiver = self.receiver
        self.refuse(code, reason)
        if receiver:
            receiver.lost(True)

    def write(self, data: bytes) -> bool:
        """Sends whole frames. False if the client has left too much unread, and nothing was sent."""
        if self._blocked:
            # One large message, a map say, does not count against the client.
            waiting = self._transport.get_write_buffer_size()
            if waiting > self._limits.backlog_bytes + self._largest_write:
                return False
        if not self.open:
            return True
        rest = data
        if self._socket and not self._blocked:
            # Nothing waits in the transport, and it is dear to go through. Errors are left for it to meet.
            try:
                rest = data[self._socket.send(data) :]
            except OSError:
                rest = data
        if rest and not self._transport.is_closing():
            self._transport.write(rest)
            if self._blocked:
                self._largest_write = max(self._largest_write, len(data))
        return True

    def probe(self) -> None:
        """Asks for a sign that the client is reading. Behind a proxy, our own buffers cannot tell."""
        if self.open:
            self._count_probes(self._unanswered_probes + 1)
            self._protocol.send_ping(b"")
            self._send_pending()

    def close(self, code: CloseCode, reason: str | None = None) -> None:
        """Says why, and cuts the connection at `closeTime` if the client has not answered by then."""
        self.receiver = None
        if self.open:
            self._protocol.send_close(int(code), _shorten(reason or CLOSE_REASONS[code]))
            self._send_pending()
            self._linger()

    def refuse(self, code: CloseCode, reason: str | None = None) -> None:
        """Closes a link that has not reached a room."""
        self._metrics.refusals.labels(code.name.lower()).inc()
        log.debug("connection refused", extra={"reason": code.name.lower(), "peer": self.peer})
        self.close(code, reason)

    def abort(self) -> None:
        self._transport.abort()

    def hang_up(self) -> None:
        """Frees a closing link's descriptor without waiting for the client's answer."""
        self._transport.close()

    def admit(self, budget: Budget) -> None:
        """From now on it counts as a socket of that address."""
        self.budget, self._admitted = budget, True
        budget.sockets += 1

    def start_playing(self) -> None:
        """It gets free input, and the intake reads it whenever it can."""
        if self.open and not self._playing:
            self._playing, self._allowance.ends = True, 0.0
            self.budget.players += 1

    def note_costly(self) -> None:
        self._allowance.note_costly()

    def _note_descriptor(self) -> None:
        self.free_descriptor = (
            self._socket.fileno() if self._socket and self.open and not self._blocked else -1
        )

    def _count_probes(self, unanswered: int) -> None:
        self._unanswered_probes = unanswered
        self.behind = self._blocked or unanswered > _PROBES_IN_FLIGHT

    def _receive_other_frame(self, data: bytes, at: int, messages: list[str | bytes]) -> int:
        """Adds a message that the frame completes. Returns where it ends, or `at` if more has to come."""
        if not (measured := measure(data, at)):
            return at
        start, size = measured
        # For an oversized frame, the header is enough for the library to refuse it.
        end = start if size > self._limits.message_bytes else start + size
        if end > len(data):
            return at
        self.note_costly()
        self._protocol.receive_data(data[at:end])
        self._send_pending()
        for frame in self._protocol.events_received():
            assert isinstance(frame, Frame)
            if frame.opcode is Opcode.PONG:
                self._count_probes(0)
            elif frame.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
                if frame.data or not self._fragments:
                    self._fragments.append(frame)
                if frame.fin:
                    parts, self._fragments = self._fragments, []
                    payload = b"".join(part.data for part in parts)
                    messages.append(payload.decode() if parts[0].opcode is Opcode.TEXT else payload)
        return end

    def _discard(self, data: bytes) -> None:
        """We are closing, so the client's answer is all that can still matter."""
        self.budget.charge(_DISCARD_SECONDS + len(data) * _DISCARD_SECONDS_A_BYTE)
        if (measured := measure(data, 0)) and data[0] == CLOSE and sum(measured) == len(data):
            self._transport.close()
        elif self.budget.in_debt and not self._transport.is_closing():
            self._transport.pause_reading()

    def _greet(self, data: bytes) -> None:
        """The HTTP server hands over the whole request."""
        self._greeted = True
        request = answer_upgrade(self._protocol, data, self._paths)
        self._send_pending()
        if request:
            self.open, self.subprotocol = True, self._protocol.subprotocol or ""
            self._note_descriptor()
            self._on_open(self, request)
        else:
            self._linger()
            self._transport.close()

    def _finish(self) -> None:
        """The client closed, or broke the protocol and has been told so."""
        goodbye = self._protocol.close_rcvd
        self._linger()
        self._end(clean=goodbye is None or goodbye.code in _LEAVING)
        if goodbye:
            self._transport.close()

    def _linger(self) -> None:
        self.open = False
        self._note_descriptor()
        self._leave_intake()
        self._set_timer(self._limits.close_time / 1000, self.abort)
        if not self._transport.is_closing():
            # Closing with input unread would reset the connection and could lose our reason.
            self._transport.resume_reading()
            if self._transport.can_write_eof():
                with contextlib.suppress(OSError):
                    self._transport.write_eof()

    def _leave_intake(self) -> None:
        if self._socket:
            self._intake.give_back(self._socket)

    def _end(self, clean: bool) -> None:
        receiver, self.receiver, self.open = self.receiver, None, False
        self._note_descriptor()
        if receiver:
            receiver.lost(clean)

    def _send_pending(self) -> None:
        data = b"".join(self._protocol.data_to_send())
        if data and not self._transport.is_closing():
            # A client that pings and never reads must not fill our memory with pongs.
            if self._transport.get_write_buffer_size() > 2 * self._limits.backlog_bytes + self._largest_write:
                self.abort()
            else:
                self._transport.write(data)

    def _set_timer(self, delay: float, call: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(delay, call)


def _shorten(reason: str) -> str:
    return reason.encode(errors="replace")[:_MAX_REASON].decode(errors="ignore")
