"""Checks a client's token or resume key. The room learns only the outcome."""

from functools import partial
from typing import Any

from vimp_host.room.events import Identify, MuteNewcomer, Receive, Resume
from vimp_host.server.banlist import BanList
from vimp_host.server.lobby.identity import TokenRefused
from vimp_host.server.lobby.lobby import Lobby
from vimp_host.server.rooms import LiveRoom, Registry
from vimp_host.server.rooms.client import RemoteClient
from vimp_host.wire.codes import RESUME_VERSION, ClientPort, CloseCode, ServerPort
from vimp_host.wire.messages import Message


class Authenticator:
    def __init__(self, lobby: Lobby, rooms: Registry, bans: BanList) -> None:
        self._lobby, self._rooms, self._bans = lobby, rooms, bans

    async def check(self, room: LiveRoom, client: RemoteClient, port: int, payload: dict[str, Any]) -> None:
        if port == ClientPort.AUTH_RESPONSE:
            await self._identify(room, client, payload)
        elif refusal := await self._resume(room, client, payload):
            client.send(Message(ServerPort.RESUME_RESULT, {"ok": False, "reason": refusal}))
            client.close(CloseCode.RESUME_REFUSED)

    async def _identify(self, room: LiveRoom, client: RemoteClient, form: dict[str, Any]) -> None:
        """A silent database costs a player their profile, not their seat."""
        try:
            account, nick = await self._lobby.identify(form.pop("token", None))
        except TokenRefused as refusal:
            client.send(Message(ServerPort.AUTH_RESULT, [{"name": "token", "error": str(refusal)}]))
            client.flush()
            return
        identity, game = Identify(client.conn, None), room.game.id
        if account is not None:
            has_seat = partial(self._has_seat, game, account)
            async with client.link.budget.lookups:
                profile = await self._lobby.ledger.profile(game, account, has_seat)
            color = (profile.preferences or {}).get("favoriteColor")
            identity = Identify(client.conn, account, nick, profile.rank, profile.state, color)
        if await self._banned(client, account):
            return
        if overload := self._rooms.capacity.wake(room, client.link.budget):
            client.expel(CloseCode.SERVER_BUSY, overload)
        else:
            room.post(identity._replace(seat=room.tickets.seat_of(form.pop("resumeKey", None), account)))
            room.post(Receive(client.conn, int(ClientPort.AUTH_RESPONSE), form))
            self._keep_muted(room, client)

    async def _resume(self, room: LiveRoom, client: RemoteClient, request: dict[str, Any]) -> str | None:
        """Why it is refused, if it is."""
        claim = request.get("resumeKey"), request.get("gameId")
        if request.get("v") != RESUME_VERSION:
            return "version"
        if not (ticket := room.tickets.find(*claim)):
            return "unknown"
        if ticket.account is not None:
            try:
                identity = await self._lobby.identify(request.get("token"), resuming=True)
            except TokenRefused:
                return "auth"
            if identity.account != ticket.account:
                return "auth"
        if await self._banned(client, ticket.account):
            return None
        if not room.tickets.find(*claim):  # Another connection used the key meanwhile.
            return "unknown"
        if room.frozen:
            client.deadline.cancel()  # The key must stay good, for the host that the room is going to.
        else:
            room.tickets.revoke(ticket.seat)
            client.in_room = True
            heard = request.get("heard")
            is_count = type(heard) is int and 0 <= heard < 2**53
            room.post(Resume(client.conn, ticket.seat, heard if is_count else None, client.sync))
            self._keep_muted(room, client)
        return None

    async def _banned(self, client: RemoteClient, account: str | None) -> bool:
        if account and self._bans.reason("account", account) and (recheck := self._bans.recheck()):
            await recheck
        client.account = account
        if reason := account and self._bans.reason("account", account):
            client.expel(CloseCode.BANNED, reason)
        return bool(reason)

    def _keep_muted(self, room: LiveRoom, client: RemoteClient) -> None:
        if self._bans.is_muted(client.account, client.address):
            room.post(MuteNewcomer(client.conn))

    def _has_seat(self, game: str, account: str) -> bool:
        rooms = (room for room in self._rooms.values() if room.game.id == game)
        return any(seat.account == account for room in rooms for seat in room.summary().people)
