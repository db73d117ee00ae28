"""One whole match on the virtual clock, with its invariants checked and its traffic hashed."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from vimp_host.client.errors import BadFrame, ClientError
from vimp_host.errors import UserError
from vimp_host.game.setup import Setup
from vimp_host.room.events import Checkpointed, Mistaken, Notice, RoomSpec
from vimp_host.sim.checks.drift import Drift
from vimp_host.sim.checks.invariants import Breach, Invariants
from vimp_host.sim.checks.secrecy import Secrecy
from vimp_host.sim.crowd import Crowd
from vimp_host.sim.local import JournalMaker, LocalClient, LocalRoom
from vimp_host.sim.scenario import Scenario, Script
from vimp_host.wire.decode import DecodedFrame
from vimp_host.wire.table import PackError

_MAX_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class SimulationPlan:
    """With no scenario, `players` stock clients play, or one watches."""

    seconds: float
    seed: int = 1
    players: int = 0
    chaos: bool = False
    scenario: Scenario | None = None

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= _MAX_SECONDS:
            raise UserError(
                f"A simulation lasts more than 0 minutes and at most a week, not {self.seconds / 60:g}."
            )


@dataclass
class SimulationReport:
    hash: str = ""
    ticks: int = 0
    frames: int = 0
    rounds: int = 0
    bots: int = 0
    """How many were left at the end."""
    wins: dict[str, int] = field(default_factory=dict)
    team_scores: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """The invariants that this run could not judge, and why."""
    dumps: list[dict[str, Any]] = field(default_factory=list)


class Simulation:
    """`run` raises `Breach`, or the game's own exception. `report` then says how far it got."""

    def __init__(
        self,
        setup: Setup,
        plan: SimulationPlan,
        journal: JournalMaker | None = None,
        warn: Callable[[str], object] = lambda text: None,
    ) -> None:
        self._warn = warn
        self._warned: set[Mistaken] = set()
        self.report = SimulationReport()
        self._setup, self._plan, self._journal = setup, plan, journal
        self._invariants = Invariants(setup)
        self._secrecy = Secrecy(setup)
        self._drift = Drift(setup, plan.scenario.divergence if plan.scenario else None)
        self._digest = hashlib.blake2b(digest_size=16)
        self._last_frames: WeakKeyDictionary[LocalClient, int] = WeakKeyDictionary()
        self._room: LocalRoom | None = None

    def run(self, progress: Callable[[float], object] = lambda seconds: None) -> SimulationReport:
        plan = self._plan
        self._invariants.check_config()
        try:
            spec = RoomSpec(hosted=plan.chaos)
            self._room = room = LocalRoom(
                self._setup,
                plan.seed,
                spec,
                journal=self._journal,
                on_data=self._read,
                on_notice=self._note,
                on_frame=lambda seq: self._secrecy.note_frame(seq, room.machine, room.peers.values()),
            )
            self._play(room, progress)
            self._conclude(room)
        except PackError as error:
            raise Breach("finiteValues" if "finite" in str(error) else "fieldWidths", str(error)) from error
        except BadFrame as error:
            raise Breach("frameFormat", str(error)) from None
        except Exception as error:
            if self._room and not isinstance(error, Breach | ClientError):
                self._room.note_crash(error)
            raise
        finally:
            self._drift.close()
            if self._room:
                self.report.ticks = self._room.machine.tick
                self._room.shut()
        return self.report

    def _play(self, room: LocalRoom, progress: Callable[[float], object]) -> None:
        plan, scenario, clock = self._plan, self._plan.scenario, room.clock
        cast = Script(scenario, room) if scenario else Crowd(room, plan.players, plan.seed, chaos=plan.chaos)
        end, at_frame = round(plan.seconds * 1000, 6), False
        while True:
            cast.run()
            room.exchange()
            if clock.monotonic() >= end:
                break
            frame = room.machine.next_frame
            target = min(end, frame, cast.next_time)
            predicted = self._predicted_peer(room) if at_frame and target == frame else None
            if predicted:
                self._drift.before_frame(room.machine, predicted)
            room.advance_to(target)
            if predicted:
                self._drift.after_frame(room.machine, predicted)
            at_frame = target == frame
            self._invariants.check_room(room.machine, room.peers.values(), clock.monotonic())
            progress(clock.monotonic() / 1000)
        if isinstance(cast, Script):
            self.report.dumps = cast.dumps

    def _predicted_peer(self, room: LocalRoom) -> LocalClient | None:
        if self._plan.scenario and not self._plan.scenario.checks_drift:
            return None
        calm = (
            peer
            for peer in room.peers.values()
            if not (peer.lag or peer.down or peer.up or peer.stalled_until)
        )
        return next((peer for peer in calm if peer.session.ready and peer.session.knowledge.alive), None)

    def _conclude(self, room: LocalRoom) -> None:
        report, invariants, scenario = self.report, self._invariants, self._plan.scenario
        invariants.finish()
        self._drift.finish()
        if scenario and scenario.unused_snapshot_keys != "*":
            invariants.check_keys_used(scenario.unused_snapshot_keys)
        elif unused := invariants.unused_keys():
            report.skipped["snapshotKeysUsed"] = (
                f"no rows for {', '.join(unused)}, which this run does not demand"
            )
        if not self._drift.can_judge:
            report.skipped["predictionDrift"] = "too little of a client's own movement to judge"
        self._digest.update(room.machine.state_hash())
        report.hash, report.wins = self._digest.hexdigest(), invariants.wins
        if len(self._setup.teams) > 1:
            report.team_scores = dict(room.machine.room.scores)
        report.bots = sum(seat.is_bot for seat in room.machine.seats)
        report.scores = {s.name: s.score for s in room.machine.seats if s.team in self._setup.teams}

    def _read(self, peer: LocalClient, data: bytes, decoded: Any) -> None:
        self._digest.update(data)
        if isinstance(decoded, DecodedFrame):
            self.report.frames += 1
            self._invariants.check_frame(decoded, self._last_frames.get(peer, -1))
            self._secrecy.check(peer, decoded.seq)
            self._last_frames[peer] = decoded.seq
        else:
            self._invariants.note_message(*decoded)

    def _note(self, notice: Notice) -> None:
        if isinstance(notice, Checkpointed):
            self.report.rounds += 1
            self._invariants.note_round_start(self._room.clock.monotonic() if self._room else 0)
        elif isinstance(notice, Mistaken) and notice not in self._warned:
            self._warned.add(notice)
            self._warn(notice.text)


def check_determinism(setup: Setup, plan: SimulationPlan, first: SimulationReport) -> None:
    if Simulation(setup, plan).run().hash != first.hash:
        raise Breach(
            "determinism",
            "two runs of one seed differ; the game uses randomness other than `room.random`, the real time, "
            "a global variable or the order of a set",
        )
