"""What the clients are sent, and how a snake steers."""

import math
from collections import deque
from dataclasses import field

from vimp_host import Circle, Entity, Event, Keys, f32, predicted, radians, u8, u16

SPEED = 150.0
BOOST_SPEED = 270.0
TURN_SPEED = 4.0
START_LENGTH = 10
# assets/bodies.js has these too.
SPACING = 14.0
THINNEST, THICKEST = 9.0, 18.0


class Food(Entity, still=True):
    x: f32 = 0.0
    y: f32 = 0.0
    worth: u8 = 1
    owner: u8 = 255  # whose body it was, if anybody's

    look = Circle(4, color="gold")


class Segment(Entity, still=True):
    """It stays where the head dropped it, so a snake of any length costs two rows for each step it takes."""

    x: f32 = 0.0
    y: f32 = 0.0
    owner: u8 = 0

    snake: "Snake" = field(kw_only=True)

    look = Circle(THINNEST, color="player")


class Snake(Entity):
    """The head."""

    x: f32 = 0.0
    y: f32 = 0.0
    angle: radians = 0.0
    length: u16 = START_LENGTH
    links: u8 = START_LENGTH  # how many segments that length has
    boosting: u8 = 0
    ghost: u8 = 1  # a newborn and other snakes pass through each other

    compass: int = 0
    peak: int = START_LENGTH
    burnt: float = 0.0
    segments: deque[Segment] = field(default_factory=deque)

    look = Circle(THINNEST, color="player")

    @property
    def radius(self) -> float:
        return min(THICKEST, THINNEST + self.length / 40)

    def resize(self, change: int) -> None:
        """Segments come ever more slowly, so that no snake fills the map or the frames."""
        self.length = min(60_000, self.length + change)
        self.links = min(255, round(START_LENGTH * (self.length / START_LENGTH) ** 0.68))


class Crash(Event):
    x: f32 = 0.0
    y: f32 = 0.0
    owner: u8 = 0

    look = Circle(30, color="player")


@predicted
def move(me: Snake, keys: Keys, dt: float) -> None:
    dx, dy = keys.right - keys.left, keys.down - keys.up
    most = TURN_SPEED * dt
    turn = 0.0 if me.compass else dx * most
    if me.compass and (dx or dy):
        turn = math.remainder(math.atan2(dy, dx) - me.angle, math.tau)
    elif keys.aiming and not dx:
        turn = math.remainder(math.atan2(keys.aim_y - me.y, keys.aim_x - me.x) - me.angle, math.tau)
    me.angle = math.remainder(me.angle + max(-most, min(most, turn)), math.tau)

    eager = keys.boost or (keys.aiming and keys.double_tap) or (keys.up and not me.compass)
    me.boosting = 1 if eager and me.length > START_LENGTH else 0
    step = (BOOST_SPEED if me.boosting else SPEED) * dt
    me.x += math.cos(me.angle) * step
    me.y += math.sin(me.angle) * step
