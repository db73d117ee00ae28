"""A replay as a browser sees it: the messages for an onlooker who has no seat, and so changes nothing."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from vimp_host.game.setup import Setup
from vimp_host.room.events import Checkpointed, Notice
from vimp_host.room.machine import RoomMachine
from vimp_host.room.seat import Seat
from vimp_host.settings.layers import deep_merge
from vimp_host.sim.records import Kind, Recording
from vimp_host.sim.replay import BadRecording, Diverged, Replay
from vimp_host.wire.codes import SNAPSHOT_FORMAT_VERSION, ServerPort
from vimp_host.wire.frame import Frame, Packer
from vimp_host.wire.header import pack_stamp, pack_view
from vimp_host.wire.messages import Message

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
_SEEK_SLICE = 3000
_RELAYED = (ServerPort.CHAT_DATA, ServerPort.GAME_INFORM_DATA)
# At a quarter of the speed, frames are further apart than a live page's delay.
_SLOW_MOTION = {"interpolation": {"delay": 150}}


class Outline:
    """Where a recording's rounds are, from one pass over the file."""

    def __init__(self, recording: Recording) -> None:
        self.times: list[float] = []
        self.offsets: list[int] = []
        self.end = 0.0
        for record, offset in recording.records():
            self.end = record.time
            if record.kind == Kind.CHECKPOINT:
                self.times.append(record.time)
                self.offsets.append(offset)
        if not self.times:
            raise BadRecording(f"{recording.path} is cut short or damaged before its first round.")


class Viewer(Replay):
    """`obey` takes the page's requests, and `play` gives what to send it. Times are in milliseconds."""

    def __init__(self, recording: Recording, setup: Setup, outline: Outline) -> None:
        super().__init__(recording, setup)
        self._outline = outline
        self._packer = Packer(setup.schema, lambda key, field: None)
        self._out: list[Message | bytes] = [
            Message(ServerPort.CONFIG_DATA, deep_merge(setup.client, _SLOW_MOTION))
        ]
        self._told: dict[int, Any] = {}
        self._speed: float = 1
        self._paused = self._broken = False
        self._target: float | None = outline.times[0]
        self._followed: int | None = None
        self._camera = (0.0, 0.0)
        self._problem: str | None = None
        self._time_left = "t"
        self._new_scene = self._jump = True
        self._map: object = None
        self._wall = self._played_from = 0.0
        self._last_seq = self._sent = 0

    def obey(self, request: object) -> None:
        start, end = self._outline.times[0], self._outline.end
        match request:
            case {"seek": int(time) | float(time)}:
                self._target = min(max(start + time, start), end)
            case {"speed": int(speed) | float(speed)} if speed in SPEEDS:
                self._speed = speed
            case {"paused": bool(paused)}:
                self._paused = paused
                if not paused and (self.ended or self._broken):
                    self._target = start
            case {"follow": int(seat)}:
                self._followed, self._jump = seat, True

    def play(self, wall: float) -> list[Message | bytes]:
        """Runs for the real time since the last call."""
        elapsed = min(wall - self._wall, 250)
        self._wall, self._played_from = wall - elapsed, self.clock.monotonic()
        try:
            if self._target is not None:
                self._seek(self._target)
            elif not self._paused:
                self.run_to(self._played_from + elapsed * self._speed)
                self._paused = self.ended
        except Diverged as error:
            self._problem = (
                self._problem or f"This differs from the recorded match, from tick {error.tick} on."
            )
        except Exception as error:
            self._problem = f"The game crashed at tick {self.tick}. {type(error).__name__}: {error}"
            self._paused, self._broken, self._target = True, True, None
        self._wall = wall
        if self._jump and self._target is None and not self._broken and self.machine:
            hot = [block for block in self._picture(self.machine) if self.setup.schema.blocks[block[0]].hot]
            self._show(self.machine, self._packer.pack(0, 0, hot), wall)
        out, self._out = self._out, []
        return out

    def status(self) -> dict[str, Any]:
        start = self._outline.times[0]
        seats = self.machine.seats if self.machine else []
        return {
            "time": round((self.clock.monotonic() if self._target is None else self._target) - start, -1),
            "length": self._outline.end - start,
            "tick": self.tick,
            "rounds": [time - start for time in self._outline.times[-500:]],
            "paused": self._paused,
            "seeking": self._target is not None,
            "speed": self._speed,
            "speeds": SPEEDS,
            "players": [[seat.seat, seat.name] for seat in seats if seat.team in self.setup.teams],
            "following": self._followed,
            "problem": self._problem,
        }

    # The outlet

    def send(self, conn: int, message: Message) -> None:
        if message.port == ServerPort.PANEL_DATA:
            cells: Any = message.payload
            self._time_left = next((cell for cell in cells if cell.startswith("t:")), self._time_left)
        elif self.machine and self._target is None and message.port in (*_RELAYED, ServerPort.SOUND_DATA):
            followed = self._followed_seat(self.machine)
            own = followed is not None and followed.conn == conn
            # A bot gets no messages, so somebody else's stand in.
            stand_in = not (followed and followed.conn is not None) and self.machine.roster.audience[:1]
            if own or (stand_in and stand_in[0].conn == conn and message.port in _RELAYED):
                self._out.append(message)

    def frame(self, frame: Frame, views: Sequence[tuple[int, bytes]]) -> None:
        is_shared, self._last_seq = frame.seq != self._last_seq, frame.seq
        if is_shared and self.machine and self._target is None:
            self._show(
                self.machine, frame, self._wall + (self.clock.monotonic() - self._played_from) / self._speed
            )

    def notice(self, notice: Notice) -> None:
        super().notice(notice)
        if isinstance(notice, Checkpointed):
            self._new_scene = True

    def _seek(self, target: float) -> None:
        """One slice of the way, so that a later request can take over."""
        outline, now = self._outline, self.clock.monotonic()
        index = bisect_right(outline.times, target) - 1
        if self._broken or not self.machine or not outline.times[index] <= now <= target:
            self._broken, self._problem, self._last_seq = False, None, -1
            self.start(outline.offsets[index])
        self.run_to(min(target, self.clock.monotonic() + _SEEK_SLICE))
        if self.machine and (self.ended or self.clock.monotonic() >= round(target, 6)):
            # Frames carry changes since the last one, so the scene is taken at a frame.
            self.run_to(self.machine.next_frame)
            self._target, self._new_scene, self._jump, self._map = None, True, True, None

    def _picture(self, machine: RoomMachine) -> list[tuple[str, list[Any]]]:
        return machine.round.world.changes_since({})

    def _followed_seat(self, machine: RoomMachine) -> Seat | None:
        seat = next((seat for seat in machine.seats if seat.seat == self._followed), None)
        if seat is None and (seat := next((seat for seat in machine.seats if seat.alive), None)):
            self._followed, self._jump = seat.seat, True
        return seat

    def _show(self, machine: RoomMachine, frame: Frame, stamp: float) -> None:
        if self._new_scene:
            self._set_scene(machine, stamp)
        seat = self._followed_seat(machine)
        if seat and seat.actor:
            self._camera = (seat.actor.x, seat.actor.y)
        elif seat and seat.last_place != (0, 0):
            self._camera = seat.last_place
        self._sent += 1
        view = pack_view(self._camera, self._jump)
        self._out.append(pack_stamp(SNAPSHOT_FORMAT_VERSION, self._sent, stamp) + view + frame.body)
        self._jump = False

        roster = machine.roster_rows()
        scores = machine.scoreboard.rival_scores(self.setup.teams)
        news = {"roster": roster, "you": seat and seat.id, "map": machine.map_name, "scores": scores}
        self._tell(ServerPort.ROOM_DATA, news)
        self._tell(ServerPort.STAT_DATA, machine.scoreboard.table().whole())
        self._tell(
            ServerPort.PANEL_DATA, [self._time_left, *(machine.round.panel.whole(seat) if seat else ())]
        )

    def _set_scene(self, machine: RoomMachine, stamp: float) -> None:
        self._new_scene, self._jump = False, True
        if machine.round.map is not self._map:
            self._map = machine.round.map
            self._out.append(machine.round.map.message)
        self._out.append(Message(ServerPort.CLEAR))
        snapshot = self._packer.snapshot(self._picture(machine))
        self._out.append(Message(ServerPort.FIRST_SHOT_DATA, [snapshot, 0, stamp, 0]))

    def _tell(self, port: ServerPort, payload: Any) -> None:
        if self._told.get(port) != payload:
            self._told[port] = payload
            self._out.append(Message(port, payload))
