"""A game is blamed only for drift that it causes."""

from vimp_host import Body, Box, Entity, Game, Keys, Plugin, f32, predicted, text_map
from vimp_host.sim.opening import setup_of
from vimp_host.sim.simulation import Simulation, SimulationPlan


class Square(Entity):
    x: f32
    y: f32
    look = Box(28, 28)
    body = Body()


class Squares(Game):
    def spawn(self, player, at):
        return Square(at.x, at.y)


class Queue(Game):
    def spawn(self, player, at):
        return Square(80 if player.is_bot else 48, 48)


@predicted
def lean(me: Square, keys: Keys, dt: float) -> None:
    me.vx = 200 if me.x < 60 else me.vx - 300


@predicted
def sway(me: Square, keys: Keys, dt: float, time: float) -> None:
    me.vx = 100 if time % 1 < 0.5 else -100


def skipped(plugin):
    return Simulation(setup_of(plugin), SimulationPlan(5, players=1)).run().skipped


def test_leaning_on_an_idle_bot_is_not_drift():
    corridor = text_map("####\n#@@#\n####")
    assert "predictionDrift" in skipped(Plugin("queue", Queue, move=lean, bots=1, maps={"a": corridor}))


def test_gravity_and_the_time_are_foreseen():
    shaft = text_map("#.@.#\n" + "#...#\n" * 60)
    assert "predictionDrift" not in skipped(
        Plugin("fall", Squares, move=sway, gravity=100, maps={"a": shaft})
    )
