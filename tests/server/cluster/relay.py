"""A game for two teams of ten, whose scores come from chat commands."""

from vimp_host import Box, Entity, Game, GameInfo, Plugin, f32, text_map
from vimp_host.store import worker

# In the server that loads this, a loaded machine must not pass for a failing database.
worker.PATIENCE = worker.PATIENCE_IN_TROUBLE = 30

TRACK = text_map("#" * 12 + "\n#rrrrrrrrrr#\n#bbbbbbbbbb#\n" + "#" * 12, teams={"r": "red", "b": "blue"})


class Runner(Entity):
    x: f32 = 0.0
    y: f32 = 0.0
    look = Box(20, 20, color="team")


class Relay(Game):
    def spawn(self, player, at):
        return Runner(at.x, at.y)

    def result(self, player):
        return player.score

    def score(self, player, words):
        player.score += int(words[0])
        player.rank += int(words[0])

    def finish(self, player, words):
        self.room.end_match()

    def report(self, player, words):
        self.room.say(f"rank {player.rank}", to=player)


plugin = Plugin(
    "relay",
    Relay,
    teams=["red", "blue"],
    maps={"track": TRACK},
    commands={f"/{name}": getattr(Relay, name) for name in ("score", "finish", "report")},
    carries_progress=True,
    info=GameInfo(),
)
