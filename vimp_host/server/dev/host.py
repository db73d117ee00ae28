"""Loads the game again at each save, and keeps its pages through a mistake."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from starlette.responses import PlainTextResponse
from starlette.routing import Route

from vimp_host.errors import UserError
from vimp_host.game.findings import Finding
from vimp_host.room.events import Mistaken, Notice, Seated
from vimp_host.server.games import Recipe
from vimp_host.server.host import Host
from vimp_host.server.net.framing import framed
from vimp_host.server.net.link import Link
from vimp_host.server.net.opening import ConnectRequest
from vimp_host.server.rooms import LiveRoom, RoomPlan
from vimp_host.server.settings import ServerSettings
from vimp_host.wire.codes import CloseCode, ServerPort
from vimp_host.wire.messages import Message

from .explain import explain
from .saves import Saves
from .watchdog import Stuck, Watchdog

log = logging.getLogger(__name__)

_MOST_WARNINGS = 50


class DevHost(Host):
    """`read_recipe` runs for every load, so that an edited config file counts too."""

    clustered = False

    def __init__(self, settings: ServerSettings, read_recipe: Callable[[], Recipe], folder: Path) -> None:
        super().__init__(settings, [])
        self._read_recipe, self._folder = read_recipe, folder
        self._mistake = ""
        """The latest since the last save."""
        self._findings: Sequence[Finding] = ()
        self._warnings: dict[str, None] = {}
        """The findings' texts, and then those from play."""
        self._broken = False
        self._load_id = ""
        self._error_pages: dict[Link, asyncio.TimerHandle] = {}
        self._plans: dict[str, RoomPlan] = {}
        self._game_ids: set[str] = set()
        """All that the game has had, since a page's address may hold one."""
        ours = [Path(folder).resolve() for folder in (settings.record, settings.crashes) if folder]
        pages = [Path(settings.page).resolve()] if settings.page else []
        self._saves = Saves(folder, ours, self.load_again, pages)
        # At half the time, it comes before the server's own report of a hang.
        remedy = "If it only needs longer, add --set server.limits.hangTime=60000."
        self._watchdog = Watchdog(folder, settings.limits.hang_time / 2000, remedy)

    def more_routes(self) -> list[Route]:
        return [Route("/api/dev/load", lambda _: PlainTextResponse(self._load_id))]

    def has_lobby(self) -> bool:
        """An empty lobby would not say what is wrong."""
        return not self._broken

    def page_suffix(self) -> str:
        script = f"{self.settings.path_prefix}/web/dev-reload.js?load={self._load_id}"
        return f'<script type="module" src="{script}"></script>\n'

    async def start(self) -> None:
        await super().start()
        await self._saves.start()
        self._watchdog.start()
        self.load_again()

    async def close(self) -> None:
        self._close_error_pages(CloseCode.GOING_AWAY)
        await self._saves.stop()
        await super().close()
        self._watchdog.stop()

    def load_again(self) -> None:
        """Every room starts afresh under its old id, so each browser comes back to where it was."""
        self._plans |= {room.id: room.plan for room in self.rooms.values() if not room.default}
        self._close_error_pages(CloseCode.RESTARTING)
        for room in list(self.rooms.values()):
            room.shut(CloseCode.RESTARTING)
        self._mistake, self._findings, self._load_id = "", (), uuid4().hex
        try:
            with self._saves.loading():
                game = self._read_recipe().load()
                self._findings, self._warnings = game.setup.findings, dict.fromkeys(game.setup.warnings)
                self.games.clear()
                self.games[game.id] = game
                self.rooms.open_defaults()
        except (Exception, SystemExit) as error:
            self._note_mistake("the game did not load", error)
        self._game_ids |= self.games.keys()
        self._broken = not self.rooms
        if self._broken:
            return
        plans, self._plans = self._plans, {}
        for plan in plans.values():
            with contextlib.suppress(UserError):  # Its map, say, is no longer in the game.
                self.rooms.open(replace(plan, game=game.id, uid=RoomPlan(plan.id, game.id).uid))
        log.info("loaded", extra={"game": game.id})

    def admit(self, link: Link, request: ConnectRequest) -> None:
        is_default = not request.room or request.room.partition(".")[0] in self._game_ids
        room_id = next(iter(self.games), "") if is_default else request.room or ""
        if is_default and room_id not in self.rooms and not (self._broken or request.resuming):
            self.rooms.open_defaults()
        # A page may have taken the crash, or the hang before it, for a broken link.
        has_crashed = room_id not in self.rooms and (is_default or room_id in self._plans)
        if self._mistake and (self._broken or has_crashed):
            self._show_mistake(link, self._mistake)
        else:
            super().admit(link, request._replace(room=room_id))

    def crashed(self, room: LiveRoom, error: BaseException) -> None:
        self._note_mistake("the game stopped", error)
        # Another try would only hang the server again.
        self._broken |= isinstance(error, Stuck)
        if not room.default:
            self._plans[room.id] = room.plan
        for client in list(room.clients.values()):
            client.detach()
            self._show_mistake(client.link, self._mistake)

    def _notice(self, room: LiveRoom, notice: Notice) -> None:
        super()._notice(room, notice)
        if isinstance(notice, Mistaken) and len(self._warnings) < _MOST_WARNINGS:
            self._warnings[notice.text] = None
        if isinstance(notice, Mistaken | Seated) and self._warnings:
            room.send(Message(ServerPort.ROOM_DATA, {"warnings": [*self._warnings][:_MOST_WARNINGS]}))

    def _note_mistake(self, event: str, error: BaseException) -> None:
        self._mistake = explain(error, self._folder, self._findings)
        log.error("%s; waiting for the next save\n%s", event, self._mistake)

    def _show_mistake(self, link: Link, mistake: str) -> None:
        """Until the next save. The page is told each second, as silence means a drop."""
        self._error_pages.pop(link, None)
        if link.open:
            link.write(framed(Message(ServerPort.ROOM_DATA, {"error": mistake}), link.subprotocol))
            reminder = asyncio.get_running_loop().call_later(1, self._show_mistake, link, mistake)
            self._error_pages[link] = reminder

    def _close_error_pages(self, code: CloseCode) -> None:
        while self._error_pages:
            link, reminder = self._error_pages.popitem()
            reminder.cancel()
            link.close(code)
