"""What clients are told of projectiles."""

from dataclasses import replace
from functools import partial

import pytest

from tests.room.harness import Table
from tests.room.play.projectiles import gallery
from tests.room.play.projectiles.gallery import Arrow, Bullet, plugin
from tests.sim.watching.tab import Tab
from vimp_host import View
from vimp_host.client.pilot import Pilot, VectorLayout
from vimp_host.client.session import Session
from vimp_host.sim.checks.secrecy import Secrecy
from vimp_host.sim.journal import Journal
from vimp_host.sim.local import LocalRoom
from vimp_host.sim.opening import setup_of
from vimp_host.sim.recorder import Recorder
from vimp_host.testing import Match, replay
from vimp_host.wire.codes import CloseCode


def courses(things):
    return [part for it in sorted(things, key=lambda it: it.id) for part in (it.id, it.x, it.y, it.vx, it.vy)]


def assert_agrees(match, tester):
    match._local.advance_frame()
    seen = tester.observe()
    for key, kind in ("bullet", Bullet), ("arrow", Arrow):
        assert courses(seen.all(key)) == pytest.approx(courses(match.room.all(kind)), abs=0.3)
    assert seen.all("bullet")


def test_newcomers_the_resumed_and_laggards_have_them_where_the_host_does():
    with Match(plugin) as match:
        ann, resumed, laggard = map(match.join, "ABC")
        match.room.add(Arrow(200, 300, -0.9))
        ann.hold("fire")
        match.advance(0.2)
        resumed.drop()
        laggard._peer.stalled_until = 1000 * (match.time + 2.2)
        match.advance(2.1)
        assert laggard._peer.is_behind
        match.room.add(Arrow(200, 300, -0.9))
        match.advance(0.3)
        resumed.resume()
        newcomer = match.join("D")
        match.advance(0.3)
        for tester in ann, resumed, laggard, newcomer:
            assert_agrees(match, tester)
            assert {it.mine for it in tester.observe().all("bullet")} == {tester is ann}


def test_it_is_sent_once_and_then_only_a_field_that_changes():
    table = Table(plugin)
    client = table.join("Ann", sync=True)
    bullet = table.machine.room.add(Bullet(200, 50, 0))
    table.advance(400)
    bullet.power = 9
    table.advance(1000)
    rows = [row for frame in client.frames for row in frame.snapshot.get("bullet", {}).values()]
    assert [row and row[0] for row in rows] == [1, 9, None]


def test_one_that_flies_into_view_tells_nothing_of_its_shooter():
    with Match(replace(plugin, view=View(300, 300))) as match:
        ann, bob = match.join("Ann"), match.join("Bob")
        match.room.teleport(bob.actor, 700, 150)
        ann.press("fire")
        match.advance(0.6)
        assert bob.observe().all("bullet") == ann.observe().all("bullet") == []
        match.until(lambda: bob.observe().all("bullet"))

        (sent,) = bob._session.knowledge.rows["bullet"].values()
        assert sent == [1, pytest.approx(match.room.all(Bullet)[0].x, abs=0.01), 100, 0, 0, 0, 0]
        match.advance(0.1)
        assert_agrees(match, bob)


def test_a_private_field_goes_to_the_shooter_and_a_players_colour_to_all():
    with Match(plugin) as match:
        ann, bob = match.join("Ann"), match.join("Bob")
        match.room.add(Arrow(200, 50, 0, secret=5, player=bob.player))
        match.advance(0.2)
        told = [
            (it.secret, it.owner, it.mine) for tester in (ann, bob) for it in tester.observe().all("arrow")
        ]
        assert told == [(0, bob.player.id, False), (5, bob.player.id, True)]


def test_the_simulator_finds_no_leak():
    setup = setup_of(replace(plugin, view=View(500, 300, walls=True)))
    room, secrecy = LocalRoom(setup, 1), Secrecy(setup, every=1)
    peers = [room.connect(Session(name)) for name in "ABC"]
    room.advance_to(200)
    for peer, keys in zip(peers, ([], ["up"], ["down"]), strict=True):
        peer.session.act(["fire", *keys])
    room.machine.room.teleport(room.machine.seats[0].actor, 700, 210)
    held = set()
    for _ in range(60):
        room.advance_frame()
        secrecy.note_frame(frame := peers[0].session.knowledge.frame, room.machine, peers)
        for peer in peers:
            secrecy.check(peer, frame)
        held |= {it.mine for it in peers[0].session.observe().all("bullet")}
    assert held == {True, False}
    room.shut()


def test_an_older_client_is_refused_by_name():
    assert Table(plugin).connect(sync=False).closed == CloseCode.NEEDS_SYNC


def test_training_sees_the_present_course():
    with Match(plugin) as match:
        ann = match.join("Ann")
        ann.press("fire")
        match.advance(0.5)
        pilot = Pilot(layout := VectorLayout((seen := ann.observe()).config, 1))
        pilot.see(seen)
        vector = dict(zip(layout.features, pilot.vector(), strict=True))
        found = [vector[f"bullet.0.{name}"] for name in ("x", "y", "vx", "mine", "power")]
        assert found == pytest.approx([match.room.all(Bullet)[0].x - 100, 0, 600, 1, 1], abs=0.1)


def test_a_recording_replays_and_its_watcher_can_seek_into_a_flight(tmp_path):
    recorder, setup = Recorder(tmp_path, tmp_path), setup_of(gallery.__file__)
    room = LocalRoom(
        setup, 1, journal=partial(Journal, setup, recorder=recorder, name="test", source=gallery.__file__)
    )
    session = room.connect(Session("Ann")).session
    room.advance_to(100)
    session.act(["fire"])
    room.advance_to(1200)
    real = courses([it for it in room.machine.room.all(gallery.Entity) if type(it).__name__ == "Bullet"])
    room.advance_to(2000)
    room.shut()
    recorder.close()
    (file,) = tmp_path.iterdir()
    replay(file)

    tab = Tab(file)
    tab.watch(40, seek=890, paused=True)
    seen, status = tab.watch(320, paused=False)
    assert status["tick"] == 144 and len(real) > 3
    assert courses(seen.all("bullet")) == pytest.approx(real, abs=0.3)
