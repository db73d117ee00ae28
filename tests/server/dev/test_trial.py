"""What `check` finds by playing a game's first second."""

import pytest

from tests.server.dev.mistaken import HERE, STARTER, in_hook, in_tick
from vimp_host.game.findings import Severity
from vimp_host.server.dev.trial import try_out
from vimp_host.sim.opening import setup_of


@pytest.mark.parametrize(
    ("edit", "severity", "words"),
    [
        (in_hook("on_join(self, player)", f"print(1 / 0){HERE}"), Severity.ERROR, "ZeroDivisionError"),
        (in_tick(f"square.x = 1e39{HERE}"), Severity.ERROR, "Square.x"),
        (in_tick(f"raise SystemExit{HERE}"), Severity.ERROR, "SystemExit"),
        (in_tick(f"while True: pass{HERE}"), Severity.WARNING, "This loop was still running"),
    ],
)
def test_a_mistake_is_shown_at_its_line(tmp_path, edit, severity, words):
    (tmp_path / "game.py").write_text(STARTER.replace(*edit, 1))
    finding = try_out(setup_of(tmp_path), patience=0.2)
    assert finding.severity == severity and words in finding.problem
    assert finding.problem.splitlines()[1].endswith(HERE)


def test_a_number_that_a_server_would_limit_is_a_warning(tmp_path):
    game = STARTER.replace("    y: f32\n", "    y: f32\n    hp: u8 = 9\n", 1).replace("f32, ", "f32, u8, ", 1)
    (tmp_path / "game.py").write_text(game.replace(*in_tick(f"square.hp -= 1{HERE}"), 1))
    finding = try_out(setup_of(tmp_path))
    assert finding.severity == Severity.WARNING and f"square.hp -= 1{HERE}" in finding.problem


def test_a_sound_game_has_none(tmp_path):
    (tmp_path / "game.py").write_text(STARTER)
    assert try_out(setup_of(tmp_path)) is None


def test_a_wall_that_is_taken_for_a_body_is_explained(tmp_path):
    game = STARTER.replace(*in_hook("on_contact(self, a, b)", "print(b.x)"), 1)
    (tmp_path / "game.py").write_text(game.replace("220 * (keys.right - keys.left)", "3000"))
    assert "The second body is None for a wall" in try_out(setup_of(tmp_path)).problem
