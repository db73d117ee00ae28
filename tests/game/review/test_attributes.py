"""Attributes that are set to no effect, or that do not exist."""

import pytest

from tests.game.review.edits import assert_named, in_game, in_gem, in_play, told

MISTAKES = [
    (in_play("self.collects += 1"), "Set it in `start`"),
    (in_play("miner.look = Box(3, 3)"), "Let the look follow a field"),
    (in_play("miner.player.actor.body = None"), "a body belongs to the class"),
    (in_play("miner.helth = 3"), "no field of Miner, and nothing reads it. Write 'health'"),
    (in_play("miner.helth = 3; print(miner.helth)"), "no field of Miner. Write 'health'"),
    (in_play("miner.helth -= 3"), "does not exist in Miner. Write 'health'"),
    (in_play("gem.health = 3"), "no field of Gem"),
    (in_game("def fade(self, things): things[0].helth = 0"), "Perhaps you meant 'health'"),
    (in_game("def fade(self, things): things[0].look = None"), "a look belongs to the class"),
    (in_play("miner.look.color = 'red'"), "a look never changes"),
    (in_play("gem.vx = 100"), "`vx` moves nothing, because Gem has no body. Give it `body = Body()`"),
    (in_gem("vx: f32 = 50"), "Gem has no body"),
    (in_play("self.gems = []; self.gems.append(gem); self.gems[0].vy = 9"), "`vy` moves nothing"),
    (in_play("miner.spin = 3"), "Declare `spin: f32`"),
    (in_play("miner.angle = 1"), "Declare `angle: radians`"),
    (in_play("miner.score += 1"), "write `miner.player.score`"),
    (in_play("Gem.worth = 4"), "only an instance has"),
    (in_play("miner.player.alive = False"), "Call room.kill"),
    (in_play("miner.player.health = 3"), "write `miner.player.actor.health`"),
    (in_play("miner.player.panel.gems += 1"), "Write `miner.player.panel['gems']`"),
    (in_play("self.room.gravity = 3"), "Settings go in Plugin"),
    (in_play("self.richnes = 3"), "Perhaps you meant 'richness'"),
    (in_play("self.add(Gem(1, 1))"), "Write `self.room.add`"),
    (in_play("self.room.spwan(miner.player)"), "Write 'spawn'"),
    (("me.vx = 200", "vx = 200"), "Write `me.vx`"),
    (("target.health = 0", "dart.gravity = 900"), "Make a subclass with its own `gravity`"),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake[1][:40])
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, mistake):
    assert_named(tmp_path, *mistake)


def test_attributes_that_the_game_itself_uses_pass(tmp_path):
    code = "gem.vx = 5; gem.x += gem.vx; miner.health2 = miner.since = 1; print(miner.since, miner.health2)"
    assert told(tmp_path, in_play(code)) == []
