"""The games that a process serves."""

import shutil

from tests.server.lobby.visitors import RACE
from tests.server.virtual import DOTS
from vimp_host.server.games import Recipe, load_games
from vimp_host.server.process.hangs import sources_of


def test_games_in_one_folder_each_keep_their_own_classes_and_file(tmp_path):
    files = [shutil.copy(game, tmp_path / game.name) for game in (DOTS, RACE)]
    games = load_games([Recipe(str(file)) for file in files])
    kinds = [[kind.__name__ for kind in game.setup.for_room({}).kinds] for game in games]
    assert kinds == [["Dot", "Beep"], ["Runner"]]
    assert list(sources_of(games).values()) == files


def test_a_mistake_that_many_rooms_meet_is_logged_once(caplog):
    game = Recipe(str(DOTS)).load()
    caplog.clear()
    for text in "[G2] a.py:1: Ann is wrong", "[G2] a.py:1: Bob is wrong", "[G2] a.py:2: Ann is wrong":
        game.warn_once(text)
    assert caplog.messages == ["[G2] a.py:1: Ann is wrong", "[G2] a.py:2: Ann is wrong"]
