"""Decides who may open a game socket."""

import logging
from collections.abc import Callable, Collection
from functools import partial
from urllib.parse import parse_qs

from websockets.datastructures import Headers
from websockets.http11 import Request

from vimp_host.server.banlist import BanList
from vimp_host.server.cluster.redirect import Redirector
from vimp_host.server.http.cors import listed_origins
from vimp_host.server.log_quota import LogQuota
from vimp_host.server.net.addresses import Proxies, hostname, is_named_by, origin_of
from vimp_host.server.net.budgets import Budgets
from vimp_host.server.net.descriptors import CLOSING_LINKS
from vimp_host.server.net.link import Link
from vimp_host.server.net.opening import ConnectRequest
from vimp_host.server.net.rates import MinuteCounts
from vimp_host.server.rooms import Registry
from vimp_host.server.settings import ServerSettings
from vimp_host.wire.codes import CloseCode

log = logging.getLogger(__name__)

_ORIGIN_REFUSED = (
    "refused a page of another site; if it is yours, pass Host on through the proxy, "
    "or name the site with --public-url or --allow-origin"
)
# Opening and closing a socket, which the event loop does out of our sight.
_SOCKET_SECONDS = 0.0002


class Gate:
    def __init__(
        self,
        settings: ServerSettings,
        now: Callable[[], float],
        rooms: Registry,
        bans: BanList,
        redirector: Redirector,
        budgets: Budgets,
        links: Collection[Link],
        admit: Callable[[Link, ConnectRequest], None],
    ) -> None:
        self._limits, self._rooms, self._bans = settings.limits, rooms, bans
        self._redirector, self._budgets, self._links, self._admit = redirector, budgets, links, admit
        self._proxies = Proxies(settings.trusted_proxies)
        self._origins = listed_origins(settings)
        self._attempts = MinuteCounts(now)
        self._log_quota = LogQuota(now)

    def enter(self, link: Link, upgrade: Request) -> None:
        headers, query = upgrade.headers, parse_qs(upgrade.path.partition("?")[2])
        request = ConnectRequest(
            address=self._proxies.client(link.peer, headers.get_all("X-Forwarded-For")),
            proxied=self._proxies.trusts(link.peer),
            room=query["room"][0] if "room" in query else None,
            resuming=query.get("resume") == ["1"],
            hostname=hostname(next(iter(headers.get_all("Host")), "")),
            origin=origin_of(headers["Origin"]) if "Origin" in headers else None,
        )
        limits, budget = self._limits, self._budgets.of(request.address)
        link.admit(budget)
        budget.charge(_SOCKET_SECONDS)
        if not budget.exempt and self._attempts.add(request.address) > limits.connections_per_minute:
            self._refuse(link, CloseCode.TOO_MANY_CONNECTIONS)
        elif not budget.exempt and budget.sockets > limits.sockets_of_an_address:
            self._refuse(
                link, CloseCode.TOO_MANY_CONNECTIONS, "Too many connections are open from your address."
            )
        elif not self._from_allowed_site(link, headers, request):
            self._redirector.recheck_origin(
                link, request, partial(self._log_refused_origin, headers, request)
            )
        elif self._bans.reason("address", request.address) and (recheck := self._bans.recheck()):
            recheck.add_done_callback(lambda _: self._let_in(link, request) if link.open else None)
        else:
            self._let_in(link, request)

    def _let_in(self, link: Link, request: ConnectRequest) -> None:
        if reason := self._bans.reason("address", request.address):
            self._refuse(link, CloseCode.BANNED, reason)
        elif self._rooms.client_count >= self._limits.connections or (
            # A resume has seconds to prove itself, and idle newcomers must not cost a player their seat.
            self._rooms.handshake_count >= self._limits.handshakes and not request.resuming
        ):
            self._refuse(link, CloseCode.SERVER_BUSY)
        else:
            self._admit(link, request)

    def _refuse(self, link: Link, code: CloseCode, reason: str | None = None) -> None:
        link.refuse(code, reason)
        if len(self._links) - self._rooms.client_count > CLOSING_LINKS:
            link.hang_up()

    def _from_allowed_site(self, link: Link, headers: Headers, request: ConnectRequest) -> bool:
        """A bot sends no origin. A browser must be on a page of ours, or of a site that is listed."""
        if request.origin is None or "*" in self._origins:
            return True
        hosts = headers.get_all("Host") + (headers.get_all("X-Forwarded-Host") if request.proxied else [])
        ours = {origin_of(f"{scheme}://{host}") for host in hosts for scheme in ("http", "https")}
        # Off the usual ports, a browser's own Host has a port. If there is none, a proxy has dropped it.
        behind_proxy = request.proxied or link.local_port not in (None, 80, 443)
        if behind_proxy and hosts and is_named_by(request.origin, hosts[-1]):
            return True
        return request.origin in ours | self._origins or self._redirector.is_from_a_peer(request)

    def _log_refused_origin(self, headers: Headers, request: ConnectRequest) -> None:
        origin, host = str(request.origin)[:200], ", ".join(headers.get_all("Host"))[:200]
        if self._log_quota.allows(origin):
            log.warning(_ORIGIN_REFUSED, extra={"origin": origin, "host": host, "address": request.address})
