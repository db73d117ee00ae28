"""A host of an earlier release shares a database with this one.

Each `moving.sqlite3` was copied while that release's server, told to stop, was offering its room to another.
`seat.json` is what Ann's client held at that moment.
"""

import asyncio
import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest
from websockets.asyncio.client import connect

from tests.server.lobby.visitors import Player, visiting
from tests.server.running import PATIENCE, eventually, running
from vimp_host.server.process import departure
from vimp_host.server.process.shutdown import drain

HERE = Path(__file__).parent
NEVER = 1e12


@pytest.fixture
def sql(tmp_path):
    def run(statement, *values):
        with contextlib.closing(sqlite3.connect(tmp_path / "moving.sqlite3", timeout=PATIENCE)) as db, db:
            return db.execute(statement, values).fetchall()

    return run


@pytest.fixture
async def site(release, tmp_path, sql):
    """A host of this release, to which the earlier one still seems alive."""
    database = str(shutil.copy(HERE / release / "moving.sqlite3", tmp_path))
    for table in "hosts", "offers":
        sql(f"UPDATE {table} SET expires_at = ?", NEVER)
    server = running(HERE / release / "game.py", database=database, limits={"drainTime": 0})
    async with server as started, visiting(started) as site:
        yield site


async def answers(site, sql):
    """Addresses what the earlier host sent to this one, and gives the replies by their offers' ids."""
    sql("UPDATE offers SET host = ?", site.server.host.directory.member.id)
    await eventually(lambda: not sql("SELECT id FROM offers WHERE answer IS NULL"))
    return {offer: json.loads(answer) for offer, answer in sql("SELECT id, answer FROM offers")}


@pytest.mark.parametrize(("release", "game", "score"), [("0.1", "tag", 0), ("0.2", "mine", 3)])
async def test_its_room_is_listed_and_taken_over_and_its_player_resumes(site, sql, release, game, score):
    [listed] = [room for room in await site.get("api/rooms") if room["players"] == 2]
    taken = [reply["room"]["id"] for reply in (await answers(site, sql)).values() if "room" in reply]
    assert taken == [listed["id"]]

    url = f"{site.server.socket_url}?room={listed['id']}&resume=1"
    async with connect(url, proxy=None, subprotocols=["vimp.sync"] if release == "0.2" else None) as socket:
        ann = Player(socket)
        await ann.send(9, json.loads((HERE / release / "seat.json").read_text()))
        assert await ann.next(20) == {"ok": True, "gameId": "0", "epoch": 1}
        people = site.server.host.rooms[game].summary().people
    assert sorted((it.name, it.team, it.score) for it in people) == [
        ("Ann", "red", score),
        ("Zoe", "blue", 0),
    ]


@pytest.mark.parametrize("release", ["0.2"])
async def test_its_moderators_order_is_carried_out(site, sql):
    sql("DELETE FROM offers WHERE id NOT LIKE 'order:%'")
    url = f"{site.server.socket_url}?room=mine"
    async with connect(url, proxy=None, subprotocols=["vimp.sync"]) as socket:
        bob = Player(socket)
        for message in (0, {"extended": True}), (1, {"name": "Bob"}), (2,), (3,), (4,):
            await bob.send(*message)
        await bob.next(19)
        assert [*(await answers(site, sql)).values()] == [{"result": None}]
        assert await bob.next(21, lambda news: "announcement" in news) == {"announcement": "Back soon"}


@pytest.mark.parametrize("release", ["0.1"])
async def test_it_is_not_offered_a_room_that_it_cannot_read_and_players_are_not_promised_a_move(
    site, sql, monkeypatch
):
    monkeypatch.setattr(departure, "RESULTS_TIME", 0.1)
    sql("UPDATE hosts SET status = json_set(status, '$.takesRooms', json('true'))")
    ann = await site.join("Ann", room="tag")
    await site.server.host.directory.look()
    draining = asyncio.create_task(drain(site.server.host))
    notice = (await ann.next(21, lambda news: "shutdown" in news))["shutdown"]
    await draining
    assert not notice["moves"]
