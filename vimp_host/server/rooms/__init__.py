"""Rooms in real time: the registry, each live room and its clients, and the timer that wakes them."""

from vimp_host.room.checkpoint import VERSION as CHECKPOINT_VERSION

from .listing import Listing
from .live import LiveRoom
from .plan import RoomPlan
from .registry import Registry, ServerBusy
from .unloaded import UnloadedStates

__all__ = [
    "CHECKPOINT_VERSION",
    "Listing",
    "LiveRoom",
    "Registry",
    "RoomPlan",
    "ServerBusy",
    "UnloadedStates",
]
