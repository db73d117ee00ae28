"""A Python client for bots: `connect` to a room, or `play` in it with a plain `act(observation)`."""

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
    "RoomFull",
    "Unreachable",
    "WrongVersion",
    "connect",
    "play",
]
