"""Results, ratings, points and state, from a real room to the database and back."""

import asyncio
import contextlib
import signal
import sqlite3

from tests.server.lobby.visitors import RACE, visiting
from tests.server.running import PATIENCE, serving
from vimp_host.store import StoreUnavailable

PENDING = {"saved": False, "changes": {}}


async def duel(site):
    ann, bo = [await site.join(name, await site.guest()) for name in ("Ann", "Bo")]
    await ann.command("/even")
    await ann.command("/score 3")
    return ann, bo


@contextlib.contextmanager
def locked(site):
    with contextlib.closing(sqlite3.connect(site.server.host.settings.database, timeout=PATIENCE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


async def test_players_with_a_token_are_rated_and_one_without_only_ranked(site):
    await site.join("Cy")
    ann, bo = await duel(site)
    await ann.send(6, "/finish")
    changes = {ann.id: {"rating": 1530, "change": 30}, bo.id: {"rating": 1470, "change": -30}}
    assert [await bo.ratings(), await bo.ratings()] == [PENDING, {"saved": True, "changes": changes}]
    assert await site.get("api/games/race/leaderboard?board=rating") == [
        {"place": 1, "nick": "Ann", "score": 1530},
        {"place": 2, "nick": "Bo", "score": 1470},
    ]


async def test_a_locked_database_delays_the_word_saved_but_no_join_and_no_match(site):
    ann, _ = await duel(site)
    with locked(site):
        await ann.send(6, "/finish")
        assert await ann.ratings() == PENDING
        told = asyncio.create_task(ann.ratings())
        assert (await (await site.join("Cy", await site.guest())).command())["name"] == "Cy"
        assert (told.done(), site.server.host.store.problem) == (False, "database is locked")
    assert (await told)["saved"]


async def test_killing_the_process_loses_no_result_that_was_shown_as_saved(tmp_path):
    with serving(RACE, "--database", tmp_path / "vimp.db") as server:
        async with visiting(server) as site:
            ann, _ = await duel(site)
            await ann.send(6, "/finish")
            while not (await ann.ratings())["saved"]:
                pass
            server.stop(signal.SIGKILL)
    with contextlib.closing(sqlite3.connect(tmp_path / "vimp.db")) as database:
        assert database.execute("SELECT count(*) FROM results").fetchone() == (1,)
        rated = database.execute("SELECT nick, rating, games FROM profiles ORDER BY nick").fetchall()
    assert rated == [("Ann", 1530, 1), ("Bo", 1470, 1)]


async def test_rank_and_state_are_there_at_the_next_visit(site):
    token = await site.guest()
    for visit in (1, 2):
        ann = await site.join("Ann", token)
        seen = await ann.command("/score 4")
        assert (seen["rank"], seen["state"]) == (4 * visit, {"laps": visit})
        await site.leave(ann)


async def test_state_that_waits_for_a_locked_database_is_not_lost_by_rejoining(site):
    token = await site.guest()
    with locked(site):
        ann = await site.join("Ann", token)
        await ann.command("/score 4")
        await site.leave(ann)
        assert (await (await site.join("Ann", token)).command())["state"] == {"laps": 1}


async def test_state_that_could_not_be_read_is_not_overwritten_but_points_count(site, monkeypatch):
    async def fail(*_):
        raise StoreUnavailable

    async def visit(*commands):
        ann = await site.join("Ann", token)
        seen = [await ann.command(command) for command in commands]
        await site.leave(ann)
        await site.server.host.store.write(lambda _: None)  # Every earlier write has now committed.
        return seen[-1]["rank"], seen[-1]["state"]

    token = await site.guest()
    await visit("/score 1", "/score 1")
    with monkeypatch.context() as patch:
        patch.setattr(site.server.host.store, "read", fail)
        assert await visit("/score 5") == (5, {"laps": 1})
    assert await visit("/report") == (7, {"laps": 2})


async def test_a_second_tab_does_not_let_state_that_could_not_be_read_be_overwritten(site, monkeypatch):
    async def fail(*_):
        raise StoreUnavailable

    token, store = await site.guest(), site.server.host.store
    ann = await site.join("Ann", token)
    for _ in range(3):
        await ann.command("/score 1")
    await site.leave(ann)
    await store.write(lambda _: None)
    with monkeypatch.context() as patch:
        patch.setattr(store, "read", fail)
        first_tab = await site.join("Ann", token)
    assert (await first_tab.command("/score 1"))["state"] == {"laps": 1}
    await (await site.join("Ann", token)).socket.close()
    await site.leave(first_tab)
    assert (await (await site.join("Ann", token)).command())["state"] == {"laps": 3}
