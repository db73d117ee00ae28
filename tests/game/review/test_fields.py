"""Fields and class attributes that would be ignored."""

import pytest

from tests.game.review.edits import (
    FUTURE,
    assert_all_named,
    assert_named,
    declare,
    in_game,
    in_gem,
    in_play,
    told,
)

MISTAKES = [
    (("body = Body()", "body: Body()"), "Write `body = Body()`"),
    (declare("class Ruby(Gem):\n    worth = 500"), "ignored, so it starts at 1. Write `worth: u16 = 500`"),
    (declare("class Spy(Miner):\n    job = 'spy'"), "Write `job: Private[text] = 'spy'`"),
    (declare("class Rich:\n    worth = 5\nclass Ruby(Rich, Gem): pass"), "Write `worth: u8 = 5` in Ruby"),
    (declare("class Rich:\n    cut: u8 = 5\nclass Ruby(Rich, Gem): pass"), "Declare `cut: u8` again in Ruby"),
    (declare("class A(Gem):\n    cut: u8\nclass B(Gem): pass\nclass C(B, A): pass"), "from a second base, A"),
    (
        declare("class A(Gem):\n    worth: u8 = 5\nclass B(Gem): pass\nclass C(B, A): pass"),
        "does not reach C",
    ),
    (declare("class Spy(Miner):\n    job: text = 'spy'"), "sent to everybody. Write `job: Private[text]`"),
    (declare("Cut = u8\nclass Ruby(Gem):\n    cut: Cut = 1") + FUTURE, "To send it, write `cut: u8`"),
    (declare("class Ruby(Gem):\n    cut: NewType('Cut', u8) = 1"), "write `cut: u8`"),
    (in_gem("cut: 'u8' = 1") + FUTURE, "write `cut: u8`"),
    (in_gem("cut: u8 | None = 1"), "write `cut: u8`"),
    (in_gem("cut: Final[u8] = 1"), "write `cut: u8`"),
    (in_gem("cut: ClassVar[u8] = 1"), "write `cut: u8`"),
    (in_gem("cut: uint8 = 1") + FUTURE, "uint8 is not a wire type"),
    (in_gem("label: Text = ''"), "Write `label: text`"),
    (in_gem("cut = u8"), "Write `cut: u8`"),
    (in_gem("cut: u8 = 300"), "u8 holds whole numbers 0 to 255. Write `cut: u16`"),
    (in_gem("still = True"), "Write `class Gem(Entity, still=True)`"),
    (in_gem("color = 'red'"), "Put it in the look"),
    (in_gem("physics = Body()"), "Name it `body`"),
    (in_gem("body: Body = Body()"), "Write `body = ...`"),
    (in_gem("def __init__(self, x, y, **more): self.x, self.y = x, y"), "does not set the field 'worth'"),
    (("class Gem", "@dataclasses.dataclass\nclass Gem"), "Remove @dataclass", "class Gem"),
    (("look = Circle(8", "looks = Circle(8"), "Name it `look`"),
    (
        ("amount: u8 = 0", "amount: u8 = 0\n    who: str = ''"),
        "not sent with the event, because it has no wire type. Write `who: text`",
    ),
    (("amount: u8 = 0", "amount: u8 = 0\n    big: bool = False"), "Write `big: flag`"),
    (("amount: u8", "amount: int"), "Write `amount: i32`"),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake[1][:40])
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, mistake):
    assert_named(tmp_path, *mistake)


def test_the_game_itself_has_no_findings(tmp_path):
    assert told(tmp_path) == []


def test_plain_ways_to_declare_and_inherit_pass(tmp_path):
    code = """
class Slow:
    pace = 3
class Ruby(Slow, Gem):
    worth: u8 = 5
    cut: "u8" = 2
    finder: "Miner | None" = None
    seen: list[int] = dataclasses.field(default_factory=list)
class Opal(Ruby):
    worth: int = 7
    pace = 4
"""
    assert told(tmp_path, declare(code)) == []


def test_a_line_can_be_excused(tmp_path):
    assert told(tmp_path, in_gem("cut: u8 | None = 1  # vimp: ignore")) == []


def test_what_only_looks_like_a_field_or_an_entity_is_named(tmp_path):
    mistakes = [
        (in_gem("cut: u8 = 1,"), "Remove the comma"),
        (in_gem("@property\n    def shine(self) -> u8: return 1"), "is a property", "def shine"),
        (in_gem("def __postinit__(self): pass"), "Name it `__post_init__`"),
        (in_gem("def cut_it(self): self.size: u8 = self.size"), "declared in a method"),
        (in_gem("shade = u8(3)"), "Write `shade: u8 = 3`"),
        (("    amount: u8 = 0", "    who = 'Ann'\n    amount: u8 = 0"), "write `who: text = 'Ann'`"),
        (in_game("class Pit(Entity): pass") + in_play("self.room.add(self.Pit())"), "not known to the host"),
        (declare("class Rock:\n    look = Circle(3)"), "Write `class Rock(Entity)`"),
        (("    aim: f32", "    grounded: bool = False\n    aim: f32", "bots=1", "gravity=900"), "on_ground"),
        ((), "undoes gravity", "me.vy"),
    ]
    assert_all_named(tmp_path, mistakes)
