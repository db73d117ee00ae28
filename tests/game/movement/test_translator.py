"""Python and its translation agree, on written functions and on seeded random ones."""

import json
import math
import math as m
import random
import runpy
from math import hypot
from math import pi as half_turn
from types import SimpleNamespace

import pytest

from vimp_host.game.movement import predicted
from vimp_host.game.movement.library import BUILTINS

_RUN = """async ([code, cases]) => {
  const {move} = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return JSON.stringify(JSON.parse(cases).map(([me, keys]) => (move(me, keys, 0.25), me)));
}"""
GEARS = (0.5, -1, 2)
TUNING = {"drag": {"air": -0.125}}


def number(dice):
    """Often whole, a half or a tenth, where rounding and remainders have their edge cases."""
    return dice.choice(
        [dice.randint(-9, 9), dice.randint(-40, 40) / 8, dice.randint(-30, 30) / 10, dice.uniform(-9, 9)]
    )


def assert_agree(js, movement, count, tolerance=0.0):
    dice, cases, expected = random.Random(1), [], []
    for _ in range(count):
        fields = {name: float(number(dice)) for name in "abc"}
        keys = {name: dice.random() < 0.5 for name in ("up", "down")}
        me = SimpleNamespace(**fields)
        try:
            movement(me, SimpleNamespace(**keys), 0.25)
        except (ZeroDivisionError, ValueError):
            continue
        cases.append([fields, keys])
        expected.append(vars(me))
    assert len(cases) >= count / 20
    results = json.loads(js(_RUN, [movement.javascript(), json.dumps(cases)]))
    for case, python, browser in zip(cases, expected, results, strict=True):
        if python != browser:
            as_floats = [{name: float(value) for name, value in each.items()} for each in (python, browser)]
            assert as_floats[1] == pytest.approx(as_floats[0], rel=tolerance, abs=tolerance), case


def module(tmp_path, lines):
    path = tmp_path / "generated.py"
    head = ["import math", "def move(me, keys, dt):"]
    path.write_text("\n".join(head + [f"    {line}" for line in lines]))
    return predicted(runpy.run_path(str(path))["move"])


def test_remainders_and_rounding_agree_exactly_for_either_sign(js):
    @predicted
    def move(me, keys, dt):
        me.rest, me.whole = me.a % me.b, me.a // me.b
        me.nearest, me.tenths, me.hundredths = round(me.a), round(me.b, 1), round(me.c, 2)
        me.tens = round(me.a * 10, -1)
        me.wrapped, me.cut = math.remainder(me.a, me.b), int(me.c)

    assert_agree(js, move, 2000)


def clamp(value, low=-1, *, high=1.5):
    return max(low, min(value, high))


def polar(x, y):
    return hypot(x, y), m.atan2(y, x)


def brake(ship, new):
    if not new.down:
        return
    ship.c *= TUNING["drag"]["air"]


def test_statements_helpers_and_constants_agree(js):
    boost = -2

    @predicted
    def move(this, buttons, dt):
        """JavaScript's reserved words are ordinary names here."""
        var: float = clamp(this.a, high=3) ** 2 - boost**2
        length, angle = polar(this.a, this.b)
        this.a, this.b = this.b, this.a
        brake(this, buttons)
        if -2 < this.a <= this.b < 4 != this.c:
            this.d = function = GEARS[buttons.up - buttons.down] * half_turn
            this.e = function
        elif buttons.up and not this.c > 0:
            this.d = -(var**2)
            return
        else:
            this.d, this.e = (length, angle) if buttons.up == buttons.down else (-angle, dt)
        this.c //= 0.75
        this.f = (math.nan and 2) + (0.0 or this.a) + (buttons.up == 1)

    assert_agree(js, move, 500, 1e-12)


def test_every_library_function_agrees(js, tmp_path):
    for function, builtin in BUILTINS.items():
        name = f"{'math.' if function.__module__ == 'math' else ''}{function.__name__}"
        arguments = ["abs(me.a)" if "pow" in name else "me.a", "me.b", "me.c"]
        counts = [1] if function is round else range(builtin.fewest, min(builtin.most, 3) + 1)
        folder = tmp_path / name
        folder.mkdir()
        lines = [f"me.r{count} = {name}({', '.join(arguments[:count])})" for count in counts]
        assert_agree(js, module(folder, lines), 100, 1e-12)


def expression(dice, depth):
    if not depth:
        return dice.choice(["me.a", "me.b", "me.c", "keys.up", "keys.down", "dt", repr(number(dice))])
    form = dice.choice(
        [
            *(f"{{}} {operator} {{}}" for operator in ["+", "-", "*", "and", "or", "<", ">=", "==", "!="]),
            *(f"{{}} {operator} ({{}} or -0.7)" for operator in ["/", "//", "%"]),
            *["-{}", "not {}", "{} if {} else {}", "{} < {} <= {}", "{} and {} or {}"],
            *[
                "min({}, {}, {})",
                "max({}, {})",
                "abs({})",
                "round({})",
                "int({})",
                "math.floor({})",
                "bool({})",
            ],
        ]
    )
    return form.format(*(f"({expression(dice, dice.randrange(depth))})" for _ in range(form.count("{}"))))


def test_random_expressions_agree_exactly(js, tmp_path):
    dice = random.Random(7)
    assert_agree(js, module(tmp_path, [f"me.r{n} = {expression(dice, 4)}" for n in range(400)]), 100)
