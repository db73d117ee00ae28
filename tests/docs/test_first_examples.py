"""Each page for game authors starts with a whole game. Saved as it stands, it does what the page says."""

import pytest

from tests.docs.pages import blocks
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare
from vimp_host.testing import Match

WALKING = ["api", "bodies", "hiding", "input", "maps", "projectiles"]


@pytest.fixture
def game_of(tmp_path):
    def load(page, *more):
        examples = blocks(f"docs/{page}.md", "python")
        wanted = [examples[0], *(block for block in examples if any(text in block for text in more))]
        (tmp_path / "game.py").write_text("\n".join(wanted), encoding="utf-8")
        return load_plugin(tmp_path)

    return load


def chat_of(tester):
    return [line.text for line in tester.observe().chat]


@pytest.mark.parametrize("page", [*WALKING, "actions", "game-info", "movement", "room-rules", "windows"])
def test_it_passes_its_checks_and_a_newcomer_spawns(page, game_of):
    plugin = game_of(page)
    assert list(prepare(plugin).findings) == []
    with Match(plugin) as match:
        assert match.join("Ann").alive


@pytest.mark.parametrize("page", WALKING)
def test_the_hero_walks(page, game_of):
    with Match(game_of(page)) as match:
        ann = match.join("Ann")
        start = ann.actor.x
        ann.hold("right")
        match.advance(0.2)
        assert ann.actor.x > start + 10


def test_the_car_drives_and_its_driver_gets_out(game_of):
    with Match(game_of("movement", "class Town")) as match:
        ann = match.join("Ann")
        ann.press("swap")
        match.advance(0.1)
        start = ann.actor.x
        ann.hold("up")
        match.advance(0.5)
        assert (type(ann.actor).__name__, ann.actor.x > start + 10) == ("Car", True)


def test_the_shop_sells_what_a_player_can_afford(game_of):
    with Match(game_of("actions")) as match:
        ann = match.join("Ann")
        ann.click("Shop")
        ann.click("apple")
        assert ann.player.data == {"gold": 7, "bag": {"sword": 0, "apple": 1}}
        assert ann.send("buy", item="sword", count=3) == "You cannot afford that"


def test_the_quiz_gives_a_hint_and_takes_the_answer(game_of):
    with Match(game_of("windows")) as match:
        ann = match.join("Ann")
        ann.click("Stuck?")
        ann.click("Colour")
        assert ann.send("guess", answer="A map") == "Try again"
        ann.send("guess", answer="A piano")
        match.advance(0.2)
        seen = ann.observe()
        assert seen.chat[-1].text == "It is black and white" and seen.banners[-1] == "Ann got it"


def test_the_lounge_reads_its_option_and_its_setting(game_of):
    with Match(game_of("game-info")) as match:
        ann = match.join("Ann")
        ann.set(greet=True)
        match.advance(0.2)
        assert "Ann says hello" in chat_of(ann)
        match.until(lambda: match.results, seconds=61)


def test_the_bounty_rules_give_five_points(game_of):
    with Match(game_of("api", "class Bounty")) as match:
        ann, bob = match.join("Ann"), match.join("Bob")
        before = ann.score
        match.room.kill(bob.player, by=ann.player)
        assert ann.score == before + 5


def test_the_cellars_bricks_are_walls_until_the_hero_reaches_them(game_of):
    with Match(game_of("maps", "class Cellar")) as match:
        ann = match.join("Ann")
        assert not match.room.map.is_open(144, ann.actor.y)
        ann.hold("right")
        match.advance(1.5)
        assert ann.actor.x > 230
