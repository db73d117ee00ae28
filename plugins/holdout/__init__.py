"""Holdout: one to four players together against waves of monsters. One file, and no JavaScript."""

import math
from collections.abc import Iterator

import vimp_host as vh

YARD = """
    ################################
    #..............................#
    #..............................#
    #...###......######......###...#
    #...#......................#...#
    #...#......................#...#
    #.........##...o....##.........#
    #.........#..........#.........#
    #....o........@..@.......o.....#
    #....o........@..@.......o.....#
    #.........#..........#.........#
    #.........##....o...##.........#
    #...#......................#...#
    #...#......................#...#
    #...###......######......###...#
    #..............................#
    #..............................#
    ################################
"""
RUN_SPEED, RANGE, RELOAD, DAMAGE, BLAST_RADIUS = 175.0, 340.0, 0.16, 34, 130.0
BEAT = 0.1  # seconds between the monsters' decisions
FEROCITY = {"easy": 0.8, "normal": 1.0, "hard": 1.25}
WAVE, CLEARED, ENRAGED = 3, 4, 5  # places in gameInform.list


class Survivor(vh.Entity):
    x: vh.f32 = 0.0
    y: vh.f32 = 0.0
    angle: vh.radians = 0.0
    health: vh.u8 = 100
    loaded_at: float = 0.0
    spread_until: float = 0.0
    look = vh.Circle(12, color="player", bar="health")
    body = vh.Body(density=4, damping=10)


class Monster(vh.Entity):
    x: vh.f32 = 0.0
    y: vh.f32 = 0.0
    angle: vh.radians = 0.0
    health: vh.u8 = 100
    look, body = vh.Circle(11, color="#7fbf3f"), vh.Body(damping=1)
    speed, armor, bite, points = 80, 1.0, 3, 10


class Runner(Monster):
    look = vh.Circle(8, color="#f0603c")
    speed, armor, bite, points = 145, 0.6, 2, 15


class Brute(Monster):
    look, body = vh.Circle(15, color="#a259e6", bar="health"), vh.Body(density=8, damping=1)
    speed, armor, bite, points = 60, 6.0, 8, 50


class Medkit(vh.Entity, still=True):
    x: vh.f32 = 0.0
    y: vh.f32 = 0.0
    look = vh.Box(16, 16, color="#ff8fa8")


class Spread(Medkit):
    look = vh.Box(16, 16, color="gold")


class Shot(vh.Event):
    x: vh.f32
    y: vh.f32
    x2: vh.f32
    y2: vh.f32
    look = vh.Line(2.5, "#ffe9a0")


class Puff(vh.Event):
    x: vh.f32
    y: vh.f32
    look = vh.Circle(20, color="#d8ffb0")


class Blast(Puff):
    look = vh.Circle(BLAST_RADIUS, color="#8fdcff")


@vh.predicted
def move(me: Survivor, keys: vh.Keys, dt: float) -> None:
    dx, dy = keys.right - keys.left, keys.down - keys.up
    if dx or dy:
        push = 10 * RUN_SPEED * dt / math.hypot(dx, dy)
        me.vx += dx * push
        me.vy += dy * push
        if not keys.fire:
            me.angle = math.atan2(dy, dx)
    if keys.aiming:
        me.angle = math.atan2(keys.aim_y - me.y, keys.aim_x - me.x)


def distance(a: vh.Entity, b: vh.Entity) -> float:
    return math.hypot(b.x - a.x, b.y - a.y)


def bearing(a: vh.Entity, b: vh.Entity) -> float:
    return math.atan2(b.y - a.y, b.x - a.x)


class Holdout(vh.Game):
    def start(self) -> None:
        self.wave, self.score = 0, 0
        self.ferocity = self.pace = FEROCITY[self.room.options["difficulty"]]
        self.coming: list[type[Monster]] = []
        self.ready: list[vh.Player] = []
        self.pause: vh.Timer | None = None
        self.room.every(BEAT, self.beat)
        self.room.every(0.5, self.release)

    def spawn(self, player: vh.Player, at: vh.Spawn) -> Survivor:
        if not (self.wave or self.pause):
            self.pause = self.room.countdown(4, self.next_wave)
        return Survivor(at.x, at.y, at.angle, health=100 if self.pause else 50)

    def result(self, player: vh.Player) -> tuple[float, int]:
        """A team that falls in the first wave has lost."""
        return (self.score if self.wave > 1 else 0), 0

    def living(self) -> list[vh.Player]:
        return [player for player in self.room.players if player.alive]

    def next_wave(self) -> None:
        self.wave, self.pause, self.ready, self.pace = self.wave + 1, None, [], self.ferocity
        size = min(200, round((5 + 3 * self.wave) * (1 + len(self.living())) / 2))
        odds = [10, self.wave - 1, max(0, self.wave - 2) / 3]
        self.coming = self.room.random.choices([Monster, Runner, Brute], odds, k=size)
        self.room.inform(WAVE, self.wave)
        self.room.countdown(45, self.enrage)

    def enrage(self) -> None:
        self.pace *= 1.5
        self.room.inform(ENRAGED)

    def release(self) -> None:
        """Lets in the wave's next monsters, as far from everybody as a few tries find."""
        room, survivors = self.room, self.room.all(Survivor)
        for _ in range(min(len(self.coming), (self.wave + len(survivors) + 1) // 3) if survivors else 0):
            kind = self.coming.pop()
            tries = [kind(*room.map.random_point(room.random, 16)) for _ in range(6)]
            monster = room.add(max(tries, key=lambda it: min(distance(it, other) for other in survivors)))
            room.emit(Puff(monster.x, monster.y))

    def rest(self) -> None:
        self.score += 50 * self.wave
        self.pause = self.room.countdown(self.room.extra_time, self.next_wave)
        self.room.inform(CLEARED, self.wave)
        for player in self.room.players:
            if player.actor and not player.alive:
                self.room.spawn(player)

    def beat(self) -> None:
        room = self.room
        for player in self.living():
            self.collect(player)
        for monster in room.all(Monster):
            self.chase(monster)
        living = self.living()
        for player in living:
            player.panel.update(health=player.actor.health, wave=self.wave, score=self.score)
            player.panel["blast"] = min(100, player.panel["blast"] + 1)
        if self.wave and not living:
            room.end_match()
        elif self.pause and living and all(player in self.ready for player in living):
            self.next_wave()
        elif self.wave and not (self.pause or self.coming or room.all(Monster)):
            self.rest()

    def collect(self, player: vh.Player) -> None:
        room, me = self.room, player.actor
        for item in room.touching(me, Medkit):
            room.remove(item)
            if isinstance(item, Spread):
                me.spread_until = room.time + 8
            else:
                me.health = min(100, me.health + 35)
        for friend in room.overlap(me.x, me.y, 20, Survivor):
            if friend.player and not friend.player.alive:
                room.spawn(friend.player, vh.Spawn(friend.x, friend.y, friend.angle, friend.level))

    def heading(self, walker: vh.Entity, goal: vh.Entity) -> float:
        path = self.room.map.path((walker.x, walker.y, walker.level), (goal.x, goal.y, goal.level), 15)
        x, y, _ = next((p for p in path if math.dist(p[:2], (walker.x, walker.y)) > 8), (goal.x, goal.y, 0))
        return math.atan2(y - walker.y, x - walker.x)

    def chase(self, monster: Monster) -> None:
        if prey := min(self.living(), key=lambda player: distance(monster, player.actor), default=None):
            monster.angle = self.heading(monster, prey.actor)
            monster.vx += (math.cos(monster.angle) * monster.speed * self.pace - monster.vx) / 2
            monster.vy += (math.sin(monster.angle) * monster.speed * self.pace - monster.vy) / 2
            if distance(monster, prey.actor) < monster.look.reach + Survivor.look.reach + 4:
                prey.actor.health = max(0, prey.actor.health - round(monster.bite * self.ferocity))
                self.room.shake(prey, 5, 0.2)
                if not prey.actor.health:
                    prey.panel["health"] = 0
                    self.room.kill(prey, remains=True)

    def target(self, me: Survivor) -> Monster | None:
        near = sorted(self.room.overlap(me.x, me.y, RANGE, Monster), key=lambda it: distance(me, it))
        clear = self.room.map.wall_distance
        return next((it for it in near if clear(me.x, me.y, bearing(me, it), RANGE) > distance(me, it)), None)

    def tick(self, dt: float) -> None:
        for me in self.room.all(Survivor):
            player = me.player
            if player and (player.keys.fire or player.keys.aiming) and self.room.time >= me.loaded_at:
                self.shoot(player, me)

    def shoot(self, player: vh.Player, me: Survivor) -> None:
        """The pointer aims by hand, at monsters where that player saw them. The fire key aims itself."""
        room, by_hand = self.room, player.keys.aiming
        me.loaded_at = room.time + RELOAD * (1 if by_hand else 1.4)
        if not by_hand and (target := self.target(me)):
            me.angle = bearing(me, target)
        for turn in (-0.14, 0, 0.14) if room.time < me.spread_until else (0,):
            hit = room.ray(me.x, me.y, me.angle + turn, RANGE, Monster, seen_by=player if by_hand else None)
            room.emit(Shot(me.x, me.y, hit.x, hit.y))
            if struck := hit.entity or hit.crate:
                room.push(struck, 20_000 * math.cos(me.angle), 20_000 * math.sin(me.angle))
            if hit.entity:
                self.hurt(hit.entity, DAMAGE, player)

    def hurt(self, monster: Monster, damage: float, by: vh.Player) -> None:
        room = self.room
        monster.health = max(0, monster.health - round(damage / monster.armor))
        if not monster.health:
            room.remove(monster)
            room.emit(Puff(monster.x, monster.y))
            self.score += monster.points
            by.score += monster.points
            if room.random.random() < 0.12:
                room.after(
                    15, room.remove, room.add(room.random.choice([Medkit, Spread])(monster.x, monster.y))
                )

    def on_key(self, player: vh.Player, key: str) -> None:
        room, me = self.room, player.actor
        if key == "ready" and self.pause and player not in self.ready:
            self.ready.append(player)
            room.say(f"{player.name} is ready")
        elif key == "blast" and player.panel["blast"] == 100:
            player.panel["blast"] = 0
            room.emit(Blast(me.x, me.y))
            for monster in room.overlap(me.x, me.y, BLAST_RADIUS, Monster):
                self.hurt(monster, 100, player)

    def think(self, bot: vh.Player) -> Iterator[str]:
        room, me = self.room, bot.actor
        near = room.overlap(me.x, me.y, 110, Monster)
        errands = [it for it in room.all(Survivor) if not it.health] or [*room.all(Medkit)]
        if near:
            away = [bearing(it, me) for it in near]
            flee = math.atan2(sum(map(math.sin, away)), sum(map(math.cos, away)))
            ways = (flee + turn for turn in (0, 0.8, -0.8, 1.6, -1.6))
            angle = max(ways, key=lambda way: round(room.ray(me.x, me.y, way, 70).distance))
        else:
            angle = self.heading(me, min(errands, key=lambda it: distance(me, it))) if errands else math.nan
        dx, dy = math.cos(angle), math.sin(angle)
        wishes = {"left": dx < -0.38, "right": dx > 0.38, "up": dy < -0.38, "down": dy > 0.38}
        wishes |= {
            "fire": bool(self.target(me)),
            "blast": len(near) > 3,
            "ready": not (self.coming or errands),
        }
        return (key for key, wanted in wishes.items() if wanted)


def reference(players: int, difficulty: str) -> dict[str, object]:
    """The rating that a score stands for. Waves grow with the team, so its scores do too."""
    scale = (1 + players) / 2 / FEROCITY[difficulty] ** 2
    elo = {0: 1000, 300 * scale: 1300, 3000 * scale: 1500, 10_000 * scale: 1900, 30_000 * scale: 2500}
    return {"players_nbr": players, "options": {"difficulty": difficulty}, "elo": elo}


BANNERS = ["", "Hold out!", "Game over", "Wave {0}", "Wave {0} held. R when ready", "They are enraged!"]
DIFFICULTY = {"name": "difficulty", "label": "Difficulty", "type": "select", "default": "normal"}

plugin = vh.Plugin(
    "holdout",
    Holdout,
    move=move,
    rules=vh.Rules(),
    keys={
        "fire": vh.Key("Space", "J"),
        "blast": vh.Key("E", "K", once=True),
        "ready": vh.Key("R", once=True),
    },
    panel={"health": vh.Bar(), "blast": vh.Bar(), "wave": 0, "score": 0},
    commands=vh.STOCK_COMMANDS,
    config={"maps": {"yard": vh.text_map(YARD)}, "maxPlayers": 4, "timers": {"mapTime": 3_600_000}},
    client={"gameInform": {"list": BANNERS}},
    info=vh.GameInfo(
        description="Stand together against ever larger waves. Touch a fallen friend to revive them.",
        game_interface_width={"min": 320},
        players=[1, 2, 3, 4],
        suggest_player_number=3,
        language_dependency=True,
        options=[{**DIFFICULTY, "items": [{"name": name, "label": name.title()} for name in FEROCITY]}],
        fast_additional_time=6,
        medium_additional_time=12,
        slow_additional_time=30,
        is_coop=True,
        coop_elo_mode={"references": [reference(count, name) for count in range(1, 5) for name in FEROCITY]},
    ),
)
