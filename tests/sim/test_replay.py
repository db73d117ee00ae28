import runpy
from random import Random

import msgpack
import pytest

from tests.sim.tools import COINS, invoke, journaled_room
from vimp_host import UserError
from vimp_host.sim.recorder import Recorder
from vimp_host.sim.records import MAGIC, VERSION, Recording
from vimp_host.sim.replay import Diverged
from vimp_host.testing import replay

ACTION = """\
    from vimp_host import action

    @action
    def cheat(self, player, points: int):
        player.score += points
        player.data["cheated"] = player.data.get("cheated", 0) + points

"""


@pytest.fixture
def game(tmp_path):
    """A copy that a test may edit."""
    (tmp_path / "my game").mkdir()
    file = tmp_path / "my game" / "game.py"
    file.write_text(COINS.read_text())
    return file


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def record(folder, game, last_words="bye"):
    saver = Recorder(folder / "replays", folder)
    room, session = journaled_room(saver, game)
    room.advance_to(2500)
    session.act(["beep", "down"])
    room.advance_to(4000)
    session.say(last_words)
    try:
        room.advance_to(5100)
    except ZeroDivisionError as error:
        room.note_crash(error)
    room.shut()
    saver.close()
    return max((folder / "replays").iterdir(), key=lambda file: ".crash" in file.name), room.machine.tick


def test_a_recording_with_actions_replays_and_depends_on_them(tmp_path, game):
    edit(game, "    def spawn(", ACTION + "    def spawn(")
    saver = Recorder(tmp_path / "replays", tmp_path)
    room, session = journaled_room(saver, game)
    for second in range(1, 5):
        session.call("cheat", {"points": second})
        session.call("cheat", {"points": "many"})
        room.advance_to(1000 * second)
        if second == 2:
            room.hand_over()
    assert session.observe().data == {"cheated": 10}
    room.shut()
    saver.close()
    files = list((tmp_path / "replays").iterdir())
    assert max(replay(file) for file in files) > room.machine.tick - 120
    edit(game, "player.score += points", "player.score += 1")
    with pytest.raises(Diverged):
        replay(files[0])


def test_a_changed_game_names_the_first_tick_that_differs(tmp_path, game):
    file, _ = record(tmp_path, game)
    edit(game, "120 * dt * (keys.down", "121 * dt * (keys.down")
    with pytest.raises(Diverged, match="differs from the recording at tick 364; it last agreed at tick 244"):
        replay(file)


@pytest.mark.parametrize("when", ["now", "later"])
def test_a_crash_comes_back_at_its_tick_and_becomes_a_test_that_a_fix_turns_green(tmp_path, game, when):
    file, tick = record(tmp_path, game, f"/boom {when}")
    result = invoke("replay", file)
    assert result.exit_code == 1
    assert f"ZeroDivisionError at tick {tick}, as in the recorded match." in result.output

    assert invoke("replay", file, "--pytest", "--output", game.parent / "tests").exit_code == 0
    assert "exists already" in str(
        invoke("replay", file, "--pytest", "--output", game.parent / "tests").exception
    )
    game = game.parent.rename(tmp_path / "moved") / game.name
    (written,) = (game.parent / "tests").glob("test_*.py")
    test = runpy.run_path(str(written))[written.stem]
    with pytest.raises(ZeroDivisionError):
        test()
    edit(game, 'raise ZeroDivisionError("the fuse ran out")', "pass")
    test()
    assert "no longer happens" in invoke("replay", file, "--game", game).output
    assert "--game" in str(invoke("replay", file).exception)


def test_a_file_cut_anywhere_reads_up_to_the_cut(tmp_path, game):
    file, last = record(tmp_path, game)
    data, ticks = file.read_bytes(), []
    second = list(Recording(file).records())[1][1]
    for size in [*range(second, len(data), 97), len(data) - 1]:
        file.write_bytes(data[:size])
        ticks.append(replay(file))
    assert ticks == sorted(ticks) and ticks[0] == 0 and 400 < ticks[-1] <= last
    assert "cut short" in invoke("replay", file).output


def test_damage_is_an_error_or_an_early_end_and_never_a_traceback(tmp_path, game):
    file, last = record(tmp_path, game)
    data, random, start = file.read_bytes(), Random(1), Recording(file).start
    for _ in range(15):
        at = random.randrange(start, len(data))
        file.write_bytes(data[:at] + random.randbytes(1) + data[at + 1 :])
        try:
            assert replay(file) <= last + 120
        except UserError as error:
            assert "damaged" in str(error) or "differs" in str(error)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is not a replay"),
        (b'{"version": 1}', "is not a replay"),
        (MAGIC + b"\x85", "cut short"),
        (MAGIC + msgpack.packb({"version": VERSION + 1}), "upgrade vimp-host"),
        (MAGIC + msgpack.packb({"version": VERSION, "hash": 99}), "hash version 99.* upgrade vimp-host"),
        (MAGIC + msgpack.packb({"version": 1}), "damaged header"),
        (None, "Cannot read"),
    ],
)
def test_other_files_are_refused_by_name(tmp_path, data, message):
    if data is not None:
        (tmp_path / "x.replay").write_bytes(data)
    with pytest.raises(UserError, match=message):
        replay(tmp_path / "x.replay")


def test_another_game_is_refused(tmp_path, game):
    with pytest.raises(UserError, match="a match of 'coins', not of 'tanks'"):
        replay(record(tmp_path, game)[0], "tanks")
