"""A mistake in a projectile's declaration is given its place and its fix."""

import pytest

from vimp_host.game.findings import ContractError
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare

GAME = """
from vimp_host import *

class Dot(Entity):
    x: f32
    y: f32
    angle: radians
    shots: int = 0
    ammo: u8 = 0
    turret: float = 0.0
    look = Box(4, 4)

@predicted
def move(me: Dot, keys, dt):
    me.shots += 1
    me.ammo += 1

class Dots(Game):
    def spawn(self, player, at):
        return Dot(at.x, at.y)
    {hook}

class Shot({base}):
    look = Circle(2)
    {line}

plugin = Plugin("dots", Dots, move=move, maps=dict(a=text_map("@" * 30)))
"""


def findings(tmp_path, line, base="Projectile", hook=""):
    (file := tmp_path / "dots.py").write_text(GAME.format(line=line, base=base, hook=hook))
    try:
        return [*map(str, prepare(load_plugin(file)).findings)]
    except ContractError as refusal:
        return [*map(str, refusal.findings)]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("speed = 'fast'", "Shot.speed: is not a number from 0 to 100000. Write `speed = 600`"),
        ("lifetime = 1500", "Shot.lifetime: is not a number from 0 to 60. Write `lifetime = 2`, in seconds"),
        ("gravity: f32 = 9", "Shot.gravity: is a field, but belongs to the class. Remove its annotation"),
        ("vx: f32", "Shot.vx: is not a field that a projectile can have. Remove it"),
        ("x: Private[f32]", "Shot.x: cannot be private"),
        ("body = Body()", "Shot.body: a projectile has no body. Remove it"),
        ("hits = 'Dot'", "Shot.hits: must be classes of entities"),
        ("spread = 0.2", "Shot.spread: is not a list of 1 to 64 angles. Write `spread = -0.2, 0, 0.2`"),
        ("spread = 0, 1", "Shot.spread: applies only to what a trigger fires"),
        ("trigger = True", "Shot.trigger: is not the name of an actor's field"),
        ("life_time = 1", "Shot.life_time: means nothing to the host. Perhaps you meant 'lifetime'"),
        (
            "def on_hit(self, hit): ...",
            "Shot.on_hit: is never called by the host. Move it to the game's class",
        ),
        ("trigger = 'shot'", "Shot.trigger: is 'shot', which no `move` changes. Write 'shots'"),
        (
            "trigger = 'ammo'",
            "Dot.ammo: counts every shot, which a field of type u8 cannot. Declare `ammo: int",
        ),
        (
            "trigger = 'shots'; aim = 'turret'",
            "Shot.aim: is 'turret', which the browser does not know of Dot",
        ),
    ],
)
def test_a_mistake_is_named(tmp_path, line, words):
    (found,) = findings(tmp_path, line)
    assert words in found


def test_a_projectile_may_declare_its_place_as_an_entity_does(tmp_path):
    assert findings(tmp_path, "x: f32; y: f32; trigger = 'shots'") == []


def test_the_hooks_are_checked_only_in_a_game_with_projectiles(tmp_path):
    hook = "def on_hit(self): ..."
    assert "Write `def on_hit(self, projectile, hit)`" in findings(tmp_path, "", hook=hook)[0]
    (found,) = findings(tmp_path, "x: f32; y: f32", "Entity", hook)
    assert "Dots.on_hit: is not a hook" in found
