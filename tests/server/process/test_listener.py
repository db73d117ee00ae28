"""The port itself: HTTP, files, TLS, and real kernel buffers."""

import asyncio
import itertools
import json
import logging
import shutil
import socket
import ssl

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.server.certificate import self_signed_certificate
from tests.server.running import clients, create_room, eventually, running
from tests.server.virtual import DOTS, handshake
from vimp_host.errors import UserError
from vimp_host.server.net.framing import framed
from vimp_host.server.process.shutdown import until
from vimp_host.wire.messages import Message

UPGRADE = (
    b"Host: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
)


@pytest.fixture(autouse=True)
def no_error_is_logged(caplog):
    yield
    assert [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
async def server(tmp_path):
    assets = tmp_path / "my game" / "assets"
    assets.mkdir(parents=True)
    shutil.copy(DOTS, assets.parent / "game.py")
    (assets / "client.js").write_text("export default () => ({});")
    for secret in (tmp_path / "secret.txt", assets / ".env"):
        secret.write_text("top secret")
    (assets / "link.txt").symlink_to(tmp_path / "secret.txt")
    (assets / "loop").symlink_to(assets / "loop")
    async with running(assets.parent) as server:
        yield server


async def exchange(server, request):
    """The status of the answer to raw bytes, and all that came with it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(request)
    answer = await reader.read(65536)
    writer.close()
    return int(answer.split()[1]), answer


async def join(url, **options):
    socket = await connect(url, max_queue=None, **options)
    for message in handshake("Ann"):
        await socket.send(json.dumps(message))
    while not str(await socket.recv()).startswith("[19,"):
        pass
    return socket


async def test_pages_and_game_files_come_with_a_strict_policy_and_are_revalidated(server):
    async with httpx.AsyncClient(base_url=server.url, verify=False) as http:
        for path in ("/", "/play", "/web/play.js", "/games/dots/client.js"):
            first = await http.get(path)
            policy = first.headers["content-security-policy"]
            assert "default-src 'self'" in policy and "unsafe" not in policy
            assert (first.status_code, first.headers["cache-control"]) == (200, "no-cache")
            assert (await http.get(path, headers={"If-None-Match": first.headers["etag"]})).status_code == 304
        move, config = await http.get("/games/dots/move.js"), await http.get("/config")
    assert "export function move" in move.text and move.headers["content-type"].startswith("text/javascript")
    assert config.json() == {"mode": "dedicated", "gameId": "dots", "gameVersion": "0.1.0", "wsPath": "/game"}


async def test_no_url_reaches_a_file_outside_the_served_folders(server, tmp_path):
    escapes = [
        "../game.py",
        "%2e%2e/game.py",
        "..%2fgame.py",
        "..%5cgame.py",
        "../../secret.txt",
        "../clock.py",
    ]
    oddities = ["link.txt", ".env", "", "img/../../game.py", "%00", "a" * 5000, "%ff", "loop", "client.js/x"]
    for base in ("/games/dots/", "/web/", "/games/../", "/"):
        for path in [*escapes, *oddities, f"/{tmp_path}/secret.txt"]:
            status, _ = await exchange(server, f"GET {base}{path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            assert status == (200 if base + path == "/" else 404), base + path


async def test_any_request_gets_a_proper_answer(server):
    chunked = b"POST /api/rooms HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n"
    answers = {
        b"HEAD /healthz HTTP/1.0\r\n\r\n": 200,
        b"GET /game HTTP/1.1\r\nHost: x\r\n\r\n": 426,
        b"POST /play HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\nhi": 405,
        b"BREW /config HTTP/1.1\r\nHost: x\r\n\r\n": 405,
        b"OPTIONS * HTTP/1.1\r\nHost: x\r\n\r\n": 404,
        b"GET /web/play.js HTTP/1.1\r\nHost: x\r\nRange: bytes=999999-\r\n\r\n": 416,
        b"GET /healthz HTTP/1.1\r\nHost: x\r\nUpgrade: h2c\r\nConnection: Upgrade\r\n\r\n": 200,
        b"POST /api/rooms HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999999\r\n\r\n": 413,
        chunked + b"11000\r\n" + b"x" * 0x11000: 413,
        chunked + b"11000\r\n" + b"x" * 0x11000 + b"\r\nnonsense\r\n": 400,
        chunked + b"nonsense\r\n": 400,
        chunked.replace(b"rooms", b"guest") + b"1\r\nx\r\n" * 256 + b"0\r\n\r\n": 200,
        chunked.replace(b"rooms", b"guest") + b"1\r\nx\r\n" * 257 + b"0\r\n\r\n": 400,
        b"GET /healthz HTTP/1.1\r\nHost: x\r\n" + b"a:b\r\n" * 7000 + b"\r\n": 400,
        b"GET /" + b"x" * 20_000: 400,
        b"\x16\x03\x01\x02\x00\x01\r\n\r\n": 400,
        b"hello\r\n\r\n": 400,
        b"GET /elsewhere HTTP/1.1\r\n" + UPGRADE + b"\r\n": 404,
        b"POST /game HTTP/1.1\r\n" + UPGRADE + b"\r\n": 405,
        b"GET /game HTTP/1.1\r\n" + UPGRADE + b"Content-Length: 2\r\n\r\nhi": 400,
        b"GET /game HTTP/1.1\r\n" + UPGRADE.replace(b"13", b"8") + b"\r\n": 400,
        b"GET /game HTTP/1.1\r\n" + UPGRADE + b"Origin: a\r\nOrigin: b\r\n\r\n": 400,
        b"GET /game HTTP/1.1\r\n" + UPGRADE + b"Cookie: " + b"x" * 9000 + b"\r\n\r\n": 101,
        b"GET /game HTTP/1.1\r\n" + UPGRADE + b"Cookie: a=b\r\n" * 200 + b"\r\n": 101,
        b"GET /game HTTP/1.1\r\n" + UPGRADE + b"Authorization: " + b"x" * 9000 + b"\r\n\r\n": 101,
        b"GET /game?room=%ff&&=&resume HTTP/1.1\r\n" + UPGRADE + b"\r\n": 101,
    }
    for request, expected in answers.items():
        assert (await exchange(server, request))[0] == expected, request[:80]


async def test_a_huge_upload_is_refused_with_an_answer_that_arrives(server):
    async with httpx.AsyncClient(base_url=server.url, verify=False) as http:
        refusal = await http.put("/play", content=b"x" * 5_000_000)
        assert (refusal.status_code, (await http.get("/healthz")).status_code) == (413, 200)


@pytest.mark.parametrize(
    "sent", [b"", b"GET /pl", b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nhi"]
)
async def test_a_request_that_never_ends_is_timed_out(sent):
    async with running(DOTS, limits={"requestTime": 50}) as server:
        assert (await exchange(server, sent))[0] == 408


async def test_idle_http_connections_cannot_lock_others_out():
    async with running(DOTS, limits={"httpConnections": 2}) as server:
        idle = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(2)]
        assert (await exchange(server, b"GET /healthz HTTP/1.0\r\n\r\n"))[0] == 200
        assert await idle[0][0].read() == b""
        for _, writer in idle:
            writer.close()


async def test_compression_is_never_negotiated(server):
    async with connect(server.socket_url, compression="deflate") as socket:
        assert "permessage-deflate" in socket.request.headers["Sec-WebSocket-Extensions"]
        assert "Sec-WebSocket-Extensions" not in socket.response.headers


async def test_the_reason_for_a_1009_arrives_even_while_the_client_is_still_sending(server):
    async with await join(server.socket_url) as socket:
        with pytest.raises(ConnectionClosed) as closed:
            await socket.send("x" * 3_000_000)
            while True:
                await socket.recv()
    assert closed.value.rcvd.code == 1009


async def test_the_kernel_holds_little_for_a_client_that_has_stopped_reading(server):
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", server.port))
        stalled.sendall(b"GET /game HTTP/1.1\r\n" + UPGRADE + b"\r\n")
        await until(lambda: clients(server.host), 30)
        [link], written = server.host.links, 0
        while not link.behind and written < 1000:
            written += link.write(b"\x82\x7e\x03\xe8" + bytes(1000))
        assert written < 150


async def test_what_a_stalled_client_could_not_take_arrives_later_whole_and_in_order(server):
    ann = await join(server.socket_url)
    [client], lines = clients(server.host), []
    ann.transport.pause_reading()
    while len(lines) < 10 or not client.link.behind:
        lines.append(f"{len(lines)}{'x' * 30_000}")
        assert client.link.write(framed(Message(12, lines[-1]), ""))
    ann.transport.resume_reading()
    while lines:
        if isinstance(data := await ann.recv(), str) and data.startswith("[12,"):
            assert json.loads(data)[1] == lines.pop(0)
    await ann.close()


async def test_a_seated_player_may_mix_small_messages_large_ones_and_a_flood():
    async with running(DOTS, limits={"bytesPerSecond": 20_000, "messagesPerSecond": 1000}) as server:
        ann, beeps = await join(server.socket_url), itertools.count(1)
        for presses, padding in (1, 0), (2, 0), (1, 3000), (1, 0), (250, 0), (1, 0):
            for seq in itertools.islice(beeps, presses):
                await ann.send(f'[5,"{seq}:down:beep"{" " * padding}]')
            await eventually(lambda seq=seq: server.host.rooms["dots"].machine.game.beeps == seq)
        await ann.close()
        await eventually(lambda: not server.host.links)


async def test_a_path_prefix_works_whether_or_not_the_proxy_strips_it():
    async with running(DOTS, pathPrefix="arena/") as server, httpx.AsyncClient(verify=False) as http:
        assert (await http.get(server.url)).headers["location"] == "/arena/"
        for url in (server.url, server.url.removesuffix("/arena")):
            assert (await http.get(f"{url}/config")).json()["wsPath"] == "/arena/game"
            assert (await http.get(f"{url}/web/play.js")).status_code == 200
        await (await join(server.socket_url)).close()
        with pytest.raises(InvalidStatus):
            await connect(server.socket_url.replace("arena", "other"))


async def test_metrics_count_rooms_players_ticks_and_bytes_without_naming_a_private_room(server):
    private = create_room(server.host, "dots", private=True)
    async with await join(f"{server.socket_url}?room={private.id}"), httpx.AsyncClient(verify=False) as http:
        text = (await http.get(f"{server.url}/metrics")).text
    values = dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    assert (values['vimp_rooms{game="dots"}'], values['vimp_players{game="dots"}']) == ("2.0", "1.0")
    assert float(values["vimp_sent_bytes_total"]) > 1000
    assert 'vimp_tick_seconds_count{game="dots"}' in values and private.id not in text


async def test_pages_and_the_game_work_over_tls(tmp_path):
    pem = tmp_path / "server.pem"
    pem.write_bytes(self_signed_certificate())
    trust = ssl.create_default_context(cafile=pem)
    async with running(DOTS, tlsCert=str(pem)) as server, httpx.AsyncClient(verify=trust) as http:
        assert server.url.startswith("https://") and (await http.get(f"{server.url}/play")).status_code == 200
        async with await join(server.socket_url, ssl=trust) as socket:
            assert any([isinstance(await socket.recv(), bytes) for _ in range(10)])


async def test_a_player_who_keeps_up_over_tls_loses_no_frame(tmp_path):
    (pem := tmp_path / "server.pem").write_bytes(self_signed_certificate())
    trust = ssl.create_default_context(cafile=pem)
    async with running(DOTS, tlsCert=str(pem)) as server, await join(server.socket_url, ssl=trust) as socket:
        numbers = []
        while len(numbers) < 10:
            if isinstance(frame := await socket.recv(), bytes):
                numbers.append(int.from_bytes(frame[2:6]))
                if len(numbers) % 3 == 0:
                    await socket.send(f'[5,"{len(numbers)}:down:left"]')
    assert numbers == [*range(numbers[0], numbers[0] + 10)]


@pytest.mark.parametrize(("content", "problem"), [(None, "No such file"), ("junk", "PEM certificate")])
async def test_a_bad_certificate_stops_start_up_with_its_name(tmp_path, content, problem):
    if content:
        (tmp_path / "cert.pem").write_text(content)
    with pytest.raises(UserError, match=f"cert.pem: .*{problem}"):
        async with running(DOTS, tlsCert=str(tmp_path / "cert.pem")):
            pass
