"""Values that do not suit their place."""

from tests.game.review.edits import assert_all_named, assert_named, in_game, in_play, told


def test_a_value_that_its_field_cannot_hold_is_named(tmp_path):
    wear = (
        "            for gem in",
        "            miner.health = max(0, miner.health - 2 * dt)\n            for gem in",
    )
    assert_all_named(
        tmp_path,
        [
            (wear, "`health` is given a fraction, but u8 holds whole numbers", "2 * dt"),
            (in_play("gem.worth /= 2"), "Declare `worth: f32`, or round", "/= 2"),
            (("gem.y, gem.worth)", "gem.y, 0.5)"), "`amount` is given a fraction", "0.5"),
            (in_play("miner.aim = 'left'"), "`aim` holds a number, and is given text", "'left'"),
            (in_play("miner.job = 3"), "`job` holds text", "= 3"),
            (
                in_play("miner.player.score = f'{gem.worth} gems'"),
                "`miner.player.score` is given text",
                "gems'",
            ),
            (in_play("self.room.scores['red'] += '1'"), "scores['red']` is given text", "'1'"),
        ],
    )


def test_what_may_be_none_is_named(tmp_path):
    death = in_game("def on_death(self, victim, killer):\n        if killer != victim: killer.score += 1")
    assert_all_named(
        tmp_path,
        [
            (death, "Check `if killer` first", "killer.score"),
            (in_play("for it in self.room.players: it.actor.health = 1"), "None for spectators", "it.actor"),
            (in_play("self.room.ray(0, 0, 0, 9, Miner).entity.health = 0"), "when the ray misses", ".ray("),
        ],
    )


def test_a_killer_is_named_only_if_a_kill_may_lack_one(tmp_path):
    death = in_game("def on_death(self, victim, killer):\n        killer.score += 1")
    assert_named(tmp_path, (*death, ", by=dart.player", ""), "`killer` can be None", "killer.score")
    assert told(tmp_path, (*death, "by=dart.player", "by=self.room.players[0]")) == []


def test_whole_values_and_guarded_uses_pass(tmp_path):
    lines = [
        "miner.health = 0.5 * 100",
        "miner.health = round(miner.health * 0.9)",
        "gem.worth *= 1.5; gem.worth = int(gem.worth)",
        "miner.aim += 0.5",
        "miner.player.score += 0.5",
        "for it in self.room.players: it.alive and it.actor.distance_to(gem)",
    ]
    death = "def on_death(self, victim, killer):\n        if not killer: return\n        killer.score += 1"
    assert told(tmp_path, (*in_play("\n        ".join(lines)), *in_game(death))) == []
