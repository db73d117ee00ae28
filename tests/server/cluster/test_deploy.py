"""Real processes on a real PostgreSQL, with 20 bots playing."""

import asyncio
import contextlib
from pathlib import Path

import httpx
from sqlalchemy import select

from tests.server.running import PATIENCE, eventually, serving
from vimp_host.client import connect
from vimp_host.store import Store, schema, worker

RELAY = Path(__file__).with_name("relay.py")
NAMES = [f"Runner{number}" for number in range(20)]
SETTINGS = {"server.limits.drainTime": 300, "server.limits.handOverTime": 30000, "timers.networkSendRate": 12}


async def sees(bot, wanted):
    async with asyncio.timeout(PATIENCE):
        async for seen in bot:
            if wanted(seen):
                return seen
    return None


def standing(seen):
    return {player.name: (player.id, player.team, player.score) for player in seen.players}


async def test_sigterm_moves_20_players_with_their_scores_and_after_sigkill_they_rejoin(
    postgres_url, monkeypatch
):
    monkeypatch.setattr(worker, "PATIENCE", 30)
    flags = [RELAY, "--database", postgres_url]
    flags += [f"--set={key}={value}" for key, value in SETTINGS.items()]

    async with contextlib.AsyncExitStack() as stack:
        store = Store(postgres_url)
        stack.push_async_callback(store.close)

        async def start():
            return await asyncio.to_thread(stack.enter_context, serving(*flags))

        async def join_all(server):
            joins = (connect(server.url, name, token=token) for name, token in tokens.items())
            return await asyncio.gather(*map(stack.enter_async_context, joins))

        async def results():
            return await store.read(lambda db: db.execute(select(schema.results)).all())

        old, new = await asyncio.gather(start(), start())
        with httpx.Client(trust_env=False, verify=False) as http:
            tokens = {name: http.post(f"{old.url}/api/guest").json()["token"] for name in NAMES}
        bots = await join_all(old)
        await asyncio.gather(*(sees(bot, lambda seen: seen.alive) for bot in bots))
        for score, bot in enumerate(bots, 1):
            bot.say(f"/score {score}")
        before = standing(await sees(bots[0], lambda seen: sum(it.score for it in seen.players) == 210))

        old.process.terminate()
        assert await asyncio.to_thread(old.process.wait, PATIENCE) == 0
        await eventually(lambda: new.output.count("player resumed") >= 20)
        starting = asyncio.create_task(start())
        await asyncio.gather(*(bot.observe() for bot in bots))
        views = (sees(bot, lambda seen: seen.alive and len(seen.players) == 20) for bot in bots)
        assert [standing(seen) for seen in await asyncio.gather(*views)] == [before] * 20

        bots[0].say("/finish")
        await sees(bots[0], lambda seen: seen.results)
        while not await results():
            await asyncio.sleep(0.05)
        new.process.kill()
        survivor = await starting
        bots = await join_all(survivor)
        bots[-1].say("/report")
        seen = await sees(bots[-1], lambda seen: any(line.text.startswith("rank") for line in seen.chat))
        assert "rank 20" in [line.text for line in seen.chat], survivor.output

        [result] = await results()
        scores = {entry["name"]: entry["score"] for entry in result.details["entries"]}
        assert scores == {name: score for name, (_, _, score) in before.items()}
        rated = await store.read(lambda db: db.execute(select(schema.profiles).filter_by(games=1)).all())
        assert {row.account: row.rating for row in rated} == {
            account: change["rating"] for account, change in result.ratings.items()
        }
        assert rated and not any(" error " in server.output for server in (old, new, survivor))
