"""A game as it was written for 0.2. Its arithmetic is exact on every machine, so its replay is too."""

from typing import Literal

import vimp_host as vh


class Miner(vh.Entity):
    x: vh.f32
    y: vh.f32
    hat: vh.text = "none"
    gold: vh.Private[vh.i16] = 0
    ready: vh.TeamOnly[vh.flag] = False
    look = vh.Circle(8, color="player"), vh.Text("hat", offset=(0, -16))


class Dart(vh.Projectile):
    speed = 240
    lifetime = 1
    look = vh.Circle(2, color="team")


class Spark(vh.Event):
    x: vh.f32
    y: vh.f32
    look = vh.Particles(6, "gold")


@vh.predicted
def move(me: Miner, keys: vh.Keys, dt: float) -> None:
    me.x += keys.stick_x
    me.y += keys.stick_y


class Mine(vh.Game):
    def start(self):
        self.room.keep["rounds"] = self.room.data["round"] = self.room.keep.get("rounds", 0) + 1

    def spawn(self, player, at):
        player.show(vh.Menu("Shop", vh.Button("Helmet", self.buy, hat="helmet")))
        return Miner(at.x, at.y, hat=player.data.get("hat", "none"))

    @vh.action
    def buy(self, player: vh.Player, hat: Literal["helmet", "cap"]) -> None:
        player.actor.hat = player.data["hat"] = hat
        player.state = {"hats": [hat]}

    @vh.action
    def dig(self, player: vh.Player, gold: int) -> None:
        player.actor.gold += 60 // gold
        player.score, player.rank = player.score + gold, player.rank + gold
        self.room.scores[player.team] += gold
        self.room.set_wall(4, 2, solid=False)
        self.room.add(Dart(player.actor.x, player.actor.y, 0, player=player))

    @vh.action
    def finish(self, player: vh.Player) -> None:
        self.room.end_match()

    def on_hit(self, projectile, hit):
        self.room.emit(Spark(hit.x, hit.y))


plugin = vh.Plugin(
    "mine",
    Mine,
    move=move,
    teams=["red", "blue"],
    maps={"shaft": "map.json"},
    view=vh.View(400, 300),
    carries_progress=True,
    config={"dropIn": True, "maxPlayers": 4},
    info=vh.GameInfo(
        team_game=True,
        preferences=[{"name": "sparks", "label": "Sparks", "type": "checkbox", "default": True}],
        displays=[{"uid": "night"}],
    ),
)
