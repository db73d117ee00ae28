"""A small game for the tools' tests: collect coins, zap others, and `/boom` to crash it."""

from vimp_host import Bar, Box, Circle, Entity, Event, Game, Key, Keys, Plugin, f32, predicted, u8, u32


class Runner(Entity):
    x: f32 = 0.0
    y: f32 = 0.0
    mood: u8 = 0
    look = Box(20, 20, color="team")


class Coin(Entity, still=True):
    x: f32 = 0.0
    y: f32 = 0.0
    look = Circle(8, color="gold")


class Beep(Event):
    number: u32 = 0
    x: f32 = 0.0
    y: f32 = 0.0
    look = Circle(4)


@predicted
def move(me: Runner, keys: Keys, dt: float) -> None:
    me.x += 120 * dt * (keys.right - keys.left)
    me.y += 120 * dt * (keys.down - keys.up)


class Coins(Game):
    beeps = 0

    def start(self):
        for _ in range(5):
            self.drop_coin()

    def drop_coin(self):
        self.room.add(Coin(*self.room.map.random_point(self.room.random, 20)))

    def spawn(self, player, at):
        return Runner(at.x, at.y)

    def tick(self, dt):
        for runner in self.room.all(Runner):
            for coin in self.room.touching(runner, Coin):
                self.room.remove(coin)
                runner.player.score += 1
                self.drop_coin()

    def on_key(self, player, key):
        if key == "beep":
            self.beeps += 1
            self.room.emit(Beep(self.beeps))

    def on_aim(self, player, x, y):
        self.room.log(f"{player.name} aims at {x:g}, {y:g}")

    def light_fuse(self, player, words):
        if words == ["now"]:
            self.explode()
        elif words == ["later"]:
            self.room.after(0.5, self.explode)

    def explode(self):
        raise ZeroDivisionError("the fuse ran out")


plugin = Plugin(
    "coins",
    Coins,
    move=move,
    keys={"beep": Key("B", once=True)},
    panel={"fuel": Bar(50)},
    commands={"/boom": Coins.light_fuse},
)
