"""How the browser joins a head to its segments."""

import pytest

from vimp_host.plugins.snakes.entities import SPACING, Snake

# Moves snake 1's head through `heads`, with its segments as given, and gives its spine.
SPINE = """async ([heads, segments, you]) => {
  const { Bodies } = await import('/plugins/snakes/assets/bodies.js');
  const rows = segments.map(([id, x, y]) => [id, { x, y, owner: 1 }]);
  const game = { you, me: null, entities: { snake: new Map(), segment: new Map(rows) } };
  const bodies = new Bodies(game);
  for (const [x, y] of heads) {
    game.entities.snake.set(1, { x, y, links: 10 });
    if (you === 1) game.me = game.entities.snake.get(1);
    bodies.update(0.02);
  }
  return bodies.spine(1, game.entities.snake.get(1), 10).map(({ x, y }) => [Math.round(x), Math.round(y)]);
}"""
# Along the x axis up to the origin, and not in the order of their ids.
SEGMENTS = [[100 - back, -SPACING * back, 0] for back in (*range(0, 20, 2), *range(1, 20, 2))]


def test_a_body_is_evenly_spaced_and_as_long_as_the_host_says(js):
    assert js(SPINE, [[[5, 0]], SEGMENTS, 2]) == [[5 - back, 0] for back in range(0, int(10 * SPACING), 10)]


def test_a_predicted_head_is_joined_on_by_the_way_that_it_went(js):
    heads = [[x, 0] for x in range(0, 50, 10)] + [[40, y] for y in range(10, 50, 10)]
    assert js(SPINE, [heads, SEGMENTS, 1])[:9] == heads[::-1]


def test_a_respawned_head_is_not_joined_to_its_old_body(js):
    assert js(SPINE, [[[5, 0], [900, 900]], SEGMENTS, 1]) == [[900, 900]]


@pytest.mark.parametrize("length", [10, 200, 5000])
def test_a_snake_is_drawn_as_thick_as_it_collides(js, length):
    drawn = js(
        "async (length) => (await import('/plugins/snakes/assets/bodies.js')).radiusOf({length})", length
    )
    assert drawn == Snake(length=length).radius
