"""Text that names nothing, in the game's code and in its config."""

import pytest

from tests.game.review.edits import assert_named, in_play
from vimp_host.game.contract.colors import is_color

MISTAKES = [
    (('to="red"', 'to="green"'), "there is no team 'green'. Use one of: red, blue"),
    (in_play("if miner.player.team == 'Blue': pass"), "Write 'blue'"),
    (('["gems"] +=', '["gem"] +='), "Write 'gems'"),
    (('options["seam"]', 'options.get("seem")'), "Write 'seam'"),
    (('== "rich"', '== "Rich"'), "Write 'rich'"),
    (('== "shout"', '== "E"'), "there is no key 'E'"),
    (('["left", "fire"]', '["left", "jump"]'), 'declare it: Plugin(keys={"jump"'),
    (("{fire} to", "{shoot} to"), "put an f before the text"),
    (in_play("self.room.record(miner.player, 'scroe', 1)"), "Write 'score'"),
    (("#30e0c0", "#30e0c"), "not a CSS colour. Write it like"),
    (("#30e0c0", "30e0c0"), "Write '#30e0c0'"),
    (("#30e0c0", "light blue"), "Write 'lightblue'"),
    (('"orange"', '"ornage"'), "Write 'orange'"),
    (in_play("miner.tint = 'redd'"), "Write 'red'"),
    (('tint="gold"', 'tint="glod"'), "Write 'gold'"),
    (('tint="gold"', 'icon="shop.png"'), "Put it in assets/img"),
    (('"tomato"', '"tomatoe"'), "Write 'tomato'"),
    (('"#654"', '"#65"'), "map 'pit' colors.1: '#65' is not a CSS colour"),
    (('"interpolation"', '"interpolaton"'), "is not a known key. The nearest is 'interpolation'"),
    (('"delay": 80', '"delay": "80"'), "Write a number"),
    (('{"red": {"color"', '{"Red": {"color"'), "Use one of: red, blue"),
    (("client={", 'client={"canvases": {}, '), "'client.modules.canvasManager.canvases'"),
    (("client={", 'client={"gravity": 3, '), "Write Plugin(gravity=...)"),
    (("client={", 'client={"background": "blue", '), "Paint the map, as in text_map"),
    (('"delay": 80', '"lag": 80'), "Use one of: delay, maxFrameAge"),
    (in_play("if self.room.map.symbol_at(0, 0) == '#': pass"), "For walls, call `is_open`"),
    (in_play("name = self.room.map_name; print(name == 'Pit')"), "there is no map 'Pit'. Write 'pit'"),
    (("bots=1", "bots=1, auth={'text': {}}"), "The nearest is 'texts'"),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake[1][:40])
def test_a_mistake_is_named_with_its_line_and_its_fix(tmp_path, mistake):
    assert_named(tmp_path, *mistake)


def test_colours_are_told_apart_as_a_browser_does(js):
    texts = [
        "Red",
        "#abcd",
        "#abcde",
        "rgb(1,2,3)",
        "rgb(1 2 3 / 50%)",
        "rgb(1,2)",
        "rgba(0, 0, 0, .5)",
        "(1, 2, 3)",
    ]
    texts += [
        "hsl(120, 50%, 50%)",
        "hsl(120deg 50% 50%)",
        "oklch(0.7 0.1 20)",
        "rgb(1, 2 3)",
        "0xff0000",
        "dark red",
    ]
    assert [*map(is_color, texts)] == js(f"() => {texts}.map((text) => CSS.supports('color', text))")
