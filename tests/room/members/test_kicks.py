from vimp_host.room.events import Kick


def silent(table):
    client = table.connect()
    client.answers_pings = False
    for port, payload in [(0, None), (1, {"name": "Ann"}), (2, None), (3, None), (4, None)]:
        client.send(port, payload)
    table.forget()
    return client


def test_the_fifth_unanswered_ping_closes_and_stale_pongs_do_not_help(table):
    ann = silent(table)
    table.advance(15_000)
    ann.send(8, 4)
    assert (ann.take(10), ann.closed) == ([1, 2, 3, 4, 5], None)
    table.advance(3000)
    assert (ann.take(8), ann.closed) == ([[5]], 4004)


def test_the_smoothed_latency_kicks_and_the_scoreboard_shows_the_raw_one(table):
    ann = silent(table)
    table.advance(2500)
    for ping in range(1, 6):
        assert ann.closed is None
        table.advance(3000)
        ann.send(8, ping)
    assert ann.take(14)[-1][0][0][2][4] == 2500
    assert (ann.take(8), ann.closed) == ([[4]], 4003)


def test_the_scoreboard_ignores_a_few_milliseconds_of_jitter(table):
    ann, shown = silent(table), []
    table.advance(3000)
    for ping, rtt in enumerate([40, 43, 37, 50], 1):
        table.advance(rtt - (table.clock.monotonic() - ann.seat.channel.pinged_at))
        ann.send(8, ping)
        shown.append(ann.seat.stats["latency"])
        table.advance(3000 - rtt)
    assert shown == [40, 40, 40, 50]


def test_an_operators_kick_frees_the_seat_with_no_grace(table, four):
    table.handle(Kick(four[0].seat.number, 4011))
    assert (four[0].closed, len(table.machine.seats)) == (4011, 3)


def test_quick_map_changes_are_not_missed_pings(table):
    ann = silent(table)
    for _ in range(7):
        table.machine._matches.change_map("east")
    assert (len(ann.take(10)), ann.closed) == (7, None)
