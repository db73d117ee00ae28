"""A host as the others know it."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from vimp_host.server.rooms import CHECKPOINT_VERSION, Listing
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.messages import Message


@dataclass(frozen=True)
class Peer:
    id: str
    url: str
    beside: bool
    """It listens as we do but for the port, so whatever name led a player to us leads to it too."""
    games: dict[str, str]
    """The fingerprint of each."""
    takes_rooms: bool
    burden: float
    rooms: Sequence[Listing] = ()
    takes_players: bool = False
    """Whether it would take a room with players, if need be in place of an empty one."""
    takes_orders: bool = True
    """A host of 0.1 does not."""
    checkpoint_version: int = CHECKPOINT_VERSION
    """The newest that it can open a room from."""

    def address(self, hostname: str | None) -> str:
        """For a player who came to us by `hostname`. It has no slash at the end."""
        if not (self.beside and hostname):
            return self.url
        parts = urlsplit(self.url)
        return parts._replace(netloc=f"{hostname}:{parts.port}").geturl()

    def redirect(self, room: str, hostname: str | None) -> Message:
        """Tells a client to connect to a room there."""
        url = f"ws{self.address(hostname).removeprefix('http')}/game?room={quote(room)}"
        return Message(ServerPort.ROOM_DATA, {"moved": url})
