"""The room itself: it builds the parts, takes events, and runs ticks and rounds on its clock."""

import hashlib
import struct
from typing import Any

from vimp_host.clock import Clock, TimerHandle
from vimp_host.errors import UserError
from vimp_host.game.game import Game
from vimp_host.game.room import Room
from vimp_host.game.setup import Setup
from vimp_host.room import checkpoint as checkpoints
from vimp_host.room import events
from vimp_host.room.actions import Actions
from vimp_host.room.api import RoomApi
from vimp_host.room.events import RoomSpec
from vimp_host.room.lifecycle import MatchLifecycle, PlayerLifecycle
from vimp_host.room.match import Chat, MatchRecord, Rotation, Scoreboard, Votes
from vimp_host.room.members import Admission, Handshake, Idleness, Kicks, Outbox, Owner, Roster, Seat, Teams
from vimp_host.room.play.inputs import Inputs
from vimp_host.room.play.round import Profiler, Round, Stage
from vimp_host.room.play.waiting import WaitingRoom
from vimp_host.room.play.watching import Eye
from vimp_host.room.requests import Requests
from vimp_host.room.summary import RoomSummary
from vimp_host.room.sync.filmer import Filmer
from vimp_host.room.sync.hud import Hud
from vimp_host.room.sync.replicator import FrameOutlet, Replicator
from vimp_host.room.timers import NamedTimers, Ticks
from vimp_host.wire.codes import CloseCode, GameCode
from vimp_host.wire.frame import fingerprint
from vimp_host.wire.inputs import AimInput, KeyInput, StickInput

_MAX_RESTARTS = 8


class RoomMachine:
    """A driver calls `handle` and moves the clock. A game's exception comes out of either.

    `strict` makes a number that its field cannot hold an error, as dev mode does. A room that is `filmed` has
    a `filmer`, which its driver may give each frame.
    """

    def __init__(
        self,
        setup: Setup,
        clock: Clock,
        outlet: FrameOutlet,
        spec: RoomSpec | None = None,
        checkpoint: bytes | None = None,
        *,
        strict: bool = False,
        filmed: bool = False,
    ) -> None:
        self.setup, self.clock, self.spec, self._outlet = setup, clock, spec or RoomSpec(), outlet
        self._closed = False
        self._profiler: Profiler | None = None
        self._build(setup, clock, outlet, self.spec, strict or setup.config.is_dev_mode)
        parts = self._ticks, self._stage, self._roster, self._outbox, self._hud
        self.filmer = Filmer(setup, clock, *parts) if filmed else None
        if checkpoint is None:
            self._ticks.start()
            self._timers.start("idle", setup.config.timers.idle_check_interval, repeats=True)
            self._rotation.restart_timer()
            checkpoint = self._checkpoint()
        else:
            self._restore(checkpoint)
        try:
            self._open_round(checkpoint)
            self._settle()
        except BaseException:
            self.close()
            raise

    def _build(self, setup: Setup, clock: Clock, outlet: FrameOutlet, spec: RoomSpec, strict: bool) -> None:
        config = setup.config
        self._timers = timers = NamedTimers(clock, self._settle)
        self._ticks = ticks = Ticks(config, timers)
        self._stage = stage = Stage()
        timers.define("tick", self._tick)
        timers.define("next round", lambda: setattr(stage, "restart_round", True))

        self._roster = roster = Roster(setup, clock)
        self._outbox = outbox = Outbox(outlet.send, roster)
        self._admission = admission = Admission(setup, spec, clock, roster)
        self._handshake = handshake = Handshake(setup, spec.guests, clock, roster, admission, outlet)
        self._kicks = kicks = Kicks(setup, clock, timers, roster, outbox, self._expel)
        self._idleness = Idleness(setup, spec.hosted, clock, timers, ticks, roster, outbox, self._expel)
        teams = Teams(setup, spec.bots, roster)
        owner = Owner(spec, admission.reserved_until, clock, timers, roster, outbox)

        scoreboard = Scoreboard(config, roster)
        self._match = match = MatchRecord(setup, spec.options, clock, roster, scoreboard, lambda: self.game)
        votes = Votes(setup, clock, timers, roster, outbox)
        self._rotation = rotation = Rotation(setup, timers, votes, outbox)
        chat = Chat(config, roster, outbox)

        self._inputs = Inputs(setup, clock, ticks, roster, stage, outbox)
        self._hud = hud = Hud(
            setup, clock, timers, stage, roster, teams, owner, match, rotation, scoreboard, votes
        )
        self._replicator = replicator = Replicator(setup, clock, stage, roster, outbox, hud, outlet, strict)

        self._matches = matches = MatchLifecycle(
            setup, clock, timers, ticks, stage, roster, outbox, teams, kicks,
            match, rotation, votes, scoreboard, replicator, outlet.notice,
        )  # fmt: skip
        self._players = players = PlayerLifecycle(
            setup, clock, timers, stage, roster, outbox, admission, handshake, owner,
            match, rotation, votes, chat, replicator, matches, outlet, self._settle,
        )  # fmt: skip
        actions = Actions(clock, stage, roster, outbox, replicator.sight_of)
        self._requests = Requests(
            setup, clock, stage, roster, outbox, handshake, owner, kicks,
            match, rotation, votes, chat, actions, players, matches, spec.hosted,
        )  # fmt: skip
        self.room: Room = RoomApi(
            setup, spec, clock, timers, stage, roster, outbox, owner, match, rotation,
            votes, scoreboard, chat, replicator.events, players, matches, outlet.notice,
        )  # fmt: skip
        # The names are the checkpoint's format.
        self._saved_parts: dict[str, Any] = {
            "roster": roster, "scoreboard": scoreboard, "votes": votes, "teams": teams,
            "rotation": rotation, "match": match, "host": owner, "door": handshake, "timers": timers,
            "admission": admission,
        }  # fmt: skip

    def handle(self, event: events.RoomEvent) -> None:
        if self._closed:
            return
        match event:
            case KeyInput():
                self._inputs.key(event)
            case AimInput():
                self._inputs.aim(event)
            case StickInput():
                self._inputs.tilt(event)
            case events.Receive():
                self._requests.receive(*event)
            case events.Connect():
                self._handshake.connect(*event)
            case events.Identify():
                self._handshake.identify(event)
            case events.Disconnect():
                self._players.disconnect(*event)
            case events.Resume():
                self._players.resume(event, self.spec.epoch)
            case events.Release() if seat := self._roster.by_conn.get(event.conn):
                self._stage.round.keyboard.release_all(seat)
            case events.Announce():
                self._outbox.say(event.text)
            case events.Kick() if seat := self._roster.by_number.get(event.seat):
                self._players.kick(seat, CloseCode(event.code))
            case events.Mute() if seat := self._roster.by_number.get(event.seat):
                seat.muted = event.muted
            case events.MuteNewcomer() if seat := self._roster.by_conn.get(event.conn):
                seat.muted = True
            case events.Restart() if self._match.over:
                self._matches.rematch()
            case events.Restart():
                self._stage.restart_round = True
            case events.Interrupt():
                self._matches.end(events.Upset.SHUTDOWN)
            case events.Shut():
                self._players.shut(CloseCode(event.code))
                self.close()
        self._settle()

    def heeded(self, event: events.Receive) -> events.RoomEvent | None:
        """None if it was sent to a port that is closed to its sender."""
        return self._requests.heeded(event)

    def close(self) -> None:
        self._closed = True
        self._ticks.follow(None)
        self._timers.stop_all()
        if hasattr(self._stage, "round"):
            self._stage.round.close()

    @property
    def tick(self) -> int:
        return self._ticks.count

    @property
    def rhythm(self) -> TimerHandle | None:
        """It changes whenever frames start to fall at other moments."""
        return self._ticks.timer

    @property
    def next_frame(self) -> float:
        return self._ticks.next_frame

    @property
    def asleep(self) -> bool:
        return not self._roster.people

    @property
    def connections(self) -> list[int]:
        return [*self._roster.by_conn, *self._handshake.pending]

    @property
    def seats(self) -> list[Seat]:
        """The live objects, like `game` and `room`: for tests and simulations. Others take a `summary`."""
        return self._roster.everybody

    @property
    def game(self) -> Game:
        return self._stage.round.game

    def summary(self, *, seats: bool = True) -> RoomSummary:
        """Without `seats` it only counts them, which is far cheaper."""
        match, groups = self._match, (self._roster.people, self._roster.bots)
        people, bots = (tuple(seat.summary() for seat in group) if seats else () for group in groups)
        rows = match.results["rows"] if match.results else None
        facts = self.tick, self._rotation.name, dict(match.options), rows, self._admission.awaits_creator
        phase = match.over, match.started_at >= self._stage.round.started_at
        return RoomSummary(*facts, *phase, len(groups[0]), len(groups[1]), people, bots)

    @property
    def in_results(self) -> bool:
        return self._match.over

    def eye_of(self, seat: Seat) -> Eye | None:
        return self._stage.round.watching.eye_of(seat)

    def state_hash(self) -> bytes:
        """The same for two rooms that have run alike, whatever their Unix time. See `HASH_VERSION`."""
        players = [(s.id, s.name, s.team, s.alive, sorted(s.stats.items())) for s in self.seats]
        _, words, _ = self.clock.random.getstate()
        digest = hashlib.blake2b(b"".join(map(fingerprint, self._replicator.hashed)), digest_size=8)
        digest.update(repr((self.tick, self._rotation.name, players)).encode())
        digest.update(struct.pack(f">{len(words)}I", *words))
        return digest.digest()

    def profile(self, profiler: Profiler) -> None:
        """Times the game's hooks, `move`, its timers and physics from now on. Other rooms pay nothing."""
        self._profiler = profiler
        self._stage.round.profile(profiler)

    def _tick(self) -> None:
        ticks = self._ticks
        ticks.count_one()
        self._stage.round.step()
        if ticks.at_frame:
            self._stage.round.end_frame()
            ticks.frame = (ticks.frame + 1) % 2**32
            for seat in self._replicator.send_frame(ticks.frame):
                self._players.expel(seat, CloseCode.NEEDS_SYNC)
            self._kicks.ping_newcomers()
            self._idleness.on_frame()

    def _settle(self) -> None:
        """Ends every event and timer. Rounds start only here, so no checkpoint holds work half done."""
        stage = self._stage
        if self._closed or not (stage.restart_round or stage.end_match or stage.round.role_changed):
            return
        for _ in range(_MAX_RESTARTS):
            if stage.end_match:
                self._matches.end()
            restarting, stage.restart_round, stage.end_match = stage.restart_round, False, False
            if not restarting or self._match.over:
                self._replicator.send_changed_roles()
                return
            stage.round.close()
            self._open_round(self._checkpoint())
        raise UserError("The game restarts the round as soon as it starts, again and again")

    def _expel(self, seat: Seat, code: CloseCode) -> None:
        self._players.expel(seat, code)

    def _checkpoint(self) -> bytes:
        self._matches.prepare_round()
        checkpoints.check_keep(self._match.keep)
        saved = {"time": self.clock.monotonic(), "seed": self.clock.random.getrandbits(63)}
        saved |= {"tick": self._ticks.count, "frame": self._ticks.frame, "data": self._stage.data}
        return checkpoints.pack(saved | {name: part.save() for name, part in self._saved_parts.items()})

    def _restore(self, checkpoint: bytes) -> None:
        saved = checkpoints.unpack(checkpoint)
        self._timers.stop_all()
        self.clock.set_to(saved["time"])
        for name, part in self._saved_parts.items():
            part.load(saved[name])
        ticks = self._ticks
        ticks.count, ticks.frame = saved["tick"], saved["frame"]
        ticks.follow(self._timers.get("tick"))

    def _open_round(self, checkpoint: bytes) -> None:
        self._outlet.notice(events.Checkpointed(checkpoint))
        # The round runs on what was stored, not on what it was stored from, exactly as a replay will.
        saved, map = checkpoints.unpack(checkpoint), self._rotation.map
        self.clock.random.seed(saved["seed"])
        self._match.keep, self._stage.data = saved["match"]["keep"], saved["data"]
        for seat, state in zip(self.seats, saved["roster"]["seats"], strict=True):
            seat.state, seat.data = state["state"], state["data"]

        needed = self._match.waiting and self.setup.config.waiting_room
        waiting = WaitingRoom(needed, self._matches.stop_waiting) if needed else None
        round = Round(self.setup, map, self.clock, self._roster, self.room, self._settle, waiting)
        self._stage.round = round
        self._replicator.start_round(map)
        if not waiting:
            self.room.sound("roundStart")
            self.room.banner(GameCode.ROUND_START)
        round.start()
        if self._profiler:
            round.profile(self._profiler)
