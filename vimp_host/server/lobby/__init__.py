"""What players use around the rooms: identity, profiles, results, leaderboards and the JSON API."""

from .identity import TokenRefused
from .lobby import Lobby
from .settings import LobbySettings

__all__ = ["Lobby", "LobbySettings", "TokenRefused"]
