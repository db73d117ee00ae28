"""The browser client, the SDK, each game's assets and an author's own pages, over HTTP."""

import mimetypes
import stat
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Protocol

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.staticfiles import StaticFiles

WEB = Path(__file__).resolve().parents[2] / "web"

# Files keep their names from one release to the next, so a browser must ask whether its copy is current.
_REVALIDATE = {"Cache-Control": "no-cache"}
_SMALL = 128 * 1024
_SDK = "export * from '../web/sdk/vimp.js';\n"
# An author's page may have inline scripts, and load an engine from another site.
_OWN_PAGES_POLICY = {"Content-Security-Policy": "object-src 'none'"}

Endpoint = Callable[[Request], Awaitable[Response]]

# Windows may have another type on record, and a browser uses no file that has the wrong one.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")
mimetypes.add_type("image/svg+xml", ".svg")


class GameFiles(Protocol):
    @property
    def assets(self) -> Path | None: ...
    @property
    def images(self) -> Mapping[str, Path]: ...
    @property
    def move_script(self) -> str | None: ...


def page(path: str, file: str) -> Route:
    """A route for one HTML file of the browser client."""

    async def endpoint(request: Request) -> Response:
        return _from_folder(WEB, file, request)

    return Route(path, endpoint)


def own_page(folder: Path, names: list[str], suffix: Callable[[], str], otherwise: Endpoint) -> Endpoint:
    """The first of those files that an author's folder has."""

    async def endpoint(request: Request) -> Response:
        name = next((name for name in names if (folder / name).is_file()), None)
        if not name:
            return await otherwise(request)
        return HTMLResponse((folder / name).read_bytes() + suffix().encode(), headers=_OWN_PAGES_POLICY)

    return endpoint


def own_files(folder: Path) -> Route:
    """It takes every path, so it must be the last route."""

    async def endpoint(request: Request) -> Response:
        response = _from_folder(folder, request.path_params["path"], request)
        response.headers.update(_OWN_PAGES_POLICY)
        return response

    return _file_route("/{path:path}", endpoint)


def file_routes(find_game: Callable[[str], GameFiles | None]) -> list[BaseRoute]:
    async def web_file(request: Request) -> Response:
        return _from_folder(WEB, request.path_params["path"], request)

    async def sdk(request: Request) -> Response:
        return Response(_SDK, media_type="text/javascript", headers=_REVALIDATE)

    async def sdk_types(request: Request) -> Response:
        return Response((WEB / "sdk/types.d.ts").read_bytes(), media_type="text/plain")

    async def game_file(request: Request) -> Response:
        path = request.path_params["path"]
        if not (setup := find_game(request.path_params["game"])) or not setup.assets:
            raise HTTPException(404)
        if path == "move.js" and (script := setup.move_script):
            return Response(script, media_type="text/javascript", headers=_REVALIDATE)
        image = setup.images.get(path.removeprefix("img/")) if path.startswith("img/") else None
        if image and image.is_file():
            return _conditional(FileResponse(image, stat_result=image.stat()), request)
        return _from_folder(setup.assets, path, request)

    return [
        _file_route("/web/{path:path}", web_file),
        _file_route("/sdk/vimp.js", sdk),
        _file_route("/sdk/vimp.d.ts", sdk_types),
        _file_route("/games/{game}/{path:path}", game_file),
    ]


def _file_route(path: str, serve: Endpoint) -> Route:
    """The edge charges less for a request that is marked so."""

    async def endpoint(request: Request) -> Response:
        request.state.is_file = True
        return await serve(request)

    return Route(path, endpoint)


def _from_folder(folder: Path, path: str, request: Request) -> Response:
    """Serves nothing hidden, and nothing outside `folder`, even through a link."""
    if "\\" in path or any(not part or part.startswith(".") for part in path.split("/")):
        raise HTTPException(404)
    files = StaticFiles(directory=folder, check_dir=False)
    try:
        file, status = files.lookup_path(path)
        if not (status and stat.S_ISREG(status.st_mode)):
            raise HTTPException(404)
        response = files.file_response(file, status, request.scope)
        response.headers.update(_REVALIDATE)
        return _whole_if_small(response, request)
    except (OSError, ValueError):  # The second is for a NUL.
        raise HTTPException(404) from None


def _whole_if_small(response: Response, request: Request) -> Response:
    """Reading through threads costs several times as much, and a class fetches thousands of small files."""
    if not isinstance(response, FileResponse) or request.method != "GET" or "range" in request.headers:
        return response
    if int(response.headers["content-length"]) > _SMALL:
        return response
    del response.headers["content-length"]  # It may be being edited.
    return Response(Path(response.path).read_bytes(), headers=response.headers)


def _conditional(response: FileResponse, request: Request) -> Response:
    response.headers.update(_REVALIDATE)
    unchanged = request.headers.get("if-none-match") == response.headers["etag"]
    return Response(status_code=304, headers=_REVALIDATE) if unchanged else _whole_if_small(response, request)
