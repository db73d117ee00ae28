"""Distances and overlaps between shapes, points and rays."""

import math

from vimp_host.world.shapes import Box, Circle, Pose, Shape


def ray_distance(
    shape: Shape, pose: Pose, ox: float, oy: float, dx: float, dy: float, margin: float = 0
) -> float | None:
    """How far a ray goes from (ox, oy) along the unit vector (dx, dy) to meet the shape; 0 from inside.

    `margin` makes the shape that much larger on every side.
    """
    ox -= pose[0]
    oy -= pose[1]
    if isinstance(shape, Circle):
        closest = -(ox * dx + oy * dy)
        outside = ox * ox + oy * oy - (shape.radius + margin) ** 2
        if outside <= 0:
            return 0.0
        half_chord_squared = closest * closest - outside
        return closest - math.sqrt(half_chord_squared) if closest > 0 and half_chord_squared >= 0 else None

    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    enter, leave = 0.0, math.inf
    for start, direction, half in (
        (ox * cos + oy * sin, dx * cos + dy * sin, shape.width / 2 + margin),
        (oy * cos - ox * sin, dy * cos - dx * sin, shape.height / 2 + margin),
    ):
        if direction:
            half = math.copysign(half, direction)
            enter = max(enter, (-half - start) / direction)
            leave = min(leave, (half - start) / direction)
        elif abs(start) > half:
            return None
    return enter if enter <= leave else None


def point_distance(shape: Shape, pose: Pose, x: float, y: float) -> float:
    """The distance from a point to the shape; 0 from inside."""
    x -= pose[0]
    y -= pose[1]
    if isinstance(shape, Circle):
        return max(0.0, math.hypot(x, y) - shape.radius)
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    return math.hypot(
        max(0.0, abs(x * cos + y * sin) - shape.width / 2),
        max(0.0, abs(y * cos - x * sin) - shape.height / 2),
    )


def overlaps(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose, margin: float = 0) -> bool:
    """Whether two shapes touch, or come within `margin` of it."""
    dx, dy = pose_b[0] - pose_a[0], pose_b[1] - pose_a[1]
    if math.hypot(dx, dy) > shape_a.reach + shape_b.reach + margin:
        return False
    if isinstance(shape_a, Circle):
        return point_distance(shape_b, pose_b, pose_a[0], pose_a[1]) <= shape_a.radius + margin
    if isinstance(shape_b, Circle):
        return point_distance(shape_a, pose_a, pose_b[0], pose_b[1]) <= shape_b.radius + margin
    # Two boxes are apart exactly when the direction of one of their sides separates them.
    return all(
        abs(dx * math.cos(axis) + dy * math.sin(axis))
        <= _extent(shape_a, axis - pose_a[2]) + _extent(shape_b, axis - pose_b[2]) + margin
        for axis in (pose_a[2], pose_a[2] + math.pi / 2, pose_b[2], pose_b[2] + math.pi / 2)
    )


def extent(shape: Shape, angle: float) -> tuple[float, float]:
    """Half its width and half its height, when it is turned by `angle`."""
    if isinstance(shape, Circle):
        return shape.radius, shape.radius
    return _extent(shape, angle), _extent(shape, angle + math.pi / 2)


def _extent(box: Box, direction: float) -> float:
    return (box.width * abs(math.cos(direction)) + box.height * abs(math.sin(direction))) / 2
