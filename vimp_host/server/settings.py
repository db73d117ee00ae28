"""The `[server]` table: how the process listens, and its limits. Durations are in milliseconds."""

import ipaddress
import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import Field, field_validator, model_validator
from pydantic.alias_generators import to_camel

from vimp_host.game.info import InfoError
from vimp_host.game.setup import Setup
from vimp_host.settings.layers import Layer, Table, Whole, refusal, resolve

Count = Annotated[Whole, Field(ge=1, le=2**31)]
Duration = Annotated[Whole, Field(ge=0, le=2**31)]
Delay = Annotated[float, Field(ge=0, le=10_000)]
OptionalText = Annotated[str | None, Field(min_length=1)]

_SITE = r"https?://[^/\s?#]+"
# Box2D holds 128 worlds a process, and each room has one.
_MOST_ROOMS = 120
# A process there holds 500 sockets. With these limits it can tell the next client why it is refused.
_MOST_ON_WINDOWS = {"connections": 300, "handshakes": 200, "http_connections": 190}
# Kubernetes and Docker set NAME_PORT to this for a service called NAME, such as one called "vimp".
_SERVICE_LINK = re.compile(r"(tcp|udp|sctp)://")
# However few sockets there are, one address may have enough for a class.
_CLASS = 64
_PRIVATE = (".py", ".toml", ".pem", ".key", ".db", ".sqlite", ".sqlite3")
_OUR_PATHS = ("games", "web")


def _networks(texts: list[str], what: str) -> list[str]:
    for text in texts:
        try:
            ipaddress.ip_network(text, strict=False)
        except ValueError:
            raise ValueError(f"has {text!r}, but {what} is like 127.0.0.1 or 10.0.0.0/8") from None
    return texts


class Limits(Table):
    message_bytes: Count = 64 * 1024
    messages_per_second: Count = 300
    bytes_per_second: Count = 256 * 1024
    connections_per_minute: Count = 300
    connections: Count = 3000
    connections_per_address: Count = 300
    address_load: Annotated[float, Field(gt=0, le=1)] = 0.15
    address_burst_time: Count = 4000
    handshakes: Count = 1000
    handshake_time: Count = 120_000
    form_attempts: Count = 20
    resume_time: Count = 5000
    backlog_bytes: Count = 1024 * 1024
    stall_time: Count = 30_000
    close_time: Count = 1000
    rooms: Annotated[Whole, Field(ge=1, le=_MOST_ROOMS)] = 100
    empty_room_time: Duration = 120_000
    catch_up_time: Annotated[Whole, Field(ge=100, le=10_000)] = 250
    load: Annotated[float, Field(gt=0, le=1)] = 0.75
    slow_room_time: Count = 10_000
    http_connections: Count = 1000
    fetches_per_minute: Count = 600
    request_time: Count = 10_000
    response_time: Count = 300_000
    body_bytes: Count = 64 * 1024
    drain_time: Duration = 25_000
    hand_over_time: Count = 8000
    hang_time: Annotated[Whole, Field(ge=1000, le=2**31)] = 10_000
    shutdown_hook_time: Duration = 2000

    @property
    def sockets_of_an_address(self) -> int:
        """Whoever has raised the rate, for a crowd of bots say, means them to stay connected too."""
        if "connections_per_address" in self.model_fields_set:
            return self.connections_per_address
        usual = max(self.connections_per_address, self.connections_per_minute)
        return min(usual, max(_CLASS, self.connections * 3 // 4))


class LobbySettings(Table):
    jwks_url: str | None = None
    jwt_issuer: OptionalText = None
    jwt_audience: OptionalText = None
    jwt_nick_claim: OptionalText = None
    login_url: str | None = None
    rooms_per_minute: Annotated[Whole, Field(ge=0)] = 30
    rooms_per_address: Count = 30
    preference_bytes_per_hour: Annotated[Whole, Field(ge=32 * 1024)] = 1024 * 1024
    requests_per_minute: Annotated[Whole, Field(ge=1)] = 600
    rate_private_rooms: bool = False
    rate_cut_matches: bool = False
    info: dict[str, dict[str, Any]] = Field(default={})

    @property
    def guests(self) -> bool:
        return self.jwks_url is None

    @property
    def rooms_of_an_address(self) -> int:
        is_given = "rooms_per_address" in self.model_fields_set
        return self.rooms_per_address if is_given else max(self.rooms_per_address, self.rooms_per_minute)

    @field_validator("jwks_url", "login_url")
    @classmethod
    def _is_a_web_address(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("https://", "http://")):
            raise ValueError("must start with https:// or http://")
        return url

    @model_validator(mode="after")
    def _login_is_complete(self) -> Self:
        # Without issuer and audience, a token made for any other service would do.
        if len({value is None for value in (self.jwks_url, self.jwt_issuer, self.jwt_audience)}) > 1:
            raise ValueError("needs all of jwksUrl, jwtIssuer and jwtAudience, or none of them")
        return self

    def tuned(self, setup: Setup) -> Setup:
        """A game's setup with the operator's values over its info."""
        game = setup.plugin.id
        if game not in self.info:
            return setup
        try:
            return replace(setup, info=setup.info.overridden(self.info[game]))
        except InfoError as error:
            raise InfoError(f"server.lobby.info.{game}: {error}") from None


class ServerSettings(Table):
    host: str = "127.0.0.1"
    port: Annotated[Whole, Field(ge=0, le=65535)] = 3002
    workers: Annotated[Whole, Field(ge=1, le=256)] = 1
    agones: bool = False
    public_url: str | None = None
    path_prefix: str = ""
    allowed_origins: list[str] = Field(default_factory=list)
    page: OptionalText = None
    trusted_proxies: list[str] = Field(default_factory=list)
    exempt_addresses: list[str] = Field(default_factory=list)
    tls_cert: str | None = None
    tls_key: str | None = None
    database: str | None = Field(default=None, repr=False)
    admin_token: str | None = Field(default=None, repr=False)
    record: str | None = None
    crashes: str | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"
    loop: Literal["auto", "asyncio"] = "auto"
    latency: Delay = 0
    jitter: Delay = 0
    limits: Limits = Limits()
    lobby: LobbySettings = LobbySettings()

    @property
    def scheme(self) -> str:
        return "https" if self.tls_cert else "http"

    @field_validator("public_url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(rf"{_SITE}[^\s?#]*", url):
            raise ValueError("must be an address like https://play.example.com/arena")
        return url.rstrip("/") if url else None

    @field_validator("path_prefix")
    @classmethod
    def _check_prefix(cls, prefix: str) -> str:
        parts = [part for part in prefix.split("/") if part]
        if not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in parts):
            raise ValueError("must be a plain path like /arena")
        return "".join(f"/{part}" for part in parts)

    @field_validator("allowed_origins")
    @classmethod
    def _check_origins(cls, origins: list[str]) -> list[str]:
        for origin in origins:
            if not re.fullmatch(rf"\*|{_SITE}/?", origin, re.IGNORECASE):
                raise ValueError(f"has {origin!r}, but an origin is like https://example.com, or * for any")
        return origins

    @field_validator("trusted_proxies")
    @classmethod
    def _check_proxies(cls, proxies: list[str]) -> list[str]:
        return _networks(proxies, "a proxy")

    @field_validator("exempt_addresses")
    @classmethod
    def _check_addresses(cls, addresses: list[str]) -> list[str]:
        return _networks(addresses, "an address")


def server_settings(layers: Sequence[Layer]) -> ServerSettings:
    settings = resolve(ServerSettings, layers)
    if settings.tls_key and not settings.tls_cert:
        raise refusal(layers, ["tlsKey"], "needs tlsCert (--tls-cert) too")
    if settings.agones and settings.workers > 1:
        raise refusal(layers, ["workers"], "must be 1 with Agones; give the Fleet more replicas instead")
    if settings.page and (problem := _page_problem(Path(settings.page))):
        raise refusal(layers, ["page"], problem)
    # Checked here because a validator's message would quote the secret.
    if settings.admin_token and not re.fullmatch(r"[!-~]+", settings.admin_token):
        raise refusal(layers, ["adminToken"], "must be printable ASCII with no spaces")
    if sys.platform == "win32":
        lowered = {name: min(most, getattr(settings.limits, name)) for name, most in _MOST_ON_WINDOWS.items()}
        settings = settings.model_copy(update={"limits": settings.limits.model_copy(update=lowered)})
    return settings


def _page_problem(folder: Path) -> str | None:
    if not any((folder / name).is_file() for name in ("index.html", "play.html")):
        return f"must be a folder that has an index.html or a play.html, and {folder} is not"
    files = sorted(folder.iterdir())
    if private := next((file for file in files if file.suffix.lower() in _PRIVATE), None):
        return f"would publish {private}; give the page a folder of its own"
    if hidden := next((name for name in _OUR_PATHS if (folder / name).exists()), None):
        return f"has {folder / hidden}, but /{hidden} is the server's own path; rename it"
    return None


def platform_layers(environment: Mapping[str, str]) -> list[Layer]:
    """`PORT`, as hosting platforms set it."""
    text = _variable(environment, "PORT")
    return [Layer("PORT", {"port": _read_variable(text, int)})] if text else []


def environment_layers(
    environment: Mapping[str, str], model: type[Table] = ServerSettings, prefix: str = "VIMP"
) -> list[Layer]:
    """A layer for each variable that is set: `VIMP_PORT`, `VIMP_LIMITS_ROOMS` and so on."""
    layers = []
    for name, field in model.model_fields.items():
        variable, key, kind = f"{prefix}_{name.upper()}", to_camel(name), field.annotation
        if isinstance(kind, type) and issubclass(kind, Table):
            inner = environment_layers(environment, kind, variable)
            layers += [Layer(layer.source, {key: layer.values}) for layer in inner]
        elif text := _variable(environment, variable):
            layers.append(Layer(variable, {key: _read_variable(text, kind)}))
    return layers


def _variable(environment: Mapping[str, str], name: str) -> str:
    text = environment.get(name, "")
    return "" if name.endswith("PORT") and _SERVICE_LINK.match(text) else text


def _read_variable(text: str, kind: Any) -> Any:
    if get_origin(kind) is list:
        return text.replace(",", " ").split()
    if kind is str or (get_origin(kind) is not dict and str in get_args(kind)):
        return text
    try:
        return json.loads(text)
    except ValueError:
        return text
