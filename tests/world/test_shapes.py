import math

import pytest

from vimp_host.world.shapes import Body, Box, Circle, Line, PhysicsError


@pytest.mark.parametrize(
    "bad", [0, -1, math.nan, math.inf, 1e39, pytest.param(10**5000, id="huge"), "8", None]
)
@pytest.mark.parametrize(
    ("build", "name"),
    [
        (lambda value: Box(value, 1), "Box.width"),
        (lambda value: Box(1, value), "Box.height"),
        (Circle, "Circle.radius"),
        (Line, "Line.width"),
        (lambda value: Body(density=value), "Body.density"),
    ],
)
def test_a_size_that_cannot_be_simulated_is_refused_by_name(build, name, bad):
    with pytest.raises(PhysicsError, match=name):
        build(bad)


def test_a_line_cannot_be_a_body_and_a_colour_must_be_text():
    with pytest.raises(PhysicsError, match="a Box or a Circle"):
        Body(Line())
    with pytest.raises(PhysicsError, match=r"Circle\.color"):
        Circle(1, color=0xFF0000)


def test_json_names_the_shape():
    body = Body(Circle(2, bar="health"), spin_damping=3).to_json()
    assert body["shape"] == {"shape": "circle", "radius": 2, "color": "team", "image": None, "bar": "health"}
    assert body["spinDamping"] == 3
