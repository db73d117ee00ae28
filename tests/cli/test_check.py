import re

from tests.cli.command import in_process, vimp_host
from tests.server.virtual import DOTS


def test_check_lists_every_finding_and_fails(tmp_path):
    (tmp_path / "game.py").write_text("from vimp_host import *\nplugin = Plugin('b d', Game, api=7)")
    done = vimp_host("check", tmp_path)
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (1, "")
    assert [line.split()[:2] for line in lines[:-1]] == [["error", "[B1]"], ["error", "[B2]"]]
    assert lines[-1] == "b d: 2 errors, no warnings"


def test_a_game_that_crashes_in_its_first_second_fails_at_the_authors_line(tmp_path):
    (tmp_path / "game.py").write_text(DOTS.read_text() + "\nplugin.game.tick = lambda self, dt: {}['door']\n")
    done = in_process("check", tmp_path)
    assert done.returncode == 1 and "A deploy" not in done.stdout
    assert re.match(r"error \[T1\] .*game\.py:\d+, in <lambda>\n .*\['door'\]\nKeyError: 'door'", done.stdout)


def test_check_says_what_a_deploy_does_to_a_match(tmp_path):
    ended = in_process("check", DOTS).stdout
    assert "A deploy ends the match" in ended and "Plugin(carries_progress=True)" in ended
    for game in ("tanks", "snakes", "holdout", "cells", "stowaway", "football", "brawl", "siege"):
        assert "A deploy carries the match across" in in_process("check", game).stdout
    (tmp_path / "game.py").write_text(
        DOTS.read_text().replace("move=move", 'move=move, carries_progress="no"')
    )
    assert "[B1] Plugin(carries_progress=): is not True or False" in in_process("check", tmp_path).stdout
