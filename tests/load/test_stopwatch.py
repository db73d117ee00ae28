import pytest

from vimp_host.load.stopwatch import Stopwatch


def test_a_part_is_not_charged_for_the_parts_that_it_calls(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("vimp_host.load.stopwatch.time.perf_counter", lambda: clock[0])
    stopwatch = Stopwatch()

    def spend(seconds):
        clock[0] += seconds
        return seconds

    move = stopwatch.timed("move", spend)
    tick = stopwatch.timed("tick", lambda: move(3) + spend(1) + move(2))
    stopwatch.timed("think", spend)

    assert tick() == 6
    assert list(stopwatch.seconds().items()) == [("move", pytest.approx(5)), ("tick", pytest.approx(1))]
