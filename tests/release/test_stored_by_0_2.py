"""What 0.2 stored opens in every later release. The files in its folder never change."""

import json
import math
import shutil
from pathlib import Path

import pytest
from sqlalchemy import select

from tests.cli.command import in_process
from tests.sim.watching.tab import Tab
from vimp_host import GameInfo
from vimp_host.cli.serve import game_layers, read_settings
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare
from vimp_host.server.lobby.choices import viewed_choices
from vimp_host.sim.records import Recording
from vimp_host.sim.replay import Replay, setup_for
from vimp_host.sim.watching.film import Footage, open_film
from vimp_host.store import Store, bans, leaderboards, profiles, results, schema
from vimp_host.testing import replay

FOLDER = Path(__file__).with_name("0.2")
GAME = FOLDER / "game.py"
BUNDLED = ["brawl", "cells", "football", "holdout", "siege", "snakes", "stowaway", "tanks"]
THEN = 1_798_681_600


async def test_a_database_opens_whole(tmp_path):
    account = "guest:" + json.loads((FOLDER / "seat.json").read_text())["token"].split(".")[1]
    store = Store(Path(shutil.copy(FOLDER / "moving.sqlite3", tmp_path)))
    try:
        ann = await store.write(profiles.load, "mine", account)
        [match] = await store.write(lambda db: db.execute(select(schema.results)).all())
        again = await store.write(
            results.record, results.Result("mine", [], {}, THEN, id=match.id), GameInfo()
        )
        excuses = await store.write(results.why_unrated, match.id)
        month = await store.write(leaderboards.top, "mine", "month", THEN)
        [ban] = await store.write(bans.active, THEN)
    finally:
        await store.close(0)
    assert (ann.rank, ann.rating, ann.state) == (10, (1530, 1), {"hats": ["cap"]})
    choices = viewed_choices(load_plugin(GAME).info, ann.preferences)
    assert (choices["preferences"], choices["displays"]) == ({"sparks": False}, ["night"])
    assert [(entry["name"], entry["score"]) for entry in match.details["entries"]] == [("Ann", 7), ("Zoe", 0)]
    assert (again[account]["change"], excuses) == (30, ["", ""])
    assert [(row["nick"], row["score"]) for row in month] == [("Ann", 10)]
    assert (ban.kind, ban.value, ban.reason) == ("address", "203.0.113.9", "Spam")


def hashes_repeated_by(file, game=None):
    recording = Recording(file)
    run = Replay(recording, setup_for(recording, game))
    run.start()
    run.run_to()
    run.stop()
    assert not recording.cut
    return run.hashes


def test_a_served_match_replays_to_its_hashes_and_checkpoints():
    """Two people call actions, open a wall, shoot, finish a match and begin another. Then the host stops."""
    assert hashes_repeated_by(FOLDER / "served.replay", GAME) > 10


@pytest.mark.parametrize("game", BUNDLED)
def test_a_match_of_a_bundled_game_replays_and_its_footage_shows(game):
    file = FOLDER / f"{game}.replay"
    assert hashes_repeated_by(file) >= 5
    assert isinstance(open_film(Recording(file)), Footage)
    seen, status = Tab(file).seek(4000)
    assert (status["problem"], status["tick"]) == (None, pytest.approx(480, abs=8))
    assert any(seen.entities.values())


def test_a_crash_journal_repeats_its_crash():
    with pytest.raises(ZeroDivisionError):
        replay(FOLDER / "crash.replay", GAME)


def test_a_config_file_and_both_kinds_of_map_load():
    setup = prepare(load_plugin(GAME), game_layers(FOLDER / "config.toml", ()))
    shaft, quarry = setup.maps["shaft"].terrain, setup.maps["quarry"].terrain
    assert (setup.config.waiting_room, setup.config.share_spawns) == (2, True)
    assert shaft.ledges and shaft.wall_distance(48, 48, math.pi, 500) == pytest.approx(48)
    assert [quarry.is_open(80, y) for y in (16, 48, 80)] == [False, True, False]
    server = read_settings(FOLDER / "config.toml", (), {})
    assert (server.limits.connections_per_address, server.lobby.rate_private_rooms) == (90, True)


def test_a_scenario_gives_the_dump_that_it_gave(tmp_path):
    in_process("sim", GAME, "--scenario", FOLDER / "scenario.json", "--dump", tmp_path / "dump.json")
    assert json.loads((tmp_path / "dump.json").read_text()) == json.loads((FOLDER / "dump.json").read_text())
