import pytest

from vimp_host.server.rooms.ticker import Ticker


class Room:
    def __init__(self, due):
        self.due = due


async def test_rooms_wake_together_in_small_groups():
    ticker, rooms = Ticker(lambda: 0.0), [Room(100 + 0.004 * number) for number in range(7)]
    for room in rooms:
        ticker.add(room)
        room.due += ticker.alignment_delay(room, period=0.1)
    assert [room.due % 0.1 for room in rooms[1:]] == pytest.approx([rooms[1].due % 0.1] * 4 + [0.02] * 2)
    for room in rooms:
        ticker.remove(room)


@pytest.mark.parametrize(("cost", "order"), [(0.002, ["dear", "cheap"]), (0.008, ["cheap", "dear"])])
async def test_rooms_keep_their_order_unless_the_host_is_busy(cost, order):
    now, woken = [0.0], []

    class Costly:
        def __init__(self, name, cost):
            self.payer, self.cost, self.due = name, cost, 0.0

        def wake(self):
            woken.append(self.payer)
            now[0] += self.cost

    ticker, rooms = Ticker(lambda: now[0]), [Costly("dear", cost), Costly("cheap", 0.0005)]
    for room in rooms:
        ticker.add(room)
    for wake in range(300):
        now[0] = wake * 0.015
        ticker._fire()
    assert woken[-2:] == order
    for room in rooms:
        ticker.remove(room)
