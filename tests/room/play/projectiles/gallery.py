"""A shooting gallery of 1200 by 400, with a wall from x = 800 to 820 in its upper half."""

from vimp_host import (
    Box,
    Circle,
    Entity,
    Game,
    Key,
    Keys,
    Plugin,
    Private,
    Projectile,
    f32,
    predicted,
    radians,
    text_map,
    u8,
)

ROWS = ["#" * 60, *["#" + "." * 39 + "#" + "." * 18 + "#"] * 9, *["#" + ".@" * 29 + "#"] * 9, "#" * 60]
MAP = text_map("\n".join(ROWS), step=20)


class Gunner(Entity):
    x: f32
    y: f32
    angle: radians
    reload: float = 0.0
    shots: int = 0
    look = Circle(10)


class Duck(Entity):
    x: f32
    y: f32
    look = Circle(10, color="yellow")


class Plank(Entity, still=True):
    x: f32
    y: f32
    angle: radians
    look = Box(2, 60, color="brown")


class Bullet(Projectile):
    speed: float = 600
    power: u8 = 1
    trigger = "shots"
    hits = Gunner, Duck, Plank
    look = Circle(2, color="white")


class Arrow(Projectile):
    secret: Private[u8] = 0
    speed = 300
    lifetime = 3
    gravity = 200
    hits = Duck
    look = Box(8, 2, color="player")


@predicted
def move(me: Gunner, keys: Keys, dt: float) -> None:
    me.y += 100 * (keys.down - keys.up) * dt
    me.reload = max(0, me.reload - dt)
    if keys.fire and me.reload == 0:
        me.reload = 0.2
        me.shots += 1


class Gallery(Game):
    def start(self):
        self.hits = []

    def spawn(self, player, at):
        return Gunner(100, 100 + 200 * player.id % 280)

    def tick(self, dt):
        for duck in self.room.all(Duck):
            duck.x, duck.y = duck.x + duck.vx * dt, duck.y + duck.vy * dt

    def on_hit(self, projectile, hit):
        self.hits.append((projectile, hit))


plugin = Plugin("gallery", Gallery, move=move, keys={"fire": Key("Space")}, maps={"gallery": MAP})
