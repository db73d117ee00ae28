"""A database in trouble delays writes, and nothing else."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from vimp_host.store import StoreUnavailable, profiles, worker


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def save(store, state):
    return store.write(profiles.save_state, "chess", "ann", state)


async def saved(store):
    return (await store.read(profiles.load, "chess", "ann")).state


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "store.db"


async def test_work_runs_off_the_loops_thread(open_store, path):
    assert await open_store(path).read(lambda _: threading.get_ident()) != threading.get_ident()


async def test_a_locked_database_is_reported_still_read_and_written_in_order_later(open_store, path, caplog):
    store = open_store(path)
    await save(store, "before")
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        writes = [save(store, "first"), save(store, "second")]
        await until(lambda: store.problem)
        assert (await saved(store), store.pending_writes, store.problem) == (
            "before",
            2,
            "database is locked",
        )
    await asyncio.gather(*writes)
    assert (await saved(store), store.problem) == ("second", None)
    assert [record.levelname for record in caplog.records if "writes wait" in record.message] == ["WARNING"]


async def test_a_full_database_takes_the_write_once_there_is_space(open_store, path):
    store = open_store(path)
    await store.read(lambda db: db.exec_driver_sql("PRAGMA max_page_count = 1").all())
    write = save(store, "x" * 100_000)
    await until(lambda: store.problem)
    assert "full" in store.problem
    await store.read(lambda db: db.exec_driver_sql("PRAGMA max_page_count = 100000").all())
    await write
    assert len(await saved(store)) == 100_000


async def test_a_database_that_is_absent_at_the_start_is_used_when_it_appears(open_store, path):
    path.parent.write_text("a file where the folder should be")
    store = open_store(path)
    write = save(store, "kept")
    with pytest.raises(StoreUnavailable):
        await saved(store)
    path.parent.unlink()
    await write
    assert await saved(store) == "kept"


async def test_a_file_that_is_no_database_is_reported_and_left_as_it_is(open_store, tmp_path):
    (path := tmp_path / "notes.txt").write_text("my notes " * 100)
    store = open_store(path)
    with pytest.raises(StoreUnavailable):
        await saved(store)
    assert (store.problem, path.read_text()) == ("file is not a database", "my notes " * 100)


async def test_a_write_waits_for_postgresql_to_come_back(open_store, postgres, postgres_url):
    store = open_store(postgres_url)
    await save(store, "before")
    postgres.stop()
    try:
        write = save(store, "after")
        await until(lambda: store.problem)
    finally:
        postgres.start()
    await write
    assert await saved(store) == "after"


@pytest.mark.parametrize(("user", "query"), [("me:hunter2", ""), ("me", "&password=hunter2")])
async def test_the_log_never_shows_the_password(open_store, tmp_path, caplog, user, query):
    store = open_store(f"postgresql://{user}@/games?host={tmp_path}{query}")  # No server has a socket there.
    save(store, "lost")
    await until(lambda: store.problem)
    await store.close(0)
    assert "writes wait" in caplog.text and "never reached" in caplog.text and "games" in caplog.text
    assert "hunter2" not in caplog.text


async def test_a_hung_database_costs_a_reader_only_its_patience_and_the_queue_is_bounded(
    open_store, path, monkeypatch
):
    monkeypatch.setattr(worker, "PATIENCE", 0.01)
    monkeypatch.setattr(worker, "MAX_QUEUED_WRITES", 2)
    store, release = open_store(path), threading.Event()
    store.write(lambda _: release.wait(30))
    accepted = save(store, "accepted")
    for refused in (saved(store), save(store, "one too many")):
        with pytest.raises(StoreUnavailable):
            await refused
    release.set()
    await accepted
    assert (store.lost_writes, store.pending_writes) == (1, 0)


async def test_a_write_that_can_never_succeed_does_not_hold_up_the_rest(open_store, path, caplog):
    store = open_store(path)
    save(store, {"not", "json"})
    await save(store, "fine")
    assert (store.lost_writes, store.problem) == (1, None)
    assert "given up: profiles.save_state" in caplog.text


async def test_a_write_that_is_tried_once_and_can_never_succeed_counts_as_lost(open_store, path, caplog):
    store = open_store(path)
    with pytest.raises(Exception, match="not JSON serializable"):
        await store.try_write(profiles.save_state, "chess", "ann", {"not", "json"})
    assert store.lost_writes == 1 and "given up: profiles.save_state" in caplog.text


async def test_closing_commits_what_is_queued_even_if_its_caller_has_gone(open_store, path):
    store = open_store(path)
    for state in range(20):
        save(store, state).cancel()
    await store.close(30)
    assert await saved(open_store(path)) == 19


async def test_closing_gives_up_at_its_deadline_and_says_so(open_store, path, caplog):
    path.parent.write_text("a file where the folder should be")
    store = open_store(path)
    write = save(store, "lost")
    await store.close(0.05)
    assert "1 writes never reached the database" in caplog.text and "1 profiles.save_state" in caplog.text
    assert store.lost_writes == 1
    with pytest.raises(StoreUnavailable):
        await write


async def test_closing_answers_the_reads_that_still_wait(open_store, tmp_path):
    store, started, release = open_store(tmp_path / "store.db"), threading.Event(), threading.Event()
    first = asyncio.create_task(store.read(lambda _: started.set() or release.wait(30)))
    second = asyncio.create_task(store.read(lambda _: None))
    await asyncio.to_thread(started.wait, 30)
    closing = asyncio.create_task(store.close(0))
    await asyncio.sleep(0)
    release.set()
    await asyncio.gather(first, closing)
    with pytest.raises(StoreUnavailable, match="closed"):
        await second
