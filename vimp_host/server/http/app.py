"""The HTTP routes."""

from collections.abc import Callable
from pathlib import Path

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from vimp_host.server.cluster.redirect import Redirector
from vimp_host.server.http.edge import Edge
from vimp_host.server.http.files import file_routes, own_files, own_page, page
from vimp_host.server.metrics import Metrics
from vimp_host.server.net.addresses import hostname
from vimp_host.server.net.budgets import Budgets
from vimp_host.server.rooms import Registry
from vimp_host.server.settings import ServerSettings
from vimp_host.store import Store

_SOCKET_ONLY = PlainTextResponse("This is a WebSocket. To play, open /play.\n", 426, {"Upgrade": "websocket"})


def build_app(
    settings: ServerSettings,
    rooms: Registry,
    redirector: Redirector,
    metrics: Metrics,
    store: Store,
    budgets: Budgets,
    apis: list[Route],
    page_suffix: Callable[[], str],
    has_lobby: Callable[[], bool],
) -> ASGIApp:
    front_page, play_page = page("/", "lobby/index.html").endpoint, page("/play", "play.html").endpoint
    if folder := Path(settings.page) if settings.page else None:
        front_page = own_page(folder, ["index.html"], page_suffix, front_page)
        play_page = own_page(folder, ["play.html", "index.html"], page_suffix, play_page)

    async def front(request: Request) -> Response:
        return await front_page(request) if folder or has_lobby() else RedirectResponse("play")

    async def play(request: Request) -> Response:
        room_id, name = request.query_params.get("room"), hostname(request.headers.get("host", ""))
        elsewhere = await redirector.page_for(room_id, name)
        return RedirectResponse(elsewhere) if elsewhere else await play_page(request)

    async def config(request: Request) -> Response:
        room = rooms.find(request.query_params.get("room", ""))
        game = room.game if room else next(iter(rooms.games.values()), None)
        return JSONResponse(
            {
                "mode": "dedicated",
                "gameId": game.id if game else None,
                "gameVersion": game.setup.plugin.version if game else None,
                "wsPath": f"{settings.path_prefix}/game",
            }
        )

    async def readiness(_: Request) -> Response:
        if rooms.draining:
            return PlainTextResponse("draining\n", 503)
        if not await store.reached():
            return PlainTextResponse("the database has never answered\n", 503)
        return PlainTextResponse("ready\n")

    async def scrape(_: Request) -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def failed(_: Request, error: Exception) -> Response:
        metrics.errors.labels("http").inc()
        return JSONResponse({"error": "The server made a mistake, and has logged it."}, 500)

    app = Starlette(
        routes=[
            Route("/", front),
            Route("/play", play),
            Route("/config", config),
            Route("/game", _SOCKET_ONLY, methods=["GET"]),
            Route("/healthz", PlainTextResponse("ok\n"), methods=["GET"]),
            Route("/readyz", readiness),
            Route("/metrics", scrape),
            Route("/favicon.ico", Response(status_code=204), methods=["GET"]),
            *file_routes(lambda game_id: game.setup if (game := rooms.games.get(game_id)) else None),
            *apis,
            *([own_files(folder)] if folder else []),
        ],
        exception_handlers={Exception: failed},
    )
    # Its redirects are absolute, and behind a proxy they would name the wrong host.
    app.router.redirect_slashes = False
    return Edge(app, settings, budgets)
