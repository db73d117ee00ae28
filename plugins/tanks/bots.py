"""A bot's tactics. It reacts late and aims by eye, so that a person can beat it."""

import math

from vimp_host import Player, Room

from .driver import Driver, Place, turn_between
from .entities import Bomb, Supply, Tank
from .weapons import BOMB, GUN, line_of_fire

SIGHT = 85.0  # about as far as a person's screen shows
DUEL_RANGE = 55.0
REACTION = 0.5
SHOT_PAUSE = (0.8, 1.5)
BOMB_PAUSE = (4.0, 22.0)
AIM_ERROR = 0.095
AIM_STEP = 0.45  # the most that the turret turns between two thoughts
DETOUR_TIME = 14.0


class Bot:
    """One life of one bot."""

    def __init__(self, room: Room, player: Player, tank: Tank) -> None:
        self.room = room
        self.player = player
        self.tank = tank
        self.driver = Driver(room, tank)
        self.detour: Place | None = self._pick_detour()
        self.detour_until = room.time + DETOUR_TIME
        self.shoot_at = 0.0
        self.bomb_at = room.time + room.random.uniform(*BOMB_PAUSE)

    def think(self) -> list[str]:
        team = self.player.team
        enemies = [other.actor for other in self.room.players if other.alive and other.team != team]
        if not enemies:
            return []
        enemies.sort(key=self._distance)
        target = next((enemy for enemy in enemies[:3] if self._sees(enemy)), None)
        return self._drive(target, enemies[0]) + self._fight(target)

    def _drive(self, target: Tank | None, nearest: Tank) -> list[str]:
        room, tank, driver = self.room, self.tank, self.driver
        for bomb in room.all(Bomb):
            if bomb.level == tank.level and self._distance(bomb) < room.params["weapons"][BOMB]["radius"]:
                return driver.head(self._bearing(bomb) + math.pi)
        if target:
            self.detour = None
            if self._distance(target) < DUEL_RANGE and tank.z == tank.level:
                circling = 1.3 if self._distance(target) > DUEL_RANGE / 2 else 1.9
                return driver.head(self._bearing(target) + driver.side * circling)
        if tank.health <= 60 or self.player.panel[GUN] < 1:
            for supply in room.all(Supply):
                if self._distance(supply) < SIGHT:
                    return driver.go_to((supply.x, supply.y, 0))
        if self.detour:
            x, y, level = self.detour
            arrived = level == tank.level and math.hypot(x - tank.x, y - tank.y) < 20
            if not arrived and room.time < self.detour_until:
                return driver.go_to(self.detour)
            self.detour = None
        prey = target or nearest
        return driver.go_to((prey.x, prey.y, prey.level))

    def _fight(self, target: Tank | None) -> list[str]:
        room, tank, now = self.room, self.tank, self.room.time
        if target is None:
            self.shoot_at = max(self.shoot_at, now + REACTION)
            return ["gunLeft" if tank.turret > 0 else "gunRight"] if abs(tank.turret) > 0.2 else []
        distance = self._distance(target)
        wants_bomb = now >= self.bomb_at and self.player.panel[BOMB] >= 1 and 28 < distance < 60
        heading = tank.angle + tank.turret
        turn = turn_between(heading, self._bearing(target))
        aim = heading + max(-AIM_STEP, min(AIM_STEP, turn))
        fires = now >= self.shoot_at and abs(turn) < AIM_STEP
        if fires:
            aim += room.random.gauss(0, AIM_ERROR)
        self.player.aim(tank.x + math.cos(aim) * distance, tank.y + math.sin(aim) * distance)
        if wants_bomb != (tank.weapon == BOMB):
            return ["nextWeapon"]
        if not fires:
            return []
        self.shoot_at = now + room.random.uniform(*SHOT_PAUSE)
        if wants_bomb:
            self.bomb_at = now + room.random.uniform(*BOMB_PAUSE)
        return ["fire"]

    def _sees(self, enemy: Tank) -> bool:
        if self._distance(enemy) > SIGHT:
            return False
        return line_of_fire(self.room, self.player, self._bearing(enemy), SIGHT).entity is enemy

    def _pick_detour(self) -> Place:
        """A place near the middle to go by, so that a team fans out. A deck is worth the climb."""
        room, terrain = self.room, self.room.map
        points = [terrain.random_point(room.random, margin=6) for _ in range(12)]
        top = terrain.level_count - 1
        if top and room.random.random() < 0.5:
            for _ in range(100):
                x, y = terrain.random_point(room.random)
                if terrain.is_open(x, y, top):
                    return x, y, top
        here = self.tank.x, self.tank.y
        across = terrain.width - here[0], terrain.height - here[1]
        x, y = min(points, key=lambda point: max(math.dist(point, here), math.dist(point, across)))
        return x, y, 0

    def _distance(self, other: Tank | Bomb | Supply) -> float:
        return math.hypot(other.x - self.tank.x, other.y - self.tank.y)

    def _bearing(self, other: Tank | Bomb) -> float:
        return math.atan2(other.y - self.tank.y, other.x - self.tank.x)
