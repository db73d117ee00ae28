"""A host for an author: it reloads on save, and shows mistakes instead of stopping."""

from .host import DevHost

__all__ = ["DevHost"]
