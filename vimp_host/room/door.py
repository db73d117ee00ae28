"""Coming and going: the handshake, a lost connection and its return."""

import copy
from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any

from vimp_host.room.auth import NAME_FIELD, form_errors
from vimp_host.room.events import Identify, Seated
from vimp_host.room.plain import state_text
from vimp_host.room.roster import MAX_SEATS
from vimp_host.room.seat import Phase, Seat
from vimp_host.room.text import printable
from vimp_host.wire.codes import ChatCode, ClientPort, CloseCode, ServerPort, TechCode
from vimp_host.wire.messages import Message

if TYPE_CHECKING:
    from vimp_host.room.machine import RoomMachine

_LOADING = [TechCode.LOADING]


@dataclass
class _Visitor:
    """A connection that holds no seat yet."""

    conn: int
    phase: int = Phase.CONFIG
    extended: bool = False
    identity: Identify | None = None


class Door:
    def __init__(self, machine: "RoomMachine") -> None:
        setup = machine.setup
        self._machine = machine
        self._roster = machine.roster
        self._post = machine.post
        self._config = setup.config
        self._config_message = Message(ServerPort.CONFIG_DATA, setup.client)
        self._fields = [*([NAME_FIELD] if machine.spec.guests else []), *setup.auth["params"]]
        self.visitors: dict[int, _Visitor] = {}
        # The one port that each phase waits for.
        self._steps: dict[tuple[int, int], Callable[[Any, Any], None]] = {
            (Phase.CONFIG, ClientPort.CONFIG_READY): self._send_form,
            (Phase.FORM, ClientPort.AUTH_RESPONSE): self._check_form,
            (Phase.ACCEPTED, ClientPort.MODULES_READY): lambda seat, _: self.load_map(seat),
            (Phase.MAP, ClientPort.MAP_READY): self._send_first_shot,
            (Phase.FIRST_SHOT, ClientPort.FIRST_SHOT_READY): self._let_in,
        }
        machine.timers.define("grace", lambda seat: machine.remove(self._roster.by_seat[seat]))

    def connect(self, conn: int) -> None:
        if not self._turn_away_if_full(conn):
            self.visitors[conn] = _Visitor(conn)
            self._machine.outlet.send(conn, self._config_message)

    def identify(self, identity: Identify) -> None:
        if visitor := self.visitors.get(identity.conn):
            visitor.identity = identity

    def receive(self, conn: int, port: int, payload: Any) -> None:
        client = self._roster.by_conn.get(conn) or self.visitors.get(conn)
        if client and port == ClientPort.LEAVE:
            self.disconnect(conn, clean=True)
            self._machine.outlet.close(conn, CloseCode.NORMAL)
        elif client and (step := self._steps.get((client.phase, port))):
            step(client, payload)

    def load_map(self, seat: Seat) -> None:
        seat.phase, seat.arrival = Phase.MAP, None
        self._post.send(ServerPort.TECH_INFORM_DATA, _LOADING, seat)
        self._post.deliver(self._machine.rotation.map.message, [seat])

    def disconnect(self, conn: int, clean: bool) -> None:
        machine = self._machine
        self.visitors.pop(conn, None)
        if not (seat := self._roster.by_conn.get(conn)):
            return
        if clean or not seat.announced or not self._config.timers.resume_grace:
            machine.remove(seat)
        else:
            self._roster.attach(seat, None)
            machine.round.controls.release_all(seat)
            machine.timers.start("grace", self._config.timers.resume_grace, seat.seat)
            machine.host.on_departure(seat)

    def resume(self, conn: int, number: int) -> None:
        machine, outlet = self._machine, self._machine.outlet
        seat = self._roster.by_seat.get(number)
        if not seat or not seat.announced:
            outlet.send(conn, Message(ServerPort.RESUME_RESULT, {"ok": False, "reason": "unknown"}))
            outlet.close(conn, CloseCode.RESUME_REFUSED)
            return
        if seat.conn is not None:
            outlet.close(seat.conn, CloseCode.REPLACED)
        self._roster.attach(seat, conn)
        machine.timers.stop("grace", number)
        machine.round.controls.release_all(seat)
        seat.pinged_at, seat.missed_pings, seat.active_at = None, 0, machine.clock.monotonic()

        result = {"ok": True, "gameId": str(seat.id), "epoch": machine.spec.epoch}
        self._post.send(ServerPort.RESUME_RESULT, result, seat)
        self._post.send(ServerPort.KEYSET_DATA, 0, seat)
        self._post.send(ServerPort.CLEAR, None, seat)
        if seat.ready:
            self._post.send(ServerPort.MAP_DATA, machine.rotation.map.wire | {"resume": True}, seat)
            machine.broadcast.first_shot(seat, machine.round)
            seat.camera_reset = True
        else:
            self.load_map(seat)
        outlet.notice(Seated(conn, number, seat.id, resumed=True))
        machine.host.on_arrival(seat)

    def _turn_away_if_full(self, conn: int) -> bool:
        limit = self._config.max_players
        if full := len(self._roster.people) >= limit:
            self.visitors.pop(conn, None)
            self._machine.outlet.send(
                conn, Message(ServerPort.TECH_INFORM_DATA, [TechCode.ROOM_FULL, [limit]])
            )
            self._machine.outlet.close(conn, CloseCode.ROOM_FULL)
        return full

    def _send_form(self, visitor: _Visitor, payload: Any) -> None:
        visitor.phase = Phase.FORM
        visitor.extended = isinstance(payload, dict) and payload.get("extended") is True
        form = self._machine.setup.auth | {"params": self._fields}
        self._machine.outlet.send(visitor.conn, Message(ServerPort.AUTH_DATA, form))

    def _check_form(self, visitor: _Visitor, reply: Any) -> None:
        if not isinstance(reply, dict):
            return
        machine = self._machine
        identity = visitor.identity or Identify(visitor.conn, None)
        fields = [field for field in self._fields if not (identity.name and field is NAME_FIELD)]
        errors = form_errors(fields, reply, machine.setup.plugin.validators)
        if not (identity.name or machine.spec.guests):
            errors = [{"name": "token", "error": "invalid"}]
        if errors:
            machine.outlet.send(visitor.conn, Message(ServerPort.AUTH_RESULT, errors))
        elif not self._turn_away_if_full(visitor.conn):
            del self.visitors[visitor.conn]
            seat = self._seat(identity, printable(identity.name or reply["name"]))
            seat.extended = visitor.extended
            seat.form = {field["name"]: reply[field["name"]] for field in fields if field is not NAME_FIELD}
            self._post.send(ServerPort.TECH_INFORM_DATA, _LOADING, seat)
            self._post.send(ServerPort.AUTH_RESULT, None, seat)

    def _seat(self, identity: Identify, name: str) -> Seat:
        machine = self._machine
        if len(self._roster.by_seat) >= MAX_SEATS:
            machine.teams.drop_bot()
        seat = self._roster.add(name, self._config.spectator_team, color=identity.color)
        self._roster.attach(seat, identity.conn)
        machine.scoreboard.reset_row(seat)
        seat.account, seat.named_by_token = identity.account, bool(identity.name)
        seat.rank = seat.saved_rank = identity.rank
        seat.state = copy.deepcopy(
            self._config.player_state.default_state if identity.state is None else identity.state
        )
        seat.saved_state = state_text(seat.state)
        seat.joined_at = machine.clock.monotonic()
        return seat

    def _send_first_shot(self, seat: Seat, _: Any) -> None:
        seat.phase = Phase.FIRST_SHOT
        self._machine.broadcast.first_shot(seat, self._machine.round)

    def _let_in(self, seat: Seat, _: Any) -> None:
        machine = self._machine
        assert seat.conn is not None
        seat.phase, seat.camera_reset, seat.active_at = Phase.READY, True, machine.clock.monotonic()
        self._post.send(ServerPort.TECH_INFORM_DATA, None, seat)
        if self._config.initial_vote:
            self._post.send(ServerPort.VOTE_DATA, {"name": self._config.initial_vote}, seat)
        if not seat.announced:
            # The results of people who have all gone mean nothing to a newcomer.
            if machine.match.over and not any(other.announced for other in self._roster.people):
                machine.match.restart()
                machine.settle()
            seat.announced = True
            self._post.announce(ChatCode.JOINED, seat.name)
            machine.outlet.notice(Seated(seat.conn, seat.seat, seat.id, resumed=False))
            machine.host.on_arrival(seat)
        if seat.team == self._config.spectator_team:
            machine.round.rules.on_join(seat)
            machine.game.on_join(seat)

    def save(self) -> list[Any]:
        return [astuple(visitor) for visitor in self.visitors.values()]

    def load(self, saved: list[Any]) -> None:
        for conn, phase, extended, identity in saved:
            self.visitors[conn] = _Visitor(conn, phase, extended, identity and Identify(*identity))
