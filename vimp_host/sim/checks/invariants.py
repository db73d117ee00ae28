"""What must hold in any match of any game, checked on what clients decode."""

import math
from collections.abc import Collection
from typing import Any

from vimp_host.client.knowledge import find
from vimp_host.errors import UserError
from vimp_host.game.entity import Entity, key_of, may_be_unseen
from vimp_host.game.projectile import Projectile
from vimp_host.game.setup import Setup
from vimp_host.room.machine import RoomMachine
from vimp_host.sim.local import LocalClient
from vimp_host.wire.codes import GameCode, ServerPort
from vimp_host.wire.decode import DecodedFrame

NAMES = (
    "finiteValues",
    "snapshotKeysUsed",
    "fieldWidths",
    "frameFormat",
    "panelContract",
    "renderCoverage",
    "keyBindings",
    "predictionDrift",
    "roundLifecycle",
    "actorLeak",
    "hiddenState",
    "determinism",
)
_PATIENCE = 30_000
_AUDIT_INTERVAL = 500


class Breach(UserError):
    def __init__(self, invariant: str, detail: str) -> None:
        super().__init__(f"{invariant}: {detail}")
        self.invariant = invariant


class Invariants:
    def __init__(self, setup: Setup) -> None:
        self.used_keys: set[str] = set()
        self.wins: dict[str, int] = {}
        self._setup = setup
        self._patience = setup.config.timers.round_restart_delay + _PATIENCE
        self._announced: list[Any] | None = None
        self._round_ended_at: float | None = None
        self._lively_at = 0.0
        self._next_audit = 0.0
        self._ghosts: set[tuple[int | None, str, int]] = set()
        self._linkless_since: dict[int, float] = {}

    def check_config(self) -> None:
        config, modules = self._setup.config, self._setup.client["modules"]
        cells = [field.get("name") for field in find(modules, "panel", "fields") or ()]
        for name, field in config.panel.fields.items():
            shown_as = find(modules, "panel", "keys", field.key)
            if not shown_as or not (shown_as in cells or self._has_script):
                raise Breach("panelContract", f"the panel field {name!r} has no cell in the client config")
        dead, living = ((find(modules, "controls", "keySetList", n) or {}).values() for n in (0, 1))
        keys_of_dead = [name for name, key in self._setup.keys.items() if key.when == "dead"]
        bound = [*living, *(name for name in dead if name in keys_of_dead)]
        for key in config.player_keys:
            if key not in bound:
                raise Breach("keyBindings", f"no button in the client config presses the key {key!r}")
        known = config.key_names
        for key in (key for key in bound if key not in known):
            raise Breach(
                "keyBindings", f"the client config uses the key {key!r}, which the game does not have"
            )

    def check_frame(self, frame: DecodedFrame, previous: int) -> None:
        if frame.seq <= previous:
            raise Breach("frameFormat", f"frame {frame.seq} came after frame {previous}")
        self._note_keys(frame.snapshot)

    def note_message(self, port: int, payload: Any) -> None:
        if port == ServerPort.FIRST_SHOT_DATA:
            self._note_keys(payload[0])
        elif port == ServerPort.GAME_INFORM_DATA and payload[0] in (GameCode.WINNER_TEAM, GameCode.GAME_OVER):
            self._announced = payload

    def note_round_start(self, now: float) -> None:
        self._count_win()
        self._round_ended_at, self._lively_at = None, now

    def check_room(self, machine: RoomMachine, peers: Collection[LocalClient], now: float) -> None:
        if self._announced and self._round_ended_at is None:
            self._round_ended_at = now
        if now >= self._next_audit:
            self._next_audit = now + _AUDIT_INTERVAL
            self._check_numbers(machine)
            self._check_rounds(machine, now)
            self._check_seats(machine, peers, now)
            self._check_actors(machine, peers)

    def check_keys_used(self, exempt: Collection[str]) -> None:
        for key in self.unused_keys():
            if key not in exempt:
                raise Breach(
                    "snapshotKeysUsed",
                    f"{key!r} never had a row; list it in unusedSnapshotKeys if that is meant",
                )

    def unused_keys(self) -> list[str]:
        """The crates' key is left out, as every game is given one."""
        blocks = self._setup.schema.blocks
        return [key for key in blocks if key not in self.used_keys and blocks[key].kind != "indexedNoNull8"]

    def finish(self) -> None:
        self._count_win()

    @property
    def _has_script(self) -> bool:
        return bool(self._setup.client["game"]["script"])

    def _count_win(self) -> None:
        if self._announced:
            winner = str(find(self._announced, 1, 0) or "nobody")
            self.wins[winner] = self.wins.get(winner, 0) + 1
        self._announced = None

    def _note_keys(self, snapshot: dict[str, Any]) -> None:
        for key in [key for key in snapshot if key not in self.used_keys and snapshot[key]]:
            self.used_keys.add(key)
            is_crates = self._setup.schema.blocks[key].kind == "indexedNoNull8"
            is_unseen = any(key_of(kind) == key and may_be_unseen(kind) for kind in self._setup.kinds)
            if not (is_crates or is_unseen or self._has_script or key in self._setup.client["looks"]):
                raise Breach(
                    "renderCoverage", f"{key!r} is sent, but it has no look and the game no client.js"
                )

    def _check_numbers(self, machine: RoomMachine) -> None:
        """Rows are checked as they are packed. A player block is not, as it may never raise."""
        for seat in machine.seats:
            for name in self._setup.state_fields(type(seat.actor)) if seat.actor else ():
                if not math.isfinite(value := getattr(seat.actor, name)):
                    raise Breach("finiteValues", f"{seat.name}'s actor has {name} = {value}")

    def _check_rounds(self, machine: RoomMachine, now: float) -> None:
        playing = [seat for seat in machine.seats if seat.team in self._setup.teams]
        if machine.in_results:
            self._round_ended_at = None
        if machine.in_results or not playing or any(seat.alive for seat in playing):
            self._lively_at = now
        seconds = f"{self._patience / 1000:g} seconds"
        if self._round_ended_at is not None and now - self._round_ended_at > self._patience:
            raise Breach("roundLifecycle", f"a round's end was announced, and no round began in {seconds}")
        if now - self._lively_at > self._patience:
            raise Breach("roundLifecycle", f"nobody on a playing team has been alive for {seconds}")

    def _check_seats(self, machine: RoomMachine, peers: Collection[LocalClient], now: float) -> None:
        linked = {peer.conn for peer in peers}
        linkless = [seat for seat in machine.seats if not seat.is_bot and seat.channel.conn not in linked]
        self._linkless_since = {seat.number: self._linkless_since.get(seat.number, now) for seat in linkless}
        # A hand-over starts the grace again, and a resume may come and go between two audits.
        patience = 3 * self._setup.config.timers.resume_grace + _PATIENCE
        for seat in linkless:
            if now - self._linkless_since[seat.number] > patience:
                raise Breach(
                    "roundLifecycle", f"{seat.name} still has a seat, long after the connection ended"
                )

    def _check_actors(self, machine: RoomMachine, peers: Collection[LocalClient]) -> None:
        seats, entities = machine.seats, machine.room.all(Entity)
        for entity in entities:
            owns_secrets = self._setup.schema.blocks[key_of(type(entity))].has_secrets
            if (
                entity.player
                and not (owns_secrets or isinstance(entity, Projectile))
                and (entity.player.actor is not entity or entity.player not in seats)
            ):
                raise Breach(
                    "actorLeak",
                    f"{entity.player.name} has lost a {type(entity).__name__}, which is still there",
                )
        for seat in seats:
            if seat.alive and seat.actor_key and (seat.actor is None or seat.actor.id != seat.id):
                raise Breach("actorLeak", f"{seat.name} is alive and has no actor in the room")
        real = {(key_of(type(entity)), entity.id) for entity in entities}
        blocks = self._setup.schema.blocks
        ghosts = {
            (peer.conn, key, number)
            for peer in peers
            if peer.session.ready and not (peer.down or peer.up)
            for key, rows in peer.session.knowledge.rows.items()
            if blocks[key].kind != "indexedNoNull8"
            for number in rows
            if (key, number) not in real
        }
        # One that has only just gone is still to be announced.
        if lasting := ghosts & self._ghosts:
            _, key, number = min(lasting)
            raise Breach("actorLeak", f"a client still shows {key} {number}, which has left the room")
        self._ghosts = ghosts
