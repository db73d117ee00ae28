"""Serves one replay to browsers on this machine. Each tab runs its own copy."""

import asyncio
import contextlib
import socket
import sys
import time
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from vimp_host.errors import UserError
from vimp_host.server.http.edge import CONTENT_SECURITY_POLICY
from vimp_host.server.http.files import file_routes, page
from vimp_host.server.http.upgrade import TrimmingProtocol
from vimp_host.server.net.select_loop import SelectLoop
from vimp_host.sim.watching import Film, Watcher
from vimp_host.wire.codes import CloseCode, ServerPort
from vimp_host.wire.messages import Message, parse_message

_MAX_VIEWERS = 8
_WAKE_SECONDS = 1 / 60


def watch_app(film: Film) -> Starlette:
    seats = asyncio.Semaphore(_MAX_VIEWERS)

    async def watch(link: WebSocket) -> None:
        own_origin = f"http://{link.headers.get('host')}"
        if link.headers.get("origin", own_origin) != own_origin or seats.locked():
            await link.close(CloseCode.SERVER_BUSY if seats.locked() else CloseCode.INVALID_ORIGIN)
            return
        async with seats:
            await link.accept()
            watcher = Watcher(film)
            showing = asyncio.create_task(_show(watcher, link))
            try:
                while (received := await link.receive())["type"] == "websocket.receive":
                    if message := parse_message(received.get("text") or ""):
                        watcher.obey(message[1])
            finally:
                showing.cancel()
                watcher.stop()

    return Starlette(
        routes=[
            page("/", "replay/index.html"),
            WebSocketRoute("/watch", watch),
            *file_routes({film.scenery["client"]["game"]["id"]: film.files}.get),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
    )


async def _show(watcher: Watcher, link: WebSocket) -> None:
    told = None
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):
        while True:
            out = watcher.play(time.perf_counter() * 1000)
            if (status := watcher.status()) != told:
                told = status
                out.append(Message(ServerPort.MISC, {"replay": status}))
            for item in out:
                await (
                    link.send_bytes(item) if isinstance(item, bytes) else link.send_text(item.json.decode())
                )
            await asyncio.sleep(0 if status["seeking"] else _WAKE_SECONDS)


class _AnnouncingServer(uvicorn.Server):
    """It announces itself only when Ctrl-C would stop it cleanly."""

    def __init__(self, config: uvicorn.Config, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()


def serve_replay(film: Film, port: int, announce: Callable[[str], None]) -> None:
    """Until Ctrl-C."""
    app = watch_app(film)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UserError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
    config = uvicorn.Config(
        app,
        http=TrimmingProtocol,
        ws="websockets-sansio",
        ws_max_size=4096,
        ws_per_message_deflate=False,
        # A recording may be a stranger's, and the page is made from what it says.
        headers=[("Content-Security-Policy", CONTENT_SECURITY_POLICY)],
        lifespan="off",
        log_level="warning",
        timeout_graceful_shutdown=2,
    )
    server = _AnnouncingServer(config, lambda: announce(f"http://127.0.0.1:{listener.getsockname()[1]}/"))
    runner = asyncio.Runner(loop_factory=SelectLoop if sys.platform == "win32" else None)
    with listener, contextlib.suppress(KeyboardInterrupt), runner:
        runner.run(server.serve([listener]))
