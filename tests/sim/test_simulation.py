import math
import random

import pytest

from tests.sim.coins import Beep, Coin, Coins, Runner, plugin
from tests.sim.tools import variant
from vimp_host import Entity, Rules, f32
from vimp_host.room.sync.sync_viewer import SyncViewer
from vimp_host.settings.layers import Layer
from vimp_host.sim.checks.invariants import NAMES, Breach
from vimp_host.sim.opening import setup_of
from vimp_host.sim.scenario import Scenario
from vimp_host.sim.simulation import Simulation, SimulationPlan, check_determinism

COARSE = Layer("test", {"timers": {"timeStep": 50, "networkSendRate": 1}})


def simulate(game, seconds=6, **plan):
    setup, plan = setup_of(game, COARSE), SimulationPlan(seconds, **{"players": 1} | plan)
    report = Simulation(setup, plan).run()
    check_determinism(setup, plan, report)
    return report


def ticking(tick):
    return variant(type("Broken", (Coins,), {"tick": lambda self, dt: tick(self.room)}))


def each_runner(**values):
    return ticking(lambda room: [vars(runner).update(values) for runner in room.all(Runner)])


def blow_wind(room):
    for runner in room.all(Runner):
        runner.x += 3


def lose_the_actor(room):
    for runner in room.all(Runner):
        runner.player.actor, runner.player.alive = None, False


class NeverRestarts(Rules):
    def on_team_change(self, player):
        super().on_team_change(player)
        self.room.banner(2)


class NeverSpawns(Rules):
    def enter(self, player):
        pass


def invisible():
    class Ghost(Entity):
        x: f32 = 0.0

    class Haunted(Coins):
        def start(self):
            self.room.add(Ghost())

    return variant(Haunted, entities=[Ghost])


UNUSED = Scenario.model_validate(
    {"participants": [{"id": "a"}], "timeline": [{"tick": 0, "op": "join", "who": "a"}]}
)
BROKEN = [
    ("finiteValues", each_runner(x=math.nan), {}),
    ("finiteValues", ticking(lambda room: room.add(Coin(1e39, 0))), {}),
    ("snapshotKeysUsed", plugin, {"scenario": UNUSED}),
    ("fieldWidths", each_runner(mood=256), {}),
    ("fieldWidths", each_runner(mood=None), {}),
    ("panelContract", variant(client={"modules": {"panel": {"fields": []}}}), {}),
    ("renderCoverage", invisible(), {}),
    ("keyBindings", variant(client={"modules": {"controls": {"keySetList": [{}, {"87": "up"}]}}}), {}),
    ("predictionDrift", ticking(blow_wind), {}),
    ("roundLifecycle", variant(rules=NeverRestarts()), {"seconds": 60}),
    ("roundLifecycle", variant(rules=NeverSpawns()), {"seconds": 60}),
    ("actorLeak", ticking(lose_the_actor), {}),
    ("determinism", ticking(lambda room: room.emit(Beep(random.getrandbits(32)))), {}),
]


@pytest.mark.parametrize(("invariant", "game", "plan"), BROKEN, ids=[case[0] for case in BROKEN])
def test_a_broken_game_is_caught_by_its_invariant(invariant, game, plan):
    with pytest.raises(Breach) as caught:
        simulate(game, **plan)
    assert caught.value.invariant == invariant


def test_every_invariant_has_a_broken_game_but_those_that_no_game_can_break():
    assert {case[0] for case in BROKEN} == set(NAMES) - {"frameFormat", "hiddenState"}


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-1], lambda data: b"\5\7" + data[2:], lambda data: data[:2] + bytes(4) + data[6:]],
)
def test_a_damaged_frame_is_caught(monkeypatch, damage):
    write = SyncViewer.write
    monkeypatch.setattr(SyncViewer, "write", lambda *args: (damage(b"".join(write(*args))), b""))
    with pytest.raises(Breach, match="frameFormat"):
        simulate(plugin)


def test_a_sound_game_passes_with_its_prediction_judged():
    report = simulate(plugin, players=2)
    assert (report.ticks, report.frames, list(report.skipped)) == (120, 240, ["snapshotKeysUsed"])
    assert sum(report.scores.values()) > 0
