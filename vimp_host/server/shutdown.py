"""Stopping without cutting a round short."""

import asyncio
import logging
import threading
from collections.abc import Callable

from vimp_host.room.events import Announce
from vimp_host.server.games import ServedGame
from vimp_host.server.host import Host
from vimp_host.server.hosted import HostedRoom
from vimp_host.wire.codes import CloseCode

log = logging.getLogger(__name__)

_POLL = 0.02


async def drain(host: Host) -> None:
    """Takes no new rooms, and returns when every room has been closed."""
    host.draining = True
    deadline = host.now() + host.settings.limits.drain_time / 1000
    log.info("draining", extra={"rooms": len(host.rooms), "connections": len(host.clients)})
    if any(room.players() for room in host.rooms.values()):
        await asyncio.gather(*(_retire(host, room, deadline) for room in host.rooms.values()))


async def _retire(host: Host, room: HostedRoom, deadline: float) -> None:
    room.post(Announce("The server is shutting down after this round."))
    rounds = room.rounds
    await until(lambda: room.closed or room.machine.asleep or room.rounds > rounds or host.now() >= deadline)
    room.shut(CloseCode.GOING_AWAY)


async def run_shutdown_hooks(games: list[ServedGame], patience: float) -> None:
    """Each runs on a thread of its own, which is left behind if it hangs."""
    threads = [
        threading.Thread(target=_run_hook, args=(game.id, hook), name=game.id, daemon=True)
        for game in games
        if (hook := game.setup.plugin.on_shutdown)
    ]
    for thread in threads:
        thread.start()
    await until(lambda: not any(thread.is_alive() for thread in threads), patience)
    for thread in threads:
        if thread.is_alive():
            log.warning("on_shutdown did not finish in time", extra={"game": thread.name})


def _run_hook(game_id: str, hook: Callable[[], object]) -> None:
    try:
        if asyncio.iscoroutine(result := hook()):
            asyncio.run(result)
    except Exception:
        log.exception("on_shutdown failed", extra={"game": game_id})


async def until(done: Callable[[], object], patience: float = float("inf")) -> None:
    loop = asyncio.get_running_loop()
    deadline = loop.time() + patience
    while not done() and loop.time() < deadline:
        await asyncio.sleep(_POLL)
