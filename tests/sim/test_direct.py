"""Each test plays one match twice: with direct clients, and with real ones that read the wire's bytes."""

from dataclasses import fields, replace
from random import Random

import pytest

from tests.effort import EFFORT, seeds
from tests.room.play.projectiles import gallery
from tests.room.spies import Bang, Note, Spy
from tests.room.sync.stirring import Stirring
from tests.sim.tools import SMALL_MAPS
from vimp_host import View
from vimp_host.client import Action
from vimp_host.client.session import Session
from vimp_host.game.loading import installed_games
from vimp_host.room import events
from vimp_host.sim.direct import DirectRoom, DirectSession
from vimp_host.sim.local import LocalRoom
from vimp_host.sim.opening import setup_of, without_delay

BOTH = (DirectRoom, DirectSession), (LocalRoom, Session)


def whole(seen):
    """As text, so that order, types and the sign of a zero all count."""
    plain = {it.name: getattr(seen, it.name) for it in fields(seen) if it.name[0] != "_"}
    del plain["config"]
    return repr([plain, seen.players, seen.entities, seen.events, seen.enemies, seen.actor_keys])


def play(setup, room_kind, session_kind, frames, each_frame=lambda room, dice: None):
    room, dice, told = room_kind(setup, 1), Random(1), []
    sessions = [room.connect(session_kind(name)).session for name in ("Ann", "Bob")]
    for frame in range(frames):
        room.advance_frame()
        if frame == frames // 2:
            room.handle(events.Restart())
            room.exchange()
        each_frame(room.machine.room, dice)
        for session in sessions:
            told.append(seen := session.observe())
            keys = [key for key in seen.keys if dice.random() < 0.6]
            steer = (dice.random(), 0.3) if setup.has_stick else None
            session.act(Action(keys, (dice.uniform(0, 500), dice.uniform(0, 500)), steer=steer))
    state = room.machine.state_hash()
    room.shut()
    return told, state


def assert_alike(setup, frames, **more):
    (direct, state), (real, real_state) = (play(setup, *kinds, frames, **more) for kinds in BOTH)
    # They are read only now, so one that changed after its frame would differ.
    for ours, theirs in zip(direct, real, strict=True):
        assert whole(ours) == whole(theirs)
    assert state == real_state
    assert (direct[-1].config, direct[-1].map.walls) == (real[-1].config, real[-1].map.walls)
    return direct


@pytest.mark.parametrize("game", installed_games())
def test_in_a_bundled_game_a_direct_client_observes_what_a_real_one_does(game):
    setup = without_delay(setup_of(game, map=SMALL_MAPS.get(game), bots=3), people=False)
    assert any(seen.me for seen in assert_alike(setup, 16 * EFFORT))


def test_projectiles_fly_alike_whenever_they_come_into_view():
    def loose(room, dice):
        arrow = gallery.Arrow(dice.uniform(50, 400), 200, dice.uniform(0, 6), secret=7)
        arrow.player = dice.choice(room.players)
        room.add(arrow)

    told = assert_alike(setup_of(replace(gallery.plugin, view=View(300, 300))), 30, each_frame=loose)
    assert {(it.mine, it.secret) for seen in told for it in seen.all("arrow")} == {(True, 7), (False, 0)}
    assert any(seen.all("bullet") for seen in told)


class Secretive(Stirring):
    def __init__(self, seed, room_kind, session_kind):
        super().__init__(seed)
        self.local = room_kind(self.setup, 1, events.RoomSpec(hosted=True))
        self.room = self.local.machine.room
        joining = ("Spy", "red"), ("Spy2", "red"), ("Mole", "blue")
        self.peers = [self.local.connect(session_kind(*who)) for who in joining]

    def _upset(self, peer):
        dice, room = self.dice, self.room
        for spy in room.all(Spy):
            spy.role, spy.plan, spy.debt = dice.choice("ab"), dice.choice("cd"), dice.randrange(-9, 9)
        dice.choice(room.all(Note)).code = "1234"
        room.emit(Bang(*self.place(), "psst"), to=dice.choice(room.players))
        if dice.random() < 0.1:
            peer.session.vote("teamChange", dice.choice(["red", "blue", "spectators"]))
        elif dice.random() < 0.15:
            peer.session.send(11, dice.choice([["map", "east"], ["map", "west"], ["restart"]]))


@pytest.mark.parametrize("seed", seeds(3))
def test_what_is_hidden_from_a_real_client_is_hidden_from_a_direct_one(seed):
    matches = [Secretive(seed, *kinds) for kinds in BOTH]
    for _ in range(20):
        for match in matches:
            match.step()
        direct, real = ([whole(peer.session.observe()) for peer in match.peers] for match in matches)
        assert direct == real
    for match in matches:
        match.local.shut()
