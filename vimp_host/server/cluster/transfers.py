"""Offers rooms to other hosts, and opens the ones that they offer."""

import asyncio
import contextlib
import logging
import secrets
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from vimp_host.errors import UserError
from vimp_host.server.games import ServedGame
from vimp_host.server.metrics import Metrics
from vimp_host.server.rooms import CHECKPOINT_VERSION, Listing, LiveRoom, Registry, RoomPlan, UnloadedStates
from vimp_host.store import Store, StoreUnavailable, offers
from vimp_host.wire.codes import CloseCode, ServerPort
from vimp_host.wire.messages import Message

from .directory import ROOM_BURDEN, Directory
from .handover import Handover
from .peer import Peer

log = logging.getLogger(__name__)

# For a room that has no players to lose.
SHORT_PATIENCE = 1.5
_POLL = 0.05


class Transfers:
    def __init__(
        self,
        store: Store,
        rooms: Registry,
        directory: Directory,
        unloaded: UnloadedStates,
        metrics: Metrics,
        now: Callable[[], float],
    ) -> None:
        self._store, self._rooms, self._directory = store, rooms, directory
        self._unloaded, self._metrics, self._now = unloaded, metrics, now
        self._under_way: Counter[str] = Counter()

    def takers_of(self, room: LiveRoom) -> list[Peer]:
        """The hosts that could take it over, the least loaded first."""
        peers = (peer for peer in self._directory.peers if peer.checkpoint_version >= CHECKPOINT_VERSION)
        able = [peer for peer in peers if peer.takes_rooms or (peer.takes_players and not room.asleep)]
        return self._ranked(able, room.game)

    async def place(self, plan: RoomPlan) -> tuple[Peer, Listing] | None:
        """Opens a new room on the least loaded host. None if that is this one, or if it fails."""
        peers, me, game = await self._directory.look(), self._directory.me, self._rooms.games[plan.game]
        able = self._ranked([peer for peer in (me, *peers) if peer.takes_rooms], game)
        best, handover = next(iter(able), me), Handover(plan, game.fingerprint)
        room = None if best is me else await self._deliver(handover, best, SHORT_PATIENCE)
        return (best, room) if room else None

    async def hand_over(self, room: LiveRoom, patience: float) -> None:
        """Gives a frozen room to the first host that takes it, and sends its players there."""
        untried, deadline = self.takers_of(room), self._now() + patience
        accounts = [seat.account for seat in room.summary().people if seat.account]
        handover = Handover.of(room, [it for it in accounts if (room.game.id, it) in self._unloaded])
        keeping_alive = asyncio.create_task(_keep_alive(room))
        try:
            while (takers := self._ranked(untried, room.game)) and (left := deadline - self._now()) > 0:
                untried.remove(peer := takers[0])
                # A host that has just died must not use up all the time.
                if listing := await self._deliver(handover, peer, left / min(2, len(takers))):
                    fields = {"room": room.label, "to": peer.url, "players": room.player_count}
                    log.info("room moved", extra=fields)
                    self._metrics.moved_rooms.inc()
                    if room.default:
                        self._directory.successors[room.id] = listing.id
                    room.redirect(partial(peer.redirect, listing.id))
                    return
        finally:
            keeping_alive.cancel()

    async def receive(self, offer: str, parcel: bytes) -> None:
        try:
            room = self._open(Handover.unpack(parcel))
        except UserError as refusal:
            await self._store.try_write(offers.answer, offer, {"refusal": str(refusal)})
            return
        reply = {"room": Listing.of(room, shared=True).to_json()}
        await self._directory.check_in()  # Whoever hears of the room must be able to find it.
        if not await self._store.try_write(offers.answer, offer, reply):
            room.abandon(CloseCode.ROOM_CLOSED)
            self._rooms.open_defaults()

    def _ranked(self, peers: Iterable[Peer], game: ServedGame) -> list[Peer]:
        """Those that run this version of `game`. One that would have to close a room comes last."""

        def cost(peer: Peer) -> tuple[bool, float]:
            return not peer.takes_rooms, peer.burden + ROOM_BURDEN * self._under_way[peer.id]

        return sorted((peer for peer in peers if peer.games.get(game.id) == game.fingerprint), key=cost)

    async def _deliver(self, handover: Handover, peer: Peer, patience: float) -> Listing | None:
        """The room as `peer` lists it, or None if it has not taken it and never will."""
        offer, reply, deadline = secrets.token_hex(12), None, self._now() + patience
        made = self._store.write(offers.make, offer, peer.id, handover.pack())
        self._under_way += Counter([peer.id])
        try:
            while not reply and self._now() < deadline:
                await asyncio.sleep(_POLL)
                with contextlib.suppress(StoreUnavailable):
                    reply = await self._store.read(offers.answer_to, offer) if made.done() else None
        finally:
            self._under_way -= Counter([peer.id])
            withdrawn = self._store.write(offers.withdraw, offer)
        if not reply and not self._store.problem:
            with contextlib.suppress(StoreUnavailable, TimeoutError):
                reply = await asyncio.wait_for(asyncio.shield(withdrawn), 1)
        if reply and "room" in reply:
            return Listing.from_json(reply["room"])
        reason = reply["refusal"] if reply else "It did not answer in time."
        log.warning("a host did not take a room", extra={"url": peer.url, "reason": reason})
        return None

    def _open(self, handover: Handover) -> LiveRoom:
        rooms, plan = self._rooms, handover.plan
        if (known := rooms.find(plan.address)) and known.uid == plan.uid:
            return known  # Our answer did not reach the database last time.
        if plan.game not in rooms.games or rooms.games[plan.game].fingerprint != handover.fingerprint:
            raise UserError(f"It runs another version of {plan.game}.")
        giving_way = self._giving_way(handover)
        if reason := rooms.busy(leaving=bool(giving_way)):
            raise UserError(reason)
        if giving_way:
            giving_way.shut(CloseCode.ROOM_CLOSED)
        if plan.id in rooms:
            plan = replace(plan, id=plan.address)
        try:
            room = rooms.open(plan, handover.checkpoint)
        finally:
            rooms.open_defaults()
        room.tickets.held.update(handover.tickets)
        self._unloaded.add(plan.game, handover.unloaded)
        if handover.checkpoint:
            log.info("room arrived", extra={"room": room.label, "players": len(handover.tickets)})
        return room

    def _giving_way(self, handover: Handover) -> LiveRoom | None:
        """A default room takes the place of ours, unless that is in use. Players outrank any empty room."""
        rooms = self._rooms
        if (ours := rooms.get(handover.plan.id)) and ours.vacant:
            return ours
        empty = (room for room in rooms.values() if room.vacant and not room.default)
        return next(empty, None) if handover.tickets and rooms.busy() else None


async def _keep_alive(room: LiveRoom) -> None:
    """A frozen room sends no frames, and clients take a few seconds of silence for a lost link."""
    while True:
        await asyncio.sleep(1)
        room.send(Message(ServerPort.ROOM_DATA, {}))
