"""What the clients are sent, and how a tank drives."""

import math

from vimp_host import Body, Box, Circle, Entity, Event, Keys, Line, f32, predicted, radians, u8

TOP_SPEED = 58.0
REVERSE = 0.7  # of the top speed
TURN_SPEED = 2.9
TURRET_SPEED = 2.6
# How fast the engine, the tracks and the steering follow the driver, in shares of the gap a second.
PICKUP = 5.5
GRIP = 11.0
STEERING = 16.0


class Tank(Entity):
    """A tank with no health left is a wreck."""

    x: f32 = 0.0
    y: f32 = 0.0
    angle: radians = 0.0
    vx: float = 0.0
    vy: float = 0.0
    spin: float = 0.0
    turret: radians = 0.0  # from the hull's heading
    throttle: float = 0.0
    health: u8 = 100
    paint: u8 = 0
    z: f32 = 0.0
    level: u8 = 0

    armor: float = 1.0
    weapon: str = "w1"
    loaded_at: float = 0.0
    pointer_down: bool = False
    pointed: bool = False  # whether the last pull of the trigger came with a place

    look = Box(8, 6, bar="health")
    body = Body(density=50)


class Bomb(Entity, still=True):
    x: f32 = 0.0
    y: f32 = 0.0
    level: u8 = 0
    owner: u8 = 0

    look = Circle(1.5, color="black")


class Supply(Entity, still=True):
    x: f32 = 0.0
    y: f32 = 0.0

    look = Box(5, 5, color="white")


class Shot(Event):
    x: f32 = 0.0
    y: f32 = 0.0
    x2: f32 = 0.0
    y2: f32 = 0.0
    level: u8 = 0
    owner: u8 = 0
    struck: u8 = 0  # 1 if it ended on a tank

    look = Line(0.5, "gold")


class Blast(Event):
    x: f32 = 0.0
    y: f32 = 0.0
    level: u8 = 0

    look = Circle(20, color="orange")


@predicted
def move(me: Tank, keys: Keys, dt: float) -> None:
    pedal = (1.0 if keys.forward else 0.0) - (REVERSE if keys.back else 0.0)
    wheel = (TURN_SPEED if keys.right else 0.0) - (TURN_SPEED if keys.left else 0.0)
    me.throttle += (pedal - me.throttle) * PICKUP * dt
    speed, grip = me.throttle * TOP_SPEED, GRIP * dt
    me.vx += (math.cos(me.angle) * speed - me.vx) * grip
    me.vy += (math.sin(me.angle) * speed - me.vy) * grip
    me.spin += (wheel - me.spin) * STEERING * dt
    if keys.aiming:
        point_turret(me, keys.aim_x, keys.aim_y)
    elif keys.gunCenter:
        me.turret = 0.0
    elif keys.gunLeft != keys.gunRight:
        me.turret = math.remainder(me.turret + (keys.gunRight - keys.gunLeft) * TURRET_SPEED * dt, math.tau)


def point_turret(me: Tank, x: float, y: float) -> None:
    """At once: a pointer is reported only while it is down, and a click is too short for a slow turn."""
    me.turret = math.remainder(math.atan2(y - me.y, x - me.x) - me.angle, math.tau)
