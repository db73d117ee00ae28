"""Applies players' key, pointer and stick inputs to the round in play."""

from vimp_host.clock import Clock
from vimp_host.game.setup import Setup
from vimp_host.native import twin
from vimp_host.room.members import Outbox, Roster, Seat
from vimp_host.room.members.channel import READY
from vimp_host.room.play.keyboard import StickKeyboard
from vimp_host.room.play.round import Round, Stage
from vimp_host.room.timers import Ticks
from vimp_host.wire.inputs import DOUBLE_TAP, HOVERING, PRESSED, STILL, AimInput, KeyInput, StickInput


class Inputs:
    def __init__(
        self, setup: Setup, clock: Clock, ticks: Ticks, roster: Roster, stage: Stage, outbox: Outbox
    ) -> None:
        self._spectator_keys, self._spectators = setup.config.spectator_keys, setup.config.spectator_team
        self._clock, self._ticks, self._roster, self._stage = clock, ticks, roster, stage
        self._hovers, self._outbox = setup.plugin.pointer == "hover", outbox

    def key(self, input: KeyInput) -> None:
        conn, seq, is_down, name, view = input
        seat = self._roster.by_conn.get(conn)
        if not (seat and heard_from(seat, view, True, self._clock.time, self._ticks)):
            return
        round = self._stage.round
        if not seat.alive:
            self._apply_for_dead(round, seat, input)
            return
        seat.channel.input_seq = seq
        if not is_down:
            round.keyboard.release(seat, name)
        elif name in round.keyboard.of_living:
            self._press(round, seat, name)

    def aim(self, input: AimInput) -> None:
        conn, seq, x, y, flags, view = input
        seat, is_active = self._roster.by_conn.get(conn), not (self._hovers and flags & STILL)
        if seat and heard_from(seat, view, is_active, self._clock.time, self._ticks) and seat.alive:
            round, keys, seat.channel.input_seq = self._stage.round, seat.keys, seq
            keys.aim_x, keys.aim_y = x, y
            keys.aiming, keys.double_tap = flags & PRESSED != 0, flags & DOUBLE_TAP != 0
            seat.hovering = self._hovers and flags & HOVERING != 0
            round.keyboard.derive(seat)
            round.game.on_aim(seat, x, y)

    def tilt(self, input: StickInput) -> None:
        seat, keyboard = self._roster.by_conn.get(input.conn), self._stage.round.keyboard
        if seat and seat.alive and seat.channel.phase == READY and isinstance(keyboard, StickKeyboard):
            seat.active_at, seat.channel.input_seq = self._clock.time, input.seq
            keyboard.tilt(seat, input.x, input.y)

    def _press(self, round: Round, seat: Seat, key: str) -> None:
        round.keyboard.press(seat, key)
        if (reason := round.game.on_key(seat, key)) is not None:
            self._outbox.refuse(seat, key, reason)

    def _apply_for_dead(self, round: Round, seat: Seat, input: KeyInput) -> None:
        if input.name not in round.keyboard.of_dead:
            if input.down:
                self._watch_another(round, seat, input.name)
        elif not input.down:
            round.keyboard.release(seat, input.name)
        elif seat.team != self._spectators and not round.paused:
            self._press(round, seat, input.name)

    def _watch_another(self, round: Round, seat: Seat, key: str) -> None:
        if step := (key == self._spectator_keys.next_player) - (key == self._spectator_keys.prev_player):
            round.watching.follow_next(seat, step)


@twin
def heard_from(seat: Seat, view: float | None, is_active: bool, now: float, ticks: Ticks) -> bool:
    """Notes when they acted, and how old their picture was. False if they may send no input yet."""
    if (channel := seat.channel).phase != READY:
        return False
    if is_active:
        seat.active_at = now
    if view is not None:
        channel.view_lag = (ticks.frame + 1 - view) * ticks.frame_time - (ticks.next_frame - now)
    return True
