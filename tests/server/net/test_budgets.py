"""Work is charged to the address that causes it. Here it takes virtual time, so nothing depends on speed."""

import asyncio

import msgpack
import pytest
from websockets.frames import Frame, Opcode

from tests.server.running import create_room
from tests.server.virtual import Peer, handshake
from vimp_host.server.rooms import client, inbox
from vimp_host.server.rooms.plan import RoomPlan
from vimp_host.server.rooms.registry import ServerBusy
from vimp_host.sim.records import Recording
from vimp_host.wire.codes import ClientPort, CloseCode

ELSEWHERE = "198.51.100.7"
SHORT_BURST = {"addressBurstTime": 100}


def slow_parser(world, monkeypatch, seconds):
    """Returns a list that grows by one for each message with "junk" in it."""
    parse, parsed = client.parse_message, []

    def slowly(data):
        if b"junk" in (data.encode() if isinstance(data, str) else data):
            world.now += seconds
            parsed.append(data)
        return parse(data)

    monkeypatch.setattr(client, "parse_message", slowly)
    return parsed


@pytest.mark.parametrize("subprotocols", [None, ["vimp.msgpack"]])
@pytest.mark.parametrize("steps", [0, 5])
async def test_the_sockets_of_an_address_share_one_budget(open_world, monkeypatch, steps, subprotocols):
    world = await open_world(limits=SHORT_BURST)
    ann = await world.join(address=ELSEWHERE)
    # A /64 is one address.
    options = [{"address": f"2001:db8::{n}", "subprotocols": subprotocols} for n in range(6)]
    flooders = [await world.join(f"F{n}", steps=steps, **it) for n, it in enumerate(options)]
    parsed = slow_parser(world, monkeypatch, 0.01)
    for _ in range(20):
        for flooder in flooders:
            flooder.send(200, "junk" * 1100)
    rate, gap = await world.watch(ann, 3)
    assert rate > 29 and gap < 0.06
    assert len(parsed) * 0.01 == pytest.approx(0.1 + 3 * 0.15, abs=0.06)
    assert world.metric("load") == pytest.approx(0.17, abs=0.04)
    assert (await world.join("Bob", address="2001:db8:0:1::1")).session

    await world.pass_time(6)
    assert len(parsed) == 120 and not any(flooder.closed for flooder in flooders)


async def test_many_addresses_together_leave_the_rooms_half_of_the_time(world, monkeypatch):
    ann = await world.join(address=ELSEWHERE)
    flooders = [await world.connect(address=f"203.0.113.{n}") for n in range(20)]
    parsed = slow_parser(world, monkeypatch, 0.01)
    for flooder in flooders * 10:
        flooder.send(200, "junk" * 1100)
    rate, gap = await world.watch(ann, 2)
    assert rate > 29 and gap < 0.06 and len(parsed) == pytest.approx(100, abs=5)


async def test_a_player_plays_on_while_their_address_is_in_debt_and_their_chat_waits(world):
    ann = await world.join()
    ann.link.budget.charge(4.3)
    ann.key("down", "right")
    ann.send(6, "hello")
    start = ann.x
    await world.pass_time(1)
    assert ann.x > start + 100 and "hello" not in str(ann.got(15))
    await world.pass_time(2)
    assert "hello" in str(ann.got(15))


async def test_time_that_is_forgiven_is_no_debt(world):
    budget = world.host.budgets.of(ELSEWHERE)
    budget.charge(5)
    assert budget.in_debt
    budget.forgive(1)
    assert not budget.in_debt


async def test_keys_are_not_timed_until_there_are_too_many_for_the_address(world):
    players = [await world.join(f"P{n}") for n in range(16)]
    await world.pass_time(1)
    link, spent = players[0].link, []
    link.budget.charge_since = spent.append
    for _ in range(100):
        players[0].key("down", "right")
    assert not spent
    for _ in range(150):
        players[0].key("down", "right")
    await world.settle()
    assert spent and players[0].frames[-1].player.input_seq == 250


async def test_costly_requests_delay_neither_their_room_nor_other_addresses_in_it(world, monkeypatch):
    ann, pest = await world.join(address=ELSEWHERE), await world.join("Pest")
    asked = []

    def on_settings(game, player):
        world.now += 0.02
        asked.append(player.name)

    monkeypatch.setattr(type(world.room.machine.game), "on_settings", on_settings)
    for peer in [pest] * 20 + [ann]:
        peer.send(11, ["settings", {}])
    rate, gap = await world.watch(ann, 1)
    assert rate >= 29 and gap < 0.08
    assert len(asked) == 21 and asked.index("Ann") == 1
    assert pest.link.budget.spent == pytest.approx(0.4, abs=0.01)


async def test_only_so_many_requests_of_an_address_wait_for_a_room(world, monkeypatch):
    pest, asked = await world.join("Pest"), []

    def on_settings(game, player):
        world.now += 0.005
        asked.append(player.name)

    monkeypatch.setattr(type(world.room.machine.game), "on_settings", on_settings)
    monkeypatch.setattr(inbox, "MOST_PUT_OFF", 5)
    for _ in range(20):
        pest.send(11, ["settings", {}])
    pest.send(ClientPort.LEAVE)
    await world.pass_time(1)
    assert (len(asked), world.metric("dropped_messages_total")) == (6, 14)
    assert not world.room.summary().people


@pytest.mark.parametrize(
    "port", [ClientPort.KEYS_DATA, ClientPort.ACTION, ClientPort.MAP_READY, ClientPort.CONFIG_READY]
)
async def test_no_kind_of_message_waits_without_limit_and_a_handshake_still_ends(world, monkeypatch, port):
    pest, pupil = await world.join("Pest"), await world.join("Pupil", steps=4)

    def on_settings(game, player):
        world.now += 0.005

    monkeypatch.setattr(type(world.room.machine.game), "on_settings", on_settings)
    monkeypatch.setattr(inbox, "MOST_PUT_OFF", 5)
    for _ in range(6):
        pest.send(11, ["settings", {}])
    for _ in range(20):
        pupil.send(port, "junk")
    pupil.send(ClientPort.FIRST_SHOT_READY)
    await world.pass_time(1)
    assert world.metric("dropped_messages_total") >= 19 and pupil.session


@pytest.mark.parametrize("debt", [0, 4.1])
async def test_a_request_of_very_many_lists_is_not_kept_while_it_waits(world, monkeypatch, debt):
    pest, asked = await world.join("Pest"), []
    monkeypatch.setattr(type(world.room.machine.game), "on_settings", lambda *_: asked.append(1))
    pest.link.budget.charge(debt)
    for lists in (10, 40):
        pest.send(11, ["settings", {"junk": [[]] * lists}])
    await world.pass_time(2)
    assert len(asked) == 1


async def test_a_class_of_60_joins_from_one_address_at_once_and_plays(world):
    rooms = [create_room(world.host, "dots").id for _ in range(2)]
    pupils = [Peer(world, f"?room={rooms[number % 2]}") for number in range(60)]
    for messages in zip(*(handshake(f"P{number}") for number in range(60)), strict=True):
        await world.settle()
        for pupil, message in zip(pupils, messages, strict=True):
            pupil.send(*message)
    await world.settle()
    for pupil in pupils:
        pupil.key("down", "right")
    rate, gap = await world.watch(pupils[-1], 1)
    assert all(pupil.session and not pupil.closed for pupil in pupils) and rate >= 29 and gap < 0.05


async def test_time_spent_on_requests_counts_as_load(open_world, monkeypatch):
    world = await open_world(limits={"load": 0.3})
    flooder = await world.connect()
    slow_parser(world, monkeypatch, 0.1)
    for _ in range(25):
        flooder.send(200, "junk" * 1100)
    await world.pass_time(2)
    with pytest.raises(ServerBusy, match="goes into requests"):
        create_room(world.host, "dots")
    flooder.link.budget.charge(4)
    with pytest.raises(ServerBusy):
        world.host.rooms.add(RoomPlan("theirs", "dots"), flooder.link.budget)
    assert world.host.rooms.add(RoomPlan("mine", "dots"), world.host.budgets.of(ELSEWHERE))
    await world.pass_time(6)
    assert create_room(world.host, "dots")


@pytest.mark.parametrize("tables", [Frame(Opcode.TEXT, b"[7,[" + b"{}," * 20_000 + b"{}]]"), None])
async def test_a_socket_that_keeps_sending_without_joining_is_closed(world, tables):
    tables = tables or Frame(Opcode.BINARY, msgpack.packb([7, [{}] * 60_000]))
    flooder = await world.connect()
    for _ in range(3):
        flooder.transmit(tables.serialize(mask=True))
        await world.pass_time(0.25)
    assert flooder.closed == 1009 and not world.room.machine.connections


async def test_a_form_may_be_refused_only_so_often(world):
    ann = await world.join(name="", steps=2)
    for _ in range(25):
        if not ann.closed:
            ann.send(1, {"name": "", "token": "forged"})
            await world.settle()
    assert (len(ann.got(2)), ann.closed) == (20, 4009) and not world.room.machine.connections


async def test_an_address_holds_only_so_many_sockets_unless_it_is_exempt(open_world):
    limits = {"connectionsPerAddress": 2, "connectionsPerMinute": 5}
    world = await open_world(limits=limits, exemptAddresses=["10.0.0.0/8"])
    peers = [await world.connect(address=f"2001:db8::{n}") for n in range(3)]
    assert [peer.closed for peer in peers] == [None, None, 4009]
    peers[0].leave()
    await world.settle()
    assert (await world.connect(address="2001:db8::9")).closed is None
    assert not any([(await world.connect(address="10.1.2.3")).closed for _ in range(6)])


async def test_what_goes_to_a_closed_port_stays_out_of_the_recording(open_world, tmp_path):
    world = await open_world(record=str(tmp_path / "matches"))
    for steps in range(5):
        peer = await world.join(f"P{steps}", steps=steps)
        for port in {*range(10), 11, 12, 200} - {steps, 1}:
            peer.send(port, "1:down:junk")
    ann = await world.join()
    for port in (0, 1, 2, 3, 4, 8, 9, 13, 200):
        ann.send(port, {"junk": 1})
    ann.send(7, ["junk"] * 1000)
    ann.send(5, "1:down:" + "x" * 5000 + "junk")
    ann.send(6, "kept" + " " * 5000 + "junk")
    await world.settle()
    world.room.shut(CloseCode.GOING_AWAY)
    world.host.recorder.close()
    [recording] = (tmp_path / "matches").iterdir()
    text = repr(list(Recording(recording).records()))
    assert "kept" in text and "junk" not in text


async def test_a_coroutine_is_charged_for_running_and_not_for_waiting_and_can_be_cancelled(world):
    budget, cleaned_up = world.host.budgets.of(ELSEWHERE), []

    async def work():
        try:
            while True:
                world.now += 0.01
                await asyncio.sleep(0.99)
        finally:
            cleaned_up.append(True)

    task = asyncio.create_task(budget.pay_for(work()))
    await world.pass_time(2.5)
    task.cancel()
    await world.pass_time(0)
    assert budget.spent == pytest.approx(0.03) and task.cancelled() and cleaned_up
