import math
from itertools import pairwise

import pytest

from tests.room.play.projectiles import gallery
from tests.sim.coins import Beep, Runner, plugin
from vimp_host.client import timeline
from vimp_host.client.session import Session
from vimp_host.client.timeline import Timeline
from vimp_host.sim.local import LocalRoom
from vimp_host.sim.opening import setup_of
from vimp_host.wire.decode import DecodedFrame


class Window:
    """A player whose frames go to a timeline, in virtual time."""

    def __init__(self, game, **settings):
        self.timeline = Timeline()
        self.local = LocalRoom(setup_of(game, **settings), 1, on_data=self._push)
        self.room, self.session = self.local.machine.room, self.local.connect(Session("Ann")).session
        self.draw(0.3)

    def draw(self, seconds):
        """At 120 frames a second."""
        drawn = []
        for _ in range(round(seconds * 120)):
            self.local.advance_to(self.local.clock.monotonic() + 1000 / 120)
            if self.session.frames > 2:
                drawn.append(self.timeline.sample(self.local.clock.monotonic() / 1000))
        return drawn

    def _push(self, peer, data, decoded):
        if isinstance(decoded, DecodedFrame) and peer.session.seated:
            self.timeline.push(peer.session.observe(), decoded, self.local.clock.monotonic() / 1000)


def steps(values):
    return [after - before for before, after in pairwise(values)]


def test_an_actor_and_its_camera_glide_between_frames_a_tenth_of_a_second_behind():
    window = Window(plugin)
    window.session.act(["right"])
    drawn = window.draw(0.4)[-20:]
    assert steps([seen.me.x for seen in drawn]) == pytest.approx([1] * 19, abs=0.02)
    assert steps([seen.camera.x for seen in drawn]) == pytest.approx([1] * 19, abs=0.02)
    assert window.room.all(Runner)[0].x - drawn[-1].me.x == pytest.approx(12, abs=1.1)
    assert window.timeline.view == pytest.approx(window.session.knowledge.frame - 2.5, abs=0.6)


def test_a_teleport_is_not_drawn_as_a_journey():
    window = Window(plugin)
    (runner,) = window.room.all(Runner)
    start, runner.x = runner.x, runner.x + 300
    drawn = window.draw(0.3)
    assert {seen.me.x for seen in drawn} == {seen.camera.x for seen in drawn} == {start, start + 300}


def test_an_angle_turns_the_short_way():
    window = Window("tanks", bots=0)
    tank = window.room.players[0].actor
    tank.turret = 3.1
    window.draw(0.2)
    tank.turret = -3.1
    turrets = [seen.me.turret for seen in window.draw(0.2)]
    assert len({*turrets}) > 2 and max(map(math.cos, turrets)) < -0.99


def test_a_projectile_glides_too():
    window = Window(gallery.plugin)
    window.room.add(gallery.Bullet(50, 200, 0, speed=120))
    places = [bullet.x for seen in window.draw(0.3) for bullet in seen.all("bullet")]
    assert len(places) > 10 and steps(places) == pytest.approx([1] * (len(places) - 1), abs=0.02)


def test_each_event_is_told_once_even_to_a_loop_that_has_stalled(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_FRAMES", 5)
    window = Window(plugin)
    for number in range(8):
        window.room.emit(Beep(number))
        window.local.advance_frame()
    assert [beep.number for seen in window.draw(0.3) for beep in seen.all("beep")] == [*range(8)]
