"""A small game with no mistakes, which uses most of the API. The tests put one mistake into it at a time."""

from typing import Literal

from vimp_host import (
    Bar,
    Body,
    Box,
    Button,
    Circle,
    Entity,
    Event,
    Game,
    GameInfo,
    Key,
    Keys,
    Menu,
    Player,
    Plugin,
    Private,
    Projectile,
    Respawn,
    Text,
    View,
    action,
    f32,
    predicted,
    text,
    text_map,
    u8,
)


class Miner(Entity):
    x: f32
    y: f32
    health: u8 = 100
    job: Private[text] = "digger"
    tint: text = "orange"
    shots: int = 0
    aim: f32 = 0
    look = Box(20, 20, color="tint", bar="health")
    body = Body()


class Gem(Entity):
    x: f32
    y: f32
    worth: u8 = 1
    look = Circle(8, color="#30e0c0")


class Dart(Projectile):
    speed = 500
    trigger = "shots"
    aim = "aim"
    look = Circle(3, color="white")


class Found(Event):
    x: f32
    y: f32
    amount: u8 = 0
    look = Text("amount", rise=30)


@predicted
def move(me: Miner, keys: Keys, dt: float) -> None:
    me.vx = 200 * (keys.right - keys.left)
    me.vy = 200 * (keys.down - keys.up)
    if keys.pressed.fire:
        me.shots += 1


class Shifts(Respawn):
    def on_death(self, victim, killer):
        super().on_death(victim, killer)


class Mine(Game):
    def start(self):
        self.richness = 2 if self.room.options["seam"] == "rich" else 1
        self.room.every(2, self.drop_gem)
        self.room.caption("{fire} to throw a dart")

    def drop_gem(self):
        gem = Gem(*self.room.map.random_point(self.room.random), worth=self.richness)
        self.room.add(gem)

    def spawn(self, player, at):
        player.show(Button("Shop", self.open_shop, tint="gold"))
        return Miner(at.x, at.y)

    def tick(self, dt):
        for miner in self.room.all(Miner):
            for gem in self.room.touching(miner, Gem):
                self.collect(miner, gem)

    def collect(self, miner, gem):
        miner.player.panel["gems"] += gem.worth
        self.room.scores[miner.player.team] += 1
        self.room.emit(Found(gem.x, gem.y, gem.worth))
        self.room.remove(gem)

    def think(self, bot):
        return ["left", "fire"]

    def on_key(self, player, key):
        if key == "shout":
            self.room.say("Over here!", to="red")

    def on_hit(self, dart, hit):
        if target := hit.entity:
            target.health = 0
            self.room.kill(target.player, by=dart.player)

    @action
    def open_shop(self, player: Player):
        player.show(Menu("Shop", Button("Heal", self.buy, item="heal")))

    @action
    def buy(self, player: Player, item: Literal["heal"]):
        if player.alive:
            player.actor.health = 100


plugin = Plugin(
    "miners",
    Mine,
    move=move,
    teams=["red", "blue"],
    maps={"pit": text_map("######\n#r..b#\n######", teams={"r": "red", "b": "blue"}, colors={"#": "#654"})},
    bots=1,
    rules=Shifts(delay=1),
    view=View(900, 600),
    keys={"fire": Key("Space"), "shout": Key("E", once=True)},
    panel={"gems": 0, "air": Bar(50)},
    config={"maxPlayers": 2},
    client={"interpolation": {"delay": 80}, "teamLooks": {"red": {"color": "tomato"}}},
    info=GameInfo(options=[{"name": "seam", "type": "select", "items": ["poor", "rich"]}]),
)
