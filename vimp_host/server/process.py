"""A server as a whole process: its loop, its signals and what it prints."""

import asyncio
import contextlib
import gc
import os
import signal
import sys
from collections.abc import Callable

from vimp_host.server.host import Host
from vimp_host.server.listener import Server
from vimp_host.server.logs import logging_to_stderr
from vimp_host.server.settings import ServerSettings
from vimp_host.server.shutdown import drain


def run(settings: ServerSettings, make_host: Callable[[], Host]) -> None:
    """Serves until Ctrl-C, which stops at once, or SIGTERM, which lets rounds end first."""
    _raise_file_limit()
    with (
        logging_to_stderr(settings.log_level, settings.log_format),
        asyncio.Runner(loop_factory=_loop_factory(settings)) as runner,
    ):
        runner.run(_serve(make_host))


async def _serve(make_host: Callable[[], Host]) -> None:
    server = Server(make_host())
    try:
        await server.start()
        told_to_stop, interrupted = _catch_signals()
        # What exists now lives as long as the process, so no collection need look at it again.
        gc.collect()
        gc.freeze()
        _print_links(server)
        await told_to_stop.wait()
        if not interrupted.is_set():
            waits = [asyncio.create_task(drain(server.host)), asyncio.create_task(interrupted.wait())]
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            for wait in waits:
                wait.cancel()
    finally:
        await server.stop()
        gc.unfreeze()  # Otherwise Box2D's binding reports what was frozen as leaked.


def _catch_signals() -> tuple[asyncio.Event, asyncio.Event]:
    loop, told_to_stop, interrupted = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()

    # Not the loop's own handlers: a second Ctrl-C must work even when a game is stuck in a loop.
    def handle(number: int, _: object) -> None:
        if loop.is_closed():
            return
        if number == signal.SIGINT:
            signal.signal(signal.SIGINT, lambda *_: os._exit(130))
            loop.call_soon_threadsafe(interrupted.set)
        loop.call_soon_threadsafe(told_to_stop.set)

    signal.signal(signal.SIGINT, handle)
    signal.signal(signal.SIGTERM, handle)
    return told_to_stop, interrupted


def _print_links(server: Server) -> None:
    host, url = server.host, server.url
    lines = [f"Play   {url}/play", f"Lobby  {url}/"]
    if host.settings.admin_token:
        lines.append(f"Admin  {url}/admin")
    if host.settings.public_url:
        lines.append(f"Public {host.settings.public_url}/")
    print(*lines, f"Serving {', '.join(host.games) or 'no game yet'}. Ctrl-C stops.", sep="\n", flush=True)


def _loop_factory(settings: ServerSettings) -> Callable[[], asyncio.AbstractEventLoop] | None:
    if settings.loop == "auto":
        with contextlib.suppress(ImportError):
            import uvloop

            return uvloop.new_event_loop
    return None


def _raise_file_limit() -> None:
    """The usual 1024 open files are fewer than the connections that we allow."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            wanted = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
