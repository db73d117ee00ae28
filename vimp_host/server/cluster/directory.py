"""Keeps this host's entry in the database fresh, and reads the others'."""

import asyncio
import contextlib
import logging
import secrets
import socket
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from vimp_host.server.metrics import Metrics
from vimp_host.server.net.addresses import bracketed
from vimp_host.server.rooms import Listing, Registry
from vimp_host.server.settings import ServerSettings
from vimp_host.store import Store, StoreUnavailable, hosts
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.messages import Message

from .peer import Peer
from .wakeup import WakeupPipe

log = logging.getLogger(__name__)

LIFETIME = 8.0
CHECK_IN_ALONE, CHECK_IN, POLL = 3.0, 1.0, 0.2
WAKEUP_PATIENCE = 1.5
_VERSION = 1
_BETWEEN_READS = 0.1
# Load is measured, and so it lags. These stand for the work that a room or a player is about to bring.
ROOM_BURDEN, _PLAYER_BURDEN = 0.01, 0.002


class Directory:
    def __init__(
        self,
        settings: ServerSettings,
        store: Store,
        rooms: Registry,
        metrics: Metrics,
        now: Callable[[], float],
    ) -> None:
        self.member: hosts.Member | None = None
        """None until `join`: the host keeps to itself."""
        self.peers: list[Peer] = []
        """As last seen, perhaps without their rooms."""
        self.has_met_others = False
        self.successors: dict[str, str] = {}
        """By game: the id under which our default room has moved away."""
        self._settings, self._store, self._rooms = settings, store, rooms
        self._metrics, self._now = metrics, now
        self._heartbeat: asyncio.Task[None] | None = None
        self._url = ""
        self._site: str | None = None
        self._next_read: asyncio.Task[list[Peer]] | None = None
        self._reading = asyncio.Lock()
        self._read_at = 0.0

    async def join(self, lobby: str, port: int, poll: Callable[[str], Awaitable[None]]) -> None:
        """Hosts see each other if they give the same `lobby`. While there are others, `poll` gets our id."""
        settings, machine = self._settings, socket.gethostname()
        self.member = hosts.Member(secrets.token_hex(8), lobby, f"{machine} {settings.host} {port}")
        name = machine if settings.host in ("", "0.0.0.0", "::") else bracketed(settings.host)
        self._url = settings.public_url or f"{settings.scheme}://{name}:{port}{settings.path_prefix}"
        self._site = None if settings.public_url else f"{machine} {settings.host}"
        await self.check_in()
        wakeup, deadline = WakeupPipe(self._store.url, lobby), self._now() + WAKEUP_PATIENCE
        if wakeup.signal():
            while not await self.look() and self._now() < deadline:
                await asyncio.sleep(0.02)
        self._heartbeat = asyncio.create_task(self._keep_in_touch(wakeup, poll))

    @property
    def me(self) -> Peer:
        rooms, host_id = self._rooms, self.member.id if self.member else ""
        games = {game.id: game.fingerprint for game in rooms.games.values()}
        burden = rooms.capacity.load_of_rooms + ROOM_BURDEN * len(rooms) + _PLAYER_BURDEN * rooms.client_count
        takes_players = not rooms.busy(leaving=any(room.vacant for room in rooms.values()))
        return Peer(
            host_id, self._url, self._site is not None, games, not rooms.busy(), burden, (), takes_players
        )

    async def check_in(self, *, listed: bool = True) -> bool:
        """Tells the others how things stand here, and learns who they are. False if the database is away."""
        if self.member:
            rooms = [Listing.of(room, shared=True).to_json() for room in self._rooms.values()]
            with contextlib.suppress(StoreUnavailable):
                entry = (self.member, self._status(), rooms, LIFETIME if listed else 0)
                self._note(await self._store.try_write(hosts.check_in, *entry))
                return True
        return False

    async def look(self) -> list[Peer]:
        """The others and their rooms, read after this call began. Those who ask together share a read."""
        if not self.member or self._store.problem:
            return []
        self._next_read = self._next_read or asyncio.create_task(self._read(self.member))
        return await asyncio.shield(self._next_read)

    async def find(self, room_id: str) -> tuple[Peer, Listing] | None:
        found = [(peer, room) for peer in await self.look() for room in peer.rooms if room.id == room_id]
        # For a moment, both ends of a move list the room.
        return max(found, key=lambda pair: pair[0].takes_players, default=None)

    async def leave(self) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()
            await asyncio.wait([self._heartbeat])
        member, self.member = self.member, None
        if member and not self._store.problem:
            with contextlib.suppress(StoreUnavailable):
                await self._store.try_write(hosts.leave, member)

    async def _keep_in_touch(self, wakeup: WakeupPipe, poll: Callable[[str], Awaitable[None]]) -> None:
        checked_in = self._now()
        while member := self.member:
            try:
                alone = not self.peers
                await (self._wait_for_peers(wakeup) if alone else asyncio.sleep(POLL))
                if alone or self._now() - checked_in >= CHECK_IN:
                    checked_in = self._now()
                    await self.check_in()
                    wakeup.signal()
                if self.peers:
                    with contextlib.suppress(StoreUnavailable):
                        await poll(member.id)
            except Exception:
                self._metrics.errors.labels("cluster").inc()
                log.exception("could not keep in touch with the other hosts")
                await asyncio.sleep(CHECK_IN_ALONE)

    async def _wait_for_peers(self, wakeup: WakeupPipe) -> None:
        with wakeup.listening() as woken:
            # An entry that is not kept up would mislead. Whoever comes wakes us, and gets a fresh one.
            if not (woken and await self.check_in(listed=False)):
                await asyncio.sleep(CHECK_IN_ALONE)
            elif not self.peers:
                await woken.wait()

    async def _read(self, member: hosts.Member) -> list[Peer]:
        async with self._reading:
            await asyncio.sleep(self._read_at + _BETWEEN_READS - self._now())
            self._next_read, self._read_at = None, self._now()
            try:
                return self._note(await self._store.read(hosts.others, member))
            except StoreUnavailable:
                return []

    def _note(self, rows: Sequence[tuple[Any, ...]]) -> list[Peer]:
        peers = [self._peer(*row) for row in rows if row[1]["version"] == _VERSION]
        if len(peers) != len(self.peers):
            log.info("hosts in the lobby", extra={"count": len(peers) + 1, "url": self._url})
        if {peer.id for peer in self.peers} - {peer.id for peer in peers}:
            # Some of our players may have their page from that host.
            for room in self._rooms.values():
                room.send(Message(ServerPort.ROOM_DATA, {"hostLeft": True}))
        self.peers = peers
        self.has_met_others |= bool(peers)
        return peers

    def _status(self) -> dict[str, Any]:
        me = self.me
        return {
            "version": _VERSION,
            "url": me.url,
            "site": self._site,
            "games": me.games,
            "takesRooms": me.takes_rooms,
            "burden": me.burden,
            "takesPlayers": me.takes_players,
            "takesOrders": me.takes_orders,
            "checkpointVersion": me.checkpoint_version,
        }

    def _peer(self, host_id: str, status: dict[str, Any], rooms: Sequence[dict[str, Any]] = ()) -> Peer:
        beside = self._site is not None and status["site"] == self._site
        listings = [Listing.from_json(room) for room in rooms]
        capacity = status["games"], status["takesRooms"], status["burden"]
        takes = status.get("takesPlayers", status["takesRooms"]), status.get("takesOrders", False)
        newest = status.get("checkpointVersion", 1)
        return Peer(host_id, status["url"], beside, *capacity, listings, *takes, newest)
