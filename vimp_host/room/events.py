"""Everything that passes between a room and its driver.

Events are plain data, so a checkpoint and the events after it, each with its clock reading, repeat a match.
A connection is a number that the driver picks and never reuses. A seat is a number that the room gives a
player and never reuses, unlike their game id.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from vimp_host.game.info import Entry, GameInfo
from vimp_host.wire.codes import ClientPort, CloseCode
from vimp_host.wire.inputs import KEYS_PORT, Input, parse_input
from vimp_host.wire.messages import Message


@dataclass(frozen=True)
class RoomSpec:
    """What a room is opened with, besides its game's config."""

    options: dict[str, Any] = field(default_factory=dict)
    """As submitted: what is left out gets its default."""
    bots: int | None = None
    """In place of `scripted.count`."""
    expansions: Sequence[str] = ()
    speed: str = "medium"
    hosted: bool = False
    """Whether a player runs it: `creator`'s account if that comes, else the first to join."""
    creator: str | None = None
    guests: bool = True
    """Whether players type a name. If not, `Identify` must bring one."""
    epoch: int = 0
    """How many times it has moved to another process."""


PLAY_PORTS = (
    ClientPort.KEYS_DATA,
    ClientPort.CHAT_DATA,
    ClientPort.VOTE_DATA,
    ClientPort.ROOM_REQUEST,
    ClientPort.ACTION,
)
"""What a player may send, again and again, once the handshake is done."""


class Connect(NamedTuple):
    conn: int
    sync: bool = False
    """Whether it speaks `vimp.sync`."""


class Identify(NamedTuple):
    """Who a connection is. It comes before that connection's auth reply, from which the token is removed."""

    conn: int
    account: str | None
    name: str | None = None
    rank: int = 0
    state: Any = None
    color: str | None = None
    """Their favourite, as six hex digits."""
    seat: int | None = None
    """The seat that they have shown the key of, as a reloaded page does."""


class Receive(NamedTuple):
    """A client's message, other than a key or pointer input."""

    conn: int
    port: int
    payload: Any


def message_event(conn: int, port: int, payload: object) -> Input | Receive:
    """The event for a message that `parse_message` has read."""
    return (port == KEYS_PORT and parse_input(conn, payload)) or Receive(conn, port, payload)


class Release(NamedTuple):
    """Some of a connection's input was dropped, so none of its keys may stay down."""

    conn: int


class Disconnect(NamedTuple):
    """A clean close is a leave; after any other the seat is kept for `timers.resumeGrace`."""

    conn: int
    clean: bool = True


class Resume(NamedTuple):
    """A new connection, with no `Connect`, has proved that it owns a seat. The room answers on port 20."""

    conn: int
    seat: int
    heard: int | None = None
    """How many chat lines reached the client, if it counts them."""
    sync: bool = False


class Announce(NamedTuple):
    text: str


class Kick(NamedTuple):
    seat: int
    code: int = CloseCode.KICKED


class Mute(NamedTuple):
    seat: int
    muted: bool = True


class MuteNewcomer(NamedTuple):
    """Follows a muted player's auth reply or `Resume`, so that they have no moment in which to speak."""

    conn: int


class Restart(NamedTuple):
    """Starts a new round now, which makes a checkpoint."""


class Interrupt(NamedTuple):
    """Ends the match now, with results that move no rating, because its server is stopping."""


class Shut(NamedTuple):
    """Saves every profile, closes every connection with `code` and frees the world."""

    code: int = CloseCode.ROOM_CLOSED


ClientEvent = Connect | Identify | Receive | Input | Release | Disconnect | Resume
RoomEvent = ClientEvent | Announce | Kick | Mute | MuteNewcomer | Restart | Interrupt | Shut


class Seated(NamedTuple):
    """A player has finished the handshake for the first time, or has resumed."""

    conn: int
    seat: int
    id: int
    resumed: bool


class Left(NamedTuple):
    seat: int


class Earned(NamedTuple):
    """A profile to store. `points` is the change in rank since the last one; `state` is None if unchanged."""

    account: str
    name: str
    points: int
    state: Any


class Upset(StrEnum):
    """Why a match was no fair contest, in words for its players."""

    EARLY = "it was cut short within a minute"
    BY_HOST = "the room's host cut it short"
    REMOVAL = "the room's host removed a player"
    SHUTDOWN = "the server had to stop"


class MatchEnded(NamedTuple):
    """`number` counts the room's matches, and survives a move to another process."""

    number: int
    map: str
    options: dict[str, Any]
    entries: list[Entry]
    """In the order of the results' rows."""
    info: GameInfo
    """The rules by which it was ranked."""
    upset: Upset | None


class Checkpointed(NamedTuple):
    """A round is about to start from `data`. Events that follow belong to that round."""

    data: bytes


class Clamped(NamedTuple):
    """A number did not fit its field. This comes every time; log it once."""

    key: str
    field: str


class Logged(NamedTuple):
    text: str


class Mistaken(NamedTuple):
    """A call by the game did nothing. This comes once in a room for each line of the game."""

    text: str


Notice = Seated | Left | Earned | MatchEnded | Checkpointed | Clamped | Logged | Mistaken


class Outlet(Protocol):
    """Where a room's output goes, besides frames. None of these may block, raise or call back into it."""

    def send(self, conn: int, message: Message) -> None: ...

    def close(self, conn: int, code: CloseCode) -> None:
        """The room has forgotten the connection."""

    def notice(self, notice: Notice) -> None: ...
