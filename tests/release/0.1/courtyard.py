"""A game on a Tiled map that 0.1 read otherwise: shadows blocked, trees did not, and the edge was open."""

from vimp_host import Body, Circle, Entity, Game, Keys, Plugin, f32, predicted


class Ball(Entity):
    x: f32
    y: f32
    look = Circle(6)
    body = Body()


@predicted
def move(me: Ball, keys: Keys, dt: float) -> None:
    me.vx = 128 * keys.right


class Courtyard(Game):
    def spawn(self, player, at):
        return Ball(at.x, at.y)

    def think(self, bot):
        yield "right"


plugin = Plugin("courtyard", Courtyard, move=move, bots=6, maps={"yard": "courtyard.tmx"})
