"""What holds for every HTTP request, whichever route it is for."""

from collections import Counter
from email.utils import formatdate

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vimp_host.server.http.cors import Cors
from vimp_host.server.net.addresses import Proxies, hostname, is_named_by, origin_of
from vimp_host.server.net.budgets import Budget, Budgets
from vimp_host.server.net.rates import Allowances
from vimp_host.server.settings import ServerSettings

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
# These are polled, by a whole class or by a supervisor. They are slowed like the rest, but never refused.
_POLLED = ("/api/", "/healthz", "/readyz")
# Accepting a connection and parsing a request, which for a proxy's clients is charged to nobody else.
_REQUEST_SECONDS = 0.0001
# A class loads the page with thousands of requests, and must have time left to join.
FREE_FILES, _FREE_FILES_SECONDS, _MOST_FORGIVEN = 10_000, 600, 0.003


class Edge:
    """Resolves proxies and the path prefix, bounds the body, and adds the headers that every answer has.

    Each request waits for its address's turn, and is charged to it.
    """

    def __init__(self, app: ASGIApp, settings: ServerSettings, budgets: Budgets) -> None:
        self._app = app
        self._prefix = settings.path_prefix
        self._body_limit = settings.limits.body_bytes
        self._proxies = Proxies(settings.trusted_proxies)
        self._budgets = budgets
        self._cors = Cors(settings)
        self._fetches = Allowances(settings.limits.fetches_per_minute, 60)
        self._free_files = Allowances(FREE_FILES, _FREE_FILES_SECONDS)
        self._most_waiting = max(1, settings.limits.http_connections // 2)
        self._waiting: Counter[Budget] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_bare_prefix = self._prefix and scope["path"] == self._prefix
        self._locate(scope)
        budget = scope.setdefault("state", {})["budget"] = self._budgets.of(scope["client"][0])
        app = RedirectResponse(f"{self._prefix}/") if is_bare_prefix else self._app  # Pages link relatively.
        budget.charge(_REQUEST_SECONDS)
        # Behind a proxy, this is what keeps an address from holding every connection.
        if self._waiting[budget] >= self._most_waiting and not budget.ready:
            app = _too_many("requests", 1)
        else:
            await self._wait_for_turn(budget)
            app = self._refusal(scope, budget) or self._cors.preflight(scope) or app
        before = budget.spent
        await budget.pay_for(self._answer(app, budget, scope, receive, send))
        if scope["state"].get("is_file") and self._free_files.left(budget.address) >= 1:
            self._free_files.spend(budget.address)
            budget.forgive(_REQUEST_SECONDS + min(budget.spent - before, _MOST_FORGIVEN))

    async def _wait_for_turn(self, budget: Budget) -> None:
        self._waiting[budget] += 1
        try:
            await budget.turn()
        finally:
            self._waiting[budget] -= 1
            if not self._waiting[budget]:
                del self._waiting[budget]

    def _refusal(self, scope: Scope, budget: Budget) -> Response | None:
        """A class fetches many files some times each. A flood fetches the same again and again."""
        path = scope["path"].removeprefix(self._prefix)
        if budget.exempt or path.startswith(_POLLED):
            return None
        if wait := self._fetches.wait_for(key := (budget.address, hash(path))):
            return _too_many("requests for this", wait)
        self._fetches.spend(key)
        return None

    async def _answer(self, app: ASGIApp, budget: Budget, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                usual = {**_HEADERS, **self._cors.headers(scope), "Date": formatdate(usegmt=True)}
                for name, value in usual.items():
                    headers.setdefault(name, value)
            await send(message)
            if message.get("more_body"):
                await budget.turn()

        async def receive_body() -> Message:
            return unread.pop() if unread else await receive()

        body = await self._read_body(scope, receive)
        unread: list[Message] = [{"type": "http.request", "body": body}]
        if body is None:
            app = JSONResponse({"error": f"A request's body may have {self._body_limit} bytes."}, 413)
        await app(scope, receive_body, send_with_headers)

    def _locate(self, scope: Scope) -> None:
        headers, peer = Headers(scope=scope), (scope["client"] or [""])[0]
        scope["client"] = (self._proxies.client(peer, headers.getlist("x-forwarded-for")), 0)
        if self._proxies.trusts(peer) and headers.get("x-forwarded-proto") in ("http", "https"):
            scope["scheme"] = headers["x-forwarded-proto"]
        self._restore_site(scope, headers, self._proxies.trusts(peer))
        scope["root_path"] = self._prefix
        # A proxy may or may not have taken the prefix off, and a health check knows of none.
        if not scope["path"].startswith(f"{self._prefix}/"):
            scope["path"] = self._prefix + scope["path"]

    def _restore_site(self, scope: Scope, headers: Headers, proxied: bool) -> None:
        """For the links in our answers. Where a proxy has dropped the port, the asking page knows it."""
        host = headers.get("x-forwarded-host", "") if proxied else ""
        host = host if hostname(host) else headers.get("host", "")
        page = origin_of(headers.get("origin") or headers.get("referer", ""))
        if is_named_by(page, host):
            scope["scheme"], _, host = page.partition("://")
        if host:
            MutableHeaders(scope=scope)["host"] = host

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


def _too_many(what: str, wait: int) -> Response:
    error = f"Too many {what} from your address. Try again in {wait} s."
    return JSONResponse({"error": error, "retryAfter": wait}, 429, {"Retry-After": str(wait)})
