"""Messages to players: sent at once, or queued for the next frame as chat and votes are."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from vimp_host.native.basics import having
from vimp_host.room.members.roster import Roster
from vimp_host.room.members.seat import Seat
from vimp_host.room.text import printable
from vimp_host.wire.codes import ServerPort, chat_line
from vimp_host.wire.fields import TEXT_LENGTH
from vimp_host.wire.messages import Message

_MAX_PUBLIC = 1000


class Outbox:
    """With `to=None` a message goes to everybody who is ready."""

    def __init__(self, send: Callable[[int, Message], None], roster: Roster) -> None:
        self._send = send
        self._roster = roster
        self._public: deque[Message] = deque(maxlen=_MAX_PUBLIC)
        self.listener: Callable[[ServerPort, Any, Seat | None], None] | None = None
        """Hears whatever is given to `send` or `queue`."""

    def send(self, port: ServerPort, payload: Any, to: Seat | None = None) -> None:
        if self.listener:
            self.listener(port, payload, to)
        self.deliver(Message(port, payload), [to] if to else self._roster.audience)

    def deliver(self, message: Message, seats: Iterable[Seat]) -> None:
        for seat in seats:
            if (conn := seat.channel.conn) is not None:
                self._send(conn, message)

    def queue(self, port: ServerPort, payload: Any, to: Seat | None = None) -> None:
        if self.listener:
            self.listener(port, payload, to)
        if to is None or not to.is_bot:
            (to.channel.queue if to else self._public).append(Message(port, payload))

    def say(self, text: str, to: Seat | None = None) -> None:
        self.queue(ServerPort.CHAT_DATA, [printable(text)], to)

    def announce(self, code: str, *params: object, to: Seat | None = None) -> None:
        self.queue(ServerPort.CHAT_DATA, chat_line(code, *map(printable, params)), to)

    def refuse(self, seat: Seat, action: str, reason: object) -> None:
        """Tells them why not, if `reason` is text."""
        if isinstance(reason, str) and reason and seat.channel.extended:
            told = {"action": printable(action[:TEXT_LENGTH]), "reason": printable(reason[: 5 * TEXT_LENGTH])}
            self.send(ServerPort.REFUSAL, told, seat)

    def catch_up(self, seat: Seat) -> None:
        """Sends their own queue now. On their return, that puts what they missed before anything newer."""
        while seat.channel.queue:
            self._deliver_queued(seat.channel.queue.popleft(), [seat])

    def flush(self, audience: Sequence[Seat]) -> None:
        """Chat waits in the queue of somebody whose connection is lost, or who is reloading."""
        while self._public:
            message = self._public.popleft()
            self._deliver_queued(message, audience)
            if message.port == ServerPort.CHAT_DATA:
                for seat in self._roster.people:
                    if seat.channel.conn is None or seat.channel.returning:
                        seat.channel.queue.append(message)
        for seat in having(audience, "channel.queue"):
            self.catch_up(seat)

    def _deliver_queued(self, message: Message, seats: Sequence[Seat]) -> None:
        self.deliver(message, seats)
        if message.port == ServerPort.CHAT_DATA:
            for seat in seats:
                seat.channel.chat.append(message)
                seat.channel.chat_count += 1
