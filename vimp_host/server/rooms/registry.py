"""The rooms of one process, by id: which there are, and whether there may be more."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from vimp_host.errors import UserError
from vimp_host.server import collector
from vimp_host.server.games import ServedGame
from vimp_host.server.metrics import Metrics
from vimp_host.server.net.budgets import Budget
from vimp_host.server.net.link import Link
from vimp_host.server.net.opening import ConnectRequest
from vimp_host.server.settings import ServerSettings
from vimp_host.wire.codes import CloseCode

from .capacity import Capacity
from .live import Authenticate, LiveRoom
from .overhead import Overhead
from .plan import RoomPlan

log = logging.getLogger(__name__)


class ServerBusy(UserError):
    """This process cannot open a room now. Later, or on another process, it may work."""


class Registry(Mapping[str, LiveRoom]):
    def __init__(
        self,
        settings: ServerSettings,
        games: dict[str, ServedGame],
        metrics: Metrics,
        make_room: Callable[[Callable[[LiveRoom], None], ServedGame, RoomPlan], LiveRoom],
        on_close: Callable[[LiveRoom], None],
        overhead: Overhead,
        now: Callable[[], float],
    ) -> None:
        self.games = games
        self.draining = False
        self._limits, self._guests = settings.limits, settings.lobby.guests
        self._metrics, self._make_room, self._on_close = metrics, make_room, on_close
        self._rooms: dict[str, LiveRoom] = {}
        self._overhead = overhead
        self.capacity = Capacity(self._limits, self._rooms.values(), overhead, now)
        self._sweep: asyncio.TimerHandle | None = None
        self._was_overloaded = False

    def __getitem__(self, room_id: str) -> LiveRoom:
        return self._rooms[room_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rooms)

    def __len__(self) -> int:
        return len(self._rooms)

    def find(self, room_id: str) -> LiveRoom | None:
        """By its id here, or by its address."""
        room = self.get(room_id) or self.get(room_id.partition(".")[0])
        return room if room and room_id in (room.id, room.plan.address) else None

    @property
    def client_count(self) -> int:
        return sum(len(room.clients) for room in self.values())

    @property
    def handshake_count(self) -> int:
        return self.client_count - sum(room.player_count for room in self.values())

    @property
    def load(self) -> float:
        return self.capacity.load

    def busy(self, asker: Budget | None = None, *, leaving: int = 0) -> str | None:
        """Why no room can be added now, if that is so, even with `leaving` rooms fewer."""
        if self.draining:
            return "The server is shutting down."
        if len(self) - leaving >= self._limits.rooms:
            return f"The server is full: it holds {self._limits.rooms} rooms."
        return self.capacity.overload(asker)

    def add(self, plan: RoomPlan, asker: Budget | None = None) -> LiveRoom:
        """Opens a room, if the limits allow."""
        if reason := self.busy(asker):
            self._metrics.refusals.labels("new_room").inc()
            raise ServerBusy(reason)
        return self.open(plan)

    def open(self, plan: RoomPlan, checkpoint: bytes | None = None) -> LiveRoom:
        if not (game := self.games.get(plan.game)):
            raise UserError(f"There is no game {plan.game!r} here.")
        plan = replace(plan, spec=replace(plan.spec, guests=self._guests))
        collector.put_off()
        room = self._make_room(self._forget, game, plan)
        if not room.open(checkpoint):
            raise ServerBusy(f"{game.id} stopped because of an error as the room opened.")
        self._rooms[room.id] = room
        log.debug("room opened", extra={"room": room.label, "game": game.id})
        if not room.default:
            self._keep_sweeping()
        return room

    def open_defaults(self) -> None:
        for game_id in [game_id for game_id in self.games if game_id not in self]:
            with contextlib.suppress(ServerBusy):  # The crash is logged, and the next player tries again.
                self.open(RoomPlan(game_id, game_id))

    def connect(self, room_id: str, link: Link, request: ConnectRequest, authenticate: Authenticate) -> bool:
        """False if the room is not here. A default room that has closed is opened again."""
        room = self.find(room_id)
        if not room and (room_id not in self.games or self.draining):
            return False
        self._keep_sweeping()
        (room or self.open(RoomPlan(room_id, room_id))).connect(link, request, authenticate)
        return True

    def reload(self, game_id: str) -> ServedGame:
        """New rooms get the game as its files are now. If they are broken, the last good version stays."""
        game = self.games[game_id] = self.games[game_id].reloaded()
        room = self.get(game_id)
        if room and room.vacant and not self.draining:
            room.shut(CloseCode.ROOM_CLOSED)
            self.open_defaults()
        return game

    def close(self) -> None:
        self.draining = True
        for room in list(self.values()):
            room.shut(CloseCode.GOING_AWAY)
        if self._sweep:
            self._sweep.cancel()

    def _forget(self, room: LiveRoom) -> None:
        del self._rooms[room.id]
        self._on_close(room)

    def _keep_sweeping(self) -> None:
        if not self._sweep:
            self._sweep = asyncio.get_running_loop().call_later(1, self._each_second)

    def _each_second(self) -> None:
        """Stops by itself when there is nothing to watch, so that an idle server never wakes."""
        self._sweep = None
        if not all(room.default and room.vacant for room in self.values()):
            self._keep_sweeping()
        for room in list(self.values()):
            room.each_second()
        self._overhead.sample()
        overload = self.capacity.overload()
        if overload and not self._was_overloaded:
            log.warning("refusing new rooms", extra={"reason": overload})
        self._was_overloaded = bool(overload)
