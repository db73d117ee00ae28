"""Which guests' profiles are pruned, on both databases."""

from functools import partial

from sqlalchemy import select

from vimp_host.store import leaderboards, migrate, profiles, schema
from vimp_host.store.database import database_url, open_engine, put
from vimp_host.store.profiles import GUEST_LIFETIME

NOW = 1_900_000_000.0


def choose(store, account, at=NOW):
    return store.write(profiles.change_preferences, "chess", account, lambda _: {"sound": False}, at)


def play(store, account):
    return store.write(profiles.note_guest_played, "chess", account, NOW)


async def test_only_what_no_player_would_miss_is_pruned(store):
    for account in ("chose only", "chose only", "then played", "scored", "has state", "came back"):
        choose(store, account)
    for account in ("played only", "played only", "then played", "played first"):
        play(store, account)
    for account in ("played first", "then played"):
        choose(store, account)
    store.write(leaderboards.add, leaderboards.Tally("chess", "scored", "Ann", 1, NOW))
    store.write(profiles.save_state, "chess", "has state", {})
    choose(store, "came back", NOW + 100)
    choose(store, "logs in", at=None)
    store.write(partial(put, game="chess", account="from 0.1", preferences={}), schema.profiles)
    choose(store, "from 0.1")

    async def accounts():
        return await store.read(lambda connection: set(connection.scalars(select(schema.profiles.c.account))))

    await choose(store, "newcomer", NOW + GUEST_LIFETIME - 1)
    before = await accounts()
    await choose(store, "another", NOW + GUEST_LIFETIME + 1)
    assert before - await accounts() == {"chose only", "played only"} and len(before) == 10
    await choose(store, "much later", NOW + 10 * GUEST_LIFETIME)
    assert before - await accounts() == {"chose only", "played only", "came back", "newcomer"}


async def test_a_profile_that_0_1_stored_opens_whole_and_is_never_pruned(open_store, location):
    engine = open_engine(database_url(location))
    with engine.begin() as connection:
        migrate.upgrade(connection, "0002")
        connection.exec_driver_sql(
            "INSERT INTO profiles (game, account, nick, games, preferences) "
            """VALUES ('chess', 'guest:ann', '', 0, '{"sound": true}')"""
        )
    engine.dispose()
    store = open_store(location)
    await choose(store, "much later", NOW + 10 * GUEST_LIFETIME)
    assert (await store.read(profiles.load, "chess", "guest:ann")).preferences == {"sound": True}
