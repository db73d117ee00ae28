import numpy as np
import pytest

from tests.native.twins import needs_module, plain
from vimp_host import native
from vimp_host.room.play.projectiles import targets
from vimp_host.room.play.projectiles.group import Sweeps

pytestmark = needs_module
PLAIN = plain(targets)
NOW, FRAME = 12.3, 1 / 30


def scene(random, shots, things, frames=6):
    """Some things stand still or are new, and some shots stand still, are new or lag beyond the trails."""

    def points(size, *shape):
        return random.uniform(-size, size, shape) + 1j * random.uniform(-size, size, shape)

    velocity = points(900, frames, things) * random.integers(2, size=things)
    place = points(150, things) - FRAME * np.cumsum(velocity, 0)
    place[np.arange(frames)[:, None] >= random.integers(12, size=things)] = complex(np.nan, np.nan)
    angle = np.asfortranarray(random.uniform(-4, 4, (frames, things)))
    start, since = points(150, shots), NOW - FRAME * random.choice([0, 0.25, 1], shots)
    end = start + points(2000, shots) * (NOW - since)
    radius, lag = random.uniform(0, 8, shots), random.uniform(0, random.choice([0, 0.1, 0.4]), shots)
    sweeps = Sweeps(random.permutation(shots), start, end, since, np.full(shots, NOW), radius, lag, [])
    return sweeps, targets.Trails(place, velocity, angle, random.uniform(1, 40, things), FRAME), NOW


def test_the_same_pairs_come_close_in_the_same_order_and_to_the_last_bit():
    random, found = np.random.default_rng(1), 0
    for _ in range(100):
        given = scene(random, random.integers(1, 80), random.integers(1, 20))
        pairs = [*map(repr, native.compiled.close_pairs(*given))]
        assert pairs == [*map(repr, PLAIN.close_pairs(*given))]
        found += len(pairs)
    assert found > 500


def test_an_array_of_another_size_is_refused_and_not_read():
    sweeps, trails, now = scene(np.random.default_rng(1), 5, 5)
    with pytest.raises(ValueError, match="40 bytes"):
        next(native.compiled.close_pairs(sweeps._replace(lag=sweeps.lag[:2]), trails, now))
