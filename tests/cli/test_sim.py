import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.server.dev.mistaken import STARTER, in_tick
from tests.sim.tools import COINS, invoke
from vimp_host.game.loading import installed_games

BRIEFLY = ["--bots", "3", "--players", "1", "--minutes", "0.04", "--seed"]
EVERY_GAME = f"""
import sys
from vimp_host.cli import make_app
for game in sys.argv[1:]:
    make_app()(["sim", game, *{BRIEFLY}, "5"], standalone_mode=False)
"""


def test_one_seed_gives_one_hash_in_any_process_and_another_seed_another():
    def hashes(output):
        return re.findall("(?m)^[0-9a-f]{32}$", output)

    games = installed_games()
    salted = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    second = hashes(
        subprocess.check_output([sys.executable, "-c", EVERY_GAME, *games], env=salted, text=True)
    )
    first, others = (
        hashes("".join(invoke("sim", game, *BRIEFLY, seed).output for game in games)) for seed in (5, 6)
    )
    assert first == second and len({*first, *others}) == 2 * len(games)


def test_a_failure_under_chaos_prints_the_seed_that_repeats_it(tmp_path):
    game = tmp_path / "game.py"
    game.write_text(COINS.read_text() + "Coins.on_leave = lambda self, player: 1 / 0\n")
    first = invoke("sim", game, "--chaos", "--minutes", 10)
    assert first.exit_code == 1
    *_, failure, advice = first.stdout.splitlines()
    again = invoke(
        "sim", game, "--chaos", "--minutes", 10, "--seed", advice.split()[-1], "--record", tmp_path
    )
    assert "ZeroDivisionError" in failure and again.stdout.splitlines()[-2] == failure
    (crash,) = tmp_path.glob("*.crash.replay")
    assert crash.name in again.stdout
    assert "as in the recorded match" in invoke("replay", crash).stdout


def test_a_recording_is_named_as_a_shell_would_take_it_and_the_hash_stays_last(tmp_path):
    folder = tmp_path / "my replays"
    folder.mkdir()
    (earlier := folder / "earlier.replay").touch()
    lines = invoke("sim", COINS, "--minutes", 0.02, "--record", folder).stdout.splitlines()
    (saved,) = set(folder.iterdir()) - {earlier}
    assert [shlex.split(line) for line in lines if line.startswith("Saved")] == [["Saved", str(saved)]]
    assert re.fullmatch("[0-9a-f]{32}", lines[-1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--minutes", 0], "more than 0 minutes"),
        (["--minutes", "nan"], "more than 0 minutes"),
        (["--dump", "x"], "needs --scenario"),
        (["--scenario", "x", "--chaos"], "its own players"),
    ],
)
def test_options_that_make_no_sense_are_refused(arguments, message):
    assert message in str(invoke("sim", COINS, *arguments).exception)


def test_a_crash_is_shown_at_the_authors_line_without_the_engines(tmp_path):
    game = tmp_path / "game.py"
    game.write_text(COINS.read_text() + "Coins.start = lambda self: range(self.room.map.width)\n")
    result = invoke("sim", game)
    assert result.exit_code == 1 and "FAILED at tick 0" in result.stdout
    assert re.match(r"game\.py:\d+, in <lambda>\n    Coins\.start", result.stderr)
    assert "int(...)" in result.stderr and "vimp_host" not in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("return Square(at.x, at.y)", "self.room.add(Square(at.x, at.y))", "def spawn("),
        (*in_tick("self.room.add(Coin(1, 1, 300))"), "300"),
    ],
)
def test_a_mistake_that_the_room_meets_after_the_hook_has_its_line_too(tmp_path, old, new, line):
    game = STARTER.replace("    look = Circle", "    worth: u8 = 1\n    look = Circle")
    game = game.replace("f32, ", "f32, u8, ", 1)
    (tmp_path / "game.py").write_text(game.replace(old, new))
    result = invoke("sim", tmp_path)
    place, source, *_ = result.stderr.splitlines()
    assert result.exit_code == 1 and place.startswith("game.py:") and line in source
    assert "Traceback" not in result.stderr


def test_it_says_when_bots_stand_still_or_give_way_and_labels_errors_as_check_does(tmp_path):
    picture = 'maps={"a": text_map("####\\n#@@#\\n####")}, config={"maxPlayers": 2}, '
    game = STARTER.replace("move=move, ", f"move=move, {picture}").replace("f32, ", "f32, text_map, ", 1)
    game = game.replace('Circle(8, color="gold")', 'Circle(8, bar="hp")').replace("margin=16", "margin=1")
    (tmp_path / "game.py").write_text(game)
    said = invoke("sim", tmp_path, "--bots", 2, "--minutes", 0.005).stdout
    assert "has no `think`, so its bots stand still" in said and "Only 1 of 2 bots stayed" in said
    assert "error [C3] Coin" in said


def test_its_players_press_the_games_buttons(tmp_path):
    shop = (
        "    @action\n    def shop(self, player: Player):\n        raise KeyError('sword')\n\n    def tick("
    )
    game = STARTER.replace("    def tick(", shop).replace("f32, ", "f32, action, Button, ", 1)
    game = game.replace("return Square(", "player.show(Button('Shop', self.shop))\n        return Square(")
    (tmp_path / "game.py").write_text(game)
    result = invoke("sim", tmp_path)
    assert result.exit_code == 1 and "KeyError: 'sword'" in result.stdout
