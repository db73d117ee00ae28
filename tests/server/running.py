"""Real servers for tests, each on a free port of loopback with a database of its own."""

import asyncio
import contextlib
import functools
import re
import signal
import tempfile
import time
from pathlib import Path

import httpx

from tests.cli.command import start
from vimp_host.game.loading import installed_games
from vimp_host.room.events import RoomSpec
from vimp_host.server.games import Recipe, load_games
from vimp_host.server.host import Host
from vimp_host.server.process.listener import Server
from vimp_host.server.rooms.plan import RoomPlan
from vimp_host.server.settings import server_settings
from vimp_host.settings.layers import Layer
from vimp_host.store import migrate
from vimp_host.store.database import database_url, open_engine

PATIENCE = 60
_TESTS = Path(__file__).parents[1]
_BUNDLED = installed_games()
_loaded = {}


def make_host(folder, games, config=None, bots=None, server=None, **host_options):
    own = {"port": 0, "database": str(Path(folder, "vimp.db")), "crashes": str(Path(folder, "crashes"))}
    settings = server_settings([Layer("the test", own), Layer("the test", server or {})])
    if settings.database == own["database"]:
        _lay_database(settings.database)
    layers = [Layer("the test", config or {})]
    recipes = [Recipe(str(game), layers, bots=bots, lobby=settings.lobby) for game in games]
    return Host(settings, _load(recipes), **host_options)


def _lay_database(path):
    """Copying the tables is far quicker than creating them."""
    with contextlib.suppress(FileExistsError), Path(path).open("xb") as file:
        file.write(_empty_database())


@functools.cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        engine = open_engine(database_url(file := Path(folder, "empty.db")))
        migrate.prepare(engine)
        engine.dispose()
        return file.read_bytes()


def _load(recipes):
    """Checking a game takes longer than most tests, so one that no test can edit is loaded once."""
    if not all(it.source in _BUNDLED or _TESTS in Path(it.source).parents for it in recipes):
        return load_games(recipes)
    if (key := repr(recipes)) not in _loaded:
        _loaded[key] = load_games(recipes)
    return _loaded[key]


def create_room(host, game, private=False):
    return host.rooms.add(RoomPlan.new(game, {}, RoomSpec(), private, None))


def clients(host):
    return [client for room in host.rooms.values() for client in room.clients.values()]


@contextlib.asynccontextmanager
async def running(*games, config=None, bots=None, **server):
    """A server on the test's own loop, with `.url`, `.socket_url`, `.port` and `.host`.

    `config` holds game settings; other keywords are those of the `[server]` table.
    """
    with tempfile.TemporaryDirectory() as folder:
        started = Server(make_host(folder, games or ["tanks"], config, bots, server))
        try:
            await started.start()
            started.socket_url = socket_url(started.url)
            yield started
        finally:
            await started.stop()


@contextlib.contextmanager
def serving(*arguments, command="serve", env=None, cwd=None, cold=False):
    """`vimp-host serve ARGUMENTS` as a process. A `--port` or `--database` among them wins."""
    with tempfile.TemporaryDirectory() as folder:
        own = {"VIMP_PORT": "0", "VIMP_DATABASE": f"{folder}/vimp.db", "VIMP_CRASHES": f"{folder}/crashes"}
        if not cold:
            _lay_database(own["VIMP_DATABASE"])
        served = Served([command, *arguments], own | (env or {}), cwd, Path(folder, "output"), cold)
        try:
            served.url = served.wait_for(r"(https?://\S+)/play\n")[1]
            served.socket_url = socket_url(served.url)
            served.port = int(re.search(r":(\d+)(/|$)", served.url)[1])
            yield served
        finally:
            served.stop()


class Served:
    def __init__(self, arguments, env, cwd, log, cold=False):
        self._log = log
        self._last_output = ""
        # An earlier process's lines would pass for this one's, before it can even hear a signal.
        log.write_text("")
        self.process = start(arguments, log, log, env, cwd, cold)

    @property
    def output(self):
        """All that it has printed and logged."""
        if self._log.exists():
            self._last_output = self._log.read_text(errors="replace")
        return self._last_output

    def wait_for(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while True:
            ended = self.process.poll() is not None
            if found := re.search(pattern, self.output):
                return found
            assert not ended and time.monotonic() < deadline, f"no {pattern!r} in:\n{self.output}"
            time.sleep(0.02)

    def stop(self, how=signal.SIGINT):
        """Returns its exit code."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self._last_output = self.output


async def eventually(holds):
    async with asyncio.timeout(PATIENCE):
        while not holds():
            await asyncio.sleep(0.01)


def socket_url(url):
    return f"ws{url.removeprefix('http')}/game"


def browser(server, **options):
    return httpx.AsyncClient(base_url=server.url, timeout=PATIENCE, trust_env=False, verify=False, **options)
