"""Calls that would fail when they are reached, or do nothing."""

import pytest

from tests.game.review.edits import assert_all_named, assert_named, declare, in_gem, in_play, told
from vimp_host import UserError

MISTAKES = [
    (in_play("self.room.kill(miner)"), "pass its `.player`"),
    (in_play("self.room.remove(miner.player)"), "Pass their `.actor`"),
    (in_play("self.room.push(gem, 1, 1)"), "Gem has no body"),
    (in_play("self.room.say('hi', miner.player)"), "It takes say(text, to=...)"),
    (in_play("self.room.all(Player)"), "Use room.players"),
    (in_play("self.room.add(Found(1, 1))"), "Pass it to room.emit"),
    (in_play("self.room.add(Gem(1, 1, wroth=3))"), "Write 'worth'"),
    (in_play("self.room.end_match"), "Add brackets"),
    (in_play("Menu('Shop')"), "Pass it to player.show"),
    (("        self.room.add(gem)\n", ""), "never used. Pass it to room.add", "gem = Gem("),
    (("self.drop_gem)", "self.drop_gem())"), "Write `room.every(2, self.drop_gem)`"),
    (
        ("every(2, self.drop_gem)", "every(self.drop_gem, 2)"),
        "seconds first. Write `room.every(2, self",
    ),
    (in_play("self.drop_gem(gem)"), "It takes drop_gem()"),
    (in_play("self.room.caption('{self.richness} left')"), "`{self.richness}` is shown as it is"),
    (in_play("miner.job = 'Has {gem.worth}'"), "Put an f before the text"),
    (in_play("print(miner.player.gems)"), "write `miner.player.panel['gems']`"),
    (("every(2,", "every(2000,"), "For milliseconds, write 2"),
    (("self.drop_gem)", "self.collect)"), "passes 0 arguments to `collect(miner, gem)`"),
    (("dt):\n", "dt):\n        self.room.every(1, self.drop_gem)\n"), "Move it to `start`"),
    (("dt):\n", "dt):\n        self.room.after(1, self.drop_gem)\n"), "starts a new timer at every tick"),
    (("@action\n    def buy", "def buy"), "Put @action above", "self.buy"),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake[1][:40])
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, mistake):
    assert_named(tmp_path, *mistake)


@pytest.mark.parametrize(
    ("edits", "advice"),
    [
        (('color="#30', 'colour="#30'), "Write 'color'."),
        (("    teams=[", "    team=["), "Write 'teams'."),
        (("View(900, 600)", "View(900)"), "It takes View(width, height, walls=..."),
        (("    Body,\n", ""), "Add `from vimp_host import Body`."),
        (("    Box,\n", "    box,\n"), "Write 'Box'."),
        (("move=move,", "move=move(),"), "with no brackets after it"),
        (("bots=1", "max_players=4"), 'Write config={"maxPlayers": 8}.'),
        (("from vimp_host", "from vimphost"), "Write `vimp_host`."),
        (("from vimp_host", "import game\nfrom vimp_host"), "`from . import game`"),
        (in_gem("timer: float"), "give one to each plain field after it"),
    ],
)
def test_python_s_own_error_at_loading_gets_the_fix(tmp_path, edits, advice):
    with pytest.raises((TypeError, NameError, ImportError)) as caught:
        told(tmp_path, edits)
    assert advice in caught.value.__notes__[0]


def test_places_bodies_texts_and_the_map_are_checked_too(tmp_path):
    mistakes = [
        (("Gem(*self", "Gem(self"), "Write `*self.room.map.random_point"),
        (("Miner(at.x, at.y)", "Miner(at)"), "Write `at.x, at.y`"),
        (in_play("self.room.map.random_point()"), "It takes random_point(random"),
        (in_play("print(self.room.map.widht)"), "Write 'width'"),
        (in_play("miner.body.bounce = 1"), "a body never changes"),
        (in_play("self.room.say('{miner.health} left')"), "Put an f before the text"),
        (in_play("{1: miner}[1].lives = 3"), "it is nobody's field"),
        (in_play("miner.body.vx = 1"), "Write `miner.vx`"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_values_that_are_called_and_arguments_of_the_wrong_sort_are_named(tmp_path):
    mistakes = [
        (in_play("self.room.players()"), "Remove the brackets"),
        (in_play("self.room.random(1, 6)"), "self.room.random.randint(1, 6)"),
        (in_play("print('fire' in miner.player.keys)"), "Write `miner.player.keys.fire`"),
        (in_play("gem.distance_to(miner.player)"), "Pass their `.actor`"),
        (in_play("gem.angle_to(3, 4)"), "Write `(3, 4)`"),
        (in_play("self.room.remove(Gem)"), "one of those in room.all(Gem)"),
        (in_play("self.room.touching(miner, gem)"), "whether `gem` is `in` the result"),
        (in_play("self.room.add([gem])"), "in a loop"),
        (in_play("self.room.spawn(Gem(50, 50))"), "Pass it to room.add"),
        (in_play("self.room.scores[miner.player] = 1"), "Write `miner.player.team`"),
        (in_play("self.room.width"), "Write `self.room.map.width`"),
        (in_play("gem.position = 1, 2"), "Use `x` and `y`"),
        (in_play("gem.alive = False"), "To take it away, call room.remove"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_lists_classes_and_names_that_are_taken_for_something_else_are_named(tmp_path):
    mistakes = [
        (
            in_play("print(self.room.touching(miner, Gem).worth)"),
            "`self.room.touching(miner, Gem)` is a list.",
        ),
        (in_play("self.room.remove(self.room.all(Gem))"), "takes only one"),
        (in_play("for it in Gem: pass"), "Write `self.room.all(Gem)`"),
        (in_play("print(self.room.gems)"), "all(TheClass)"),
        (in_play("gem.room.say('hi')"), "Only the game has `self.room`"),
        (in_play("gem.touching(Miner)"), "write `self.room.touching(...)`"),
        (in_play("self.drop_gem = 0"), "hides the method `drop_gem`"),
        (('key == "shout"', "key.shout"), "Write `key == 'shout'`"),
        (
            (
                "on_hit(self, dart, hit)",
                "on_death(self, killer, victim): pass\n    def on_hit(self, dart, hit)",
            ),
            "wrong order",
            "killer, victim",
        ),
        (('"air": Bar(50)', '"health": Bar(50)'), "the panel's 'health' is never set", "health = "),
    ]
    assert_all_named(tmp_path, mistakes)


def test_braces_that_are_meant_are_left_alone(tmp_path):
    assert told(tmp_path, in_play("miner.job = 'Has {gem.worth}'.format(gem=gem)")) == []
    assert (
        told(tmp_path, in_play("fire = self.room.caption('{fire} to throw'), f'{{gem}}'; print(fire)")) == []
    )


def test_a_loop_over_an_array_does_not_end_the_review(tmp_path):
    edits = [*declare("import numpy\nANGLES = numpy.zeros(4)"), *in_play("for it in ANGLES: pass")]
    assert told(tmp_path, edits) == []


def test_arguments_after_a_star_are_not_taken_for_other_fields(tmp_path):
    rock = (
        "class Rock(Entity):\n    x: f32\n    y: f32\n    tint: text\n    name: text\n    vx: f32\n    hp: u8"
    )
    edits = [
        *declare(f"{rock}\n    look = Circle(4, color='tint')"),
        *in_play("spot = 50, 50; self.room.add(Rock(*spot, 'red', 'Ann', 0, 5))"),
    ]
    assert told(tmp_path, edits) == []


def test_a_text_map_takes_no_list(tmp_path):
    with pytest.raises(UserError, match=r"game\.py:\d+: text_map takes one text"):
        told(tmp_path, ('######", teams', '######".split(), teams'))


def test_a_text_map_s_mistake_has_its_line(tmp_path):
    with pytest.raises(UserError, match=r"game\.py:\d+: .*unknown symbol 'P'"):
        told(tmp_path, ("#r..b#", "#rP.b#"))


@pytest.mark.parametrize(
    ("edit", "fix"),
    [
        (('Key("Space")', 'Key(["Space", "Q"])'), r"write Key\('Space', 'Q'\)"),
        (('"#30e0c0"', "(48, 224, 192)"), 'Write it like "gold"'),
    ],
)
def test_a_list_in_place_of_text_is_refused_with_the_fix(tmp_path, edit, fix):
    with pytest.raises(UserError, match=fix):
        told(tmp_path, edit)


def test_a_field_that_its_class_refuses_has_its_own_line(tmp_path):
    with pytest.raises(UserError, match="needs a wire type") as caught:
        told(tmp_path, ("Private[text]", "Private[str]"))
    line = int(str(caught.value).split(":")[1])
    assert "Private[str]" in (tmp_path / "game.py").read_text().splitlines()[line - 1]
