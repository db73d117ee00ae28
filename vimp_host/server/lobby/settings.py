"""The operator's `[server.lobby]` table."""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from vimp_host.game.info import InfoError
from vimp_host.game.setup import Setup
from vimp_host.settings.layers import Table

OptionalText = Annotated[str | None, Field(min_length=1)]


class LobbySettings(Table):
    jwks_url: str | None = None
    jwt_issuer: OptionalText = None
    jwt_audience: OptionalText = None
    jwt_nick_claim: OptionalText = None
    login_url: str | None = None
    rooms_per_minute: Annotated[int, Field(ge=0)] = 30
    requests_per_minute: Annotated[int, Field(ge=1)] = 600
    info: dict[str, dict[str, Any]] = Field(default={})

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
