"""Refusals that the server's parts share."""

from vimp_host.errors import UserError


class ServerBusy(UserError):
    """This process cannot open a room now. Later, or on another process, it may work."""
