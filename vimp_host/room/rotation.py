"""Which map is played: the map timer, map votes and the change itself."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from vimp_host.game.defaults import YES_NO
from vimp_host.game.maps import build_map
from vimp_host.room.seat import Phase, Seat
from vimp_host.room.votes import Vote
from vimp_host.wire.codes import ChatCode, ServerPort

if TYPE_CHECKING:
    from vimp_host.room.machine import RoomMachine

MAP_VOTES = "mapChange"
_BY_USER, _BY_SYSTEM = "mapChangeByUser", "mapChangeBySystem"


class Rotation:
    def __init__(self, machine: "RoomMachine") -> None:
        self._machine = machine
        self._config = machine.setup.config
        self._window = 0
        self.names = list(machine.setup.maps)
        self.name = self._config.current_map or self.names[0]
        self.map = machine.setup.maps[self.name]
        machine.timers.define("map", self._time_up)
        machine.timers.define("change map", self._change_to_chosen)
        self._chosen = self.name

    def restart_timer(self) -> None:
        self._machine.timers.start("map", self._config.timers.map_time)

    def suggest(self, seat: Seat, name: str) -> None:
        if len(self._machine.roster.people) == 1:
            self.change(name)
        else:
            self._machine.votes.propose(Vote(_BY_USER, MAP_VOTES, [seat.name, name], YES_NO), seat)

    def on_result(self, vote: Vote, winner: str | None) -> None:
        post = self._machine.post
        if vote.name == _BY_USER:
            winner = vote.params[1] if winner == "Yes" else None
        if winner is not None:
            post.announce(ChatCode.VOTE_PASSED)
            post.announce(ChatCode.NEXT_MAP, winner)
            self._chosen = winner
            self._machine.timers.start("change map", self._config.timers.map_change_delay)
            return
        post.announce(ChatCode.VOTE_FAILED)
        if vote.name == _BY_SYSTEM:
            post.announce(ChatCode.CURRENT_MAP, self.name)
            self.restart_timer()

    def change(self, name: str) -> None:
        machine = self._machine
        machine.match.leave_map()
        machine.round.pause()
        machine.votes.reset()
        machine.timers.stop("change map")
        self.name, self.map = name, machine.setup.maps[name]
        for bot in list(machine.roster.bots):
            machine.roster.remove(bot)
        for seat in machine.roster.people:
            machine.roster.move(seat, self._config.spectator_team)
            machine.round.bench(seat)
            if seat.phase >= Phase.MAP:
                machine.broadcast.brief(seat, machine.round)
                machine.post.send(ServerPort.CLEAR, None, seat)
                machine.door.load_map(seat)
        machine.match.begin()
        machine.start_rhythm()
        machine.kicks.ping_all()

    def replace(self, data: Mapping[str, Any]) -> None:
        machine = self._machine
        self.map = build_map(data, self._config, machine.setup.assets)
        for seat in machine.roster.people:
            if seat.ready:
                machine.post.send(ServerPort.MAP_DATA, self.map.wire | {"resume": True}, seat)
            elif seat.phase >= Phase.MAP:
                machine.door.load_map(seat)
        machine.restart_round()

    def _change_to_chosen(self) -> None:
        self.change(self._chosen)

    def _time_up(self) -> None:
        machine = self._machine
        # Without `info`, a failed vote lets the match go on, as the protocol has it.
        if machine.setup.plugin.info or len(self.names) == 1:
            machine.match.end()
        if len(self.names) > 1:
            machine.votes.reset()
            machine.votes.propose(Vote(_BY_SYSTEM, MAP_VOTES, [], self._next_choices(), lists_options=True))

    def _next_choices(self) -> list[str]:
        count = self._config.maps_in_vote
        if len(self.names) <= count:
            return self.names
        start, self._window = self._window, (self._window + count) % len(self.names)
        return (self.names * 2)[start : start + count]

    def save(self) -> dict[str, Any]:
        replaced = self.map is not self._machine.setup.maps[self.name]
        return {
            "name": self.name,
            "window": self._window,
            "chosen": self._chosen,
            "replacement": self.map.terrain.data if replaced else None,
        }

    def load(self, saved: dict[str, Any]) -> None:
        setup = self._machine.setup
        self.name, self._window, self._chosen = saved["name"], saved["window"], saved["chosen"]
        data = saved["replacement"]
        self.map = build_map(data, self._config, setup.assets) if data else setup.maps[self.name]
