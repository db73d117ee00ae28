from tests.cli.command import vimp_host


def test_check_lists_every_finding_and_fails(tmp_path):
    (tmp_path / "game.py").write_text("from vimp_host import *\nplugin = Plugin('bad', Game, api=7)")
    done = vimp_host("check", tmp_path)
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (1, "")
    assert [line.split()[:2] for line in lines[:-1]] == [["error", "[B1]"], ["error", "[B2]"]]
    assert lines[-1] == "bad: 2 errors, no warnings"
