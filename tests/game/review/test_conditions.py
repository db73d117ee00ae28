"""Tests that miss what they were written for."""

from tests.game.review.edits import assert_all_named, declare, in_game, in_gem, in_play, told

BIG_GEM = declare("class BigGem(Gem):\n    worth: u8 = 5")


def test_tests_that_miss_what_they_are_for_and_keys_that_go_nowhere_are_named(tmp_path):
    swapping = "def on_contact(self, a, b):\n        if isinstance(a, Gem) and isinstance(b, Miner):\n"
    mistakes = [
        (BIG_GEM + in_play("print(type(gem) == Gem)"), "is false for a BigGem"),
        (
            ("target.health = 0", "target.health -= 35; print(target.health == 0)"),
            "max(0, target.health - 35)",
        ),
        (('return ["left", "fire"]', 'held = ["left"]; held.append("fire")'), "End with `return held`"),
        (
            in_gem("body = Body()") + in_game(f"{swapping}            a, b = b, a; self.collect(a, b)"),
            "Swap `a` and `b`",
            "isinstance(a, Gem)",
        ),
        (('key == "shout"', 'key == "E"'), "That is its button. Write the key's name, 'shout'"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_steps_that_reach_zero_and_exact_types_that_are_meant_pass(tmp_path):
    edits = [
        *BIG_GEM,
        *in_play("print(type(gem) is Gem)"),
        *("target.health = 0", "target.health -= 25; print(target.health == 0)"),
        *('return ["left", "fire"]', 'held = ["left"]; held.append("fire"); return held'),
    ]
    assert told(tmp_path, edits) == []
