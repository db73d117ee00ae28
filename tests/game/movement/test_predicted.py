import math
import runpy

import pytest

from vimp_host.game.movement import MovementError, predicted


class Ship:
    x = vx = 0.0


def steer(keys):
    return keys.right - keys.left


@predicted
def sail(me: Ship, keys, dt):
    me.vx = DEFINED_LATER * steer(keys) + keys.aim_x * keys.aiming
    me.x += me.vx * dt * math.cos(me.heel)


DEFINED_LATER = 3


class Pressed:
    right, left, aim_x, aiming = True, False, 9.0, False


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "my game.py"
    path.write_bytes(text.encode(encoding))
    return runpy.run_path(str(path))["move"]


HEAD = """import math, random
from vimp_host.game.movement import predicted
NAME, LIMITS = "fast", {"top": 3}
def forever(n): return forever(n - 1)
def loud(n): print(n)
def many(*values): return 1
@predicted
def move(me, keys, dt):
"""


def test_it_is_called_like_the_function_and_tells_what_it_uses():
    ship = Ship()
    ship.heel = 0
    sail(ship, Pressed, 0.5)
    assert ship.x == 1.5
    assert sail.actor is Ship
    assert (sail.reads, sail.writes, sail.keys) == (("x", "vx", "heel"), ("vx", "x"), ("right", "left"))


@pytest.mark.parametrize(
    ("statement", "line", "advice"),
    [
        ("for n in range(3): pass", 9, "a loop cannot be predicted"),
        ("me.x = random.random()", 9, "`random.random` cannot run in the browser"),
        ("me.x = math.gamma(2)", 9, "`math.gamma` cannot run in the browser"),
        ("me.x = NAME", 9, "`NAME` is not a number"),
        ("me.x = 2 ** 3 + 99999999999999999999", 9, "not a number that a browser can hold"),
        ("me.x = LIMITS['low']", 9, "has no value"),
        ("me.x = me.y & 1", 9, "this operator cannot be predicted"),
        ("me.x = me.y in (1, 2)", 9, "cannot be predicted"),
        ("me.x = me.player.id", 9, "`me.player.id` cannot be predicted"),
        ("me.x = [1, 2][0]", 9, "cannot be predicted"),
        ("me.x = min(me.y)", 9, "give `min` 2 or more"),
        ("me.x = max(*me.y, 1)", 9, "cannot be predicted"),
        ("me.fire()", 9, "`me.fire` cannot run in the browser"),
        ("keys.up = True", 9, "cannot be assigned"),
        ("other = me", 9, "`me` is not a number"),
        ("global NAME", 9, "this statement cannot be predicted"),
        ("me.x = many(1)", 9, "must take named numbers"),
        ("me.x = loud(1, 2)", 9, "`loud` is called wrongly"),
        ("me.x = forever(1)", 4, "calls itself"),
        ("loud(1)", 5, "`print` cannot run in the browser"),
    ],
)
def test_anything_else_is_refused_with_file_line_and_advice(tmp_path, statement, line, advice):
    with pytest.raises(MovementError, match=advice) as refusal:
        load(tmp_path, f"{HEAD}    {statement}\n")
    assert f"my game.py, line {line}: " in str(refusal.value)


def test_a_library_function_is_refused_at_the_line_that_calls_it(tmp_path):
    with pytest.raises(MovementError, match=r"my game\.py, line 10: .*`statistics.mean`"):
        load(tmp_path, f"import statistics\n{HEAD}    me.x = statistics.mean(me.y)\n")


def test_a_name_that_is_never_defined_is_refused_on_first_use(tmp_path):
    move = load(tmp_path, f"{HEAD}    me.x = SPEAD\n")
    with pytest.raises(MovementError, match="line 9: name 'SPEAD' is not defined"):
        move.javascript()


def test_a_file_with_a_bom_and_crlf_translates_the_same(tmp_path):
    text = f"{HEAD}    me.x += LIMITS['top']  # é\n"
    (tmp_path / "other").mkdir()
    windows = load(tmp_path / "other", text.replace("\n", "\r\n"), "utf-8-sig")
    assert windows.javascript() == load(tmp_path, text).javascript()


def test_only_a_plain_def_of_three_parameters_will_do():
    def short(me, dt):
        pass

    with pytest.raises(MovementError, match="three parameters"):
        predicted(short)
    with pytest.raises(MovementError, match="plain `def`"):
        predicted(lambda me, keys, dt: None)
    with pytest.raises(MovementError, match="needs a function"):
        predicted(print)
