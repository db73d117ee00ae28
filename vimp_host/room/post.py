"""Messages to players: sent at once, or queued for the next frame as chat and votes are."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from vimp_host.room.events import Outlet
from vimp_host.room.roster import Roster
from vimp_host.room.seat import Seat
from vimp_host.room.text import printable
from vimp_host.wire.codes import ServerPort, chat_line
from vimp_host.wire.messages import Message

_MAX_PUBLIC = 1000


class Post:
    """With `to=None` a message goes to everybody who is ready."""

    def __init__(self, outlet: Outlet, roster: Roster) -> None:
        self._outlet = outlet
        self._roster = roster
        self._public: deque[Message] = deque(maxlen=_MAX_PUBLIC)

    def send(self, port: ServerPort, payload: Any, to: Seat | None = None) -> None:
        self.deliver(Message(port, payload), [to] if to else self._roster.audience)

    def deliver(self, message: Message, seats: Sequence[Seat]) -> None:
        for seat in seats:
            if seat.conn is not None:
                self._outlet.send(seat.conn, message)

    def queue(self, port: ServerPort, payload: Any, to: Seat | None = None) -> None:
        if to is None or not to.is_bot:
            (to.mail if to else self._public).append(Message(port, payload))

    def say(self, text: str, to: Seat | None = None) -> None:
        self.queue(ServerPort.CHAT_DATA, [printable(text)], to)

    def announce(self, code: str, *params: object, to: Seat | None = None) -> None:
        self.queue(ServerPort.CHAT_DATA, chat_line(code, *map(printable, params)), to)

    def flush(self, audience: Sequence[Seat], addressed: Sequence[Seat]) -> None:
        """`addressed` must include all of the audience who have mail."""
        while self._public:
            self.deliver(self._public.popleft(), audience)
        for seat in addressed:
            while seat.mail:
                self.deliver(seat.mail.popleft(), [seat])
