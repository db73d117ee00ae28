"""A `move` that runs as a program leaves the very values that Python would, of the same types."""

import math
import random
import sys

import pytest

from tests.effort import seeds
from tests.game.movement.test_translator import expression, module, number
from tests.native.twins import needs_module
from vimp_host import Keys, native, predicted
from vimp_host.game.loading import installed_games, load_plugin
from vimp_host.game.movement.library import BUILTINS
from vimp_host.game.preparation import prepare

pytestmark = needs_module
ODD = [-0.0, 0, True, 2**53, 2**62 + 1, 1e308, math.inf, math.nan]
SPEED, TUNING = 3, {"drag": 0.5}


class Thing:
    def __init__(self, **fields):
        for name, value in fields.items():
            setattr(self, name, value)


def outcome(run, fields, kind):
    """`repr` tells -0.0 from 0.0, and 1 from 1.0 and True."""
    me, error = kind(**fields), None
    try:
        run(me)
    except (ArithmeticError, ValueError, TypeError, NameError) as raised:
        error = repr(raised)
    return repr([getattr(me, name) for name in fields]), error


def calls_of(move, run):
    calls = []
    sys.setprofile(
        lambda frame, event, _: calls.append(event == "call" and frame.f_code is move.function.__code__)
    )
    try:
        return run(), sum(calls)
    finally:
        sys.setprofile(None)


def compare(move, count, names="abc", kind=Thing):
    """Returns in how many of the cases the program did the work."""
    dice, moves, by_program = random.Random(1), native.compiled.Moves({kind: move}), 0
    for _ in range(count):
        fields = {
            name: dice.choice(ODD) if dice.random() < 0.1 / len(names) else number(dice) for name in names
        }
        keys = Keys(move.keys)
        for name in [*move.keys, "aiming", "pointing"]:
            setattr(keys, name, dice.random() < 0.5)
            setattr(keys.pressed, name, dice.random() < 0.3)
        keys.aim_x, keys.stick_x = number(dice), dice.random()
        expected = outcome(lambda me, keys=keys: move(me, keys, 0.25, *[7.5] * move.takes_time), fields, kind)
        got, calls = calls_of(
            move,
            lambda keys=keys, fields=fields: outcome(
                lambda me: moves.run([(me, keys)], 0.25, 7.5), fields, kind
            ),
        )
        assert got == expected, fields
        by_program += not calls
    return by_program


def statements(dice, depth):
    for _ in range(dice.randint(1, 3)):
        value, field = expression(dice, 3), f"me.{dice.choice('abc')}"
        if depth and dice.random() < 0.5:
            for head in [f"if {value}:", "else:"][: dice.randint(1, 2)]:
                yield head
                yield from (f"    {line}" for line in statements(dice, depth - 1))
        else:
            forms = [
                "{0} = {1}",
                "{0} += {1} * kept",
                "kept = {1}",
                "{0}, kept = kept, {0}",
                "{0} **= -kept % 3",
            ]
            yield dice.choice([*forms, "if {1}: return"]).format(field, value)


@pytest.mark.parametrize("seed", seeds(3))
def test_random_functions_agree(seed, tmp_path):
    dice, by_program = random.Random(seed), 0
    for index in range(12):
        (folder := tmp_path / str(index)).mkdir()
        by_program += compare(module(folder, ["kept = 2", *statements(dice, 2), "me.a -= kept"]), 25)
    assert by_program > 200


def test_locals_that_are_swapped_or_never_given_a_value_agree(tmp_path):
    lines = ["p, q = me.a, me.b", "p, q = q, p", "if keys.up:", "    r = p", "me.c = r - q"]
    assert 5 < compare(module(tmp_path, lines), 40) < 35


def test_every_library_function_agrees(tmp_path):
    for function, builtin in BUILTINS.items():
        name = f"{'math.' if function.__module__ == 'math' else ''}{function.__name__}"
        (folder := tmp_path / name).mkdir()
        assert compare(
            module(folder, [f"me.c = {name}({', '.join(['me.a', 'me.b'][: builtin.fewest])})"]), 60
        )


@pytest.mark.parametrize("game", installed_games())
def test_the_bundled_games_moves_run_as_programs_and_agree(game):
    for move in prepare(load_plugin(game)).moves:
        assert compare(move, 100, [*dict.fromkeys(move.reads + move.writes)]) > 20


@predicted
def glide(me, keys, dt):
    me.a += SPEED * dt
    me.b *= TUNING["drag"]


def test_a_constant_that_the_game_changes_is_followed(monkeypatch):
    me, moves = Thing(a=0, b=8), native.compiled.Moves({Thing: glide})
    for change in lambda: None, lambda: monkeypatch.setitem(TUNING, "drag", 2):
        change()
        moves.run([(me, None)], 1, 0)
    monkeypatch.setitem(globals(), "SPEED", 10)
    moves.run([(me, None)], 1, 0)
    assert (me.a, me.b) == (16, 16)


class Slotted:
    __slots__ = ("a", "b", "c")
    __init__ = Thing.__init__


class WithDict(Thing):
    def __init__(self, **fields):
        vars(self).update(fields)


class Doubling(Thing):
    def __setattr__(self, name, value):
        super().__setattr__(name, 2 * value)


class WithProperty(Thing):
    a = property(lambda self: self.held, lambda self, value: setattr(self, "held", abs(value)))


@pytest.mark.parametrize(
    ("kind", "is_plain"), [(Slotted, False), (WithDict, True), (Doubling, False), (WithProperty, False)]
)
def test_however_a_class_keeps_its_fields_the_result_is_the_same(kind, is_plain):
    assert bool(compare(glide, 20, kind=kind)) == is_plain


def test_a_field_is_found_again_after_its_class_or_its_instance_has_changed():
    class Late(Thing):
        b = "of the class"

    live, read = {0: Late(a=1), 1: Late(b=2, a=3)}, native.compiled.read_rows
    assert read(live, ("a", "b")) == {0: (1, "of the class"), 1: (3, 2)}
    del live[1].b
    vars(live[0])["b"] = 4
    assert read(live, ("a", "b")) == {0: (1, 4), 1: (3, "of the class")}
    Late.a = property(lambda self: "computed")
    assert read(live, ("a",)) == {0: ("computed",), 1: ("computed",)}
