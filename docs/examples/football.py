"""Football for two teams: WASD runs, Space kicks, and the first to three goals wins."""

import math

from vimp_host import Body, Circle, Entity, Game, Key, Keys, Plugin, f32, predicted, text_map

PITCH = """
    #########################
    ####.................####
    ###...r...........b...###
    #RR...................BB#
    #RR.....r.......b.....BB#
    #RR...................BB#
    ###...r...........b...###
    ####.................####
    #########################
"""
PAINT = {".": "#3f8f4a", "R": "#b5574f", "B": "#4c7fb8"}
SCORER = {"R": "blue", "B": "red"}


class Footballer(Entity):
    x: f32
    y: f32
    look = Circle(12, color="team")
    body = Body()


class Ball(Entity):
    x: f32
    y: f32
    look = Circle(8, color="white")
    body = Body(density=0.3, damping=1, bounce=0.8)


@predicted
def move(me: Footballer, keys: Keys, dt: float) -> None:
    me.vx = 160 * (keys.right - keys.left)
    me.vy = 160 * (keys.down - keys.up)


class Football(Game):
    def start(self):  # each kick-off is a new round
        self.ball = self.room.add(Ball(self.room.map.width / 2, self.room.map.height / 2))

    def spawn(self, player, at):
        return Footballer(at.x, at.y)

    def on_key(self, player, key):
        if key == "kick" and player.actor.distance_to(self.ball) < 32:
            angle = player.actor.angle_to(self.ball)
            self.ball.vx, self.ball.vy = 450 * math.cos(angle), 450 * math.sin(angle)

    def tick(self, dt):
        if team := SCORER.get(self.room.map.symbol_at(self.ball.x, self.ball.y)):
            self.room.scores[team] += 1
            self.room.end_round(f"Goal for {team}!")
            if self.room.scores[team] == 3:
                self.room.end_match()

    def think(self, bot):  # gets behind the ball, sloppily enough to break up a scrum
        goal_x = self.room.map.width if bot.team == "red" else 0
        aim = math.atan2(self.room.map.height / 2 - self.ball.y, goal_x - self.ball.x)
        dx = self.ball.x - 16 * math.cos(aim) - bot.actor.x + self.room.random.gauss(0, 20)
        dy = self.ball.y - 16 * math.sin(aim) - bot.actor.y + self.room.random.gauss(0, 20)
        yield "right" if dx > 0 else "left"
        yield "down" if dy > 0 else "up"
        if math.hypot(dx, dy) < 24:
            yield "kick"


plugin = Plugin(
    "football",
    Football,
    move=move,
    keys={"kick": Key("Space", once=True)},
    teams=["red", "blue"],
    maps={"pitch": text_map(PITCH, teams={"r": "red", "b": "blue"}, colors=PAINT)},
    bots=3,
    config={"maxPlayers": 6},
)
