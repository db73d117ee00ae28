"""Whatever happens, each client's decoded world is exactly what it may see."""

import pytest

from tests.effort import seeds
from tests.room.spies import Bang, Note, Spy
from tests.room.sync.stirring import Stirring
from vimp_host import Entity
from vimp_host.game.entity import key_of
from vimp_host.room.sync.interest import EVERYTHING, Interest
from vimp_host.sim.checks.invariants import Breach
from vimp_host.sim.checks.secrecy import Secrecy
from vimp_host.wire.decode import DecodedFrame
from vimp_host.wire.fields import Audience


def play(seed, frames=90, on_data=lambda peer, data, decoded: None):
    """Returns how many frames were compared. `Secrecy` says which rows, and this adds their values."""
    stirring, truths, compared = Stirring(seed), {}, []
    secrecy, blocks = Secrecy(stirring.setup, every=1), stirring.setup.schema.blocks

    def note_frame(seq):
        local = stirring.local
        secrecy.note_frame(seq, local.machine, local.peers.values())
        truths[seq] = {(key_of(type(it)), it.id): dict(vars(it)) for it in stirring.room.all(Entity)}
        truths[seq]["teams"] = {seat: seat.team for seat in local.machine.seats}
        truths[seq]["behind"] = [peer for peer in local.peers.values() if peer.is_behind]

    def check(peer, data, decoded):
        on_data(peer, data, decoded)
        if not isinstance(decoded, DecodedFrame) or peer in (truth := truths[decoded.seq])["behind"]:
            return
        secrecy.check(peer, decoded.seq)
        me = next(seat for seat in truth["teams"] if seat.number == peer.seat)
        for key, rows in peer.session.knowledge.rows.items():
            for id, row in rows.items() if key != "crates" else ():
                real, owner = truth[key, id], truth[key, id]["player"]
                is_friend = truth["teams"].get(owner, owner and owner.team) == truth["teams"][me]
                known = Audience.OWNER if owner is me else Audience.TEAM if is_friend else Audience.ALL
                for field, value in zip(blocks[key].fields, row, strict=True):
                    due = real[field.name] if field.audience <= known else field.type.zero
                    assert abs(value - due) < 0.0051 if field.ty == "f32" else value == due
        compared.append(decoded.seq)

    stirring.open(on_frame=note_frame, on_data=check)
    for step in range(frames):
        for spy in stirring.room.all(Spy)[step % 3 :: 3]:
            spy.hat, spy.role, spy.plan, spy.debt = f"hat {step}", f"rôle {step}", f"計画 {step}", -step
        for note in stirring.room.all(Note)[step % 40 :: 40]:
            note.code = str(step)
        stirring.step()
    stirring.local.shut()
    return len(compared)


@pytest.mark.parametrize("seed", seeds(4))
def test_a_clients_world_is_exactly_what_it_may_see(seed):
    assert play(seed) > 40


def test_the_check_notices_a_room_that_hides_nothing(monkeypatch):
    monkeypatch.setattr(Interest, "sights", lambda self, snapshot, seats: [EVERYTHING] * len(seats))
    with pytest.raises(Breach, match=r"hiddenState.*which they cannot see"):
        play(1)


@pytest.mark.parametrize("seed", seeds(2, first=10))
def test_planted_secrets_are_in_no_other_clients_bytes(seed):
    stirring, received = Stirring(seed), {}
    stirring.open(on_data=lambda peer, data, decoded: received.setdefault(peer, []).append(data))
    room, view = stirring.room, stirring.setup.plugin.view
    for step in range(120):
        for player in room.players:
            if spy := player.actor:
                spy.role = f"<role of {player.name}>{step}"
            room.emit(Bang(*stirring.place(), f"<whisper to {player.name}>"), to=player)
            room.say(f"<line for {player.name}>", to=[player])
        if view and view.watchers != "everything":
            far = room.add(Note(1e6, 1e6, "<far away>"))
            room.emit(Bang(1e6, 1e6, "<far away>"))
            room.after(0.2, room.remove, far)
        stirring.step()
    stirring.local.shut()

    names = {"Bot1", *(peer.session.name for peer in stirring.peers)}
    for peer, parts in received.items():
        data, own = b"".join(parts), peer.session.name
        assert b"<far away>" not in data
        for name in names - {own}:
            assert not any(
                f"<{what} {name}>".encode() in data for what in ("role of", "whisper to", "line for")
            )
    assert any(
        f"<role of {peer.session.name}>".encode() in b"".join(parts) for peer, parts in received.items()
    )
