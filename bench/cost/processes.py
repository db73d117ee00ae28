"""Starts the servers and the players, each on a core of its own, and reads what they use."""

import contextlib
import ctypes
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import psutil

from bench.cost.scene import ENVIRONMENT, FRAME_RATE, TANKS, Scene

FOLDER = Path(__file__).parent
OURS, COLYSEUS, FLOOR, OTHER = "vimp-host", "Colyseus", "floor", "the other version"
FORMAT_5, TLS, PURE = (f"{OURS}, {way}" for way in ("format 5", "direct TLS", "plain Python"))
_DIALECTS = {FORMAT_5: "format5", COLYSEUS: "colyseus", FLOOR: "floor"}
_START_SECONDS = 60
_OLDEST_NODE = 22
_SELF_SIGN = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=bench -addext subjectAltName=IP:127.0.0.1"


def node_version() -> str:
    return subprocess.check_output(["node", "--version"], text=True).strip("v\n")


def install_packages() -> None:
    if not (
        shutil.which("node") and shutil.which("npm") and int(node_version().split(".")[0]) >= _OLDEST_NODE
    ):
        sys.exit(f"Colyseus needs Node {_OLDEST_NODE} or later, with npm.")
    installed = FOLDER / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (FOLDER / "package-lock.json").stat().st_mtime:
        subprocess.run(["npm", "ci", "--no-audit", "--no-fund", "--loglevel=error"], cwd=FOLDER, check=True)


class Server:
    def __init__(self, pid: int, url: str, certificate: str | None = None) -> None:
        self.pid, self.url, self.certificate = pid, url, certificate
        # Unlike the counts in /proc, this clock is fine enough for an idle process. It covers every thread.
        self._clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(self._clock))

    def cpu_seconds(self) -> float:
        return time.clock_gettime(self._clock.value)

    def megabytes(self) -> float:
        return psutil.Process(self.pid).memory_info().rss / 1e6

    def ticks(self) -> float:
        trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.certificate))
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting)
        with direct.open(f"{self.url}metrics", timeout=30) as response:
            counts = re.findall(r"(?m)^(?:vimp|colyseus)_ticks_total\S* (\S+)", response.read().decode())
        return sum(map(float, counts))


class Players:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self._orders, self._answers = process.stdin, process.stdout
        self._read()

    def start_counting(self) -> None:
        print(file=self._orders, flush=True)

    def stop_counting(self) -> dict[str, Any]:
        print(file=self._orders, flush=True)
        return dict(json.loads(self._read()))

    def _read(self) -> str:
        return self._answers.readline() or sys.exit("The players stopped; their error is above.")


@contextlib.contextmanager
def serving(
    name: str, scene: Scene = TANKS, frame_bytes: int = 0, python: str = sys.executable
) -> Iterator[Server]:
    """`frame_bytes` is what a floor writes to a client for each frame. `python` has the vimp-host to run."""
    environment = {"VIMP_PURE_PYTHON": "1"} if name == PURE else {}
    with (
        tempfile.TemporaryDirectory() as folder,
        started(_command(name, scene, Path(folder), frame_bytes, python), environment) as server,
    ):
        yield server


@contextlib.contextmanager
def started(command: Sequence[object], environment: dict[str, str] | None = None) -> Iterator[Server]:
    """A server that prints its address, on the last core."""
    with (
        tempfile.NamedTemporaryFile("w") as log,
        _pinned(command, max(os.sched_getaffinity(0)), environment or {}, stdout=log, stderr=log) as process,
    ):
        deadline = time.monotonic() + _START_SECONDS
        while not (url := re.search(r"https?://127\.0\.0\.1:\d+/", output := Path(log.name).read_text())):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"The server did not start:\n{output}")
            time.sleep(0.05)
        yield Server(process.pid, url[0], _certificate_in(command))


@contextlib.contextmanager
def playing(name: str, server: Server, rooms: int, scene: Scene = TANKS) -> Iterator[Players]:
    dialect = _DIALECTS.get(name, "page")
    command = ["node", FOLDER / "players.js", dialect, server.url, scene.game, rooms, scene.players]
    trust = {"NODE_EXTRA_CA_CERTS": server.certificate} if server.certificate else {}
    with _pinned(command, min(os.sched_getaffinity(0)), trust, stdout=subprocess.PIPE) as process:
        yield Players(process)


def _command(name: str, scene: Scene, folder: Path, frame_bytes: int, python: str) -> list[object]:
    if name == COLYSEUS:
        (folder / "scene.json").write_text(json.dumps(scene.export()))
        return ["node", FOLDER / "colyseus" / "server.js", folder / "scene.json"]
    if name == FLOOR:
        return [sys.executable, FOLDER / "floor.py", FRAME_RATE, frame_bytes]
    map: object = scene.map
    if isinstance(scene.map, dict):
        (map := folder / "map.json").write_text(json.dumps(scene.map))
    command = vimp_host(python, folder, scene.game, map, scene.assignments)
    if name == TLS:
        pem = folder / "certificate.pem"
        subprocess.run([*_SELF_SIGN.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
        command += "--tls-key", pem, "--tls-cert", pem
    return command


def _certificate_in(command: Sequence[object]) -> str | None:
    return str(command[command.index("--tls-cert") + 1]) if "--tls-cert" in command else None


def vimp_host(python: str, folder: Path, game: str, map: object, assignments: Sequence[str]) -> list[object]:
    """The command that serves a game with no bots, and stores nothing outside `folder`."""
    assignments = [*assignments, f"server.crashes={json.dumps(str(folder / 'crashes'))}"]
    return [
        *(python, "-P", "-m", "vimp_host", "serve", game, "--map", map, "--bots", 0),
        *("--host", "127.0.0.1", "--port", 0, "--database", folder / "vimp.db"),
        *(f"--set={assignment}" for assignment in assignments),
    ]


@contextlib.contextmanager
def _pinned(
    command: Sequence[object], core: int, variables: dict[str, str], **streams: Any
) -> Iterator["subprocess.Popen[str]"]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("VIMP_")}
    with subprocess.Popen(
        [str(part) for part in command],
        env=environment | ENVIRONMENT | {"NODE_ENV": "production"} | variables,
        preexec_fn=lambda: os.sched_setaffinity(0, {core}),
        stdin=subprocess.PIPE,
        text=True,
        **streams,
    ) as process:
        try:
            yield process
        finally:
            process.kill()
