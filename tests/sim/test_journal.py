import os
import threading
from functools import partial

import pytest

from tests.sim.tools import COINS, journaled_room
from vimp_host import UserError
from vimp_host.room.events import Announce, Connect, Restart, RoomEvent
from vimp_host.sim import journal, recorder
from vimp_host.sim.local import LocalRoom
from vimp_host.sim.opening import setup_of
from vimp_host.sim.recorder import Recorder
from vimp_host.sim.records import EVENT_KINDS, Kind, Recording
from vimp_host.testing import replay


def kinds_in(path):
    return [record.kind for record, _ in Recording(path).records()]


def crash(room, session, saver):
    session.say("/boom later")
    with pytest.raises(ZeroDivisionError) as caught:
        room.advance_to(room.clock.monotonic() + 1000)
    room.note_crash(caught.value)
    saver.close()


def test_every_kind_of_event_can_be_journaled():
    assert set(EVENT_KINDS) == set(RoomEvent.__args__)


def test_with_recording_off_only_a_crash_touches_the_disk_and_holds_the_last_round(tmp_path):
    saver = Recorder(None, tmp_path / "crashes")
    room, session = journaled_room(saver)
    room.advance_to(3000)
    room.handle(Restart())
    assert list(tmp_path.iterdir()) == []
    crash(room, session, saver)
    (file,) = (tmp_path / "crashes").iterdir()
    first, *_, last = (record for record, _ in Recording(file).records())
    assert (first.kind, first.time, last.kind, last.tick) == (
        Kind.CHECKPOINT,
        3000,
        Kind.CRASH,
        room.machine.tick,
    )
    with pytest.raises(ZeroDivisionError, match="the fuse ran out"):
        replay(file)


def test_a_round_past_the_cap_keeps_its_start_and_says_that_the_rest_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "MAX_BYTES", 40_000)
    saver = Recorder(None, tmp_path)
    room, session = journaled_room(saver)
    for _ in range(300):
        session.send(99, os.urandom(1000).hex())
    crash(room, session, saver)
    (file,) = tmp_path.iterdir()
    assert file.stat().st_size < 200_000 and kinds_in(file)[-1] == Kind.CRASH
    with pytest.raises(UserError, match="outgrew the journal"):
        replay(file)


def test_secrets_never_reach_the_file(tmp_path):
    saver = Recorder(tmp_path, tmp_path)
    room, session = journaled_room(saver)
    session.send(9, {"resumeKey": "hunter2", "token": "hunter2", "gameId": "visible"})
    room.advance_to(200)
    room.shut()
    saver.close()
    (data,) = (file.read_bytes() for file in tmp_path.iterdir())
    assert b"visible" in data and b"hunter2" not in data


def test_a_long_room_is_split_at_rounds_and_only_its_own_oldest_files_are_deleted(tmp_path):
    (tmp_path / "keep me.replay").write_bytes(bytes(200_000))
    saver = Recorder(tmp_path, tmp_path, limit=100_000)
    room, _ = journaled_room(saver)
    for _ in range(40):
        room.handle(Announce("x" * 7000))
        room.advance_to(room.clock.monotonic() + 100)
        room.handle(Restart())
    room.shut()
    saver.close()
    files = [file for file in tmp_path.iterdir() if file.name != "keep me.replay"]
    assert (tmp_path / "keep me.replay").exists()
    assert 50_000 < sum(file.stat().st_size for file in files) <= 100_000
    assert max(replay(file) for file in files) == room.machine.tick


def test_a_stuck_disk_never_holds_up_the_room_and_recording_resumes_at_the_next_round(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "MAX_BACKLOG", 50_000)
    unstuck, append = threading.Event(), Recorder._append
    monkeypatch.setattr(Recorder, "_append", lambda *args: unstuck.wait(30) and append(*args))
    saver = Recorder(tmp_path, tmp_path)
    room, _ = journaled_room(saver)
    for second in range(1, 11):
        room.handle(Announce("x" * 10_000))
        room.advance_to(second * 1000)
    assert list(tmp_path.iterdir()) == []
    unstuck.set()
    saver.close()
    room.handle(Restart())
    room.advance_to(12_000)
    room.shut()
    saver.close()
    cut, whole = sorted(replay(file) for file in tmp_path.iterdir())
    assert 0 < cut < 1200 < whole


def test_a_folder_that_cannot_be_made_is_refused_at_the_start(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="Cannot record to"):
        Recorder(tmp_path / "file" / "replays", tmp_path)


def test_a_room_that_nobody_joined_leaves_no_file(tmp_path):
    saver, setup = Recorder(tmp_path, tmp_path), setup_of(COINS)
    room = LocalRoom(
        setup, 1, journal=partial(journal.Journal, setup, recorder=saver, name="a", source=COINS)
    )
    room.handle(Connect(1))
    room.advance_to(1500)
    room.handle(Restart())
    room.shut()
    saver.close()
    assert list(tmp_path.iterdir()) == []


def test_a_room_that_only_keeps_its_crash_journal_is_not_filmed(tmp_path):
    room, _ = journaled_room(Recorder(None, tmp_path))
    assert room.machine.filmer is None
