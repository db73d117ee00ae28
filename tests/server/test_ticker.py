import asyncio

import pytest

from vimp_host.server.ticker import Ticker


class Room:
    def __init__(self, due, log=None):
        self.due, self.log = due, log

    def wake(self):
        self.due += 1000
        self.log.append("wake")


async def test_held_data_is_read_in_order_with_its_own_stamps_before_a_room_wakes():
    log, times = [], [10.0]
    ticker = Ticker(lambda: times[0])
    ticker.add(room := Room(10.0, log))
    for data in b"a", b"b":
        times[0] += 1
        ticker.hold(lambda *read: log.append(read), data)
    assert not log
    while "wake" not in log:
        await asyncio.sleep(0)
    assert log == [(b"a", 11.0), (b"b", 12.0), "wake"]
    ticker.remove(room)


async def test_nothing_is_held_when_no_room_will_wake():
    log = []
    Ticker(lambda: 1.0).hold(lambda *read: log.append(read), b"a")
    assert log == [(b"a", 1.0)]


async def test_a_flood_is_read_without_waiting_for_a_room():
    log = []
    ticker = Ticker(lambda: 1.0)
    ticker.add(room := Room(1000.0))
    for _ in range(2000):
        ticker.hold(lambda *read: log.append(read), b"a")
    await asyncio.sleep(0)
    assert len(log) == 2000
    ticker.remove(room)


async def test_rooms_wake_together_in_small_groups():
    ticker, rooms = Ticker(lambda: 0.0), [Room(100 + 0.004 * number) for number in range(7)]
    for room in rooms:
        ticker.add(room)
        room.due += ticker.wait_for_company(room, period=0.1)
    assert [room.due % 0.1 for room in rooms[1:]] == pytest.approx([rooms[1].due % 0.1] * 4 + [0.02] * 2)
    for room in rooms:
        ticker.remove(room)


@pytest.mark.parametrize(("requests", "pauses"), [([], 1), (["a download"], 0)])
async def test_steady_input_is_left_to_gather_unless_a_request_is_in_progress(monkeypatch, requests, pauses):
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    ticker = Ticker(lambda: 1.0)
    ticker.requests = requests
    ticker.add(room := Room(1.03))
    for data in b"a", b"b":
        ticker.hold(lambda *_: None, data)
    for _ in range(3):
        await asyncio.sleep(0)
    ticker.remove(room)
    assert len(slept) == pauses
    assert all(0 < pause < 1 / 120 for pause in slept)
