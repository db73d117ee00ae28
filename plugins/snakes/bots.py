"""A bot picks where it would like to go, then the safe heading that is nearest to that."""

import math

from vimp_host import Player, Room

from .entities import Food, Segment, Snake

SIGHT = 130.0
FOOD_SIGHT = 150.0
HUNTING_SIGHT = 230.0
# A snake sweeps this much ground when it turns, and circles for ever round food that is nearer.
TURNING_ROOM = 75.0
SECTORS = 16
SECTOR = math.tau / SECTORS


def think(room: Room, bot: Player) -> list[str]:
    me: Snake = bot.actor
    rivals = [it for it in room.overlap(me.x, me.y, HUNTING_SIGHT, Snake) if it is not me]
    wish, urgent = _cut_off(me, rivals, bot) or _graze(room, me)
    space = _space(room, me, rivals)
    turn = _safest(space, wish)
    bot.aim(me.x + math.cos(me.angle + turn) * 500, me.y + math.sin(me.angle + turn) * 500)
    return ["boost"] if urgent and turn == wish and abs(turn) < 0.5 and space[0] == SIGHT else []


def _polar(me: Snake, x: float, y: float) -> tuple[float, float]:
    """How far a place is, and the turn that faces it."""
    dx, dy = x - me.x, y - me.y
    return math.hypot(dx, dy), math.remainder(math.atan2(dy, dx) - me.angle, math.tau)


def _ahead(snake: Snake, distance: float) -> tuple[float, float]:
    return snake.x + math.cos(snake.angle) * distance, snake.y + math.sin(snake.angle) * distance


def _cut_off(me: Snake, rivals: list[Snake], bot: Player) -> tuple[float, bool] | None:
    """Every other bot is a hunter, which races to cross in front of a snake that is going its way."""
    if bot.id % 2 or me.length < 25:
        return None
    for rival in rivals:
        distance, turn = _polar(me, *_ahead(rival, 140))
        if not rival.ghost and math.cos(rival.angle - me.angle) > 0 and distance < 220 and abs(turn) < 1.3:
            return turn, True
    return None


def _graze(room: Room, me: Snake) -> tuple[float, bool]:
    best, wish, urgent = 0.0, _polar(me, room.map.width / 2, room.map.height / 2)[1], False
    for food in room.overlap(*_ahead(me, 60), FOOD_SIGHT, Food):
        distance, turn = _polar(me, food.x, food.y)
        appeal = food.worth / (distance + 60 * abs(turn) + 1)
        if appeal > best and distance > TURNING_ROOM * math.sin(min(abs(turn), math.pi / 2)):
            best, wish, urgent = appeal, turn, food.worth > 2
    return wish, urgent


def _space(room: Room, me: Snake, rivals: list[Snake]) -> list[float]:
    """How far it is clear in each sector, counted clockwise from straight ahead."""
    ray, radius = room.map.wall_distance, me.radius
    space = [ray(me.x, me.y, me.angle + sector * SECTOR, SIGHT) for sector in range(SECTORS)]
    dangers = [
        (it.x, it.y, it.snake) for it in room.overlap(me.x, me.y, SIGHT, Segment) if it.snake is not me
    ]
    dangers += [(*_ahead(rival, distance), rival) for rival in rivals for distance in (25, 55)]
    for x, y, other in dangers:
        distance, turn = _polar(me, x, y)
        spread = math.atan2(radius + other.radius, distance)
        for sector in range(round((turn - spread) / SECTOR), round((turn + spread) / SECTOR) + 1):
            space[sector % SECTORS] = min(space[sector % SECTORS], distance - other.radius)
    return space


def _safest(space: list[float], wish: float) -> float:
    def merit(sector: int) -> float:
        way = 1 if sector > 0 else -1
        swept = min((space[passed] for passed in range(way, sector, way)), default=SIGHT)
        beside = min(space[sector - 1], space[sector + 1], TURNING_ROOM)
        safety = space[sector] + beside + 3 * min(swept, TURNING_ROOM)
        return safety - 12 * abs(sector * SECTOR - wish) - 2 * abs(sector)

    sector = max(range(1 - SECTORS // 2, SECTORS // 2), key=merit)
    return wish if abs(sector * SECTOR - wish) <= SECTOR / 2 else sector * SECTOR
