"""Takes down what a room shows, frame by frame, as data that can be watched without the game.

The world is one more client's stream of `vimp.sync`, so its rows are encoded already.
"""

from collections import deque
from contextlib import suppress
from enum import IntEnum
from typing import Any

import msgpack

from vimp_host.clock import Clock
from vimp_host.errors import UserError
from vimp_host.game.entity import Entity
from vimp_host.game.setup import Setup
from vimp_host.room.match import ScoreTable
from vimp_host.room.members import Outbox, Roster, Seat
from vimp_host.room.play.round import Round, Stage
from vimp_host.room.sync.data import Copy, DataSync
from vimp_host.room.sync.hud import Hud
from vimp_host.room.sync.interest import Interest, Sight
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.sync_viewer import SyncViewer
from vimp_host.room.sync.views import Views
from vimp_host.room.timers import Ticks
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.patches import diff
from vimp_host.wire.sync import pack_view

KEY_INTERVAL = 10_000
_BOTS_LOOK_EVERY = 10
_NEWS = ("roster", "map", "scores", "results", "caption")
_HEARD = (ServerPort.CHAT_DATA, ServerPort.GAME_INFORM_DATA, ServerPort.SOUND_DATA)
_NO_CAMERA = pack_view(None, 1, False, False, None, None)
_NO_DATA = Copy()


class Depth(IntEnum):
    """How much a shot holds."""

    CHANGES = 0
    KEY = 1
    """All but the map."""
    ROUND = 2


class Filmer:
    """It only reads the parts that it is given."""

    def __init__(
        self, setup: Setup, clock: Clock, ticks: Ticks, stage: Stage, roster: Roster, outbox: Outbox, hud: Hud
    ) -> None:
        self._setup, self._clock, self._ticks, self._stage = setup, clock, ticks, stage
        self._roster, self._hud = roster, hud
        self._pack = msgpack.Packer(default=float, unicode_errors="replace").pack
        self._copy = DataSync(outbox, lambda problem: None).copy
        self._placed = {key for key, it in setup.schema.blocks.items() if {"x", "y"} <= it.positions.keys()}
        self._viewer = SyncViewer()
        self._round: Round | None = None
        self._next_key = 0.0
        self._said: deque[tuple[int, Any, int | None]] = deque(maxlen=4096)
        self._forget()
        outbox.listener = self._hear

    def start_over(self) -> None:
        """The next shot needs none before it."""
        self._round = None

    def shoot(self, snapshot: Snapshot, views: Views) -> tuple[Depth, bytes]:
        now, round, depth = self._clock.monotonic(), self._stage.round, Depth.CHANGES
        shot: dict[str, Any] = {}
        if round is not self._round:
            self._round, self._interest = round, Interest(self._setup, self._roster, round)
            self._secretive = [it for it in round.scene.groups_of(Entity) if it.block.has_secrets]
            names = (name for name, it in self._setup.maps.items() if it.message is round.map.message)
            depth, shot["map"] = Depth.ROUND, next(names, None) or round.map.message.json
        if depth or now >= self._next_key:
            depth, self._next_key = depth or Depth.KEY, now + KEY_INTERVAL
            self._forget()
        if self._secretive:
            self._viewer.sight = self._interest.unlimited(snapshot)
        frame = b"".join(self._viewer.write(snapshot, _NO_CAMERA, compact=False, behind=False) or ())
        self._note_hud(shot)
        self._note_players(shot)
        self._note_data(shot)
        self._note_secrets(shot, snapshot, views)
        if snapshot.jumps:
            shot["jumps"] = {key: [*ids] for key, ids in snapshot.jumps.items()}
        if self._said:
            shot["said"] = [*self._said]
            self._said.clear()
        return depth, self._pack((now, self._ticks.count, depth, frame, shot))

    def _forget(self) -> None:
        self._viewer.clear()
        self._held: dict[str, Any] = {}
        self._revision = -1
        self._scores: ScoreTable | None = None
        self._news: dict[str, Any] = {}
        self._eyes: dict[int, Any] = {}
        self._panels: dict[int, Any] = {}
        self._sights: dict[int, Any] = {}
        self._data: dict[int | str, Copy] = {}
        self._frames = 0

    def _hear(self, port: ServerPort, payload: Any, to: Seat | None) -> None:
        if port in _HEARD:
            self._said.append((port, payload, to.number if to else None))

    def _note(self, shot: dict[str, Any], name: str, value: Any) -> None:
        if value != self._held.get(name):
            shot[name] = self._held[name] = value

    def _note_hud(self, shot: dict[str, Any]) -> None:
        self._note(shot, "clock", self._hud.time_cell())
        if (scores := self._hud.scores()) is not self._scores:
            shot["scores"], self._scores = scores.changes_since(self._scores), scores
        news, held = self._hud.news(), self._news
        if changed := {key: news[key] for key in _NEWS if key not in held or news[key] != held[key]}:
            shot["news"] = changed
        self._news = news

    def _note_players(self, shot: dict[str, Any]) -> None:
        if self._revision != self._roster.revision:
            self._revision, teams = self._roster.revision, self._setup.teams
            self._players = [seat for seat in self._roster.everybody if seat.team in teams]
            self._note(shot, "players", [(s.number, s.id, s.name, s.team, s.is_bot) for s in self._players])
        eyes, panels, placed = self._eyes, self._panels, self._placed
        for seat in self._players:
            number, camera = seat.number, seat.camera
            if seat.alive and camera.target is None and seat.actor_key in placed:
                eye: Any = seat.id, camera.zoom, seat.actor_key
            else:
                eye = self._eye_of(seat)
            if eye != eyes.get(number):
                shot.setdefault("eyes", {})[number] = eyes[number] = eye
            if (seat.alive, seat.weapon, seat.panel) != panels.get(number):
                panels[number] = seat.alive, seat.weapon, {**seat.panel}
                with suppress(UserError):  # Nothing else ever looks at a bot's panel.
                    shot.setdefault("panels", {})[number] = seat.alive, self._hud.panel(seat)

    def _eye_of(self, seat: Seat) -> tuple[Any, ...] | None:
        if not (eye := self._stage.round.watching.eye_of(seat)):
            return None
        owner = eye.seat
        if owner.actor and owner.camera.target is None and owner.actor_key in self._placed:
            return owner.id, eye.zoom, owner.actor_key
        return owner.id, eye.zoom, eye.x, eye.y

    def _note_data(self, shot: dict[str, Any]) -> None:
        stage, held = self._stage, self._data
        wholes: dict[int | str, Any] = {
            it.number: it.data for it in self._players if it.data or it.number in held
        }
        if stage.data or "room" in held:
            wholes["room"] = stage.data
        for name, whole in wholes.items():
            old = held.get(name, _NO_DATA)
            if (new := self._copy(whole, old, "data")) is not old:
                shot.setdefault("data", {})[name], held[name] = diff(old.plain, new.plain), new
        if (walls := stage.round.terrain.changes) != (known := held.get("walls", _NO_DATA).plain):
            shot.setdefault("data", {})["walls"], held["walls"] = diff(known, walls), Copy(plain={**walls})

    def _note_secrets(self, shot: dict[str, Any], snapshot: Snapshot, views: Views) -> None:
        """What it takes to show one player's view. A bare rectangle needs only their camera."""
        if self._secretive:
            live: dict[str, Any] = {group.block.key: group.live.items() for group in self._secretive}
            owners = {key: {id: it.player.number for id, it in live[key] if it.player} for key in live}
            self._note(shot, "owners", owners)
        if snapshot.addressed:
            shot["to"] = {
                key: {
                    event: [it.number for it in self._players if it.number in to]
                    for event, to in some.items()
                }
                for key, some in snapshot.addressed.items()
            }
        if not ((view := self._setup.plugin.view) and (view.walls or view.sees)):
            return
        for conn, viewer, _ in views:
            self._note_sight(shot, self._roster.by_conn[conn], viewer.sight, ())
        # The room itself never asks what somebody with no client sees, so this would be dear at every frame.
        watched = {conn for conn, _, _ in views}
        others = [seat for seat in self._players if seat.channel.conn not in watched]
        if others and self._frames % _BOTS_LOOK_EVERY == 0:
            with suppress(Exception):  # Recording must not make a game fail.
                interest = Interest(self._setup, self._roster, self._stage.round)
                for seat, sight in zip(others, interest.sights(snapshot, others), strict=True):
                    self._note_sight(shot, seat, sight, snapshot.events)
        self._frames += 1

    def _note_sight(self, shot: dict[str, Any], seat: Seat, sight: Sight, left_out: Any) -> None:
        ids = {key: sorted(some) for key, some in sight.ids.items() if key not in left_out}
        if ids != self._sights.get(seat.number):
            shot.setdefault("sights", {})[seat.number] = self._sights[seat.number] = ids
