"""A server as a whole process: its loop, its signals and what it prints."""

import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Sequence

from vimp_host import native
from vimp_host.server import collector
from vimp_host.server.net.interfaces import network_sites
from vimp_host.server.net.select_loop import SelectLoop
from vimp_host.server.process.hangs import reporting_endless_loops
from vimp_host.server.process.listener import Server
from vimp_host.server.process.logs import logging_to_stderr
from vimp_host.server.process.shutdown import drain
from vimp_host.server.settings import ServerSettings

_COMPILED = "Speed  compiled loops"
_PLAIN = "Speed  plain Python  (rooms take less CPU if vimp-host is installed with a C compiler at hand)"


class Stop:
    """A request to stop. `ask` may come from any thread, or from a signal handler."""

    def __init__(self) -> None:
        self.asked, self.at_once = asyncio.Event(), asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def ask(self, *, at_once: bool) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            if at_once:
                self._loop.call_soon_threadsafe(self.at_once.set)
            self._loop.call_soon_threadsafe(self.asked.set)


class ProcessHooks:
    """How the process reports to whoever runs it. These are for a person at a terminal."""

    signals: Sequence[int] = (signal.SIGINT, signal.SIGTERM)

    async def watch(self, server: Server, stop: Stop) -> None:
        """Runs from when the server listens, and is cancelled once it has stopped."""
        print(links(server), flush=True)

    async def stopped(self) -> None:
        pass


def run(
    settings: ServerSettings, make_server: Callable[[], Server], hooks: ProcessHooks | None = None
) -> None:
    """Serves until Ctrl-C, which stops at once, or SIGTERM, which lets rounds end first."""
    raise_file_limit()
    with (
        logging_to_stderr(settings.log_level, settings.log_format),
        asyncio.Runner(loop_factory=loop_factory(settings)) as runner,
    ):
        runner.run(_serve(make_server, hooks or ProcessHooks()))


async def _serve(make_server: Callable[[], Server], hooks: ProcessHooks) -> None:
    server, stop, undo = make_server(), Stop(), contextlib.ExitStack()
    tasks: list[asyncio.Task[object]] = []
    try:
        await server.start()
        _catch(hooks.signals, stop)
        undo.enter_context(collector.settled())
        tasks.append(asyncio.create_task(hooks.watch(server, stop)))
        with reporting_endless_loops(server.host.games, server.host.settings.limits.hang_time / 1000):
            await stop.asked.wait()
        if not stop.at_once.is_set():
            waits = [asyncio.create_task(drain(server.host)), asyncio.create_task(stop.at_once.wait())]
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            for wait in waits:
                wait.cancel()
    finally:
        await server.stop()
        for task in tasks:
            task.cancel()
        await hooks.stopped()
        undo.close()


def _catch(signals: Sequence[int], stop: Stop) -> None:
    # Not the loop's own handlers: a second Ctrl-C must work even when a game is stuck in a loop.
    def handle(number: int, _: object) -> None:
        if number == signal.SIGINT:
            signal.signal(signal.SIGINT, lambda *_: os._exit(130))
        stop.ask(at_once=number == signal.SIGINT)

    for number in signals:
        signal.signal(number, handle)


def links(server: Server) -> str:
    host, url = server.host, server.url
    lines = [f"Play   {url}/play", f"Lobby  {url}/"]
    if host.settings.admin_token:
        lines.append(f"Admin  {url}/admin")
    if host.settings.public_url:
        lines.append(f"Public {host.settings.public_url}/")
    else:
        sites = network_sites(host.settings, server.port)
        lines += [f"Share  {site}/  (for others on your network)" for site in sites]
    lines.append(_COMPILED if native.compiled else _PLAIN)
    return "\n".join([*lines, f"Serving {', '.join(host.games) or 'no game yet'}. Ctrl-C stops."])


def loop_factory(settings: ServerSettings) -> Callable[[], asyncio.AbstractEventLoop] | None:
    if sys.platform == "win32":
        return SelectLoop
    if settings.loop == "auto":
        with contextlib.suppress(ImportError):
            import uvloop

            return uvloop.new_event_loop
    return None


def raise_file_limit() -> None:
    """The usual 1024 open files are fewer than the connections that we allow."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            wanted = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
