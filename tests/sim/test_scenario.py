import json
import math

import pytest

from tests.conftest import ROOT
from tests.sim.tools import COINS, invoke
from vimp_host import UserError
from vimp_host.sim.scenario import load_scenario

JOIN = {"tick": 0, "op": "join", "who": "p1", "team": "players"}
SCENARIO = {
    "version": 1,
    "seed": 9,
    "room": {"maxPlayers": 2},
    "config": {"timers": {"timeStep": 10}},
    "participants": [{"id": "p1", "name": "Ann", "model": "m1"}, {"id": "p2", "name": "Bob"}],
    "timeline": [
        {"tick": 150, "op": "key", "who": "p1", "action": "up", "name": "right"},
        {"tick": 50, "op": "key", "who": "p1", "action": "down", "name": "right"},
        JOIN,
        {"tick": 3, "op": "join", "who": "p2"},
        {"tick": 60, "op": "key", "who": "p2", "action": "down", "name": "beep"},
        {"tick": 61, "op": "aim", "who": "p2", "x": 1, "y": 2.5},
        {"tick": 62, "op": "chat", "who": "p2", "text": "hello"},
        {"tick": 63, "op": "vote", "who": "p2", "data": "teams"},
        {"tick": 170, "op": "leave", "who": "p2"},
        {"tick": 210, "op": "checkpointRestore"},
    ],
    "ticks": 300,
    "dumpTicks": [40, 200, 300],
    "divergence": {"thresholds": [0.01, 0.01], "angles": [], "capacity": 64},
    "meta": {"droppedOps": 0},
}


@pytest.fixture
def write(tmp_path):
    def write(**changes):
        (tmp_path / "a scenario.json").write_text(json.dumps(SCENARIO | changes), encoding="utf-8-sig")
        return tmp_path / "a scenario.json"

    return write


def test_each_op_happens_at_its_tick(write, tmp_path):
    result = invoke("sim", COINS, "--scenario", write(), "--dump", tmp_path / "dump.json", "--twice")
    assert result.exit_code == 0, result.output
    assert "seed 9: 3 s, 300 ticks" in result.output and "skip" not in result.output
    early, late, moved = (
        dump["clients"] for dump in json.loads((tmp_path / "dump.json").read_text())["dumps"]
    )
    assert late["p1"]["entities"]["runner"][0]["x"] == pytest.approx(
        early["p2"]["entities"]["runner"][0]["x"] + 120
    )
    assert [list(clients["p1"]["scoreboard"]) for clients in (early, late, moved)] == [
        ["Ann", "Bob"],
        ["Ann"],
        ["Ann"],
    ]


def test_hosts_can_be_swapped_again_and_again(write):
    result = invoke(
        "sim", COINS, "--scenario", write(checkpointEvery=700, timeline=[JOIN], unusedSnapshotKeys="*")
    )
    assert result.exit_code == 0 and "rounds started: 9" in result.output


def test_a_key_that_the_game_lacks_is_a_breach(write):
    press = {"tick": 1, "op": "key", "who": "p1", "action": "down", "name": "jump"}
    result = invoke("sim", COINS, "--scenario", write(timeline=[JOIN, press]))
    assert result.exit_code == 1 and "keyBindings: the scenario uses the key 'jump'" in result.output


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version"),
        ({"participants": []}, "participants"),
        ({"tikcs": 5}, "ticks"),
        ({"timeline": [JOIN | {"who": "p9"}]}, "no participant"),
        ({"timeline": [JOIN, JOIN]}, "already joined"),
        ({"timeline": [JOIN | {"op": "leave"}]}, "not in the room"),
        ({"timeline": [JOIN, JOIN | {"op": "key"}]}, "needs action and name"),
    ],
)
def test_a_mistake_names_the_file_and_the_place(write, changes, message):
    with pytest.raises(UserError, match=rf"a scenario\.json.*{message}"):
        load_scenario(write(**changes))


def test_a_tilt_and_a_hover_outlast_a_hand_over_and_replay(write, tmp_path):
    timeline = [
        JOIN,
        {"tick": 10, "op": "stick", "who": "p1", "x": 0.25, "y": 0},
        {"tick": 10, "op": "aim", "who": "p1", "x": 0, "y": 1e6, "flags": 4},
        {"tick": 30, "op": "checkpointRestore"},
    ]
    scenario = write(
        participants=[{"id": "p1"}], timeline=timeline, ticks=90, dumpTicks=[50, 90], unusedSnapshotKeys="*"
    )
    game, dump, folder = ROOT / "docs/examples/survival.py", tmp_path / "dump.json", tmp_path / "replays"
    result = invoke("sim", game, "--scenario", scenario, "--dump", dump, "--record", folder)
    assert result.exit_code == 0, result.output
    early, late = (it["clients"]["p1"]["entities"]["hero"][0] for it in json.loads(dump.read_text())["dumps"])
    assert (late["x"] - early["x"], late["angle"]) == pytest.approx((20, math.pi / 2), abs=0.01)
    replays = [invoke("replay", file).output for file in folder.iterdir()]
    assert replays and all("agree" in output for output in replays)


@pytest.mark.parametrize(
    ("name", "team", "message"),
    [
        ("<Ann>", "players", "participants[0].name of 'p1' cannot be '<Ann>': a name has 1 to 15 visible"),
        ("Ann", "red", "timeline[0].team of 'p1' is 'red', which is not one of: players, spectators"),
    ],
)
def test_a_bad_name_is_told_with_the_file_the_participant_and_the_rule(write, name, team, message):
    file = write(participants=[{"id": "p1", "name": name}], timeline=[JOIN | {"team": team}])
    result = invoke("sim", COINS, "--scenario", file)
    assert result.exit_code == 1 and f"a scenario.json: {message}" in result.output
