"""Brawl: knock the others off a floating island. One file, and no JavaScript."""

import math
from pathlib import Path

import vimp_host as vh

MIDDLE, GROUND, REACH = 512, 352, 256  # The island's centre, its top, and half its width.
RUN_SPEED, JUMP_SPEED, FALL_SPEED, FREEZE, KNOCKOUTS_TO_WIN = 270, 650, 700, 0.12, 7

PUNCH, SMASH, UPPERCUT, HURT, IDLE, RUN, RISE, FLIP, FALL = range(9)
# By attack: when it lands and when it is over, its damage, how hard and steeply it throws, and where it hits.
WIND_UP, SECONDS, DAMAGE = (0.04, 0.25, 0.06), (0.3, 0.7, 0.55), (6, 16, 11)
POWER, SLOPE, FIST_X, FIST_Y = (190, 430, 310), (0.6, 0.55, 1.25), (26, 26, 14), (-2, -2, -26)
POSES: dict[str, vh.Animation] = {
    "punch": vh.Animation([0, 1, 1, 2, 2, 0], fps=22, loop=False),
    "smash": vh.Animation([3, 4, 3, 4, 5, 5, 5, 2, 2, 0], fps=16, loop=False),
    "uppercut": vh.Animation([3, 6, 6, 6, 6, 7], fps=16, loop=False),
    "hurt": vh.Animation([8, 9]),
    "idle": vh.Animation([10, 11], fps=3),
    "run": vh.Animation(range(12, 18), fps=14),
    "rise": vh.Animation([18]),
    "flip": vh.Animation([20, 21, 22, 23, 18], fps=14, loop=False),
    "fall": vh.Animation([19]),
}


def cat(sheet: str, tint: str | None = None) -> vh.Sprite:
    return vh.Sprite(
        sheet, 48, 48, scale=1.5, anchor=(0.5, 0.6), tint=tint, flash="glow", flip="facing",
        animation="pose", animations=POSES, restart="swings",
    )  # fmt: skip


class Lift(vh.Entity):
    x: vh.f32
    y: vh.f32
    sway: tuple[float, float] = (0, 0)
    look = vh.Sprite("lift.png", 48, 16, scale=2, anchor=(0.5, 0.2), animations={"burn": [0, 1]})
    body = vh.Body(vh.Box(96, 12), kind="kinematic", one_way=True)


class Fighter(vh.Entity):
    x: vh.f32
    y: vh.f32
    facing: vh.i8 = 1
    pose: vh.u8 = FALL
    damage: vh.u16 = 0
    heat: vh.u32 = 0xFFFFFF
    shield: vh.f32 = 2.0
    glow: vh.flag = False
    jumps: vh.u16 = 0
    swings: vh.u16 = 0
    on_ground: bool = False
    on_wall: int = 0
    dropping: bool = False
    can_flip: bool = True
    can_lunge: bool = True
    clock: float = 0.0  # Seconds since an attack or a hurt began. It lasts `until` then.
    until: float = 0.0
    thrown_x: float = 0.0
    thrown_y: float = 0.0
    hit_by: vh.Player | None = None
    hit_at: float = 0.0
    struck: tuple[tuple[int, vh.Player], ...] = ()  # The latest swings that landed, and on whom.
    look = (
        *(cat("fur.png", "player"), cat("trim.png"), vh.Circle(32, "#bfefff55", opacity="shield")),
        vh.Text("{damage}%", size=15, color="heat", offset=(0, 34)),
        *(vh.Sound("jump.wav", trigger="jumps", vary=0.1), vh.Sound("swing.wav", trigger="swings", vary=0.2)),
    )
    body = vh.Body(vh.Box(24, 42), group="fighters", ignores=["fighters"])


class Blow(vh.Event):
    x: vh.f32
    y: vh.f32
    speed: vh.u16
    pitch: vh.f32
    look = (
        vh.Sprite("burst.png", 32, 32, scale=2, animations={"burst": range(4)}, fps=20),
        *(vh.Particles(12, "#ffe9a8", speed="speed"), vh.Sound("hit.wav", pitch="pitch", vary=0.08)),
    )


class Knockout(vh.Event):
    x: vh.f32
    y: vh.f32
    angle: vh.radians
    owner: vh.u8
    look = (
        *(vh.Particles(70, it, size=12, speed=1100, seconds=0.9, spread=0.8) for it in ("player", "white")),
        *(vh.Text("KO!", size=56, color="gold", rise=50, seconds=1.2), vh.Sound("knockout.wav")),
    )


@vh.predicted
def move(me: Fighter, keys: vh.Keys, dt: float) -> None:
    me.clock, me.shield, way = me.clock + dt, max(0, me.shield - dt), keys.right - keys.left
    if me.on_ground:
        me.can_flip, me.can_lunge = True, True
    is_free = me.clock > me.until
    if keys.jump and (me.on_ground or me.on_wall or me.can_flip) and (is_free or me.pose == PUNCH):
        me.can_flip = me.on_ground or (me.on_wall != 0 and me.can_flip)
        me.pose, me.vy, me.jumps, me.until = RISE if me.on_ground else FLIP, -JUMP_SPEED, me.jumps + 1, 0
    elif is_free and (keys.punch or (me.can_lunge and (keys.smash or keys.uppercut))):
        me.pose, me.facing = PUNCH if keys.punch else SMASH if keys.smash else UPPERCUT, way or me.facing
        me.clock, me.until, me.swings, me.shield = 0, SECONDS[me.pose], me.swings + 1, 0
    elif is_free:
        me.facing, me.dropping = way or me.facing, keys.down
        me.pose = (RUN if way else IDLE) if me.on_ground else me.pose if me.vy < 0 and me.pose > RUN else FALL
    grip = 0.6 if me.pose == HURT else 16 if me.on_ground else 6
    me.vx += (RUN_SPEED * way * (0.4 if me.pose < HURT and me.on_ground else 1) - me.vx) * grip * dt
    me.vy, me.glow = min(me.vy, FALL_SPEED), me.pose == HURT and me.clock < FREEZE
    if me.pose == HURT and me.clock < FREEZE + dt:  # The pause gives the news time to reach its victim.
        me.vx, me.vy = (0, 0) if me.glow else (me.thrown_x, me.thrown_y)
    elif me.pose == SMASH and me.clock < WIND_UP[SMASH] + 0.15:
        me.vx, me.vy, me.can_lunge = 560 * me.facing * (me.clock > WIND_UP[SMASH]), 0, False
    elif me.pose == UPPERCUT and WIND_UP[UPPERCUT] < me.clock < 0.15:
        me.vy, me.can_lunge = -520, False


class Brawl(vh.Game):
    def start(self) -> None:
        self.room.add(Lift(MIDDLE, 166, (120, 0)))
        for side in -1, 1:
            self.room.add(Lift(MIDDLE + side * (REACH + 90), 270, (0, 70 * side)))

    def spawn(self, player: vh.Player, at: vh.Spawn) -> Fighter:
        player.panel["knockouts"] = player.score
        return Fighter(at.x, at.y, 1 if at.x < MIDDLE else -1)

    def tick(self, dt: float) -> None:
        for lift in self.room.all(Lift):
            lift.vx, lift.vy = (0.7 * far * math.cos(0.7 * self.room.time) for far in lift.sway)
        for me in self.room.all(Fighter):
            if abs(me.x - MIDDLE) > MIDDLE or me.y > self.room.map.height or (me.y < -40 and me.pose == HURT):
                self.knock_out(me)
            elif me.pose < HURT and 0 < me.clock - WIND_UP[me.pose] < 0.18:
                x, y = me.x + FIST_X[me.pose] * me.facing, me.y + FIST_Y[me.pose]
                for other in self.room.overlap(x, y, 20, Fighter, seen_by=me.player):
                    if other is not me and not other.shield and (me.swings, other.player) not in me.struck:
                        self.strike(me, other)

    def strike(self, me: Fighter, other: Fighter) -> None:
        other.damage = other.player.panel["damage"] = min(999, other.damage + DAMAGE[me.pose])
        other.heat = 0xFF0000 + 256 * max(60, 255 - 2 * other.damage) + max(60, 255 - 4 * other.damage)
        speed, slope = POWER[me.pose] * (1 + other.damage / 60), SLOPE[me.pose]
        other.thrown_x, other.thrown_y = speed * math.cos(slope) * me.facing, -speed * math.sin(slope)
        other.pose, other.clock, other.until, other.can_lunge = HURT, 0, FREEZE + speed / 2000, True
        other.hit_by, other.hit_at = me.player, self.room.time
        me.struck = (*me.struck[-8:], (me.swings, other.player))
        self.room.emit(Blow(other.x, other.y - 6, round(speed), max(0.6, 1.4 - speed / 1400)))
        self.room.shake(other.player, speed / 100, 0.25)

    def knock_out(self, me: Fighter) -> None:
        room, killer = self.room, me.hit_by if me.hit_by and self.room.time < me.hit_at + 6 else me.player
        x, y = min(max(me.x, 50), room.map.width - 50), min(max(me.y, 60), room.map.height - 30)
        room.emit(Knockout(x, y, me.angle_to((MIDDLE, GROUND - 100)), me.player.id))
        room.kill(me.player, by=killer)
        killer.panel["knockouts"] = killer.score
        if killer.score >= KNOCKOUTS_TO_WIN:
            room.after(1, room.end_match)

    def think(self, bot: vh.Player) -> list[str]:
        me, chance = bot.actor, self.room.random.random()
        inwards, beyond = "right" if me.x < MIDDLE else "left", abs(me.x - MIDDLE) - REACH
        if me.y > GROUND + 70 and beyond < 12:  # Out from under the island first.
            return ["left" if me.x < MIDDLE else "right", *(["jump"] if me.y > GROUND + 140 else [])]
        if beyond > -12 and not me.on_ground:
            rescue = "jump" if me.can_flip or me.on_wall else "uppercut"
            return [inwards, rescue] if me.vy > 0 and me.y > GROUND - 50 else [inwards]
        rivals = [it for it in self.room.all(Fighter) if it is not me and not it.shield]
        if beyond > -12 or not (rival := min(rivals, key=me.distance_to, default=None)):
            return [inwards, "jump"] if beyond > -12 else []
        dx, dy = rival.x + 0.1 * rival.vx - me.x, rival.y + 0.1 * rival.vy - me.y
        towards, is_safe = "right" if dx > 0 else "left", abs(me.x + math.copysign(70, dx) - MIDDLE) < REACH
        if abs(dx) < 40 and -100 < dy < -20 and chance < 0.25:
            return [towards, "uppercut"]
        if abs(dx) < 120 and abs(dy) < 36 and is_safe and chance < 0.08 + rival.damage / 400:
            return [towards, "smash"]
        if abs(dx) < 56 and abs(dy) < 36 and chance > 0.5:
            return [towards, "punch"]
        hops = me.on_ground and is_safe and chance > (0.7 if dy < -60 or rival.pose == SMASH else 0.95)
        wishes = {towards: abs(dx) > 40 and is_safe, "jump": hops, "down": dy > 50}
        return [key for key, is_wished in wishes.items() if is_wished]


plugin = vh.Plugin(
    "brawl",
    Brawl,
    move=move,
    gravity=1750,
    bots=2,
    carries_progress=True,
    keys={"jump": vh.Key("W", "Up", "Space", once=True)}
    | {"punch": vh.Key("J", "Z"), "smash": vh.Key("K", "X"), "uppercut": vh.Key("L", "V")},
    panel={"damage": 0, "knockouts": 0},
    maps={"island": Path(__file__).with_name("island.json")},
    config={"maxPlayers": 6, "dropIn": True, "timers": {"mapTime": 240_000}},
    info=vh.GameInfo(
        description="Knock the others off the island. Damage makes them fly farther. First to seven wins.",
        player_colors=("ff6b6b", "5cb8ff", "7dff7a", "ffd75e", "ffffff", "5cffe6"),  # None is the sky's.
        suggest_player_number=4,
        game_interface_width={"min": 320},
    ),
)
