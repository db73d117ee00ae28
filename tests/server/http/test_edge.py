"""The limits on every HTTP request, and readiness."""

import asyncio
import socket

import pytest

from tests.server.running import PATIENCE, browser, eventually, running
from tests.server.virtual import DOTS
from vimp_host.server.http import edge

PROXIED = {"trustedProxies": ["127.0.0.1"]}


async def fetch(http, path, address):
    return await http.get(path, headers={"X-Forwarded-For": address})


@pytest.mark.parametrize("path", ["/", "/play", "/metrics", "/web/play.js", "/config", "/nowhere"])
async def test_an_address_may_fetch_the_same_thing_only_so_often(path):
    settings = {"limits": {"fetchesPerMinute": 2}, "exemptAddresses": ["10.0.0.1"]}
    async with running(DOTS, **settings, **PROXIED) as server, browser(server) as http:
        answers = [await fetch(http, f"{path}?{n}", f"2001:db8::{n}") for n in range(3)]
        assert [answer.status_code == 429 for answer in answers] == [False, False, True]
        assert 0 < int(answers[2].headers["Retry-After"]) <= 30
        others = [(path, "192.0.2.1"), ("/web/page.js", "2001:db8::1")]
        for other in [*others, *[("/healthz", "2001:db8::1"), (path, "10.0.0.1")] * 3]:
            assert (await fetch(http, *other)).status_code != 429


async def test_every_request_is_charged_and_one_in_debt_waits_while_others_are_served():
    limits = {"httpConnections": 6, "addressLoad": 1, "addressBurstTime": 1000}
    async with running(DOTS, limits=limits, **PROXIED) as server, browser(server) as http:
        budget = server.host.budgets.of("192.0.2.1")
        await fetch(http, "/metrics", "192.0.2.1")
        assert budget.spent > 0.0002

        budget.charge(1000)
        waiting = [asyncio.create_task(fetch(http, "/api/games", "192.0.2.1")) for _ in range(3)]
        await eventually(lambda: len(budget.waiting) == 3)
        assert (await fetch(http, "/api/games", "192.0.2.1")).status_code == 429
        assert (await fetch(http, "/api/games", "192.0.2.2")).is_success
        assert not any(request.done() for request in waiting)
        for request in waiting:
            request.cancel()


async def test_loading_the_page_leaves_an_address_its_time_but_only_so_often(monkeypatch):
    monkeypatch.setattr(edge, "FREE_FILES", 2)
    async with running(DOTS, **PROXIED) as server, browser(server) as http:
        budget, forgiven = server.host.budgets.of("192.0.2.1"), []
        monkeypatch.setattr(budget, "forgive", forgiven.append)
        for path in ("/metrics", "/web/page.js", "/api/games", "/web/page.js", "/web/page.js"):
            assert (await fetch(http, path, "192.0.2.1")).status_code == 200
        assert len(forgiven) == 2 and 0 < sum(forgiven) < budget.spent


async def test_a_request_from_an_address_in_debt_is_not_even_parsed_until_its_turn():
    async with running(DOTS, limits={"addressLoad": 1, "addressBurstTime": 1, "requestTime": 100}) as server:
        budget = server.host.budgets.of("127.0.0.1")
        budget.charge(0.3)
        # Sent before the server can accept it, so a busy machine cannot use up the time for the request.
        with socket.create_connection(("127.0.0.1", server.port)) as client:
            client.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            client.setblocking(False)
            answer = await asyncio.get_running_loop().sock_recv(client, 100)
        assert answer.startswith(b"HTTP/1.1 200 ") and server.host.now() > budget.paid_at - 0.2


async def test_a_crowd_of_connections_costs_only_its_own_address_their_place():
    async with running(DOTS, limits={"httpConnections": 3}) as server:
        try:
            reader, ann = await asyncio.open_connection("127.0.0.1", server.port, local_addr=("127.0.0.2", 0))
        except OSError:
            pytest.skip("loopback has one address here")
        crowd = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(5)]
        assert await crowd[0][0].read() == b""
        ann.write(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert b" 200 " in await reader.read()
        for writer in [ann, *(writer for _, writer in crowd)]:
            writer.close()


@pytest.mark.parametrize(("headers", "status"), [(100, b" 200 "), (2000, b" 400 ")])
async def test_headers_are_counted_before_they_are_parsed_and_a_bodys_lines_are_not(headers, status):
    async with running(DOTS) as server:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        head = b"POST /api/guest HTTP/1.0\r\nContent-Length: 500\r\n" + b"a:b\r\n" * headers
        writer.write(head + b"\r\n" + b"\n" * 500)
        assert status in await reader.readline()
        writer.close()


async def test_a_host_is_not_ready_until_it_has_reached_its_database(tmp_path):
    (obstacle := tmp_path / "folder").touch()
    async with running(DOTS, database=str(obstacle / "vimp.db")) as server, browser(server) as http:
        answer = await http.get("/readyz")
        assert (answer.status_code, "database" in answer.text) == (503, True)
        assert (await http.get("/healthz")).is_success
        obstacle.unlink()
        async with asyncio.timeout(PATIENCE):
            while not (await http.get("/readyz")).is_success:
                pass
        server.host.store.problem = "A later outage"
        assert (await http.get("/readyz")).is_success
