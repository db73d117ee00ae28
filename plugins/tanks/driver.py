"""Gets a bot's tank to a place with the same four keys that a person has."""

import math

from vimp_host import Room

from .entities import Tank

Place = tuple[float, float, int]

CLEARANCE = 5.5
SQUEEZE = 3.5  # for when only a narrow gap leads there
ARRIVED = 7.0
LOOKAHEAD = 18.0
# A tank that has gone less than this far in this long is stuck.
HEADWAY, PATIENCE = 3.0, 1.0
CRAWL = 18.0  # at full throttle, it means that the tank is shoving something heavy


def turn_between(angle: float, wanted: float) -> float:
    return math.remainder(wanted - angle, math.tau)


class Driver:
    def __init__(self, room: Room, tank: Tank) -> None:
        self.room = room
        self.tank = tank
        self.path: list[Place] = []
        self.replan_at = 0.0
        self.last_seen = (tank.x, tank.y, room.time)
        self.escape: list[str] = []
        self.escape_until = 0.0
        self.side = room.random.choice((-1, 1))  # the way round obstacles

    def go_to(self, goal: Place) -> list[str]:
        room, tank = self.room, self.tank
        if room.time >= self.replan_at:
            here = tank.x, tank.y, tank.level
            self.path = room.map.path(here, goal, CLEARANCE) or room.map.path(here, goal, SQUEEZE)
            far = math.hypot(goal[0] - tank.x, goal[1] - tank.y) > 200
            self.replan_at = room.time + room.random.uniform(1.5, 2.5) * (2 if far else 1)
        while self.path and math.hypot(self.path[0][0] - tank.x, self.path[0][1] - tank.y) < ARRIVED:
            del self.path[0]
            if not self.path:
                self.replan_at = 0.0
        x, y, _ = self.path[0] if self.path else goal
        return self._steer(math.atan2(y - tank.y, x - tank.x))

    def head(self, angle: float) -> list[str]:
        """Drives that way without a plan, or as near to it as the walls allow."""
        self.replan_at = 0.0
        for swerve in (0.0, 0.7, -0.7, 1.4, -1.4, 2.2, -2.2):
            if self._is_open(angle + swerve):
                return self._steer(angle + swerve)
        return self._steer(angle + math.pi)

    def _steer(self, angle: float) -> list[str]:
        tank, now = self.tank, self.room.time
        x, y, since = self.last_seen
        if now >= self.escape_until and tank.throttle > 0.97 and math.hypot(tank.vx, tank.vy) < CRAWL:
            self._break_free()
        elif math.hypot(tank.x - x, tank.y - y) > HEADWAY:
            self.last_seen = (tank.x, tank.y, now)
        elif now - since > PATIENCE:
            self._break_free()
        if now < self.escape_until:
            return self.escape
        # The hull swings on for a moment after a key is let go.
        turn = turn_between(tank.angle + tank.spin * 0.06, angle + self._dodge(angle))
        keys = ["forward"] if abs(turn) < 0.7 else []
        if abs(turn) > 0.16:
            keys.append("right" if turn > 0 else "left")
        return keys

    def _dodge(self, angle: float) -> float:
        """A swerve round a tank, wreck or crate that is in the way, which paths know nothing of."""
        tank = self.tank
        cos, sin = math.cos(angle), math.sin(angle)
        obstacles = [(other.x, other.y) for other in self.room.all(Tank) if other.level == tank.level]
        if crate := self.room.ray(tank.x, tank.y, angle, LOOKAHEAD, level=tank.level).crate:
            obstacles.append(crate.pose[:2])
        for x, y in obstacles:
            dx, dy = x - tank.x, y - tank.y
            if 0 < dx * cos + dy * sin < LOOKAHEAD and abs(aside := dy * cos - dx * sin) < 7:
                swerve = -math.copysign(0.9, aside)
                if self._is_open(angle + swerve):
                    return swerve
        return 0.0

    def _is_open(self, angle: float) -> bool:
        """A map may have no wall round it, so its edge counts as one."""
        tank, terrain = self.tank, self.room.map
        x, y = tank.x + math.cos(angle) * LOOKAHEAD, tank.y + math.sin(angle) * LOOKAHEAD
        if not (0 < x < terrain.width and 0 < y < terrain.height):
            return False
        return terrain.wall_distance(tank.x, tank.y, angle, LOOKAHEAD, tank.level) >= LOOKAHEAD

    def _break_free(self) -> None:
        room, tank = self.room, self.tank
        gear = "back" if not self.escape or room.random.random() < 0.7 else "forward"
        self.escape = [gear, *room.random.choice((["left"], ["right"], []))]
        self.escape_until = room.time + room.random.uniform(0.4, 0.8)
        self.last_seen = (tank.x, tank.y, self.escape_until)
        self.replan_at = 0.0
        self.side = -self.side
