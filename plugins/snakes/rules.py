"""Scoring: the longest snake of the match wins, and every life is an entry on the leaderboards."""

from vimp_host import Player, Respawn

from .entities import START_LENGTH

KILL_POINTS = 10


class Longest(Respawn):
    def start(self) -> None:
        super().start()
        self.room.every(0.1, self._tally_all)

    def score_kill(self, victim: Player, killer: Player) -> None:
        self.room.record(killer, "kills", 1)
        killer.rank += KILL_POINTS
        self.room.banner(f"You caught {victim.name}", to=killer)

    def on_death(self, victim: Player, killer: Player | None) -> None:
        super().on_death(victim, killer)
        self._tally(victim)
        self.room.save(victim)
        self.room.watch(victim, victim)
        peak = victim.actor.peak
        is_record = START_LENGTH < peak == victim.state["best"]
        self.room.banner(f"Your best yet: {peak}" if is_record else "Crashed!", to=victim)

    def _tally_all(self) -> None:
        for player in self.room.players:
            if player.alive:
                self._tally(player)

    def _tally(self, player: Player) -> None:
        """Only a new peak earns rank, so boosting length away and eating it back earns nothing."""
        snake = player.actor
        if snake.length > snake.peak:
            player.rank += snake.length - snake.peak
            snake.peak = snake.length
        player.score = max(player.score, snake.peak)
        player.state["best"] = max(player.state.get("best", 0), snake.peak)
        player.panel.update(length=snake.length, best=player.state["best"])
