import math

from vimp_host import *


YARD = text_map("""
    ########################
    #..........##..........#
    #.@..................@.#
    #..........o...........#
    #.@..................@.#
    #....###........###....#
    #.@..................@.#
    #...........o..........#
    #.@..................@.#
    #..........##..........#
    ########################
""")


class Square(Entity):
    x: f32
    y: f32
    angle: radians
    health: u8 = 100
    look = [Box(24, 24, color="team", bar="health"), Box(18, 6, color="white", offset=(12, 0))]
    body = Body(Circle(12))
    shots: int = 0
    loaded_at: float = 0.0


class Bullet(Projectile):
    speed = 500
    trigger = "shots"
    look = Circle(3, color="white")


class Sparks(Event):
    x: f32
    y: f32
    look = Particles(10, "orange")


class Coin(Entity):
    x: f32
    y: f32
    look = Circle(8, color="gold")


@predicted
def move(me: Square, keys: Keys, dt: float, time: float) -> None:
    me.vx = 220 * (keys.right - keys.left)
    me.vy = 220 * (keys.down - keys.up)
    me.angle = math.atan2(keys.aim_y - me.y, keys.aim_x - me.x)
    if keys.aiming and time >= me.loaded_at:
        me.loaded_at = time + 0.3
        me.shots += 1


class Coins(Game):
    def start(self) -> None:
        for _ in range(2):
            self.room.add(Coin(*self.room.map.random_point(self.room.random, margin=16)))

    def spawn(self, player: Player, at: Spawn) -> Square:
        return Square(at.x, at.y)

    def tick(self, dt: float) -> None:
        for square in self.room.all(Square):
            for coin in self.room.touching(square, Coin):
                square.player.score += 1
                self.room.scores[square.player.team] += 1
                self.room.remove(coin)
                self.room.add(Coin(*self.room.map.random_point(self.room.random, margin=16)))
            square.player.panel["score"] = square.player.score
        if max(self.room.scores.values()) >= 30:
            self.room.end_match()

    def on_hit(self, bullet: Bullet, hit: Hit) -> None:
        self.room.emit(Sparks(hit.x, hit.y))
        if square := hit.entity:
            square.health -= 25
            if square.health == 0:
                self.room.kill(square.player, by=bullet.player)

    def think(self, bot: Player) -> list[str]:
        me, room = bot.actor, self.room
        for other in room.all(Square):
            in_sight = room.ray(me.x, me.y, me.angle_to(other), 200, Square, seen_by=bot).entity is other
            if in_sight and other.player.team != bot.team:
                bot.aim(other.x + room.random.uniform(-40, 40), other.y + room.random.uniform(-40, 40))

        coin = min(room.all(Coin), key=me.distance_to)
        path = room.map.path((me.x, me.y, 0), (coin.x, coin.y, 0), radius=12)
        x, y, _ = path[0] if path else (coin.x, coin.y, 0)
        wanted = {"left": x < me.x - 8, "right": x > me.x + 8, "up": y < me.y - 8, "down": y > me.y + 8}
        return [key for key in wanted if wanted[key]]


plugin = Plugin(
    "shooter",
    Coins,
    move=move,
    panel={"score": 0},
    maps={"yard": YARD},
    config={"maxPlayers": 8},
    pointer="hover",
    teams=["red", "blue"],
    bots=2,
)
