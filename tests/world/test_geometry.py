import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vimp_host.world.geometry import overlaps, point_distance, ray_distance
from vimp_host.world.shapes import Box, Circle

sizes, places, angles = st.floats(1, 10), st.floats(-15, 15), st.floats(-7, 7)
shapes = st.builds(Box, sizes, sizes) | st.builds(Circle, sizes)
poses = st.tuples(places, places, angles)


def test_a_ray_meets_the_near_side_of_a_turned_box():
    assert ray_distance(Box(8, 2), (10, 0, 0), 0, 0, 1, 0) == 6
    assert ray_distance(Box(8, 2), (10, 0, math.pi / 2), 0, 0, 1, 0) == pytest.approx(9)
    assert ray_distance(Box(8, 2), (10, 0, 0), 0, 0, -1, 0) is None
    assert ray_distance(Box(8, 2), (10, 0, 0), 0, 1.5, 1, 0) is None


@given(shapes, poses, angles)
def test_a_ray_ends_on_the_shape_and_passes_through_none_of_it(shape, pose, angle):
    dx, dy = math.cos(angle), math.sin(angle)
    distance = ray_distance(shape, pose, 0, 0, dx, dy)
    if distance is not None:
        assert point_distance(shape, pose, dx * distance, dy * distance) < 1e-6
    clear = range(int(40 if distance is None else distance - 1e-6))
    assert all(point_distance(shape, pose, dx * step, dy * step) > 0 for step in clear)


@given(shapes, poses, shapes, poses, places, places)
def test_shapes_that_share_a_point_overlap(a, pose_a, b, pose_b, x, y):
    assert overlaps(a, pose_a, b, pose_b) == overlaps(b, pose_b, a, pose_a)
    if point_distance(a, pose_a, x, y) == point_distance(b, pose_b, x, y) == 0:
        assert overlaps(a, pose_a, b, pose_b, 1e-9)


def test_turned_boxes_overlap_by_their_sides_not_their_bounds():
    bar, here, beside = Box(10, 1), (0, 0, math.pi / 4), (2, -2, math.pi / 4)
    assert not overlaps(bar, here, bar, beside)
    assert overlaps(bar, here, bar, beside, margin=2)
    assert overlaps(bar, here, bar, (2, -2, -math.pi / 4))
