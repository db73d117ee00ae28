import re

from tests.cli.command import vimp_host

GAME = """
import time

from vimp_host import Box, Entity, Game, Keys, Plugin, f32, predicted


class Square(Entity):
    x: f32 = 0.0
    y: f32 = 0.0
    look = Box(20, 20)


@predicted
def move(me: Square, keys: Keys, dt: float) -> None:
    me.x += dt * (keys.right - keys.left)


class Squares(Game):
    def start(self):
        self.room.every(0.02, lambda: None)

    def spawn(self, player, at):
        return Square(at.x, at.y)

    def tick(self, dt):
        TICK

    def think(self, bot):
        yield "left"


plugin = Plugin("squares", Squares, move=move)
"""


def load(folder, tick, *arguments):
    (folder / "game.py").write_text(GAME.replace("TICK", tick))
    return vimp_host("load", folder / "game.py", "--seconds", 0.3, *arguments)


def test_it_stops_when_ticks_run_late_and_names_the_slow_hook(tmp_path):
    done = load(tmp_path, "time.sleep(0.012)", "--players", 2, "--bots", 1)
    assert done.returncode == 0, done.stderr
    assert re.search(r"(?m)^ +1 +2 .* too late$", done.stdout)
    assert float(re.search(r"receives (\S+) kB", done.stdout)[1]) > 0
    parts = re.findall(r"(?m)^  (\w+) +\S+ µs", done.stdout)
    assert parts[0] == "tick"
    assert {"move", "think", "timers", "physics", "host"} < set(parts)


def test_a_crash_of_the_game_ends_it_with_the_error(tmp_path):
    done = load(tmp_path, "1 / 0", "--players", 1)
    assert done.returncode == 1
    assert "ZeroDivisionError" in done.stderr
    assert "squares stopped because of the error above" in done.stderr


def test_more_players_than_a_room_holds_are_refused():
    done = vimp_host("load", "tanks", "--players", 31)
    assert done.returncode == 1
    assert "holds 30 players" in done.stderr
