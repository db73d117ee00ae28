"""A game as it was written for 0.1. Its arithmetic is exact on every machine, so its replay is too."""

from vimp_host import Bar, Box, Circle, Entity, Game, GameInfo, Key, Keys, Plugin, Respawn, f32, predicted, u8


class Runner(Entity):
    x: f32
    y: f32
    health: u8 = 100
    look = Box(20, 20, color="team", bar="health")


class Flag(Entity, still=True):
    x: f32
    y: f32
    look = Circle(60, color="gold")


@predicted
def move(me: Runner, keys: Keys, dt: float) -> None:
    me.x += 2 * (keys.right - keys.left)
    me.y += 2 * (keys.down - keys.up)


class Tag(Game):
    def start(self):
        self.room.keep["rounds"] = self.room.keep.get("rounds", 0) + 1
        self.flag = self.room.add(Flag(480, 304))
        self.room.every(0.5, self.count)

    def spawn(self, player, at):
        return Runner(at.x, at.y)

    def count(self):
        for runner in self.room.touching(self.flag, Runner):
            runner.player.score += 1
            self.room.scores[runner.player.team] += 1
            self.room.end_round(f"{runner.player.name} has it", delay=1)

    def on_key(self, player, key):
        if key == "quit":
            self.room.kill(player)

    def think(self, bot):
        yield "right" if bot.actor.x < self.flag.x else "left"
        yield "down" if bot.actor.y < self.flag.y else "up"


plugin = Plugin(
    "tag",
    Tag,
    move=move,
    teams=["red", "blue"],
    bots=2,
    rules=Respawn(delay=1),
    keys={"quit": Key("Q", once=True)},
    panel={"health": Bar(100)},
    info=GameInfo(team_game=True),
)
