"""Team places, and the bots that fill those that people leave free."""

import copy
from typing import TYPE_CHECKING, Any

from vimp_host.room.roster import MAX_SEATS
from vimp_host.room.seat import Seat

if TYPE_CHECKING:
    from vimp_host.room.machine import RoomMachine


class Teams:
    def __init__(self, machine: "RoomMachine") -> None:
        self._machine = machine
        self._roster = machine.roster
        bots = machine.spec.bots
        self.wanted_bots = machine.setup.config.scripted.count if bots is None else bots
        self._bots_team: str | None = None

    def move(self, seat: Seat, team: str) -> bool:
        machine = self._machine
        if team == seat.team:
            return True
        if team not in machine.setup.teams:
            machine.match.withdraw(seat)
            machine.round.bench(seat)
            seat.stats["status"] = ""
        elif self._free_places(team) > 0 or self.drop_bot(team):
            machine.match.enrol(seat, team)
        else:
            return False
        self._roster.move(seat, team)
        return True

    def drop_bot(self, team: str | None = None) -> bool:
        bots = [bot for bot in reversed(self._roster.bots) if team in (None, bot.team)]
        if bots:
            self._machine.remove(min(bots, key=lambda bot: bot.alive))
        return bool(bots)

    def set_bots(self, count: int, team: str | None) -> None:
        wanted = max(0, min(count, MAX_SEATS)), team
        if wanted != (self.wanted_bots, self._bots_team):
            self.wanted_bots, self._bots_team = wanted
            self._machine.restart_round()

    def fill(self) -> None:
        """Between rounds, brings the bots to their wanted number and spreads them to even out the teams."""
        roster, spectators = self._roster, self._machine.setup.config.spectator_team
        teams = [self._bots_team] if self._bots_team else self._machine.setup.teams
        for bot in roster.bots[self.wanted_bots :]:
            roster.remove(bot)
        while len(roster.bots) < self.wanted_bots and len(roster.by_seat) < MAX_SEATS:
            self._add_bot(spectators)

        sizes = {team: sum(seat.team == team for seat in roster.people) for team in teams}
        places = dict(sizes)
        for _ in roster.bots:
            if open_teams := [team for team in teams if places[team] < self._capacity(team)]:
                places[min(open_teams, key=places.__getitem__)] += 1
        # Bots that can stay where they are choose first.
        movers = []
        for bot in roster.bots:
            if sizes.get(bot.team, 0) < places.get(bot.team, 0):
                sizes[bot.team] += 1
            else:
                movers.append(bot)
        for bot in movers:
            if open_teams := [team for team in teams if sizes[team] < places[team]]:
                team = min(open_teams, key=sizes.__getitem__)
                sizes[team] += 1
                roster.move(bot, team)
                self._machine.match.enrol(bot, team)
            else:
                roster.remove(bot)

    def _add_bot(self, team: str) -> None:
        setup = self._machine.setup
        scripted = setup.config.scripted
        taken = {seat.name for seat in self._roster.everybody}
        names = (f"{scripted.name_prefix}{number}" for number in range(1, MAX_SEATS + 2))
        bot = self._roster.add(next(name for name in names if name not in taken), team, is_bot=True)
        bot.form = {field["name"]: field.get("value") for field in setup.auth["params"]}
        if scripted.default_model:
            bot.form["model"] = scripted.default_model
        bot.state = copy.deepcopy(setup.config.player_state.default_state)
        self._machine.scoreboard.reset_row(bot)

    def _capacity(self, team: str) -> int:
        return len(self._machine.rotation.map.spawns[team])

    def _free_places(self, team: str) -> int:
        return self._capacity(team) - len(self._roster.members(team))

    def save(self) -> list[Any]:
        return [self.wanted_bots, self._bots_team]

    def load(self, saved: list[Any]) -> None:
        self.wanted_bots, self._bots_team = saved
