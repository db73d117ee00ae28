"""Each recipe, pasted into a file of its own, does what its page says."""

import re
import shutil

import pytest

from tests.docs.pages import ROOT, blocks_in, sections
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare
from vimp_host.testing import Match

RECIPES = sections("docs/recipes.md")


@pytest.fixture
def paste(tmp_path):
    def paste(title):
        [code] = blocks_in(RECIPES[title], "python")
        (tmp_path / "game.py").write_text(code)
        for link, folder in re.findall(r"\(\.\./(\S+)\) in\s`(assets/\w+)/`", RECIPES[title]):
            (tmp_path / folder).mkdir(parents=True)
            shutil.copy(ROOT / link, tmp_path / folder)
        return load_plugin(tmp_path)

    return paste


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_draws_no_warning_and_runs_in_an_empty_room(paste, title):
    plugin = paste(title)
    assert list(prepare(plugin).findings) == []
    Match(plugin).advance(14)


def test_taps_count_only_in_their_phase_and_the_phases_come_round_again(paste):
    match = Match(paste("Phases"))
    ann, bob = match.join("Ann"), match.join("Bob")
    assert ann.press("tap") == "Not yet"
    match.advance(3)
    assert bob.press("tap") is None
    match.advance(10.1)
    assert "Best score: 1" in ann.observe().banners
    match.advance(3)
    assert (bob.score, bob.press("tap")) == (0, "Not yet")


def test_the_door_lets_nobody_through_until_the_key_is_taken(paste):
    match = Match(paste("A door"))
    ann = match.join("Ann")

    def walk_right_from(x, y):
        ann.actor.x, ann.actor.y = x, y
        ann.hold("right")
        match.advance(1)
        return ann.actor.x

    assert walk_right_from(150, 80) < 6 * 32
    walk_right_from(100, 48)
    assert walk_right_from(150, 80) > 7 * 32


def test_four_bullets_break_a_barrel(paste):
    match = Match(paste("Projectiles"))
    ann = match.join("Ann")
    barrel = ann.observe().nearest("barrel")
    ann.actor.x, ann.actor.y = barrel.x - 22, barrel.y
    ann.aim(barrel.x, barrel.y)
    match.until(lambda: len(ann.observe().all("barrel")) == 19, seconds=2)
    assert ann.actor.shots == 4


def test_the_button_grows_a_blob_three_times_and_then_says_why_not(paste):
    match = Match(paste("A button"))
    ann = match.join("Ann")
    assert [ann.click("Grow") for _ in range(4)] == [None, None, None, "You cannot grow now"]
    assert ann.observe().me.radius == 40


def test_everybody_is_sent_the_chime(paste):
    match = Match(paste("A sound"))
    ann, bob = match.join("Ann"), match.join("Bob")
    ann.press("ring")
    match.advance(0.1)
    assert [len(it.observe().all("chime")) for it in (ann, bob)] == [1, 1]


def test_the_knight_walks_and_keeps_facing_the_way_that_he_went(paste):
    match = Match(paste("A sprite"))
    ann, bob = match.join("Ann"), match.join("Bob")

    def as_bob_sees_him():
        match.advance(0.1)
        [knight] = bob.observe().enemies
        return knight.walks, knight.facing

    assert as_bob_sees_him() == (False, 1)
    ann.hold("left")
    assert as_bob_sees_him() == (True, -1)
    ann.release()
    assert as_bob_sees_him() == (False, -1)


def test_gold_is_there_on_the_next_visit_for_its_owner_alone(paste):
    match = Match(paste("Saved progress"))
    ann = match.join("Ann", account="ann")
    ann.press("dig")
    match.advance(0.1)
    ann.leave()
    visitors = match.join("Ann", account="ann"), match.join("Bob", account="bob")
    assert [it.observe().panel["gold"] for it in visitors] == [1, 0]


@pytest.mark.parametrize(
    ("bobs", "color", "banners"), [("red", "red", []), ("green", "white", ["Nothing won"])]
)
def test_the_vote_paints_the_lamp_unless_it_is_tied(paste, bobs, color, banners):
    match = Match(paste("A custom vote"))
    ann, bob = match.join("Ann"), match.join("Bob")
    assert (ann.click("Call a vote"), bob.click("Call a vote")) == (None, "A vote is open already")
    name = ann.observe().vote.name
    ann.vote(name, "red")
    bob.vote(name, bobs)
    match.advance(0.1)
    seen = ann.observe()
    assert (seen.all("lamp")[0].color, list(seen.banners)) == (color, banners)


def test_the_chest_is_sent_only_to_somebody_who_has_gone_round_the_wall(paste):
    match = Match(paste("Fog of war"))
    ann, bob = match.join("Ann"), match.join("Bob")
    ann.actor.y = 48
    ann.hold("right")
    match.advance(1)
    assert [len(it.observe().all("chest")) for it in (ann, bob)] == [1, 0]
