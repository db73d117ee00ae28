"""Football for cars: push the ball into the far goal. One file, and no JavaScript."""

import itertools
import math

import vimp_host as vh

PITCH = """
    #############################
    ###.......................###
    ###.......................###
    ###.....r...........b.....###
    ###.......................###
    #RR.......................BB#
    #RR.......................BB#
    #RR..r.................b..BB#
    #RR.......................BB#
    #RR.......................BB#
    ###.......................###
    ###.....r...........b.....###
    ###.......................###
    ###.......................###
    #############################
"""
TILE = 32
PAINT = {".": "#35804a", "#": "#66789b", "R": "#8f4a45", "B": "#41679a"}
THRUST, BOOST, GRIP, TURN = 520, 1000, 7, 3.8
TANK_SECONDS, REFILL_SECONDS, GOALS_TO_WIN = 1.2, 5, 5


class Chalk(vh.Entity, still=True):
    x: vh.f32
    y: vh.f32
    x2: vh.f32
    y2: vh.f32
    look = vh.Line(3, "#8fc49c", layer=-1)


class Corner(vh.Entity, still=True):
    """It keeps the ball from resting where no car can get behind it."""

    x: vh.f32
    y: vh.f32
    angle: vh.radians
    look = vh.Box(9, 92, "#c9d4ea", offset=(18, 0))
    body = vh.Body(vh.Box(45, 90), kind="static")


class Goal(vh.Entity, still=True):
    x: vh.f32
    y: vh.f32
    scorer: str = ""
    body = vh.Body(vh.Box(TILE, 5 * TILE), kind="sensor", ignores=["cars"])


class Ball(vh.Entity):
    x: vh.f32
    y: vh.f32
    look = vh.Circle(15, "white")
    body = vh.Body(density=0.25, damping=0.7, bounce=0.7, predicted=True)


class Car(vh.Entity):
    x: vh.f32
    y: vh.f32
    angle: vh.radians
    spin: float = 0.0
    fuel: float = 1.0
    boosting: vh.flag = False
    revs: vh.f32 = 1.0
    bumps: vh.u16 = 0
    meant_vx: float = 0.0
    meant_vy: float = 0.0
    look = (
        vh.Circle(7, "orange", offset=(-22, 0), opacity="boosting"),
        *(vh.Box(9, 26, "#171b24", offset=(axle, 0)) for axle in (-10, 10)),
        vh.Box(36, 21, "team"),
        vh.Box(8, 16, "#d8ecff", offset=(5, 0)),
        vh.Sound("engine.wav", pitch="revs"),
        vh.Sound("boost.wav", volume="boosting"),
        vh.Sound("kick.wav", trigger="bumps", vary=0.15),
    )
    body = vh.Body(vh.Box(36, 22), damping=2, bounce=0.2, group="cars", predicted=True)


class Sparks(vh.Event):
    x: vh.f32
    y: vh.f32
    count: vh.u8
    look = (vh.Particles("count", "gold", size=3), vh.Sound("crash.wav", vary=0.2))


class Confetti(vh.Event):
    x: vh.f32
    y: vh.f32
    color: vh.text
    look = (vh.Particles(160, "color", size=7, speed=700, seconds=1.6), vh.Sound("goal.wav"))


class Whistle(vh.Event):
    look = vh.Sound("whistle.wav")


@vh.predicted
def move(me: Car, keys: vh.Keys, dt: float) -> None:
    cos, sin = math.cos(me.angle), math.sin(me.angle)
    # A jolt is noticed here, and not in `on_contact`, so that its driver hears it at once.
    me.bumps += math.hypot(me.vx - me.meant_vx, me.vy - me.meant_vy) > 20
    # An empty tank gives nothing until the key is pressed again.
    me.boosting = (keys.pressed.boost or (keys.boost and me.boosting)) and me.fuel > 0
    me.fuel = me.fuel - dt / TANK_SECONDS if me.boosting else min(1, me.fuel + dt / REFILL_SECONDS)
    thrust = BOOST if me.boosting else THRUST * (keys.forward - 0.7 * keys.back)
    skid = GRIP * (me.vy * cos - me.vx * sin)
    me.vx += (thrust * cos + skid * sin) * dt
    me.vy += (thrust * sin - skid * cos) * dt
    me.spin += (TURN * (keys.right - keys.left) - me.spin) * 14 * dt
    me.meant_vx, me.meant_vy, me.revs = me.vx, me.vy, 1 + math.hypot(me.vx, me.vy) / 250


class Football(vh.Game):
    def start(self) -> None:  # Each kick-off is a new round.
        room, x, y = self.room, self.room.map.width / 2, self.room.map.height / 2
        room.add(Chalk(x, TILE, x, 2 * y - TILE))
        ring = [(x + 70 * math.cos(n * math.pi / 16), y + 70 * math.sin(n * math.pi / 16)) for n in range(33)]
        for start, finish in itertools.pairwise(ring):
            room.add(Chalk(*start, *finish))
        for side, scorer in (-1, "blue"), (1, "red"):
            room.add(Goal(x + side * (x - 1.5 * TILE), y, scorer))
            for end in -1, 1:
                corner = x + side * (x - 3.5 * TILE), y + end * (y - 1.5 * TILE)
                room.add(Corner(*corner, math.atan2(-end, -side)))
        # Off the spot by a little, so that no two kick-offs are alike.
        self.ball = room.add(Ball(x, y + room.random.uniform(-8, 8)))
        self.last_touch: dict[str, vh.Player] = {}
        room.every(0.1, self.show_fuel)
        room.emit(Whistle())

    def spawn(self, player: vh.Player, at: vh.Spawn) -> Car:
        return Car(at.x, at.y, at.angle)

    def show_fuel(self) -> None:
        for car in self.room.all(Car):
            car.player.panel["boost"] = max(0, round(100 * car.fuel))

    def on_contact(self, a: vh.Entity, b: vh.Entity | None, strength: float) -> None:
        if isinstance(a, Goal):
            self.score(a.scorer)
        elif isinstance(a, Ball) and isinstance(b, Car):
            self.last_touch[b.player.team] = b.player
        elif isinstance(a, Car) and isinstance(b, Car) and strength > 150:
            self.room.emit(Sparks((a.x + b.x) / 2, (a.y + b.y) / 2, min(40, round(strength / 20))))

    def score(self, team: str) -> None:
        room, striker = self.room, self.last_touch.get(team)
        if striker:
            striker.score += 1
        room.scores[team] += 1
        room.emit(Confetti(self.ball.x, self.ball.y, "tomato" if team == "red" else "skyblue"))
        room.end_round(f"{striker.name} scores for {team}!" if striker else f"An own goal for {team}!")
        if room.scores[team] >= GOALS_TO_WIN:
            room.end_match()

    def think(self, bot: vh.Player) -> list[str]:
        car, ball, room = bot.actor, self.ball, self.room
        goal_x = room.map.width if bot.team == "red" else 0
        shot = math.atan2(room.map.height / 2 - ball.y, goal_x - ball.x)
        off_line = abs(math.remainder(car.angle_to(ball) - shot, math.tau))
        # The worse its line, the farther behind the ball it heads. Some sloppiness breaks up a scrum.
        behind = min(90, 15 + 45 * off_line)
        x = ball.x + 0.2 * ball.vx - behind * math.cos(shot) + room.random.gauss(0, 8)
        y = ball.y + 0.2 * ball.vy - behind * math.sin(shot) + room.random.gauss(0, 8)
        turn = math.remainder(math.atan2(y - car.y, x - car.x) - car.angle, math.tau)
        keys = ["right" if turn > 0 else "left"] if abs(turn) > 0.2 else []
        if math.hypot(car.vx, car.vy) < 40 and (room.time + bot.id) % 3 > 2.4:
            return [*keys, "back"]
        if abs(turn) < 0.3 and off_line < 0.6 and car.fuel > 0.5:
            keys.append("boost")
        return [*keys, "forward"] if abs(turn) < 1.2 else keys


plugin = vh.Plugin(
    "football",
    Football,
    move=move,
    teams=["red", "blue"],
    bots=3,
    carries_progress=True,
    keys={"forward": vh.Key("W", "Up"), "back": vh.Key("S", "Down"), "boost": vh.Key("Space", "Shift")},
    panel={"boost": vh.Bar(100)},
    maps={"pitch": vh.text_map(PITCH, step=TILE, teams={"r": "red", "b": "blue"}, colors=PAINT)},
    config={"maxPlayers": 6, "dropIn": True, "timers": {"mapTime": 300_000}},
    info=vh.GameInfo(
        description="Drive the ball into the far goal. The first team to five wins.",
        suggest_player_number=4,
        game_interface_width={"min": 320},
    ),
)
