"""`vimp-host serve`."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

if TYPE_CHECKING:
    from vimp_host.server.settings import ServerSettings
    from vimp_host.settings.layers import Layer


def _option(meaning: str, metavar: str, *names: str, panel: str | None = None, **more: Any) -> Any:
    return Option(*names, help=meaning, metavar=metavar, rich_help_panel=panel, show_default=False, **more)


def port_number(text: str) -> int:
    """Some tools write every number with a point."""
    if not (whole := re.fullmatch(r"(\d+)(\.0*)?", str(text).strip())):
        raise BadParameter(f"{text!r} is not a whole number")
    return int(whole[1])


_PUBLIC = "Running in public"
_public, _login = partial(_option, panel=_PUBLIC), partial(_option, panel="Your own login service")

Address = Annotated[
    str | None, _option("Listen here: 127.0.0.1 by default, 0.0.0.0 for everyone.", "ADDRESS")
]
Port = Annotated[
    int | None, _option("$PORT or 3002 by default; 0 picks a free one.", "N", parser=port_number)
]
Map = Annotated[str | None, _option("The first map.", "NAME_OR_FILE", "--map")]
Bots = Annotated[int | None, _option("Bots in each room.", "N")]
ConfigFile = Annotated[Path | None, _option("Game and server settings, in TOML or JSON.", "FILE")]
Assignments = Annotated[
    list[str] | None, _option("One setting, like timers.roundTime=60000.", "KEY=JSON", "--set")
]
Latency = Annotated[float | None, _option("Add this round trip to every game socket.", "MS")]
Jitter = Annotated[float | None, _option("Vary the round trip by up to this much.", "MS")]
Record = Annotated[str | None, _option("Save every match here, for `vimp-host replay`.", "DIR")]
Database = Annotated[
    str | None, _option("A SQLite file or a database URL. By default, in your data folder.", "URL")
]
Page = Annotated[str | None, _option("Serve this folder's page in place of ours.", "DIR")]
AllowOrigin = Annotated[list[str] | None, _option("Let this site's pages connect and use the SDK.", "URL")]


def serve(
    games: Annotated[list[str] | None, Argument(help="Names, files or folders; tanks by default.")] = None,
    host: Address = None,
    port: Port = None,
    map_name: Map = None,
    bots: Bots = None,
    config: ConfigFile = None,
    assignments: Assignments = None,
    latency: Latency = None,
    jitter: Jitter = None,
    record: Record = None,
    database: Database = None,
    page: Page = None,
    workers: Annotated[int | None, _public("Processes, on ports counting up from --port.", "N")] = None,
    agones: Annotated[
        bool, Option("--agones", help="Report to the Agones sidecar in this pod.", rich_help_panel=_PUBLIC)
    ] = False,
    public_url: Annotated[str | None, _public("The address that players use.", "URL")] = None,
    path_prefix: Annotated[str | None, _public("Serve under this path.", "PATH")] = None,
    allow_origin: AllowOrigin = None,
    trust_proxy: Annotated[list[str] | None, _public("Believe its X-Forwarded headers.", "CIDR")] = None,
    tls_cert: Annotated[str | None, _public("Serve HTTPS with this PEM certificate.", "FILE")] = None,
    tls_key: Annotated[str | None, _public("The certificate's private key.", "FILE")] = None,
    admin_token: Annotated[str | None, _public("Turn on /admin. Prefer VIMP_ADMIN_TOKEN.", "TEXT")] = None,
    log_level: Annotated[str | None, _public("debug, info, warning or error.", "LEVEL")] = None,
    log_format: Annotated[str | None, _public("text or json.", "FORMAT")] = None,
    jwks_url: Annotated[str | None, _login("Require tokens signed by these keys.", "URL")] = None,
    jwt_issuer: Annotated[str | None, _login("The issuer that a token must name.", "TEXT")] = None,
    jwt_audience: Annotated[str | None, _login("The audience that a token must name.", "TEXT")] = None,
) -> None:
    """Run games for browsers and bots."""
    from vimp_host.server.games import Recipe, load_games
    from vimp_host.server.host import Host
    from vimp_host.server.process.listener import Server
    from vimp_host.server.process.main import run

    flags = common_flags(host, port, latency, jitter, record, database, page, allow_origin or None) | {
        "workers": workers,
        "agones": agones or None,
        "publicUrl": public_url,
        "pathPrefix": path_prefix,
        "trustedProxies": trust_proxy or None,
        "tlsCert": tls_cert,
        "tlsKey": tls_key,
        "adminToken": admin_token,
        "logLevel": log_level,
        "logFormat": log_format,
        "lobby": _given({"jwksUrl": jwks_url, "jwtIssuer": jwt_issuer, "jwtAudience": jwt_audience}) or None,
    }
    settings = read_settings(config, assignments or (), flags)
    layers = game_layers(config, assignments or ())
    recipes = [Recipe(game, layers, map_name, bots, lobby=settings.lobby) for game in games or ["tanks"]]
    if settings.workers > 1:
        from vimp_host.server.process.workers import supervise

        return supervise(settings, recipes)
    hooks = None
    if settings.agones:
        from vimp_host.server.process.agones import Agones, Sidecar, with_address

        sidecar = Sidecar(os.environ)
        settings, hooks = with_address(settings, *sidecar.address()), Agones(sidecar)
    return run(settings, lambda: Server(Host(settings, load_games(recipes))), hooks)


def common_flags(*values: object) -> dict[str, Any]:
    """Those that `dev` has too."""
    keys = "host", "port", "latency", "jitter", "record", "database", "page", "allowedOrigins"
    return dict(zip(keys, values, strict=True))


def read_settings(config: Path | None, assignments: Sequence[str], flags: dict[str, Any]) -> "ServerSettings":
    """`PORT`, then the file, then our own variables, then the command line."""
    from vimp_host.server.settings import environment_layers, platform_layers, server_settings
    from vimp_host.settings.layers import Layer, file_layer, set_layer

    layers = platform_layers(os.environ) + ([file_layer(config, "server")] if config else [])
    layers += [*environment_layers(os.environ), set_layer(assignments, "server")]
    return server_settings([*layers, Layer("the command line", _given(flags))])


def game_layers(config: Path | None, assignments: Sequence[str]) -> list["Layer"]:
    from vimp_host.settings.layers import file_layer, set_layer

    return [*([file_layer(config)] if config else []), set_layer(assignments)]


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in flags.items() if value is not None}
