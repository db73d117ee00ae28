"""Statements that change nothing, tests that are never true, and numbers in the wrong unit."""

from tests.game.review.edits import assert_all_named, declare, in_game, in_play, told

BALL = declare("class Ball(Gem):\n    body = Body()")


def on_contact(*lines):
    return in_game("\n        ".join(["def on_contact(self, a, b):", *lines]))


def in_hit(code):
    return "            target.health = 0", f"            {code}\n            target.health = 0"


def test_statements_that_change_nothing_are_named(tmp_path):
    mistakes = [
        (in_play("miner.health == 5"), "write one `=`"),
        (in_play("miner.health - 5"), "Write `miner.health -= 5`"),
        (in_play("miner.health: 100"), "Write `=` in place of the colon"),
        (in_play("self.drop_gem"), "Add brackets"),
        (in_play("self.room.all(Gem).remove(gem)"), "only a copy of the room's list. Call room.remove"),
        (in_play("del gem"), "the entity stays"),
        (in_play("miner.vx = 500"), "`move` sets it afresh"),
        (in_play("self.room.push(miner, 9, 0)"), "`move` sets the speed afresh"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_assignments_that_miss_are_named(tmp_path):
    loop = "                self.collect(miner, gem)"
    mistakes = [
        (in_play("miner.health =+ 1"), "Write `miner.health += 1`"),
        (in_play("self.room.players.remove(miner.player)"), "Call room.kill, room.bench"),
        (in_play("miner.angle += 1"), "nobody sees it turn"),
        (in_play("miner.player.color = 'red'"), "Give their actor a field for it"),
        ((loop, f"{loop}\n                gem = None"), "the entity stays", "gem = None"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_things_that_are_never_equal_are_named(tmp_path):
    mistakes = [
        (in_play("print(self.room.all(Gem) == False)"), "Write `if not self.room.all(Gem)`"),
        (in_play("print(miner.player == 'Ann')"), "Write `miner.player.name`"),
        (in_play("print(miner.player.keys == 'fire')"), "Write `miner.player.keys.fire`"),
        (in_play("print(self.room.time == 5)"), "Call room.after(5, ...)"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_tests_that_are_never_true_are_named(tmp_path):
    contact = on_contact("isinstance(a, Ball) and isinstance(b, Miner)", "isinstance(b, Dart)")
    mistakes = [
        (in_hit("isinstance(target, Player)"), "Test for the class of players' actors"),
        (in_hit("isinstance(hit, Miner)"), "Test `hit.entity`"),
        (in_hit("isinstance(target, Gem)"), "as in `hits = Gem`"),
        (in_hit("print(target == Miner)"), "Write `isinstance(target, Miner)`"),
        (in_hit("print(target != dart.player)"), "Write `target.player`"),
        (BALL + contact, "Swap `a` and `b`"),
        ((), "Dart has no body", "isinstance(b, Dart)"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_numbers_in_the_wrong_unit_are_named(tmp_path):
    mistakes = [
        (in_play("self.room.add(Dart(1, 1, 90))"), "Write `math.radians(90)`"),
        (("View(900, 600)", "View(9, 6)"), "a tile has 32."),
        (("bots=1", "bots=1, gravity=9.8"), "Try 1400"),
        ((), "undoes gravity", "me.vy"),
        (("health: u8 = 100", "health: u8 = 200"), 'Write bar=("health", 200)', "look = Box"),
        (("me.vy = 200 *", "me.vy = 200 * dt *"), "Leave out `* dt`"),
        (
            ("(self, dt):\n", "(self, dt):\n        if self.room.time > self.due: self.due = dt + 2\n"),
            "Write `self.room.time + 2`",
        ),
        (("me.vx = 200 *", "me.vx = 4 *"), "For 4 a frame, write 240"),
        (("delay=1", "delay=3000"), "For milliseconds, write 3."),
        (in_hit("dart.vx = 5"), "Set its `angle` and `speed`"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_a_move_that_is_upside_down_or_returns_its_speed_is_named(tmp_path):
    mistakes = [
        (("keys.down - keys.up", "keys.up - keys.down"), "Write `keys.down - keys.up`", "me.vy"),
        (("me.shots += 1", "me.shots += 1\n    return me.vx, me.vy"), "which is ignored", "return"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_slips_in_steps_and_conditions_are_named(tmp_path):
    def in_loop(code):
        return "            for gem in", f"            {code}\n            for gem in"

    mistakes = [
        (in_loop("miner.x += 30"), "write `30 * dt`", "+= 30"),
        (in_loop("miner.y += 9 * dt; print(miner.y == 50)"), "Write `>=` or `<=`", "== 50"),
        (('== "shout"', '== "shout" or "fire"'), "Write `key in ('shout', 'fire')`", "if key"),
    ]
    assert_all_named(tmp_path, mistakes)
    assert (
        told(tmp_path, in_loop("miner.x += 1; miner.y = min(50, miner.y + dt); print(miner.y == 50)")) == []
    )


def test_a_jump_into_the_ground_is_named(tmp_path):
    def jumping(speed):
        return (
            *("bots=1", "bots=1, gravity=1400", "shots: int", "on_ground: bool = False\n    shots: int"),
            *("me.vy = 200 * (keys.down - keys.up)", f"if keys.up and me.on_ground: me.vy = {speed}"),
        )

    assert_all_named(tmp_path, [(jumping(500), "Write `-500`", "me.vy")])
    assert told(tmp_path, jumping(-500)) == []


def test_their_lookalikes_pass(tmp_path):
    edits = [
        *BALL,
        *on_contact(
            "isinstance(a, Ball) and isinstance(b, Miner)", "isinstance(a, Miner) and isinstance(b, Ball)"
        ),
        *("me.vx = 200", "me.vx = me.vx * dt + 200"),
        *in_play("miner.vx = 500; miner.vy = 0; self.room.push(miner, 9, 0); self.ball = gem"),
        *in_play("self.room.add(Dart(1, 1, 3.14))"),
        *in_play("miner.aim = +1; miner.angle += 1; print(miner.angle, self.room.time == 0)"),
        *("    speed = 500", "    speed = 500\n    hits = Gem, Miner"),
        *in_hit("isinstance(target, Gem)"),
    ]
    assert told(tmp_path, edits) == []
