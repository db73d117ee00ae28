"""The composition root: builds the parts of one process, and starts and closes them in order."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from starlette.routing import Route

from vimp_host.room.events import Notice
from vimp_host.server.authenticator import Authenticator
from vimp_host.server.banlist import BanList
from vimp_host.server.cluster.directory import Directory
from vimp_host.server.cluster.orders import Orders, is_order
from vimp_host.server.cluster.redirect import Redirector
from vimp_host.server.cluster.transfers import Transfers
from vimp_host.server.games import ServedGame
from vimp_host.server.gate import Gate
from vimp_host.server.gauges import Gauges
from vimp_host.server.http.admin import Admin
from vimp_host.server.http.app import build_app
from vimp_host.server.lobby.api import Api
from vimp_host.server.lobby.lobby import Lobby
from vimp_host.server.lobby.quota import RoomQuota
from vimp_host.server.metrics import Metrics
from vimp_host.server.moderation.local import LocalModerator
from vimp_host.server.moderation.moderator import Moderator
from vimp_host.server.moderation.visitors import Visitors
from vimp_host.server.net.budgets import Budgets
from vimp_host.server.net.descriptors import descriptor_limit, fitted
from vimp_host.server.net.link import Link
from vimp_host.server.net.opening import ConnectRequest
from vimp_host.server.rooms import LiveRoom, Registry, ServerBusy
from vimp_host.server.rooms.overhead import Overhead
from vimp_host.server.rooms.ticker import Ticker
from vimp_host.server.settings import ServerSettings
from vimp_host.sim.recorder import Recorder
from vimp_host.store import Store, offers
from vimp_host.store.database import data_folder
from vimp_host.wire.codes import CloseCode


class Host:
    """`now` gives seconds. The loop's own clock will not do: uvloop's moves in whole milliseconds."""

    clustered = True
    """Whether it may form a lobby with other hosts."""

    def __init__(
        self,
        settings: ServerSettings,
        games: Sequence[ServedGame],
        now: Callable[[], float] = time.perf_counter,
    ) -> None:
        settings = settings.model_copy(update={"limits": fitted(settings.limits, descriptor_limit())})
        self.settings, self.now = settings, now
        self.games = {game.id: game for game in games}
        self.links: set[Link] = set()
        self.store = store = Store(settings.database)
        self.metrics = metrics = Metrics()
        crashes = Path(settings.crashes or data_folder() / "crashes")
        self.recorder = recorder = Recorder(Path(settings.record) if settings.record else None, crashes)
        self._ticker = ticker = Ticker(now)
        self.lobby = lobby = Lobby(store, settings.lobby)
        self._visitors = Visitors()
        make_room = partial(LiveRoom, settings.limits, ticker, recorder, metrics, self._notice, self.crashed)
        overhead = Overhead(metrics, now)
        self.budgets = budgets = Budgets(settings, metrics, now, overhead.sample)
        rooms = Registry(settings, self.games, metrics, make_room, self._room_closed, overhead, now)
        self.rooms = rooms
        self.bans = bans = BanList(store, rooms, now)

        self.directory = directory = Directory(settings, store, rooms, metrics, now)
        self.transfers = Transfers(store, rooms, directory, lobby.ledger.unloaded, metrics, now)
        self._redirector = Redirector(settings, rooms, directory)
        local = LocalModerator(rooms, bans, self._visitors, store, now)
        self._orders = Orders(store, local.obey, now)
        moderator = Moderator(local, self._orders, directory, rooms, bans)

        self._gate = Gate(settings, now, rooms, bans, self._redirector, budgets, self.links, self.admit)
        self._authenticator = Authenticator(lobby, rooms, bans)
        metrics.registry.register(Gauges(rooms, directory, store))
        token = settings.admin_token
        admin = Admin(token, moderator, rooms, now).routes if token else []
        quota = RoomQuota(settings, rooms, directory, bans)
        api = Api(settings, rooms, directory, self.transfers, store, lobby, quota).routes
        routes = admin + api + self.more_routes()
        self.app = build_app(
            settings,
            rooms,
            self._redirector,
            metrics,
            store,
            budgets,
            routes,
            self.page_suffix,
            self.has_lobby,
        )

    def more_routes(self) -> list[Route]:
        return []

    def has_lobby(self) -> bool:
        """If not, the front page leads to the game's."""
        return True

    def page_suffix(self) -> str:
        """HTML to follow an author's own page."""
        return ""

    async def start(self) -> None:
        await asyncio.gather(self.lobby.load_guest_key(), self.bans.load())
        self.rooms.open_defaults()

    async def join_cluster(self, lobby: str, port: int) -> None:
        async def poll(member_id: str) -> None:
            if self.rooms.client_count:
                self.bans.refresh()
            for offer, parcel in await self.store.read(offers.waiting, member_id):
                await (self._orders if is_order(offer) else self.transfers).receive(offer, parcel)

        await self.directory.join(lobby, port, poll)

    async def close(self) -> None:
        self.rooms.close()
        self._redirector.close()
        await self.directory.leave()
        await asyncio.gather(self.store.close(), asyncio.to_thread(self.recorder.close))

    def new_link(self) -> Link:
        limits, paths = self.settings.limits, ("/game", f"{self.settings.path_prefix}/game")
        intake, enter = self._ticker.intake, self._gate.enter
        return Link(limits, self.now, intake, self.budgets, self.metrics, paths, self.links, enter)

    def admit(self, link: Link, request: ConnectRequest) -> None:
        """Takes a link from the gate to its room, here or on another host."""
        room_id = request.room or next(iter(self.games), "")
        try:
            if not self.rooms.connect(room_id, link, request, self._authenticator.check):
                self._redirector.redirect(link, request, room_id)
        except ServerBusy:
            link.refuse(CloseCode.ROOM_CRASHED)

    def _notice(self, room: LiveRoom, notice: Notice) -> None:
        self._visitors.notice(room, notice)
        self.lobby.notice(room, notice)

    def _room_closed(self, room: LiveRoom) -> None:
        self._visitors.room_closed(room)
        self.lobby.room_closed(room)

    def crashed(self, room: LiveRoom, error: BaseException) -> None:
        """For a subclass. The crash has been logged, and the room's clients are about to be closed."""
