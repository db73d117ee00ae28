"""ACCOLADES_DATA: a game's top ten, and where each player in a room stands."""

import asyncio
import contextlib
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from vimp_host.store import Store, StoreUnavailable, leaderboards
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.messages import Message

if TYPE_CHECKING:
    from vimp_host.server.hosted import HostedRoom

POLL_INTERVAL = 45.0
# A round's end or a burst of joins makes one read, not one a player.
SETTLE_TIME = 0.2
BOARD_LENGTH = 10
PLACE_NAMES = {"daily": "day", "monthly": "month"}

# By period: the top rows, and the rows of the accounts that were asked about.
Boards = dict[str, tuple[list[leaderboards.Row], dict[str, leaderboards.Row]]]


class Accolades:
    """Keeps one room up to date. Its task runs only while people are in the room."""

    def __init__(self, store: Store, room: "HostedRoom") -> None:
        self._store = store
        self._room = room
        self._boards: Boards = {period: ([], {}) for period in leaderboards.PERIODS}
        self._sent: Message | None = None
        self._arrivals: set[int] = set()
        self._stale = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def seated(self, game_id: int) -> None:
        self._arrivals.add(game_id)
        self.refresh()

    def refresh(self) -> None:
        self._stale.set()
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._follow())

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    async def _follow(self) -> None:
        while self._room.machine.roster.people:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(POLL_INTERVAL):
                    await self._stale.wait()
            await asyncio.sleep(SETTLE_TIME)
            self._stale.clear()
            accounts = [seat.account for seat in self._room.machine.roster.people if seat.account]
            with contextlib.suppress(StoreUnavailable):
                self._boards = await self._store.read(_read, self._room.game.id, accounts, time.time())
            self._publish()

    def _publish(self) -> None:
        accounts = {str(seat.id): seat.account for seat in self._room.machine.roster.everybody}
        message = Message(ServerPort.ACCOLADES_DATA, _payload(self._boards, accounts))
        if message != self._sent:
            self._room.broadcast(message)
        else:
            for game_id in self._arrivals:
                self._room.send(game_id, message)
        self._sent = message
        self._arrivals.clear()


def _read(connection: Connection, game: str, accounts: list[str], now: float) -> Boards:
    return {
        period: (
            leaderboards.top(connection, game, period, now, BOARD_LENGTH),
            leaderboards.places(connection, game, period, now, accounts),
        )
        for period in leaderboards.PERIODS
    }


def _payload(boards: Boards, accounts: Mapping[str, str | None]) -> dict[str, Any]:
    def top_place(account: str | None, period: str) -> int | None:
        return next((row["place"] for row in boards[period][0] if row["account"] == account), None)

    return {
        "places": {
            game_id: {name: top_place(account, period) for name, period in PLACE_NAMES.items()}
            for game_id, account in accounts.items()
        },
        "boards": {period: [leaderboards.public(row) for row in top] for period, (top, _) in boards.items()},
        "self": {
            game_id: {period: own.get(account, leaderboards.UNPLACED) for period, (_, own) in boards.items()}
            for game_id, account in accounts.items()
            if account
        },
    }
