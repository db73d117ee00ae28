from vimp_host import Body, Box, Circle, Entity, Game, Keys, Player, Plugin, Spawn, f32, predicted


class Square(Entity):
    x: f32  # fields with a wire type go to every browser
    y: f32
    look = Box(24, 24, color="player")
    body = Body()  # stops at walls and bumps into others


class Coin(Entity):
    x: f32
    y: f32
    look = Circle(8, color="gold")


@predicted  # runs on the host and, translated, in the browser, so moving feels instant
def move(me: Square, keys: Keys, dt: float) -> None:
    me.vx = 220 * (keys.right - keys.left)
    me.vy = 220 * (keys.down - keys.up)


class Coins(Game):
    def start(self) -> None:
        for _ in range(12):
            self.room.add(Coin(*self.room.map.random_point(self.room.random, margin=16)))

    def spawn(self, player: Player, at: Spawn) -> Square:
        return Square(at.x, at.y)

    def tick(self, dt: float) -> None:
        for square in self.room.all(Square):
            for coin in self.room.touching(square, Coin):
                square.player.score += 1
                square.player.panel["score"] = square.player.score
                self.room.remove(coin)
                self.room.add(Coin(*self.room.map.random_point(self.room.random, margin=16)))


plugin = Plugin("starter", Coins, move=move, panel={"score": 0})
