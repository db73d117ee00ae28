"""Several classes of actor, each with its own `move`, and keys for those who have no actor."""

from dataclasses import replace

import pytest

from tests.room.haunt import Captain, Crew, Ghost, Haunt, Statue, plugin, walk
from vimp_host import Key, UserError, View
from vimp_host.client.hunter import Hunter
from vimp_host.client.pilot import Pilot, VectorLayout
from vimp_host.game.preparation import prepare
from vimp_host.sim.checks.invariants import Breach
from vimp_host.sim.opening import setup_of
from vimp_host.sim.simulation import Simulation, SimulationPlan
from vimp_host.testing import Match


@pytest.mark.parametrize("view", [None, View(900, 900)])
def test_each_class_is_moved_in_its_own_way_and_its_client_knows_at_once(view):
    match = Match(replace(plugin, view=view))
    ann, bob = match.join("Ann"), match.join("Bob")
    bob.actor.y += 40
    ann.hold("right")
    for kind, speed, own in [
        (Ghost, 300, "fuel"),
        (Captain, 100, "vx"),
        (Statue, 0, "y"),
        (Crew, 100, "vy"),
    ]:
        start = ann.actor.x
        match.game.become(ann.player, kind)
        match.advance(1 / 30)
        seen = ann.observe()
        assert seen._my_key == kind.__name__.lower()
        assert (seen.me.x, getattr(seen.me, own)) == pytest.approx((ann.actor.x, getattr(ann.actor, own)))
        assert bob.observe().enemies[0].x == pytest.approx(ann.actor.x, abs=0.01)
        match.advance(2 / 30)
        assert ann.actor.x - start == pytest.approx(speed / 10, abs=0.1)


def test_a_lone_move_has_the_config_of_old_and_a_list_needs_the_new_format():
    lone, listed = prepare(replace(plugin, move=walk)), prepare(plugin)
    assert "movements" not in lone.client
    assert lone.client["movement"] == listed.client["movement"]
    assert (lone.needs_sync, listed.needs_sync) == (False, True)
    assert [(it["key"], it["move"], it["state"]) for it in listed.client["movements"]] == [
        ("crew", 0, ["x", "y", "vx", "vy"]),
        ("captain", 0, ["x", "y", "vx", "vy"]),
        ("ghost", 1, ["x", "y", "fuel"]),
    ]


def test_with_a_lone_move_another_class_is_refused_with_the_fix():
    match = Match(replace(plugin, move=walk))
    with pytest.raises(UserError, match=r"must return an instance of Crew.*move=\[...\]"):
        match.game.become(match.join().player, Ghost)


class Ghosts(Haunt):
    wind = 0

    def spawn(self, player, at):
        return Ghost(at.x, at.y)

    def tick(self, dt):
        for ghost in self.room.all(Ghost):
            ghost.y += self.wind


def test_the_simulator_checks_the_prediction_of_each_class():
    def run(wind):
        game = replace(plugin, game=type("Windy", (Ghosts,), {"wind": wind}))
        Simulation(setup_of(game), SimulationPlan(5, players=1)).run()

    run(0)
    with pytest.raises(Breach, match="`drift` foresees y"):
        run(1)


def test_a_learner_is_told_its_class_and_the_hunter_plays_any():
    match = Match(plugin)
    ann = match.join()
    pilot = Pilot(layout := VectorLayout(ann.observe().config, 1))
    ann.play(Hunter())
    match.game.become(ann.player, Ghost)
    start = ann.actor.x
    match.advance(0.5)
    pilot.see(ann.observe())
    features = dict(zip(layout.features, pilot.vector(), strict=True))
    assert [features[name] for name in ("is.crew", "is.ghost", "me.fuel")] == pytest.approx([0, 1, 99.5])
    assert ann.actor.x != start


def test_a_key_works_only_when_it_says():
    match = Match(plugin)
    ann = match.join()
    ann.hold("use", "rise", "wail")
    assert match.game.pressed == ["use", "wail"]
    ann.release("rise")
    match.room.kill(ann.player)
    match.advance(0.1)
    keys = ann.player.keys
    assert (keys.use, keys.wail) == (False, True)
    match.game.pressed.clear()
    ann.press("use")
    ann.hold("rise")
    match.advance(0.1)
    assert match.game.pressed[0] == "rise"
    assert (type(ann.actor), keys.rise, keys.wail) == (Ghost, False, True)


def test_no_key_reaches_the_game_from_a_spectator_or_between_rounds():
    match = Match(plugin)
    ann, bob = match.join("Ann", "spectators"), match.join("Bob")
    ann.press("rise")
    match.room.end_round("Over")
    bob.press("rise")
    assert match.game.pressed == []


def test_a_mistaken_when_is_refused():
    with pytest.raises(UserError, match="'alive', 'dead', 'always'"):
        Key("E", when="ghost")
