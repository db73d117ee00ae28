"""A player's view in a replay is what their client held."""

from functools import partial

import pytest

from tests.sim.tools import COINS
from tests.sim.watching.tab import Tab
from vimp_host import Menu
from vimp_host.client.session import Session
from vimp_host.plugins.cells import dish
from vimp_host.room.events import Interrupt
from vimp_host.settings.layers import Layer
from vimp_host.sim.journal import Journal
from vimp_host.sim.local import LocalRoom
from vimp_host.sim.opening import setup_of
from vimp_host.sim.recorder import Recorder
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.patches import patched


def record(folder, game, play, **options):
    setup = setup_of(game, Layer("test", {"waitingRoom": 0}), bots=5, **options)
    saver = Recorder(folder, folder)
    room = LocalRoom(setup, 1, journal=partial(Journal, setup, recorder=saver, name="test", source=game))
    session = room.connect(Session("Ann")).session
    room.advance_to(1500)
    result = play(room, session)
    room.shut()
    saver.close()
    return Tab(next(folder.iterdir())), result


def rows(seen, keys):
    return {key: {it.id: it for it in seen.all(key)} for key in keys}


@pytest.mark.parametrize(("game", "keys"), [("stowaway", ["crew"]), ("cells", ["cell", "pellet"])])
def test_their_view_hides_what_was_hidden_from_them(tmp_path, game, keys):
    def play(room, session):
        room.advance_to(5000)
        return session.observe()

    tab, live = record(tmp_path, game, play, map=dish(90) if game == "cells" else None)
    everything, _ = tab.seek(5000)
    own, status = tab.watch(20, showsAll=False)
    assert rows(own, keys[:1]) == rows(live, keys[:1]) and own.panel == live.panel and own.data == live.data
    assert rows(everything, keys) != rows(own, keys)
    bots, _ = tab.watch(20, follow=status["players"][-1][0])
    assert bots.player.id in rows(bots, keys)[keys[0]] and bots.player.name != "Ann"


def test_snakes_has_the_rooms_scores_and_its_results_once_the_match_is_over(tmp_path):
    def end(room, _):
        room.handle(Interrupt())
        room.advance_to(1700)

    tab, _ = record(tmp_path, "snakes", end)
    tab.seek(1700)
    assert "Score" in tab.told[ServerPort.CONFIG_DATA]["modules"]["stat"]["params"]["columns"]
    assert (
        len(tab.told[ServerPort.STAT_DATA][0]) == len(tab.told[ServerPort.ROOM_DATA]["results"]["rows"]) == 6
    )
    tab.seek(1000)
    assert tab.told[ServerPort.ROOM_DATA]["results"] is None


def test_doors_and_data_are_those_of_the_moment_and_windows_are_left_out(tmp_path):
    def play(room, _):
        game = room.machine.room
        game.set_wall(1, 1, True)
        game.data["sold"], game.players[0].data["bag"] = ["pear"], 3
        game.players[0].show(Menu("Shop"))
        room.advance_to(2000)

    tab, _ = record(tmp_path, COINS, play)
    tab.seek(1900)
    shown = {part: patched({}, patch) for part, patch in tab.told[ServerPort.GAME_DATA].items()}
    assert shown == {"room": {"sold": ["pear"]}, "data": {"bag": 3}, "walls": {"1,1": True}}
    tab.seek(1000)
    assert not any(patched({}, patch) for patch in tab.told[ServerPort.GAME_DATA].values())
