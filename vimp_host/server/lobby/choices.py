"""A player's preferences, displays and favourite colour, as they are sent, stored and read back."""

from typing import Any

from pydantic import Field

from vimp_host.game.info import GameInfo
from vimp_host.settings.layers import Table

VERSION = 1


class Choices(Table):
    preferences: dict[str, Any] = Field(default={})
    displays: list[str] = Field(default=[], fail_fast=True)
    favorite_color: str | None = None


def stored_choices(info: GameInfo, choices: Choices) -> dict[str, Any]:
    return {
        "version": VERSION,
        "preferences": info.stored_preferences(choices.preferences),
        "displays": info.display_rules.sanitize(choices.displays),
        "favoriteColor": _offered_color(info, choices.favorite_color),
    }


def viewed_choices(info: GameInfo, stored: dict[str, Any] | None) -> dict[str, Any]:
    """Checked again, because the game may have changed since they were stored."""
    stored = stored or {}
    return {
        "preferences": info.viewer_preferences(stored.get("preferences", {})),
        "displays": info.display_rules.sanitize(stored.get("displays", [])),
        "favoriteColor": _offered_color(info, stored.get("favoriteColor")),
    }


def _offered_color(info: GameInfo, color: str | None) -> str | None:
    return color if info.favorite_colors_support and color in info.player_colors else None
