import pytest

from tests.sim.tools import COINS, journaled_room
from tests.sim.watching.tab import Tab
from vimp_host import UserError
from vimp_host.client.session import Session
from vimp_host.room.events import Restart
from vimp_host.sim import records
from vimp_host.sim.footage import FOOTAGE_VERSION
from vimp_host.sim.recorder import Recorder
from vimp_host.sim.records import Kind, Recording
from vimp_host.sim.watching import watcher
from vimp_host.sim.watching.film import Rerun, open_film


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    """Two rounds that end in a crash, and the coins at each second. Bob plays from 6 s to 9 s."""
    folder = tmp_path_factory.mktemp("match")
    saver, coins = Recorder(folder, folder), {}
    room, session = journaled_room(saver)
    for second in range(1, 13):
        room.advance_to(second * 1000)
        coins[second] = session.observe().all("coin")
        if second == 3:
            session.say("early")
        if second == 5:
            room.handle(Restart())
        if second == 6:
            bob = room.connect(Session("Bob"))
        if second == 9:
            room.disconnect(bob)
            session.say("late")
    session.say("/boom later")
    with pytest.raises(ZeroDivisionError) as caught:
        room.advance_to(13_000)
    room.note_crash(caught.value)
    saver.close()
    return next(file for file in folder.iterdir() if ".crash" not in file.name), coins


@pytest.fixture(params=["footage", "run again"])
def recorded(match, request):
    return Tab(match[0], run_again=request.param == "run again"), match[1]


def test_seeking_either_way_shows_the_world_of_that_moment(recorded):
    tab, coins = recorded
    tab.watch(40, paused=True)
    for second in (11, 2, 7, 4):
        seen, status = tab.seek(second * 1000 - 10)
        assert (seen.all("coin"), status["tick"], status["problem"]) == (coins[second], second * 120, None)
        assert (seen.player.name, seen.panel["fuel"]) == ("Ann", 50)


def test_a_seek_that_arrives_with_the_last_shot_of_a_slice_ends(recorded, monkeypatch):
    monkeypatch.setattr(watcher, "_SEEK_SLICE", 1)
    tab, _ = recorded
    for time in 510, 20_000:
        assert not tab.watch(8000, seek=time, paused=True)[1]["seeking"]


def test_speed_scales_time_and_junk_changes_nothing(recorded):
    tab, coins = recorded
    start = tab.watch(20)[1]["time"]
    assert tab.watch(1000, speed=0.5)[1]["time"] == pytest.approx(start + 500, abs=10)
    for junk in ({"speed": 1e9}, {"seek": "0"}, {"follow": []}, None):
        tab.watcher.obey(junk)
    tab.watch(20, speed=8)
    seen, status = tab.watch(800)
    assert status["time"] == pytest.approx(start + 500 + 820 * 8, abs=10)
    assert seen.all("coin") == coins[7]


def test_a_crash_is_shown_and_play_starts_again(recorded):
    tab, _ = recorded
    status = tab.watch(2000, seek=12_000)[1]
    assert status["paused"] and "tick 1499. ZeroDivisionError" in status["problem"]
    status = tab.watch(200, paused=False)[1]
    assert status["problem"] is None and 0 < status["time"] < 300


def test_after_a_seek_chat_and_the_followed_player_are_those_of_that_moment(recorded):
    tab, _ = recorded
    tab.watch(200, seek=7000)
    bob = dict(map(reversed, tab.watch(20, paused=True)[1]["players"]))["Bob"]
    tab.watch(20, follow=bob)
    for time, followed, said in [
        (11_000, "Ann", ["early", "late"]),
        (8000, "Bob", ["early"]),
        (2000, "Ann", []),
    ]:
        seen, _ = tab.seek(time)
        assert (seen.player.name, [line[0] for line in tab.chat if line[1:2] == ["Ann"]]) == (followed, said)
        actor = next(it for it in seen.all("runner") if it.id == seen.player.id)
        assert tab.camera == pytest.approx((actor.x, actor.y), abs=0.01)


def test_footage_is_watched_without_running_the_game_whatever_has_become_of_it(tmp_path):
    (game := tmp_path / "game.py").write_text(COINS.read_text())
    saver = Recorder(tmp_path / "replays", tmp_path)
    room, session = journaled_room(saver, game)
    room.advance_to(500)
    coins = session.observe().all("coin")
    room.shut()
    saver.close()
    (file,) = (tmp_path / "replays").iterdir()
    for change in lambda: game.write_text("raise SystemExit"), game.unlink:
        change()
        seen, status = Tab(file).watch(700)
        assert (seen.all("coin"), status["ended"], status["problem"]) == (coins, True, None)


def test_footage_of_another_version_is_never_misread(match, monkeypatch):
    monkeypatch.setattr(records, "FOOTAGE_VERSION", FOOTAGE_VERSION + 1)
    assert isinstance(open_film(Recording(match[0])), Rerun)
    monkeypatch.setattr(records, "FOOTAGE_VERSION", FOOTAGE_VERSION - 1)
    with pytest.raises(UserError, match=r"footage version .* upgrade"):
        Recording(match[0])


def test_damaged_footage_is_named_and_the_rest_can_be_watched(match, tmp_path):
    data = bytearray(match[0].read_bytes())
    clips = [at for record, at in Recording(match[0]).records(footage=True) if record.kind == Kind.FOOTAGE]
    data[clips[2] + 60] ^= 0xFF
    (file := tmp_path / "damaged.replay").write_bytes(data)
    tab = Tab(file)
    seen, status = tab.seek(10_990)
    assert seen.all("coin") == match[1][11] and "damaged" in status["problem"]
