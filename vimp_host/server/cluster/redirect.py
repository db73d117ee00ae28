"""Sends a game socket on to the host that has its room."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from vimp_host.server.net.addresses import origin_of
from vimp_host.server.net.framing import framed
from vimp_host.server.net.link import Link
from vimp_host.server.net.opening import ConnectRequest
from vimp_host.server.rooms import Registry
from vimp_host.server.settings import ServerSettings
from vimp_host.wire.codes import CloseCode

from .directory import Directory
from .peer import Peer

# Finds a host, and the id of a room there.
_Lookup = Callable[[ConnectRequest], Awaitable[tuple[Peer, str] | None]]


class Redirector:
    """What a client says during a lookup is dropped. It will say it again at the other host."""

    def __init__(self, settings: ServerSettings, rooms: Registry, directory: Directory) -> None:
        self._settings, self._rooms, self._directory = settings, rooms, directory
        self._lookups: set[asyncio.Task[None]] = set()

    def redirect(self, link: Link, request: ConnectRequest, room_id: str) -> None:
        """For a room that is not here."""
        refusal = CloseCode.GOING_AWAY if room_id in self._rooms.games else CloseCode.NO_SUCH_ROOM
        self._look_up(link, request, refusal, partial(self._locate, room_id))

    def recheck_origin(self, link: Link, request: ConnectRequest, on_refusal: Callable[[], None]) -> None:
        """For a page of an unknown site, which may be a host that has only just started."""
        self._look_up(link, request, CloseCode.INVALID_ORIGIN, self._here_again, on_refusal)

    def is_from_a_peer(self, request: ConnectRequest) -> bool:
        """A page outlives the host that served it, so a resume, which needs its key, may come from any."""
        origins = [origin_of(peer.address(request.hostname)) for peer in self._directory.peers]
        return (request.resuming and self._directory.has_met_others) or request.origin in origins

    async def page_for(self, room_id: str | None, hostname: str | None) -> str | None:
        """Where to get a room's page, if not here. Ours is best, as a browser keeps its identity by site."""
        if not room_id:
            # The link must mean the same room on whichever host a load balancer picks next time.
            room = self._rooms.get(next(iter(self._rooms.games), ""))
            balanced = self._settings.public_url and self._directory.peers
            return f"play?room={room.plan.address}" if room and balanced else None
        if self._rooms.find(room_id) or not (found := await self._directory.find(room_id)):
            return None
        peer, listing = found
        ours = self._rooms.games.get(listing.game)
        same = ours and ours.fingerprint == peer.games.get(ours.id)
        return None if same else peer.address(hostname) + listing.url

    def close(self) -> None:
        for lookup in self._lookups:
            lookup.cancel()

    def _look_up(
        self,
        link: Link,
        request: ConnectRequest,
        refusal: CloseCode,
        lookup: _Lookup,
        on_refusal: Callable[[], None] = lambda: None,
    ) -> None:
        def refuse() -> None:
            on_refusal()
            link.refuse(refusal)

        async def answer() -> None:
            if found := await lookup(request):
                peer, room_id = found
                link.write(framed(peer.redirect(room_id, request.hostname), link.subprotocol))
                link.close(CloseCode.STALE_HOST)
            else:
                refuse()

        if self._directory.member and len(self._lookups) < self._settings.limits.handshakes:
            self._lookups.add(task := asyncio.create_task(answer()))
            task.add_done_callback(self._lookups.discard)
        else:
            refuse()

    async def _locate(self, room_id: str, request: ConnectRequest) -> tuple[Peer, str] | None:
        directory = self._directory
        room_id = directory.successors.get(room_id, room_id)
        found = await directory.find(room_id)
        if self._rooms.find(room_id):
            return directory.me, room_id
        if found:
            return found[0], room_id
        # Any default room will do in place of one that has gone, except to resume in.
        game, hosts = room_id.partition(".")[0], [] if request.resuming else [directory.me, *directory.peers]
        return next(((peer, game) for peer in hosts if game in peer.games and peer.takes_rooms), None)

    async def _here_again(self, request: ConnectRequest) -> tuple[Peer, str] | None:
        await self._directory.look()
        return (self._directory.me, request.room or "") if self.is_from_a_peer(request) else None
