"""Rules are tested in a real room."""

from tests.room.conftest import four, table

__all__ = ["four", "table"]
