"""A tiny game that can be told to go wrong."""

from vimp_host import Box, Entity, Event, Game, Key, Keys, Plugin, f32, predicted, u32


class Dot(Entity):
    x: f32 = 0.0
    y: f32 = 0.0
    look = Box(10, 10)


class Beep(Event):
    number: u32 = 0
    x: f32 = 0.0
    y: f32 = 0.0
    look = Box(2, 2)


@predicted
def move(me: Dot, keys: Keys, dt: float) -> None:
    me.x += 120 * dt * (keys.right - keys.left)


class Dots(Game):
    beeps = 0

    def start(self):
        self.reach("start")

    def spawn(self, player, at):
        self.reach("spawn")
        return Dot(at.x, at.y)

    def tick(self, dt):
        self.reach("tick")

    def on_key(self, player, key):
        self.reach("on_key")
        if key == "beep":
            self.beeps += 1
            self.room.emit(Beep(self.beeps))

    def on_aim(self, player, x, y):
        self.reach("on_aim")

    def on_join(self, player):
        self.reach("on_join")

    def on_leave(self, player):
        self.reach("on_leave")

    def reach(self, hook):
        if self.room.keep.get("fail_in") == hook:
            raise RuntimeError(f"broken {hook}")


plugin = Plugin("dots", Dots, move=move, keys={"beep": Key("B", once=True)})
