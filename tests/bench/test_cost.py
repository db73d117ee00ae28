from xml.etree import ElementTree

from bench.cost import plot, report, scene
from bench.cost.processes import COLYSEUS, FLOOR, OURS
from bench.cost.runs import Run, problems_of, summarise

RUNS = [
    *(Run(OURS, 5, cpu, 90, 5, 34) for cpu in (10, 12, 50)),
    Run(COLYSEUS, 5, 24, 100, 17, 35),
    Run(FLOOR, 5, 5, 25, 8, 34),
]


def test_targets_are_ratios_of_medians():
    cpu, size, memory, _ = report.targets(RUNS)
    assert (cpu.value, cpu.verdict) == (2, "pass")
    assert size.verdict == "pass, aim met"
    assert memory.verdict == "miss"
    assert "12.0 (10.0–50.0)" in report.tables(RUNS)


def test_a_failed_check_voids_the_targets_that_rest_on_it():
    seen = {"frameRates": [30, 20], "keyRates": [10], "cpu": 5, "shotRate": 1, "speeds": [30] * 26 + [0] * 4}
    seen["journeys"] = [100] * 29 + [0]
    problems = problems_of(summarise(seen, tick_rate=100), rooms=1)
    assert [problem.split()[0] for problem in problems] == ["frames", "ticks", "movingTanks", "drivenTanks"]
    spoiled = [*RUNS, Run(COLYSEUS, 5, 24, 100, 17, 35, problems=problems)]
    assert all(target.verdict.startswith("void") for target in report.targets(spoiled))


def test_a_tank_that_drove_and_then_met_a_wall_voids_nothing():
    seen = {"frameRates": [30], "keyRates": [10], "cpu": 5, "shotRate": 1, "speeds": [30] * 29 + [0]}
    assert not problems_of(summarise(seen | {"journeys": [100] * 30}, tick_rate=120), rooms=1)


def test_the_plot_labels_each_median():
    labels = [element.text for element in ElementTree.fromstring(plot.svg(RUNS)).iter()]
    assert {"12.0", "24.0", "5 tank rooms", "Colyseus"} < set(labels)


def test_colyseus_is_given_the_benchmark_map():
    exported = scene.TANKS.export()
    assert len(exported["crates"]) == 20
    assert 80 <= len(exported["walls"]) <= 120
    assert sum(map(len, exported["spawns"])) == scene.TANKS.players
