import math

from vimp_host import (
    Bar,
    Body,
    Circle,
    Entity,
    Event,
    Game,
    Key,
    Keys,
    Line,
    Plugin,
    Respawn,
    f32,
    predicted,
    text_map,
    u8,
)

YARD = text_map("""
    ########################
    #..........##..........#
    #.@..................@.#
    #......o........o......#
    #...###..........###...#
    #.@......@....@......@.#
    #...###..........###...#
    #......o........o......#
    #.@..................@.#
    #..........##..........#
    ########################
""")


class Fighter(Entity):
    x: f32
    y: f32
    angle: f32
    health: u8 = 100
    loaded_at: float = 0.0  # a plain type: this field stays on the host
    look = Circle(12, color="player", bar="health")
    body = Body()


class Medkit(Entity):
    x: f32
    y: f32
    look = Circle(7, color="springgreen")


class Tracer(Event):
    x: f32
    y: f32
    x2: f32
    y2: f32
    look = Line(2, color="gold")


@predicted
def move(me: Fighter, keys: Keys, dt: float) -> None:
    me.vx = 220 * (keys.right - keys.left)
    me.vy = 220 * (keys.down - keys.up)
    if keys.aiming:
        me.angle = math.atan2(keys.aim_y - me.y, keys.aim_x - me.x)
    elif me.vx or me.vy:
        me.angle = math.atan2(me.vy, me.vx)


class Shooter(Game):
    def start(self):
        self.drop_medkit()

    def drop_medkit(self):
        self.room.add(Medkit(*self.room.map.random_point(self.room.random, margin=16)))

    def spawn(self, player, at):
        return Fighter(at.x, at.y, at.angle)

    def tick(self, dt):
        for player in self.room.players:
            if not player.alive:
                continue
            me = player.actor
            if (player.keys.fire or player.keys.aiming) and self.room.time >= me.loaded_at:
                self.shoot(player)
            for medkit in self.room.touching(me, Medkit):
                me.health = 100
                self.room.remove(medkit)
                self.room.after(5, self.drop_medkit)
            player.panel["health"] = me.health

    def shoot(self, player):
        me = player.actor
        me.loaded_at = self.room.time + 0.4
        hit = self.room.ray(me.x, me.y, me.angle, 400, Fighter, seen_by=player)
        self.room.emit(Tracer(me.x, me.y, hit.x, hit.y))
        if target := hit.entity:
            target.health = max(0, target.health - 25)
            if target.health == 0:
                self.room.kill(target.player, by=player)

    def think(self, bot):
        me = bot.actor
        others = [other for other in self.room.all(Fighter) if other is not me]
        if not others:
            return
        prey = min(others, key=me.distance_to)
        if self.room.ray(me.x, me.y, me.angle_to(prey), 250, Fighter, seen_by=bot).entity:
            bot.aim(prey.x + self.room.random.uniform(-40, 40), prey.y + self.room.random.uniform(-40, 40))
        elif path := self.room.map.path((me.x, me.y, 0), (prey.x, prey.y, 0), radius=13):
            x, y, _ = path[0]
            if abs(x - me.x) > 8:
                yield "right" if x > me.x else "left"
            if abs(y - me.y) > 8:
                yield "down" if y > me.y else "up"


plugin = Plugin(
    "shooter",
    Shooter,
    move=move,
    keys={"fire": Key("Space")},
    panel={"health": Bar(100)},
    rules=Respawn(delay=3),
    maps={"yard": YARD},
    bots=2,
    config={"maxPlayers": 8},
)
