import pytest

from tests.art import add_assets
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare

GAME = """
from vimp_host import *
POSES = dict(idle=0, run=range(1, 8))

class Dot(Entity):
    x: f32
    y: f32
    pose: text = "idle"
    health: u8 = 100
    bulk: Private[f32] = 4
    plan: str = ""
    look = {}

class Dots(Game):
    def spawn(self, player, at):
        return Dot(at.x, at.y)
{}
plugin = Plugin("dots", Dots, view=View(900, 900))
"""
HERO = "Sprite('hero.png', 16, 16, animation='pose', animations=POSES)"


def findings(folder, look, code=""):
    add_assets(folder)
    (folder / "game.py").write_text(GAME.format(look, code))
    return [str(finding) for finding in prepare(load_plugin(folder)).findings]


@pytest.mark.parametrize(
    ("look", "words"),
    [
        ("Sprite('heor.png', 16, 16)", "is missing, so a colour is drawn. Write 'hero.png', or put it in"),
        ("Sound('boom.wav')", "the sound 'boom.wav' is missing. Put it in assets/sounds"),
        ("Sound('hit.wav', trigger='hops')", "takes its trigger from 'hops', which is not a field"),
        ("Sprite('hero.png', 48, 48)", "is 64 by 32, which holds 0 frames of 48 by 48. Give the size of one"),
        ("Sprite('hero.png', 16, 16, frame=8)", "Use frames 0 to 7"),
        (HERO.replace("16", "32"), "the animation 'run' has frame 7, but"),
        (HERO.replace("pose", "psoe"), "animation from 'psoe', which is not a field. Write 'pose'"),
        ("Sprite('hero.png', 16, 16, flip='pose')", "its flip from 'pose', whose type is text"),
        ("Sprite('hero.png', 16, 16, tint='glod')", "neither a colour nor a field. Write 'gold'"),
        ("Sprite('hero.png', 16, 16, flip='vx')", "`vx: f32`"),
        ("Box(4, 4, opacity='health')", "whose type is u8. Declare `health: f32`"),
        ("Text('{plan}!')", "which stays on the host. To send it, declare `plan: text`"),
        ("Text('shop')", "For the word itself, write 'Shop'"),
        ("Text('health', rise=9)", "Put it on an Event"),
        ("Particles()", "burst only from an event"),
        ("Circle('bulk')", "takes its size from the private 'bulk'"),
    ],
)
def test_a_mistake_in_a_look_is_told_with_its_place_and_its_fix(tmp_path, look, words):
    [finding] = findings(tmp_path, look)
    assert "Dot.look: " in finding
    assert words in finding


def test_an_animation_that_the_source_names_must_exist(tmp_path):
    code = "def go(me): me.x, me.pose = 0, 'idle' if me.x else 'rnu'\ndef new(): return Dot(pose='jump')"
    assert sorted(findings(tmp_path, HERO, code)) == [
        "[C3] game.py:17: there is no animation 'rnu'. Use one of: idle, run.",
        "[C3] game.py:18: there is no animation 'jump'. Use one of: idle, run.",
    ]


def test_a_sound_needs_no_place_and_a_secret_size_may_follow_a_fixed_one(tmp_path):
    code = "class Bell(Event):\n    look = Sound('hit.wav')"
    assert findings(tmp_path, "[Circle(4), Circle('bulk')]", code) == []
