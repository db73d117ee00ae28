"""Lets the pages of listed sites read what a front end needs. The admin API is not among it."""

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Scope

from vimp_host.server.net.addresses import origin_of
from vimp_host.server.settings import ServerSettings

_SHARED = ("/api/", "/config", "/games/", "/sdk/", "/web/sdk/", "/web/net/", "/web/wire/")
_NOT_SHARED = "/api/admin"
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Range",
    "Access-Control-Max-Age": "600",
}


def listed_origins(settings: ServerSettings) -> set[str]:
    return {origin_of(url) for url in [*settings.allowed_origins, settings.public_url] if url}


class Cors:
    def __init__(self, settings: ServerSettings) -> None:
        self._origins, self._prefix = listed_origins(settings), settings.path_prefix

    def headers(self, scope: Scope) -> dict[str, str]:
        """For any answer to that request, a refusal included. No cookies are used, so none are allowed."""
        path = scope["path"].removeprefix(self._prefix)
        if not self._origins or not path.startswith(_SHARED) or path.startswith(_NOT_SHARED):
            return {}
        if "*" in self._origins:
            return {"Access-Control-Allow-Origin": "*"}
        origin = Headers(scope=scope).get("origin", "")
        granted = {"Access-Control-Allow-Origin": origin} if origin_of(origin) in self._origins else {}
        return {**granted, "Vary": "Origin"}

    def preflight(self, scope: Scope) -> Response | None:
        is_granted = scope["method"] == "OPTIONS" and "Access-Control-Allow-Origin" in self.headers(scope)
        return Response(status_code=204, headers=_PREFLIGHT) if is_granted else None
