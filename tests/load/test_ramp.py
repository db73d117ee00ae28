import pytest

from vimp_host.load.ramp import Outcome, Step, next_room_count
from vimp_host.load.summary import summary


def step(rooms, cpu, late=0.0, lost=0):
    return Step(rooms, 10 * rooms, cpu, 5000, late, lost)


@pytest.mark.parametrize(
    ("rooms", "cpu", "wanted"),
    [(1, 0, 2), (4, 0.1, 8), (10, 0.5, 15), (5, 1, 6), (40, 0.99, 44), (80, 0.1, 100)],
)
def test_rooms_are_added_more_slowly_as_the_core_fills(rooms, cpu, wanted):
    assert next_room_count(step(rooms, cpu), 100) == wanted


def test_a_step_is_late_with_many_late_wakes_or_any_lost_tick():
    assert step(1, 0.5, late=0.01).on_time
    assert not step(1, 0.5, late=0.2).on_time
    assert not step(1, 0.5, lost=1).on_time


def test_capacity_comes_from_the_last_step_that_was_on_time():
    text = summary(
        Outcome([step(4, 0.25), step(8, 0.5), step(12, 1, late=1)], {"move": 3e-5, "host": 1e-5}, 0.75)
    )
    assert "Kept up with 8 rooms and 80 players" in text
    assert "about 12 rooms and 120 players" in text
    assert "30.0 µs   75%" in text
    assert "busy" not in text


def test_lateness_with_a_core_to_spare_is_not_blamed_on_the_rooms():
    text = summary(Outcome([step(1, 0.05, late=0.5)], {"host": 1e-5}, 0.75))
    assert "Even one room ran late" in text
    assert "this machine is busy" in text
