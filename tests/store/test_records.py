"""What is stored, on both databases."""

import asyncio
from datetime import UTC, datetime

import pytest
from sqlalchemy import event

from vimp_host.game.info import Entry, GameInfo, Rating
from vimp_host.store import bans, keys, leaderboards, profiles, results
from vimp_host.store.bans import Ban
from vimp_host.store.leaderboards import Tally
from vimp_host.store.results import Result

DAY = 86400
NOW = datetime(2031, 5, 2, 12, tzinfo=UTC).timestamp()


def duel(winner, loser):
    return Result("chess", [Entry(winner.title(), winner, score=1), Entry(loser.title(), loser)], {}, NOW)


async def test_a_profile_keeps_state_and_preferences_apart_and_by_game(store):
    state = {"note": "'; DROP TABLE profiles; -- \x00 Аня", "items": [1, None]}
    store.write(profiles.save_state, "chess", "ann", state)
    store.write(profiles.change_preferences, "chess", "ann", lambda _: {"sound": False})
    assert await store.read(profiles.load, "chess", "ann") == profiles.Profile(
        0, Rating(), state, {"sound": False}
    )
    assert await store.read(profiles.load, "go", "ann") == profiles.Profile()


async def test_a_result_written_twice_is_rated_once(store):
    result = duel("ann", "bo")
    first, again = [await store.write(results.record, result, GameInfo()) for _ in range(2)]
    assert first == again == {"ann": {"rating": 1530, "change": 30}, "bo": {"rating": 1470, "change": -30}}
    assert (await store.read(profiles.load, "chess", "ann")).rating == Rating(1530, 1)


async def test_a_result_that_cannot_be_rated_is_not_half_written(store, monkeypatch):
    result = duel("ann", "bo")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(results, "rating_changes", lambda *_: 1 / 0)
        await store.write(results.record, result, GameInfo())
    assert (await store.write(results.record, result, GameInfo()))["ann"]["rating"] == 1530


async def test_hosts_that_start_together_share_one_schema_and_key_and_lose_no_rating(open_store, location):
    hosts = [open_store(location) for _ in range(3)]
    shared = await asyncio.gather(*(host.write(keys.create, "guests") for host in hosts))
    matches = [duel("ann", "bo"), duel("bo", "ann")] * 3
    own = [host.write(results.record, duel("bo", "ann"), GameInfo()) for host in hosts for _ in range(5)]
    await asyncio.gather(
        *own, *(host.write(results.record, m, GameInfo()) for host in hosts for m in matches)
    )
    ann, bo = [(await hosts[0].read(profiles.load, "chess", name)).rating for name in ("ann", "bo")]
    assert len(set(shared)) == 1
    assert (ann.games, bo.games, ann.value + bo.value) == (17, 17, pytest.approx(3000))


async def test_a_day_keeps_the_best_tally_and_longer_periods_the_sum(store):
    repeated = Tally("chess", "ann", "Ann", 5, NOW)
    earlier = [
        Tally("chess", "ann", "Ann", points, NOW - days * DAY) for days, points in [(2, 100), (1, 20), (0, 3)]
    ]
    for tally in (*earlier, repeated, repeated, Tally("chess", "ann", "Ann", -4, NOW)):
        store.write(leaderboards.add, tally)
    boards = [await store.read(leaderboards.top, "chess", period, NOW) for period in ("day", "month", "all")]
    assert [board[0]["score"] for board in boards] == [5, 28, 128]
    assert (await store.read(profiles.load, "chess", "ann")).rank == 128


async def test_equal_scores_share_a_place_on_and_below_the_board(store):
    for name, points in {"ann": 9, "bo": 7, "cy": 7, "di": 1}.items():
        store.write(leaderboards.add, Tally("chess", name, name.title(), points, NOW))
    store.write(leaderboards.add, Tally("go", "ed", "Ed", 50, NOW))
    board = await store.read(leaderboards.top, "chess", "day", NOW, 3)
    assert [(row["place"], row["nick"]) for row in board] == [(1, "Ann"), (2, "Cy"), (2, "Bo")]
    assert await store.read(leaderboards.places, "chess", "day", NOW, ["di", "ed"]) == {
        "di": {"place": 4, "score": 1},
        "ed": {"place": None, "score": 0},
    }


async def test_the_rating_board_leaves_out_the_unrated(store):
    store.write(profiles.save_state, "chess", "cy", {})
    store.write(results.record, duel("ann", "bo"), GameInfo())
    board = await store.read(leaderboards.top, "chess", "rating", NOW)
    assert [(row["nick"], row["score"]) for row in board] == [("Ann", 1530), ("Bo", 1470)]


@pytest.mark.parametrize("board", leaderboards.BOARDS)
async def test_a_board_is_read_by_index_with_no_scan_and_no_sort(open_store, tmp_path, board):
    def plan(connection):
        queries = []
        event.listen(connection, "before_cursor_execute", lambda *call: queries.append(call[2:4]))
        leaderboards.top(connection, "chess", board, NOW)
        leaderboards.places(connection, "chess", board, NOW, ["ann"])
        explained = [
            connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values) for sql, values in queries[:]
        ]
        return " ".join(step.detail for steps in explained for step in steps)

    steps = await open_store(tmp_path / "store.db").read(plan)
    assert "COVERING INDEX" in steps
    assert "SCAN" not in steps.replace("SCAN CONSTANT ROW", "")
    assert "TEMP B-TREE" not in steps


async def test_bans_expire_are_replaced_and_can_be_lifted(store):
    for ban in (
        Ban("account", "ann", "spam"),
        Ban("address", "::1"),
        Ban("address", "::1", "flood", NOW + 5),
    ):
        store.write(bans.add, ban)
    assert [ban.reason for ban in await store.read(bans.active, NOW)] == ["spam", "flood"]
    assert [await store.write(bans.remove, "account", "ann") for _ in range(2)] == [True, False]
    assert await store.read(bans.active, NOW + 5) == []
