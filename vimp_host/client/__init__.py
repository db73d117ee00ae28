"""A Python client: `connect` to a room, `play` in it with a plain `act(observation)`, or poll it."""

from vimp_host.client.connection import Client, connect
from vimp_host.client.errors import (
    Banned,
    ClientError,
    Disconnected,
    JoinRefused,
    Kicked,
    RoomFull,
    Unreachable,
    WrongVersion,
)
from vimp_host.client.observation import Action, Observation
from vimp_host.client.polling import PollingClient
from vimp_host.client.runner import play

__all__ = [
    "Action",
    "Banned",
    "Client",
    "ClientError",
    "Disconnected",
    "JoinRefused",
    "Kicked",
    "Observation",
    "PollingClient",
    "RoomFull",
    "Unreachable",
    "WrongVersion",
    "connect",
    "play",
]
