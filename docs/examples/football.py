"""Football for two teams: WASD runs, Space kicks, and the first to three goals wins."""

import math

from vimp_host import Body, Circle, Entity, Game, Key, Keys, Plugin, f32, predicted, text_map

PITCH = """
    #########################
    ####.................####
    ###...r...........b...###
    #.......................#
    #.......r.......b.......#
    #.......................#
    ###...r...........b...###
    ####.................####
    #########################
"""
GOAL_X = {"red": 712, "blue": 88}  # where each team has to get the ball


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
        self.in_play = True

    def spawn(self, player, at):
        return Footballer(at.x, at.y)

    def on_key(self, player, key):
        if key == "kick" and self.room.overlap(player.actor.x, player.actor.y, 24, Ball):
            angle = math.atan2(self.ball.y - player.actor.y, self.ball.x - player.actor.x)
            self.ball.vx, self.ball.vy = 450 * math.cos(angle), 450 * math.sin(angle)

    def tick(self, dt):
        if self.in_play and not GOAL_X["blue"] < self.ball.x < GOAL_X["red"]:
            self.score("red" if self.ball.x >= GOAL_X["red"] else "blue")
        for player in self.room.players:
            for team in self.room.teams:
                player.panel[team] = self.goals(team)

    def score(self, team):
        self.in_play = False
        self.room.record(team, "score", 1)
        self.room.inform(f"Goal for {team}!")
        self.room.after(2, self.room.restart_round if self.goals(team) < 3 else self.room.end_match)

    def goals(self, team):
        return self.room.team_stats(team)["score"]

    def result(self, player):
        return self.goals(player.team), 0

    def think(self, bot):  # gets behind the ball, sloppily enough to break up a scrum
        aim = math.atan2(self.room.map.height / 2 - self.ball.y, GOAL_X[bot.team] - self.ball.x)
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
    panel={"red": 0, "blue": 0},
    config={
        "maps": {"pitch": text_map(PITCH, teams={"r": "red", "b": "blue"})},
        "teams": {"red": 1, "blue": 2},
        "maxPlayers": 6,
        "scripted": {"count": 3},
    },
)
