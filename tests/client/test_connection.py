import asyncio
import contextlib
import socket
import ssl
import threading

import msgpack
import pytest
from websockets.asyncio.server import serve

from tests.server.certificate import self_signed_certificate
from tests.server.running import running
from tests.sim.coins import plugin
from tests.sim.tools import COINS
from vimp_host.client import (
    Banned,
    ClientError,
    Disconnected,
    JoinRefused,
    Kicked,
    RoomFull,
    Unreachable,
    WrongVersion,
    connect,
    connection,
)
from vimp_host.client.runner import drive, run_bots
from vimp_host.sim.opening import setup_of
from vimp_host.wire.codes import CloseCode
from vimp_host.wire.messages import Message

# A client that answers no ping for about 40 frames is kicked.
QUICK_PINGS = {
    "timers": {"rttPingInterval": 50, "networkSendRate": 2},
    "rtt": {"maxMissedPings": 12, "maxLatency": 60_000},
}


def room_of(server):
    return next(iter(server.host.rooms.values()))


async def until(client, condition):
    async with asyncio.timeout(30):
        return await anext(seen async for seen in client if condition(seen))


async def eventually(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


@contextlib.asynccontextmanager
async def stand_in(*messages, code=1000, subprotocols=("vimp.msgpack",)):
    """A host that says its lines and hangs up."""

    async def answer(link):
        for message in messages:
            await link.send(message)
        await link.close(code)

    async with serve(answer, "127.0.0.1", 0, subprotocols=subprotocols) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def test_a_client_joins_by_the_printed_link_picks_a_team_plays_and_leaves():
    async with running(COINS, config={"initialVote": "teamChange"}) as server:
        async with connect(f"{server.url}/play", "Ann") as ann:
            start = (await until(ann, lambda seen: seen.me)).me.x
            ann.act(["right"])
            ann.say("hello")
            await until(ann, lambda seen: any(line.text == "hello" for line in seen.chat))
            await until(ann, lambda seen: seen.me.x > start + 5)
        await eventually(lambda: not room_of(server).machine.seats)
        with pytest.raises(Disconnected, match="You left"):
            await ann.observe()


async def test_a_client_that_ignores_a_hundred_frames_gets_the_latest_and_closes_at_once():
    async with running(COINS, config={"timers": {"networkSendRate": 1, "timeStep": 2}}) as server:
        async with connect(server.url) as client:
            machine, first = room_of(server).machine, await client.observe()
            await eventually(lambda: machine.tick > first.frame + 150)
            assert (await client.observe()).frame > first.frame + 100
            await eventually(lambda: machine.tick > first.frame + 250)
            leaving = asyncio.get_running_loop().time()
        assert asyncio.get_running_loop().time() - leaving < 2
        await eventually(lambda: not machine.seats)


async def test_a_bot_that_thinks_past_the_ping_limit_stays_and_misses_no_event():
    seen, done = [], threading.Event()

    def think(observation):
        seen.append(observation)
        if len(seen) > 1:
            raise LookupError("enough")
        done.wait(30)

    async with running(COINS, config=QUICK_PINGS) as server, connect(server.url, "Slow") as slow:
        thinking = asyncio.create_task(drive(slow, think))
        await eventually(lambda: seen)
        async with connect(server.url, "Quick") as quick:
            for _ in range(60):
                latest = await quick.observe()
                quick.act(["beep"])
            await until(quick, lambda now: now.frame > latest.frame + 10)
        done.set()
        with pytest.raises(LookupError):
            await thinking
    assert seen[1].frame > latest.frame
    assert [beep.number for beep in seen[1].all("beep")] == list(range(1, 61))


async def test_a_hung_bot_forfeits_at_the_idle_deadline_and_the_others_play_on():
    release, lines, frames = threading.Event(), [], []
    bots = {"Hung": lambda seen: release.wait(30), "Lively": lambda seen: frames.append(seen) or ["beep"]}
    config = {"idleKickTimeout": {"player": 1500}, "timers": {"idleCheckInterval": 100}}
    async with running(COINS, config=config) as server:
        playing = asyncio.create_task(run_bots(server.url, bots, lines.append))
        await eventually(lambda: any(line.startswith("Hung: You were idle") for line in lines))
        await eventually(lambda: [player.name for player in frames[-1].players] == ["Lively"])
        playing.cancel()
        release.set()
    assert len(frames) > 5


async def test_a_lost_link_resumes_the_same_seat_with_its_keys_held():
    async with running(COINS) as server, connect(server.url, "Ann") as ann:
        ann.act(["right"])
        (seat,) = room_of(server).machine.seats
        await eventually(lambda: seat.held)
        conn, actor = seat.channel.conn, seat.actor
        for link in list(server.host.links):
            link.abort()
        await eventually(lambda: seat.channel.conn not in (conn, None) and seat.held == ["right"])
        x = actor.x
        await until(ann, lambda seen: seen.me and seen.me.x > x + 5)
        assert seat.actor is actor


async def test_a_silent_host_is_given_up_after_the_time_for_a_resume(monkeypatch):
    async with running(COINS) as server, connect(server.url) as client:
        await until(client, lambda seen: seen.frame > 3)
        monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.3)
        monkeypatch.setattr(connection, "RESUME_SECONDS", -1)
        monkeypatch.setattr(room_of(server).machine._replicator, "send_frame", lambda *_: [])
        with pytest.raises(Unreachable, match="stopped answering"):
            await until(client, lambda seen: False)


async def test_a_client_follows_a_room_that_has_moved():
    async with running(COINS) as server:
        moved = msgpack.packb([21, {"moved": server.socket_url}])
        async with stand_in(moved, code=4000) as old, connect(old, "Ann") as ann:
            assert (await ann.observe()).player.name == "Ann"


async def test_a_client_joins_again_after_a_dev_reload():
    async with running(COINS) as server, connect(server.url, "Ann") as ann:
        old = room_of(server)
        await until(ann, lambda seen: seen.frame > 3)
        old.shut(CloseCode.RESTARTING)
        await eventually(
            lambda: server.host.rooms and room_of(server) is not old and room_of(server).machine.seats
        )
        assert (await until(ann, lambda seen: seen.me)).player.name == "Ann"


async def test_each_refusal_raises_its_own_error():
    async def refusal(url, name="Bob", **options):
        with pytest.raises(Exception) as caught:
            async with connect(url, name, timeout=10, **options):
                pass
        return caught.value

    async with running(COINS, config={"maxPlayers": 1}) as server:
        assert list((await refusal(server.url, "?")).fields) == ["name"]
        assert isinstance(await refusal(server.url, token="forged"), JoinRefused)
        assert (await refusal(f"{server.url}/play?room=none")).code == 4015
        async with connect(server.url, "Ann"):
            assert isinstance(await refusal(server.url), RoomFull)
    for code, kind in [(4011, Banned), (4010, Kicked)]:
        async with stand_in(code=code) as url:
            assert isinstance(await refusal(url), kind)
    config = Message(0, setup_of(plugin).client).msgpack
    async with stand_in(config, bytes([5, 6]) + bytes(13)) as url:
        assert isinstance(await refusal(url), WrongVersion)
    async with stand_in(subprotocols=None) as url:
        assert isinstance(await refusal(url), WrongVersion)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert isinstance(await refusal(f"127.0.0.1:{unused.getsockname()[1]}"), Unreachable)


async def test_a_home_made_certificate_is_refused_with_the_way_to_trust_it(tmp_path, monkeypatch):
    (pem := tmp_path / "server.pem").write_bytes(self_signed_certificate())
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    async with serve(lambda link: link.wait_closed(), "127.0.0.1", 0, ssl=tls) as server:
        url = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        with pytest.raises(Unreachable, match="SSL_CERT_FILE"):
            async with connect(url):
                pass
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        with pytest.raises(WrongVersion):
            async with connect(url):
                pass


async def test_a_crashed_room_tells_its_client_why():
    async with running(COINS) as server, connect(server.url) as client:
        client.say("/boom now")
        with pytest.raises(Disconnected, match="error") as caught:
            await until(client, lambda seen: False)
    assert caught.value.code == 4012


async def test_the_systems_proxy_is_used_for_other_machines_only(monkeypatch):
    asked = []

    async def refuse(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).split()[:2])
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1") as proxy, running(COINS) as server:
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("ws_proxy", f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        async with connect(server.url), connect(f"localhost:{server.port}"):
            assert asked == []
        with pytest.raises(Unreachable, match="proxy"):
            async with connect("http://game.test"):
                pass
    assert asked == [[b"CONNECT", b"game.test:80"]]

    monkeypatch.setenv("ws_proxy", "ftp://me:hunter2@127.0.0.1")
    with pytest.raises(ClientError, match=r"proxy cannot be used for ws://game.test/game: scheme ftp"):
        async with connect("http://game.test"):
            pass
