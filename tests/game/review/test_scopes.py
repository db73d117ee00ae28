"""Names that Python would miss only when their line is reached."""

from tests.game.review.edits import assert_all_named, declare, in_game, in_play, told


def test_each_is_named_with_the_likely_cause(tmp_path):
    mistakes = [
        (in_play("room.say('hi')"), "`room` is not defined. Write `self.room`"),
        (in_play("print(richness)"), "Write `self.richness`"),
        (in_play("drop_gem()"), "Write `self.drop_gem`"),
        (in_play("print(mienr)"), "Perhaps you meant 'miner'"),
        (in_play("print(math.pi)"), "Add `import math`"),
        (in_play("print(Sprite)"), "Add `from vimp_host import Sprite`"),
        (
            in_game("def ring(bell, n=1): self.room.say(bell)"),
            "Write `def ring(self, bell, n=1)`",
        ),
        (("def drop_gem(self)", "def drop_gem()"), "Write `def drop_gem(self)`"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_every_way_to_bind_a_name_counts(tmp_path):
    code = """
try:
    import no_such_library
except ImportError:
    pass

def prime():
    global LATER
    LATER = 1

class Tools:
    def zero(): return 0
    def of(this): return this, __class__

def bind(first, /, *rest, only, **more):
    import os.path, json as text_format
    from math import pi
    hinted: OnlyInHints = [each for each in rest if (seen := each)]
    def inner(value: OnlyInHints) -> OnlyInHints: return value, first, inner, Local
    class Local: pass
    try:
        with open(first) as file: print(file, no_such_library)
    except OSError as problem:
        print(problem)
    match more:
        case {"a": [one, *others], **left}: print(one, others, left)
    return os, text_format, pi, hinted, seen, only, LATER, Tools.zero(), __file__, lambda it: it
"""
    assert told(tmp_path, declare(code)) == []
