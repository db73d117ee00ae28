import pytest

from tests.server.dev.mistaken import explained, in_hook, in_tick

PANEL = 'panel={"score": 0}'


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("    me.vx =", "    print(me.x)  # here\n    me.vx ="), "`print` cannot run in the browser"),
        (("keys.right - keys.left)", "keys.rigt - keys.left)  # here"), "Write 'right'"),
        (("220 * (keys.down - keys.up)", "SPEED  # here"), "'SPEED' is not defined"),
        (("    me.vx =", "    self.room.say(1)  # here\n    me.vx ="), "only its actor and its keys"),
        (
            ("def move(me: Square, keys: Keys, dt: float) -> None:", "def move(self, me, keys, dt):  # here"),
            "Remove `self`",
        ),
        (("def start(self) -> None:", "def start(self)  # here"), "SyntaxError: expected ':'"),
        (('Circle(8, color="gold")', "Circle(-8)  # here"), "Circle.radius must be"),
        (('Circle(8, color="gold")', "Circl(8)  # here"), "Perhaps you meant 'Circle'."),
        (('Circle(8, color="gold")', '"gold"  # here'), "is not a look"),
        ((PANEL, 'config={"timers": {\n"mapTim": 1,  # here\n}}'), "the nearest is timers.mapTime"),
        (("return Square(at.x, at.y)", "return 5  # here"), "spawn must return"),
        (in_tick('square.player.panel["scor"] = 1  # here'), "The panel has no 'scor'"),
        (in_tick("square.player.panel.update(lives=1)  # here"), "The panel has no 'lives'"),
        (in_tick('square.player.stats["deaths"] = [1]  # here'), "The scoreboard's 'deaths'"),
        (in_tick('square.player.data["it"] = square  # here'), "player.data cannot be sent"),
        (in_tick('self.room.keep["it"] = square  # here'), "room.keep"),
        (in_tick("square.x = None  # here"), "Square.x must be a number"),
        (in_tick('self.room.sya("hi")  # here'), "'say'"),
        (in_tick("self.room.after(0.1, lambda x: 1)  # here"), "missing 1 required"),
        (in_hook("think(self, bot)", 'return ["jump"]  # here'), "think gave the key 'jump'"),
    ],
)
def test_the_authors_line_comes_first_and_then_the_message(tmp_path, edit, said):
    text, place = explained(tmp_path, *edit)
    first, source, message, *rest = text.splitlines()
    assert first.partition(",")[0] == place and source.endswith("# here")
    assert said in message and len(rest) < 15


def test_an_error_with_no_line_of_the_game_in_it_takes_that_of_a_warning(tmp_path):
    text, place = explained(tmp_path, *in_tick("self.tick = 0  # here"))
    assert text.startswith(place) and text.endswith("Give the attribute another name.")


@pytest.mark.parametrize(
    ("edit", "fix"),
    [
        (in_tick('square.player.data["gold"] += 1  # here'), "`.setdefault('gold', 0)`"),
        (in_tick("range(self.room.map.width // 32)  # here"), "Put `int(...)` round"),
        (in_tick("[0][self.room.map.width // 32]  # here"), "Put `int(...)` round"),
        (in_tick('self.room.say("Score: " + 1)  # here'), 'f"Score: {score}"'),
        (in_tick("x, y = self.room.map.random_point  # here"), "with brackets"),
        (in_tick("room.say(1)  # here"), "Write `self.room`"),
        (in_tick("self.room.after(lambda: 1, 2)  # here"), "seconds first"),
        (
            (
                "    def tick(",
                "    def aid(x): pass\n    def tick(self, dt):\n        self.aid(1)  # here\n    def t(",
            ),
            "Add `self`",
        ),
        (("0})\n", "0})\nplugin.run()  # here"), "run `vimp-host dev`"),
        (("0})\n", "0})\nplugin.bots = 1  # here"), "pass the value where it is made"),
        (("keys: Keys, dt: float) -> None:", "dt, keys):  # here"), "Write (me, keys, dt)"),
    ],
)
def test_python_s_own_error_gets_a_fix(tmp_path, edit, fix):
    text, place = explained(tmp_path, *edit)
    assert text.startswith(place) and fix in text


def test_a_warning_about_the_same_line_gives_the_fix(tmp_path):
    text, _ = explained(tmp_path, *in_tick("square.score += 1  # here"))
    assert text.endswith("For its player's, write `square.player.score`.")


def test_an_error_in_a_library_shows_the_authors_calls_and_its_one_line(tmp_path):
    lines = 'import json\ndef read():\n    json.loads("x")  # here\nread()'
    text, place = explained(tmp_path, *in_tick(lines))
    mine, callers, library = text.split("\n\n")
    assert mine.startswith(f"{place}, in read") and "JSONDecodeError" in mine
    assert callers.endswith("in tick\n    read()") and "decoder.py" in library and "vimp_host" not in text
