"""A room in real time: feeds the machine its events and its clock, and writes out what it says."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Coroutine, Hashable, Mapping
from functools import partial
from typing import Any

from vimp_host.clock import RealClock, TimerHandle
from vimp_host.game.review.advice import add_advice
from vimp_host.room import events
from vimp_host.room.events import Disconnect, Notice, Release, RoomEvent
from vimp_host.room.play.round import Profiler
from vimp_host.room.summary import RoomSummary
from vimp_host.server.games import ServedGame
from vimp_host.server.metrics import Metrics
from vimp_host.server.net.budgets import Budget
from vimp_host.server.net.link import Link
from vimp_host.server.net.opening import ConnectRequest
from vimp_host.server.rooms.client import RemoteClient
from vimp_host.server.rooms.inbox import Inbox
from vimp_host.server.rooms.meter import RoomMeter
from vimp_host.server.rooms.outlet import ClientOutlet
from vimp_host.server.rooms.plan import RoomPlan
from vimp_host.server.rooms.ticker import EARLY, SLICE, Ticker
from vimp_host.server.rooms.tickets import Ticket, Tickets
from vimp_host.server.settings import Limits
from vimp_host.shell import quote
from vimp_host.sim.journal import Journal
from vimp_host.sim.recorder import Recorder
from vimp_host.wire.codes import CloseCode, ServerPort
from vimp_host.wire.messages import Message

log = logging.getLogger(__name__)

# A game that sends few frames must still answer its players promptly.
_LONGEST_NAP_MS = 50.0
_LONGEST_REST = 0.1
# Without it a step could end just short of its tick, and the next would run two.
_ROUNDING_MS = 1e-5

Authenticate = Callable[["LiveRoom", RemoteClient, int, dict[str, Any]], Coroutine[None, None, None]]


class LiveRoom:
    """Only this module may touch `machine`. Everybody else reads `summary`."""

    def __init__(
        self,
        limits: Limits,
        ticker: Ticker,
        recorder: Recorder,
        metrics: Metrics,
        on_notice: Callable[["LiveRoom", Notice], None],
        on_crash: Callable[["LiveRoom", BaseException], None],
        on_close: Callable[["LiveRoom"], None],
        game: ServedGame,
        plan: RoomPlan,
    ) -> None:
        self.game, self.plan, self.setup = game, plan, game.setup.for_room(plan.settings)
        self.id, self.uid = plan.id, plan.uid
        self.default = plan.id == game.id
        self.label = f"private-{plan.id[:4]}" if plan.private else plan.id
        """For logs, which must not hold the way into a private room."""
        self.clients: dict[int, RemoteClient] = {}
        self.tickets = Tickets()
        self._step = self.setup.config.timers.time_step
        self.meter = RoomMeter(metrics, game.id, self._step / 1000, ticker.now())
        self.payer: Hashable = self.uid
        """The budget of its players' address, if they all have the same."""
        self.checkpoint = b""
        """Where the present round began."""
        self.last_round = False
        self.frozen = False
        """After its last round, a room stands still at `checkpoint` and takes no events."""
        self.closed = False
        self.due = 0.0
        self._empty_seconds = 0
        self._limits, self._ticker, self._metrics, self._now = limits, ticker, metrics, ticker.now
        self._on_notice, self._on_crash, self._on_close = on_notice, on_crash, on_close
        self._clock = RealClock(source=ticker.now)
        self._journal = Journal(
            self.setup, plan.spec, self._clock, recorder, name=self.label, source=game.recipe.source
        )
        self._inbox = Inbox(
            self._journal.handle,
            lambda it: self.machine.heeded(it),
            self._clock,
            ticker.now,
            metrics.dropped_messages.inc,
        )
        self._outlet = ClientOutlet(self.clients, metrics, self._notice)
        self._last_conn = 0
        self._ticking = False
        self._rhythm: TimerHandle | None = None
        self._clamped: set[events.Clamped] = set()
        self._awaiting_players: asyncio.TimerHandle | None = None

    @property
    def asleep(self) -> bool:
        return self.machine.asleep

    @property
    def vacant(self) -> bool:
        return self.asleep and not self.clients

    @property
    def player_count(self) -> int:
        """Those who are connected and seated."""
        return sum(client.game_id is not None for client in self.clients.values())

    def summary(self, *, seats: bool = True) -> RoomSummary:
        return self.machine.summary(seats=seats)

    def profile(self, profiler: Profiler) -> None:
        self.machine.profile(profiler)

    def address_of(self, conn: int | None) -> str | None:
        return client.address if (client := self.clients.get(conn or 0)) else None

    def open(self, checkpoint: bytes | None = None) -> bool:
        """Runs the game's first code. False if that crashed."""
        try:
            self.machine = self._journal.open(self._outlet, checkpoint)
        except (Exception, SystemExit) as error:
            self._report_crash(error)
            self._journal.close()
            return False
        self._last_conn = max(self.machine.connections, default=0)
        self._set_ticking(not self.asleep)
        if checkpoint:
            self._await_players()
        return True

    def connect(self, link: Link, request: ConnectRequest, authenticate: Authenticate) -> None:
        conn = self._last_conn = self._last_conn + 1
        if not self.clients:
            self.payer = link.budget  # Their join may wait, and until then the room would count as nobody's.
        check, forget = partial(authenticate, self), partial(self.clients.pop, conn, None)
        self.clients[conn] = RemoteClient(
            conn, link, request, self._limits, self._metrics, self.label, self._enqueue, check, forget
        )

    def post(self, event: RoomEvent, stamp: float | None = None) -> None:
        """The event takes effect at its own instant, when the room next wakes."""
        client = self.clients.get(getattr(event, "conn", 0))
        self._enqueue(event, stamp, client.link.budget if client else None)

    def send(self, message: Message, to: int | None = None) -> None:
        """To every player, or to the one with that game id."""
        ids = (client.game_id for client in self.clients.values()) if to is None else [to]
        self.send_each(dict.fromkeys(ids, message))

    def send_each(self, messages: Mapping[Any, Message]) -> None:
        """By game id."""
        for client in self.clients.values():
            if client.game_id is not None and (message := messages.get(client.game_id)):
                if client.extended or message.port != ServerPort.ROOM_DATA:
                    client.send(message)
                if not self._ticking:
                    self._set_ticking(True)

    def wake(self) -> None:
        started, cpu, first_tick = self._now(), time.thread_time(), self.machine.tick
        try:
            caught_up = self.frozen or self._advance(started)
            self._outlet.flush()
            if not (self.frozen or self.machine.asleep):
                self._journal.mark()  # After the frames, which should not wait for a hash.
        except (Exception, SystemExit) as error:
            self._report_crash(error)
            self.abandon(CloseCode.ROOM_CRASHED)
            return
        took, cpu, ticks = self._now() - started, time.thread_time() - cpu, self.machine.tick - first_tick
        sent, self._outlet.bytes_written = self._outlet.bytes_written, 0
        self.meter.woke(started - self.due, took, cpu, self._inbox.seconds_charged, ticks, sent)
        if self.frozen:
            self._set_ticking(False)
        elif not caught_up:
            # One that never can must leave time for more than other rooms' ticks.
            self.due = started + took + (min(took, _LONGEST_REST) if self.meter.slow_seconds else 0)
        elif not self.machine.asleep:
            nap_end = self._clock.monotonic() + _LONGEST_NAP_MS
            self.due = self._clock.stamp_of(min(self.machine.next_frame, nap_end))
            if self._rhythm is not self.machine.rhythm:
                self._align_wake()
        elif not self._inbox:
            self._set_ticking(False)

    def each_second(self) -> None:
        for client in list(self.clients.values()):
            client.each_second()
        if not self.asleep:
            self.meter.each_second(self._now())
            self._find_payer()
        self._empty_seconds = self._empty_seconds + 1 if self.vacant and not self.default else 0
        if self._empty_seconds * 1000 > self._limits.empty_room_time:
            self.shut(CloseCode.ROOM_CLOSED)
        elif self.meter.slow_seconds * 1000 >= self._limits.slow_room_time:
            self._give_up()

    def redirect(self, farewell: Callable[[str | None], Message]) -> None:
        """Closes a room that has moved. `farewell` says where to, for the hostname that a client came by."""
        for client in self.clients.values():
            client.send(farewell(client.hostname))
        self.abandon(CloseCode.STALE_HOST)

    def shut(self, code: CloseCode, reason: str | None = None) -> None:
        """Saves every profile, and tells everybody why the room is closing."""
        if self.closed:
            return
        for client in list(self.clients.values()):
            client.close(code, reason)
        try:
            self._journal.handle(events.Shut(code))
        except (Exception, SystemExit) as error:
            self._report_crash(error)
            code = CloseCode.ROOM_CRASHED
        self.abandon(code)

    def abandon(self, code: CloseCode) -> None:
        """Closes the room without running any more of its game."""
        if self.closed:
            return
        self.closed = True
        self._set_ticking(False)
        for client in list(self.clients.values()):
            client.close(code)
        if self._awaiting_players:
            self._awaiting_players.cancel()
        self._inbox.clear()
        self.tickets.held.clear()
        self._journal.close()
        self.machine.close()
        self._on_close(self)
        log.debug("room closed", extra={"room": self.label, "reason": code.name.lower()})

    def _enqueue(self, event: RoomEvent, stamp: float | None, budget: Budget | None = None) -> None:
        if self.frozen:
            return
        self._inbox.entries.append((self._now() if stamp is None else stamp, event, budget))
        if not self._ticking and not self.closed:
            self._set_ticking(True)

    def _find_payer(self) -> None:
        budgets = {client.link.budget for client in self.clients.values()}
        if budgets:
            self.payer = budgets.pop() if len(budgets) == 1 else self.uid

    def _give_up(self) -> None:
        """An author may be stepping through their game, so in dev mode it is only logged."""
        cost = f"{self.meter.tick_ms:.1f} ms a tick, and has {self._step:.1f}"
        log.error("room cannot keep up", extra={"room": self.label, "game": self.game.id, "takes": cost})
        self._metrics.errors.labels("slow_room").inc()
        self.meter.slow_seconds = 0
        if not self.setup.config.is_dev_mode:
            self.shut(CloseCode.ROOM_CLOSED, f"The room was closed: {self.game.id} takes {cost}.")

    def _report_crash(self, error: BaseException) -> None:
        """A game's exception ends its own room and nothing else."""
        self._metrics.errors.labels("game").inc()
        fields = {"room": self.label, "game": self.game.id}
        fields["replay"] = f"vimp-host replay {quote(self._journal.crashed(error))}"
        add_advice(error)
        # `dev` words the error itself.
        log.error("room crashed", exc_info=None if self.game.recipe.dev else error, extra=fields)
        self._on_crash(self, error)

    def _notice(self, notice: Notice) -> None:
        match notice:
            case events.Seated():
                self._seat(notice)
            case events.Left(seat):
                if ticket := self.tickets.revoke(seat):
                    who = {"room": self.label, "id": int(ticket.game_id), "account": ticket.account}
                    log.info("player left", extra=who)
            case events.Checkpointed(data):
                self.checkpoint, self.frozen = data, self.last_round
            case events.Clamped(key, name):
                self._metrics.clamped.labels(self.game.id).inc()
                if notice not in self._clamped:
                    self._clamped.add(notice)
                    fields = {"room": self.label, "key": key, "field": name}
                    log.warning("a number did not fit its field, and was clamped", extra=fields)
            case events.Mistaken(text):
                self.game.warn_once(text)
            case events.Logged(text):
                log.info("game log", extra={"room": self.label, "text": text})
        try:
            self._on_notice(self, notice)
        except Exception:
            self._metrics.errors.labels("lobby").inc()
            log.exception("the lobby could not take a notice", extra={"room": self.label})

    def _await_players(self) -> None:
        """Their old connections count as open for a while, or the host's role would go to the fastest."""
        seated = [seat.conn for seat in self.summary().people if seat.announced and seat.conn is not None]
        for conn in self.machine.connections:
            self.post(Release(conn) if conn in seated else Disconnect(conn))

        def give_up() -> None:
            for conn in seated:
                self.post(Disconnect(conn, clean=False))

        patience = self._limits.resume_time / 1000
        self._awaiting_players = asyncio.get_running_loop().call_later(patience, give_up)

    def _advance(self, now: float) -> bool:
        """False if its slice of time ran out first."""
        clock, inbox = self._clock, self._inbox
        inbox.begin_wake()
        if self.machine.asleep:
            inbox.deliver_at_once()
            clock.cap_lag(0)
            self._rhythm = None
            return True
        if lost := clock.cap_lag(self._limits.catch_up_time):
            self.meter.lost(lost / self._step)
        target, reached = clock.at(now), clock.monotonic()
        while True:
            reached = min(target, reached + self._step + _ROUNDING_MS)
            inbox.deliver_until(reached if reached < target else math.inf)
            clock.advance_to(reached)
            if reached >= target or self._now() - now - inbox.seconds_charged > SLICE:
                break
        if reached >= target and (next_frame := self.machine.next_frame) <= clock.at(now + EARLY):
            clock.advance_to(next_frame)
        return reached >= target

    def _align_wake(self) -> None:
        """Only on waking up and at a change of map, when nobody can see the room stand still."""
        self._rhythm, timers = self.machine.rhythm, self.setup.config.timers
        if (period := timers.time_step * timers.network_send_rate) <= _LONGEST_NAP_MS:
            wait = self._ticker.alignment_delay(self, period / 1000)
            self._clock.give_up(wait * 1000)
            self.due += wait

    def _seat(self, seated: events.Seated) -> None:
        seat = next(seat for seat in self.summary().people if seat.number == seated.seat)
        key = self.tickets.issue(Ticket(seat.number, str(seat.id), seat.account))
        if client := self.clients.get(seated.conn):
            client.seated(seat)
            self._find_payer()
            client.send(Message(ServerPort.SESSION_DATA, {"resumeKey": key, "gameId": str(seat.id)}))
            fields = {"room": self.label, "id": seat.id, "address": client.address, "account": seat.account}
            log.info("player resumed" if seated.resumed else "player joined", extra=fields)

    def _set_ticking(self, ticking: bool) -> None:
        self._ticking = ticking
        self.meter.start_over(self._now())
        if ticking:
            self.due = self._now()
            self._ticker.add(self)
        else:
            self._ticker.remove(self)
