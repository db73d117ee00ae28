"""Notices when an author saves a file that is part of the game."""

import asyncio
import contextlib
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from watchfiles import Change, DefaultFilter, awatch

from vimp_host.world.maps.images import IMAGE_SUFFIXES

from .sources import is_authors

log = logging.getLogger(__name__)

# Outside `assets`, only these count: the server's own database and logs may be in the same folder.
_SOURCES = {".py", ".json", ".toml", ".txt", ".svg", *IMAGE_SUFFIXES}
_SOURCES |= {".tmj", ".tmx", ".tsj", ".tsx", ".tj", ".tx", ".tiled-project"}
_SYSTEM = ("/dev/", "/proc/", "/sys/")
_POLL = 0.3


class Saves:
    """Watches the game's folder, an author's page, and any other file that loading the game has read."""

    def __init__(
        self, folder: Path, ignored: Sequence[Path], on_save: Callable[[], None], pages: Sequence[Path] = ()
    ) -> None:
        self._pages = pages
        self._folder, self._ignored, self._on_save = folder, ignored, on_save
        self._ordinary = DefaultFilter()
        self._is_loading = False
        self._read: dict[str, object] = {}
        """Each with its `_stamp` at the time."""
        self._written: set[str] = set()
        """By this process. A game that keeps a file of its own would otherwise reload without end."""
        self._stop = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        sys.addaudithook(self._audit)
        self._tasks = [asyncio.create_task(self._watch()), asyncio.create_task(self._poll())]
        await asyncio.sleep(0)  # It is watching before the first load, so no save can fall between.

    async def stop(self) -> None:
        self._stop.set()
        await asyncio.gather(*self._tasks)

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        self._read, self._is_loading = {}, True
        try:
            yield
        finally:
            self._is_loading = False

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        file = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            if file in self._read or self._is_watched(file):
                self._written.add(file)
        elif self._is_loading and is_authors(file, self._folder) and not file.startswith(_SYSTEM):
            self._read.setdefault(file, _stamp(file))

    def _is_watched(self, file: str) -> bool:
        path = Path(file)
        if any(map(path.is_relative_to, self._ignored)):
            return False
        is_source = path.is_relative_to(self._folder) and path.suffix.lower() in _SOURCES
        wanted = is_source or any(map(path.is_relative_to, [self._folder / "assets", *self._pages]))
        return wanted and self._ordinary(Change.modified, file) and not path.name.startswith(".")

    async def _watch(self) -> None:
        def matters(_: Change, file: str) -> bool:
            return self._is_watched(file) and file not in self._written

        folders = [self._folder, *self._pages]
        try:
            async for _ in awatch(
                *folders, watch_filter=matters, stop_event=self._stop, ignore_permission_denied=True
            ):
                self._on_save()
        except (OSError, RuntimeError) as error:
            log.error("cannot watch for saves, so the game will not reload: %s", error)

    async def _poll(self) -> None:
        while not self._stop.is_set():
            changed = {file for file, stamp in [*self._read.items()] if _stamp(file) != stamp}
            if not all(map(self._is_watched, changed - self._written)):
                self._on_save()
            await asyncio.sleep(_POLL)


def _stamp(file: str) -> object:
    """None for a file that is not there, so that making it counts as a save."""
    try:
        status = Path(file).stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
