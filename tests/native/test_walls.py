import math
from random import Random

import pytest

from tests.effort import seeds
from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.game.loading import load_plugin
from vimp_host.sim.opening import setup_of
from vimp_host.world.maps import walls

pytestmark = needs_module
PLAIN = plain(walls)


@pytest.mark.parametrize("seed", seeds(2))
def test_a_ray_ends_at_the_same_bit_from_inside_outside_and_along_the_grid(seed):
    random = Random(seed)
    terrain = random.choice([*setup_of(load_plugin("tanks")).maps.values()]).terrain
    authored = random.choice(terrain._walls)
    changed = walls.ChangedWalls(authored)
    for _ in range(200):
        changed.toggle(random.randrange(authored.columns), random.randrange(authored.rows))

    def along(size):
        place = random.uniform(-0.2, 1.2) * size
        return random.choice([place, place // authored.step * authored.step, int(place)])

    for _ in range(3000):
        angle = random.choice([random.uniform(-7, 7), random.randrange(8) * math.tau / 8])
        length = random.choice([0, -1, 85, random.uniform(0, 900), math.inf])
        ray = random.choice([authored, changed]), along(authored.width), along(authored.height), angle, length
        assert repr(native.compiled.ray_to_wall(*ray)) == repr(PLAIN.ray_to_wall(*ray)), ray
