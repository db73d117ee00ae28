import re

import pytest

from tests.sim.tools import COINS, invoke, start_command
from vimp_host.game.loading import installed_games


@pytest.mark.parametrize("game", installed_games())
def test_one_seed_gives_one_hash_in_any_process_and_another_seed_another(game):
    arguments = ("sim", game, "--bots", 3, "--players", 1, "--minutes", 0.1, "--seed")
    processes = [start_command(*arguments, 5, PYTHONHASHSEED=salt) for salt in "12"]
    other = invoke(*arguments, 6).output.splitlines()[-1]
    first, second = (process.communicate(timeout=120)[0].splitlines()[-1] for process in processes)
    assert all(re.fullmatch("[0-9a-f]{32}", line) for line in (first, other))
    assert first == second != other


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
    assert "as in the recorded match" in invoke("replay", crash).stdout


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
