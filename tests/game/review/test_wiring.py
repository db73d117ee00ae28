"""What nothing reaches, and who is told of it."""

import pytest

from tests.game.review.edits import (
    assert_all_named,
    assert_named,
    declare,
    in_game,
    in_gem,
    in_play,
    told,
    write,
)
from tests.sim.tools import invoke
from vimp_host import UserError
from vimp_host.server.games import Recipe

MISTAKES = [
    (("bots=1", "bots=1, title=3"), "Plugin(title=): is not text"),
    (('Key("E"', 'Key("W"'), "takes W from 'up', as a button presses only one key"),
    (('Key("Space")', 'Key("Space", "E")'), "or declare 'fire': Key('Space')", '"shout"'),
    (
        ("return Miner(", "Miner(", "    move=move,\n", "", '    trigger = "shots"\n', ""),
        "End it with `return`",
        "def spawn",
    ),
    (("return Miner(at.x, at.y)", "return self.room.add(Miner(at.x, at.y))"), "Remove room.add"),
    (("    move=move,\n", "", '    trigger = "shots"\n', ""), "Write Plugin(..., move=move)", "def move"),
    (("    rules=Shifts(delay=1),\n", ""), "rules=Shifts()", "class Shifts"),
    (("super().on_death(victim, killer)", "pass"), "the dead stay dead", "def on_death"),
    (("on_hit(self, dart, hit)", "on_hit(self, hit, dart)"), "Write `def on_hit(self, dart, hit)`"),
    (("spawn(self, player, at)", "spawn(self, at, player)"), "Write `def spawn(self, player, at)`"),
    (("(self, victim, killer)", "(self, killer, victim)"), "Write `def on_death(self, victim, killer)`"),
    (
        ("    rules=Shifts(delay=1),\n", "", "plugin =", "RULES = Shifts()\nplugin ="),
        "rules=RULES",
        "RULES =",
    ),
    (("def start", "def setup"), "Name it `start`"),
    (("def on_hit", "def on_collision"), "Perhaps you meant 'on_contact'"),
    (("def on_key(self, player, key)", "def on_key(self, key)"), "Write `def on_key(self, player, key)`"),
    (("def on_key", "def said"), "Read `keys.shout` in `move`", '"shout": Key'),
    (("def think", "def plan"), "Add `def think(self, bot)`", "bots=1"),
    (('["left", "fire"]', '"left"'), "Write ['left']"),
    (in_gem("def tick(self, dt): pass"), "Only the game's class has hooks"),
    (in_game("def tick(self, dt): pass"), "is written twice", "def tick"),
    (in_game("gravity = 900"), "Write Plugin(..., gravity=...)"),
    (in_game("def on_settings(self, player): pass"), "the game has no settings"),
    (in_game("def on_join(self, player): yield"), "Remove `yield`"),
    (
        in_game("gone = []\n    def on_leave(self, player): self.gone.append(player)"),
        "Set `self.gone` in `start`",
    ),
    (("Bar(50)", "Bar(0)"), "as in Bar(100)"),
    (('"items"', '"default": "rch", "items"'), "Use one of: poor, rich"),
    (("bots=1", "bots=1, entities=Gem"), "Write it like [Coin, Door]"),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake[1][:40])
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, mistake):
    assert_named(tmp_path, *mistake)


def test_swapped_parameters_and_a_forgotten_map_get_one_message_each(tmp_path):
    mistakes = [
        (("on_hit(self, dart, hit)", "on_hit(self, hit, dart)"), "wrong order"),
        (
            (
                *("    maps={", "    # maps={"),
                *("plugin =", 'PIT = text_map("@M", colors={"M": "red"})\nplugin ='),
                *in_play("print(self.room.map.symbol_at(1, 1) == 'M')"),
            ),
            'Write Plugin(..., maps={"pit": PIT})',
            "PIT =",
        ),
    ]
    assert_all_named(tmp_path, mistakes)


def test_a_bad_key_of_the_config_has_its_line(tmp_path):
    with pytest.raises(UserError, match=r"game\.py:\d+: .*the nearest is maxPlayers"):
        told(tmp_path, ('"maxPlayers"', '"max_players"'))


def test_the_game_still_runs_and_sim_and_the_server_warn_once(tmp_path, caplog):
    game = write(tmp_path, ("self.room.caption(", 'self.room.say("Hi", to="green"); self.room.caption('))
    result = invoke("sim", game, "--minutes", 0.005)
    Recipe(str(game)).load()
    assert result.exit_code == 0
    assert result.output.count("'green'") == caplog.text.count("there is no team 'green'") == 1


def test_what_rooms_share_and_what_cannot_be_replayed_are_named(tmp_path):
    mistakes = [
        (declare("SEEN = []") + in_play("SEEN.append(1)"), "Set `self.seen` in `start`"),
        (in_game("def count(self): global total"), "Set `self.total` in `start`"),
        (declare("from random import randint") + in_play("randint(1, 6)"), "randint() makes"),
        (declare("import time as clock") + in_play("clock.sleep(1)"), "clock.sleep() makes"),
        (in_game("def __init__(self, room): pass"), "is called with no arguments"),
        (declare("class Rock: pass\nclass Rock: ..."), "is written twice", "class Rock: ..."),
    ]
    assert_all_named(tmp_path, mistakes)


def test_a_map_that_is_passed_wrongly_is_named(tmp_path):
    assert_named(tmp_path, ('maps={"pit"', 'maps={"cave": "##\\n##", "pit"'), "Pass it to text_map")
    assert_named(tmp_path, ('maps={"pit"', 'maps={**text_map("@"), "pit"'), 'Write maps={"name"')


def test_source_that_is_too_deep_to_follow_still_loads(tmp_path):
    chain = "; ".join(f"a{number + 1} = a{number}" for number in range(400))
    messages = told(tmp_path, in_play(f"a0 = gem; {chain}; a400.worth = 2"))
    assert messages and all("was not fully checked" in it for it in messages)
