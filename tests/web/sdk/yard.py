"""A game that uses each thing that the SDK can send or show."""

from typing import Literal

from vimp_host import (
    Body,
    Button,
    Circle,
    Entity,
    Event,
    Game,
    Key,
    Keys,
    Player,
    Plugin,
    action,
    f32,
    predicted,
    text_map,
)

YARD = text_map("\n".join(["#" * 60, *["# @ @" + " " * 54 + "#"] * 4, "#" * 60]))


class Walker(Entity):
    x: f32
    y: f32
    look = Circle(8, color="team")
    body = Body()


class Mark(Event):
    x: f32
    y: f32
    look = Circle(4)


@predicted
def move(me: Walker, keys: Keys, dt: float) -> None:
    me.vx, me.vy = 100 * keys.stick_x, 100 * keys.stick_y


class Yard(Game):
    def spawn(self, player, at):
        player.data = {"bag": []}
        player.panel["marks"] = 0
        player.show(Button("Apple", self.buy, item="apple"))
        return Walker(at.x, at.y)

    def on_key(self, player, key):
        if key == "mark":
            player.panel["marks"] += 1
            player.score += 1
            self.room.emit(Mark(player.keys.aim_x, player.keys.aim_y))

    @action
    def buy(self, player: Player, item: Literal["apple", "moon"]):
        if item == "moon":
            return "It is not for sale"
        player.data["bag"].append(item)
        return None

    @action
    def build(self, player: Player):
        self.room.set_wall(50, 2, True)


plugin = Plugin(
    "yard",
    Yard,
    move=move,
    teams=["red", "blue"],
    maps={"yard": YARD, "lawn": YARD},
    keys={"mark": Key("Space", once=True)},
    pointer="hover",
    carries_progress=True,
    panel={"marks": 0},
    config={"maxPlayers": 8, "rtt": {"maxLatency": 60_000}, "timers": {"mapChangeDelay": 0}},
)
