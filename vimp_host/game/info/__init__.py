"""What a game declares about itself, and the rules that follow from it."""

from .facts import SPEEDS, GameInfo, InfoError, Speed
from .fields import FieldError
from .ranking import Entry, standings
from .ratings import Rating, rating_changes

__all__ = [
    "SPEEDS",
    "Entry",
    "FieldError",
    "GameInfo",
    "InfoError",
    "Rating",
    "Speed",
    "rating_changes",
    "standings",
]
