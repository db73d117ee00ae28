from functools import partial
from random import Random

import pytest

from tests.effort import seeds
from tests.native.twins import needs_module, plain
from vimp_host import clock as clocks

pytestmark = needs_module
PLAIN = plain(clocks)


def firings(module, seed):
    random, clock, timers, fired = Random(seed), module.VirtualClock(), [], []

    def start():
        period, call = random.choice([1000 / 120, 25, random.uniform(1, 90)]), partial(fire, len(timers))
        if random.random() < 0.5:
            timers.append(clock.set_interval(period, call, last=random.random() < 0.5))
        else:
            timers.append(clock.set_timeout(period, call))

    def fire(number):
        fired.append((number, clock.monotonic(), timers[number].fired, timers[number].call is None))
        if random.random() < 0.1:
            random.choice(timers[-9:]).cancel()
            start()

    for _ in range(20):
        start()
        clock.advance_to(clock.monotonic() + random.choice([0, 25, random.uniform(0, 60)]))
    return fired


@pytest.mark.parametrize("seed", seeds(5))
def test_timers_fire_in_the_same_order_at_the_same_instants(seed):
    fired = firings(clocks, seed)
    assert len(fired) > 20 and fired == firings(PLAIN, seed)
