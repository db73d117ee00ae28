"""The files in config/deploy."""

import contextlib
import json
import re
import socket
import ssl

import httpx
from websockets.sync.client import connect

from tests.cli.sockets import close_code, join, receive
from tests.config.nginx import DEPLOY, nginx
from tests.server.certificate import self_signed_certificate
from tests.server.running import PATIENCE, serving
from tests.server.virtual import DOTS
from vimp_host.cli.serve import read_settings
from vimp_host.sim.opening import setup_of


def test_the_server_file_and_nginx_serve_two_workers_through_one_tls_port(need, tmp_path):
    (tmp_path / "server.pem").write_bytes(self_signed_certificate())
    trust = ssl.create_default_context(cafile=tmp_path / "server.pem")
    with contextlib.ExitStack() as stack:
        reserved = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        port = reserved.getsockname()[1]
        site = f"https://127.0.0.1:{port}"
        flags = ["--config", DEPLOY / "server.toml", "--public-url", f"{site}/{{port}}"]
        served = stack.enter_context(serving(DOTS, *flags))
        ports = served.wait_for(r"on ports (\d+), (\d+)").groups()
        reserved.close()
        stack.enter_context(nginx(need, tmp_path, port, dict(enumerate(ports, 3002))))
        http = stack.enter_context(
            httpx.Client(base_url=site, verify=trust, timeout=PATIENCE, trust_env=False)
        )

        assert [http.get(path).status_code for path in ("/", "/web/play.js", "/metrics")] == [200, 200, 404]
        [room] = [it for it in http.get("/api/rooms").json() if it["url"].startswith(f"{site}/{ports[1]}/")]
        assert room["maxPlayers"] == setup_of(DOTS).config.max_players
        assert http.get(room["url"]).status_code == 200

        # Another loopback address, to tell the player from the proxy.
        browser = {"ssl": trust, "origin": site, "proxy": None, "source_address": ("127.0.0.2", 0)}
        browser["additional_headers"] = {"Cookie": "a=" + "x" * 20_000}
        with connect(f"wss{site[5:]}/game?room={room['id']}", **browser) as front:
            moved = receive(front, 21)["moved"]
            assert close_code(front) == 4000
        with connect(moved, max_queue=None, **browser) as player:
            join(player)
            joined = json.loads(served.wait_for(r'.*"player joined".*\n')[0])
        assert joined["address"] == "127.0.0.2"
        left = json.loads(served.wait_for(r'.*"player left".*\n')[0])
        assert (left["room"], left["id"]) == (joined["room"], joined["id"])


def test_nginx_with_the_common_host_header_works_on_any_port_and_a_refusal_is_logged(need, tmp_path):
    site = """server {
        listen 443;
        large_client_header_buffers 4 16k;
        proxy_http_version 1.1;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection $http_connection;
        proxy_set_header Host $host;
        location / { proxy_pass http://127.0.0.1:3002; }
    }"""
    with serving(DOTS) as served:
        with socket.create_server(("127.0.0.1", 0)) as reserved:
            port = reserved.getsockname()[1]
        page, game = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}/game"
        with nginx(need, tmp_path, port, {3002: served.port}, site):
            cookies = {"Cookie": "a=" + "x" * 9000}
            with connect(game, origin=page, proxy=None, additional_headers=cookies, max_queue=None) as player:
                join(player)
            [room] = httpx.get(f"{page}/api/rooms", headers={"Referer": f"{page}/"}, trust_env=False).json()
            assert room["url"].startswith(f"{page}/play")
            with connect(game, origin=f"http://other.test:{port}", proxy=None) as stranger:
                assert close_code(stranger) == 4001
        served.wait_for(
            rf"warning refused a page .*--allow-origin origin=http://other.test:{port} host=127.0.0.1 "
        )


def test_supervisors_wait_for_longer_than_a_drain_can_take():
    def longest_stop(config):
        return read_settings(config, [], {}).limits.drain_time / 1000 + 20

    def number(file, key):
        return int(re.search(rf"{key}\W+(\d+)", (DEPLOY / file).read_text())[1])

    assert number("vimp-host.service", "TimeoutStopSec") >= longest_stop(DEPLOY / "server.toml")
    assert number("fleet.yaml", "terminationGracePeriodSeconds") >= longest_stop(None)
