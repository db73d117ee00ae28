"""What a release stored opens in every later one. Each release adds a folder here, and none ever changes."""

import shutil
from pathlib import Path

import pytest

from tests.sim.watching.tab import Tab
from vimp_host import GameInfo
from vimp_host.cli.serve import game_layers, read_settings
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare
from vimp_host.sim.records import Recording
from vimp_host.sim.replay import Replay, setup_for
from vimp_host.store import Store, bans, leaderboards, profiles, results
from vimp_host.testing import replay

FIRST = Path(__file__).with_name("0.1")
THEN = 1_798_000_000


async def test_a_database_of_0_1_opens_whole(tmp_path):
    store = Store(Path(shutil.copy(FIRST / "store.sqlite3", tmp_path)))
    try:
        ann = await store.write(profiles.load, "tag", "ann")
        again = await store.write(results.record, results.Result("tag", [], {}, THEN, id="first"), GameInfo())
        day = await store.write(leaderboards.top, "tag", "day", THEN)
        banned = await store.write(bans.active, THEN)
    finally:
        await store.close(0)
    assert (ann.rank, ann.rating, ann.state) == (7, (1530, 1), {"best": [1, 2]})
    assert (ann.preferences["preferences"], ann.preferences["displays"]) == ({"sparks": False}, ["night"])
    assert {account: row["change"] for account, row in again.items()} == {"ann": 30, "zoe": -30}
    assert [(row["nick"], row["score"]) for row in day] == [("Ann", 7)]
    assert banned == [bans.Ban("address", "203.0.113.9", "Spam")]


@pytest.mark.parametrize(("name", "ticks"), [("match.replay", 1080), ("served.replay", 536)])
def test_a_recording_of_0_1_replays_to_its_own_hashes(name, ticks):
    assert replay(FIRST / name, FIRST / "game.py") == pytest.approx(ticks, abs=120)


@pytest.mark.parametrize(
    ("game", "hashes", "checkpoints"), [("tanks", 43, 8), ("snakes", 43, 3), ("holdout", 43, 3)]
)
def test_a_served_match_of_a_bundled_game_replays_to_every_hash_and_checkpoint(game, hashes, checkpoints):
    """Three people join, change team, vote for bots and a map, drop, resume and leave."""
    recording = Recording(FIRST / f"{game}.replay")
    run = Replay(recording, setup_for(recording))
    run.start()
    run.run_to()
    # The first checkpoint opens the room, so it is not one of those compared.
    assert (run.tick, run.hashes, recording.cut) == (5228, hashes + checkpoints - 1, False)
    run.stop()


@pytest.mark.parametrize(("game", "ticks"), [("tanks", 14541), ("holdout", 14470)])
def test_a_hosted_room_of_0_1_replays_by_the_rules_of_its_day(game, ticks):
    """Made by a seeded script: ties, idlers, removals, refused names, and a host who drops."""
    assert replay(FIRST / f"hosted-{game}.replay") >= ticks


def test_a_recording_of_0_1_finds_still_entities_as_0_1_did():
    assert replay(FIRST / "orchard.replay", FIRST / "orchard.py") == pytest.approx(852, abs=120)


def test_a_recording_of_0_1_keeps_the_tiled_map_as_0_1_read_it():
    assert replay(FIRST / "courtyard.replay", FIRST / "courtyard.py") == pytest.approx(360, abs=120)


def test_a_game_a_config_file_and_a_map_of_0_1_load():
    setup = prepare(load_plugin(FIRST / "game.py"), game_layers(FIRST / "config.toml", ()))
    config, terrain = setup.config, setup.maps["yard"].terrain
    assert (config.max_players, config.timers.map_time, config.idle_kick_timeout.player) == (12, 90_000, None)
    assert (config.current_map, terrain.level_count, len(terrain.crates)) == ("yard", 2, 1)
    server = read_settings(FIRST / "config.toml", (), {})
    assert (server.port, server.limits.rooms) == (4000, 20)


def test_a_recording_of_0_1_can_be_watched():
    seen, status = Tab(FIRST / "match.replay", str(FIRST / "game.py")).seek(3000)
    assert seen.player.name and (status["problem"], status["tick"]) == (None, pytest.approx(360, abs=4))
