"""What outlives a process: profiles, results, leaderboards and bans; and what hosts tell each other.

Each module holds plain functions that take a connection. A `Store` runs them on its own thread:

    profile = await store.read(profiles.load, "tanks", account)
"""

from .worker import Store, StoreUnavailable

__all__ = ["Store", "StoreUnavailable"]
