"""ACCOLADES_DATA: a game's top ten, and where each player in a room stands."""

import asyncio
import contextlib
import math
import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from vimp_host.game.room import CROWD
from vimp_host.server.rooms import LiveRoom
from vimp_host.store import Store, StoreUnavailable, leaderboards
from vimp_host.store.places import Places
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.messages import Message

POLL_INTERVAL = 45.0
# The delays let one read serve a burst of joins, or all the tallies of a busy room.
AFTER_ARRIVAL, AFTER_CHANGE = 0.2, 2.0
BOARD_LENGTH = 10
PLACE_NAMES = {"daily": "day", "monthly": "month"}

# By period: the top rows, and the rows of the accounts that were asked about.
Boards = dict[str, tuple[list[leaderboards.Row], dict[str, leaderboards.Row]]]


class Accolades:
    """Keeps one room up to date. It polls only while people are in the room.

    In a crowd each player is told only their own standing, and between polls only changed ones are read.
    """

    def __init__(self, store: Store, places: Places, room: LiveRoom) -> None:
        self._store, self._places = store, places
        self._room = room
        self._boards: Boards = {period: ([], {}) for period in leaderboards.PERIODS}
        self._sent: dict[int, object] = {}
        """By game id."""
        self._earners: set[str] = set()
        self._all_read_at = -math.inf
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0
        self._reads: set[asyncio.Task[None]] = set()

    def seated(self, game_id: int) -> None:
        self._sent.pop(game_id, None)
        self._read_within(AFTER_CHANGE if len(self._room.clients) > CROWD else AFTER_ARRIVAL)

    def changed(self, earner: str | None = None) -> None:
        if earner:
            self._earners.add(earner)
        self._read_within(AFTER_CHANGE)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        for read in self._reads:
            read.cancel()

    def _read_within(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if self._timer and self._due <= loop.time() + seconds:
            return
        if self._timer:
            self._timer.cancel()
        self._due, self._timer = loop.time() + seconds, loop.call_later(seconds, self._start_reading)

    def _start_reading(self) -> None:
        self._timer = None
        if not self._room.asleep:
            self._reads.add(read := asyncio.create_task(self._refresh()))
            read.add_done_callback(self._reads.discard)
            self._read_within(POLL_INTERVAL)

    async def _refresh(self) -> None:
        people, game, now = self._room.summary().people, self._room.game.id, time.monotonic()
        asked = accounts = {seat.account for seat in people if seat.account}
        if len(people) > CROWD and now - self._all_read_at < POLL_INTERVAL:
            asked = accounts - (self._boards["all"][1].keys() - self._earners)
        else:
            self._all_read_at = now
        self._earners = set()
        with contextlib.suppress(StoreUnavailable):
            # In this order, whoever is on a board has a place of their own too.
            tops = await self._store.read(_tops, game, time.time())
            found = await self._places.of(game, leaderboards.PERIODS, list(asked))
            present = {seat.account for seat in self._room.summary().people}
            for period, (_, known) in self._boards.items():
                own = {account: row for account, row in (known | found[period]).items() if account in present}
                self._boards[period] = tops[period], own
        self._publish()

    def _publish(self) -> None:
        summary = self._room.summary()
        accounts = {str(seat.id): seat.account for seat in summary.people + summary.bots}
        whole = Message(ServerPort.ACCOLADES_DATA, payload := _payload(self._boards, accounts))
        ids = [seat.id for seat in summary.people]
        messages = _for_a_crowd(payload, ids) if len(ids) > CROWD else dict.fromkeys(ids, whole)
        self._room.send_each({id: it for id, it in messages.items() if it.payload != self._sent.get(id)})
        self._sent = {id: message.payload for id, message in messages.items()}


def _for_a_crowd(payload: dict[str, Any], ids: list[int]) -> dict[int, Message]:
    """None of them grows with the room."""
    placed = {game_id: places for game_id, places in payload["places"].items() if any(places.values())}

    def message(game_id: str) -> Message:
        own = {game_id: payload["self"][game_id]} if game_id in payload["self"] else {}
        return Message(ServerPort.ACCOLADES_DATA, payload | {"places": placed, "self": own})

    return {id: message(str(id)) for id in ids}


def _tops(connection: Connection, game: str, now: float) -> dict[str, list[leaderboards.Row]]:
    return {it: leaderboards.top(connection, game, it, now, BOARD_LENGTH) for it in leaderboards.PERIODS}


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
