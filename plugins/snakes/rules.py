"""Scoring: the longest snake of the match wins, and every life is an entry on the leaderboards."""

from vimp_host import Player, Respawn

from .entities import START_LENGTH

KILL_POINTS = 10
# Places in the client's gameInform.list.
CRASHED, CAUGHT, RECORD = 3, 4, 5


class Longest(Respawn):
    def start(self) -> None:
        self._peaks: dict[Player, int] = {}
        self.room.every(0.1, self._tally_all)
        super().start()

    def enter(self, player: Player) -> None:
        super().enter(player)
        self._peaks[player] = START_LENGTH
        self._tally(player)

    def on_death(self, victim: Player, killer: Player | None) -> None:
        room = self.room
        self._tally(victim)
        room.record(victim, "deaths", 1)
        room.save(victim)
        if killer:
            room.record(killer, "kills", 1)
            killer.rank += KILL_POINTS
            room.sound("frag", to=killer)
            room.inform(CAUGHT, victim.name, to=killer)
        peak = self._peaks[victim]
        room.inform(RECORD if START_LENGTH < peak == victim.state["best"] else CRASHED, peak, to=victim)
        room.after(self.delay, self._again, victim)

    def on_leave(self, player: Player) -> None:
        self._peaks.pop(player, None)

    def _again(self, player: Player) -> None:
        if not player.alive and player.team in self.room.teams:
            self.enter(player)

    def _tally_all(self) -> None:
        for player in self._peaks:
            if player.alive:
                self._tally(player)

    def _tally(self, player: Player) -> None:
        """Only a new peak earns rank, so boosting length away and eating it back earns nothing."""
        peak = max(self._peaks[player], player.panel["length"])
        player.rank += peak - self._peaks[player]
        self._peaks[player] = peak
        player.score = max(player.score, peak)
        player.panel["best"] = player.state["best"] = max(player.state.get("best", 0), peak)
