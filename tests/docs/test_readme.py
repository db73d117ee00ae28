import re

import pytest

from tests.docs.pages import ROOT

README = (ROOT / "README.md").read_text("utf-8")
GAMES = sorted(package.parent.name for package in (ROOT / "plugins").glob("*/__init__.py"))


def sources(game):
    files = (ROOT / "plugins" / game).rglob("*")
    return [file for file in files if file.suffix in (".py", ".js") and not file.name.startswith("make_")]


@pytest.mark.parametrize("game", GAMES)
def test_the_gallery_gives_a_games_genre_and_its_lines_to_within_a_twentieth(game):
    [stated] = re.findall(rf"\[{game}\]\(docs/games.md#{game}\)\*\*: [^|]+, ([\d,]+) lines", README)
    lines = sum(len(file.read_text("utf-8").splitlines()) for file in sources(game))
    assert int(stated.replace(",", "")) == pytest.approx(lines, rel=0.05)


def test_the_first_six_of_the_gallery_are_one_file_each():
    shown = re.findall(r"\*\*\[(\w+)\]\(docs/games.md", README)
    assert [game for game in shown if len(sources(game)) == 1] == shown[:6]


@pytest.mark.parametrize("file", ["Makefile", "README.md", "docs/install.md"])
def test_make_run_and_the_command_in_its_place_serve_every_game(file):
    lists = re.findall(r"vimp-host serve ([a-z ]+)", (ROOT / file).read_text("utf-8"))
    assert GAMES in [sorted(games.split()) for games in lists]
