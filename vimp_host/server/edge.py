"""What holds for every HTTP request, whichever route it is for."""

import asyncio
from email.utils import formatdate
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from vimp_host.server.addresses import Proxies
from vimp_host.server.settings import Limits, ServerSettings

# Sockets may go to other hosts, since a room can move to one.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; connect-src 'self' ws: wss:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
_HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Edge:
    """Resolves proxies and the path prefix, bounds the body, and adds the headers that every answer has."""

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app = app
        self._prefix = settings.path_prefix
        self._body_limit = settings.limits.body_bytes
        self._proxies = Proxies(settings.trusted_proxies)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in {**_HEADERS, "Date": formatdate(usegmt=True)}.items():
                    headers.setdefault(name, value)
            await send(message)

        async def receive_body() -> Message:
            return unread.pop() if unread else await receive()

        app, body = self._app, await self._read_body(scope, receive)
        unread: list[Message] = [{"type": "http.request", "body": body}]
        if body is None:
            app = JSONResponse({"error": f"A request's body may have {self._body_limit} bytes."}, 413)
        elif self._prefix and scope["path"] == self._prefix:
            app = RedirectResponse(f"{self._prefix}/")  # Pages link relatively, so the slash matters.
        self._locate(scope)
        await app(scope, receive_body, send_with_headers)

    def _locate(self, scope: Scope) -> None:
        headers, peer = Headers(scope=scope), (scope["client"] or [""])[0]
        scope["client"] = (self._proxies.client(peer, headers.getlist("x-forwarded-for")), 0)
        if self._proxies.trusts(peer) and headers.get("x-forwarded-proto") in ("http", "https"):
            scope["scheme"] = headers["x-forwarded-proto"]
        scope["root_path"] = self._prefix
        # A proxy may or may not have taken the prefix off, and a health check knows of none.
        if not scope["path"].startswith(f"{self._prefix}/"):
            scope["path"] = self._prefix + scope["path"]

    async def _read_body(self, scope: Scope, receive: Receive) -> bytes | None:
        """None if it is too large, or never came whole."""
        if int(Headers(scope=scope).get("content-length", 0)) > self._body_limit:
            return None
        body = b""
        while (message := await receive())["type"] == "http.request":
            body += bytes(message.get("body", b""))
            if len(body) > self._body_limit:
                break
            if not message.get("more_body"):
                return body
        return None


class HttpConnection(H11Protocol):
    """uvicorn's, with deadlines: left alone, it waits for ever on a silent or dawdling client."""

    def __init__(self, limits: Limits, others: dict["HttpConnection", None], **uvicorn: Any) -> None:
        super().__init__(**uvicorn)
        self._limits = limits
        self._others = others
        self._cut_off: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # The oldest gives way, so that idle connections cannot lock everybody else out.
        if len(self._others) >= self._limits.http_connections:
            next(iter(self._others)).abort()
        self._others[self] = None
        self._allow(self._limits.request_time)

    def connection_lost(self, exc: Exception | None) -> None:
        self._forget()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self, event: Any) -> None:
        self._forget()
        super().handle_websocket_upgrade(event)

    def on_response_complete(self) -> None:
        self._allow(self._limits.request_time)
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        # A body can turn out to be malformed after its request has been answered.
        if self.cycle and self.cycle.response_started and self.conn.our_state.__name__ != "IDLE":
            self.transport.close()
        else:
            super().send_400_response(msg)
        if self.cycle:
            self.cycle.disconnected = True

    def abort(self) -> None:
        self._forget()
        self.transport.abort()

    def _allow(self, milliseconds: int, last: bool = False) -> None:
        if self._cut_off:
            self._cut_off.cancel()
        if self in self._others:
            self._cut_off = self.loop.call_later(milliseconds / 1000, self.abort if last else self._time_up)

    def _time_up(self) -> None:
        answering = self.cycle and not self.cycle.response_complete and not self.cycle.more_body
        if answering or self.transport.get_write_buffer_size():
            self._allow(self._limits.response_time, last=True)
            return
        if not self.transport.is_closing() and not (self.cycle and self.cycle.response_started):
            self.transport.write(
                b"HTTP/1.1 408 Request Timeout\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
            )
        self.transport.close()
        self._allow(self._limits.close_time, last=True)

    def _forget(self) -> None:
        self._others.pop(self, None)
        if self._cut_off:
            self._cut_off.cancel()
