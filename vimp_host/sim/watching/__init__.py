"""Shows a recording to a browser."""

from .film import Film, open_film
from .watcher import Watcher

__all__ = ["Film", "Watcher", "open_film"]
