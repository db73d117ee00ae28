"""Writes journals from a thread of its own, and keeps their folders within a size."""

import contextlib
import logging
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from weakref import WeakSet

from vimp_host.errors import UserError
from vimp_host.sim.records import SUFFIX

MAX_BACKLOG = 32 << 20
MAX_CRASH_BYTES = 256 << 20
_CLOSE_SECONDS = 5
# Only files named like this are ever deleted, so renaming one keeps it.
_OURS = re.compile(rf"\d{{8}}-\d{{6}}-[\w-]+-[0-9a-f]{{6}}(\.crash)?{re.escape(SUFFIX)}")

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Tape:
    """One file of one room. A file with a hole would replay wrongly, so after a lost write it is `cut`."""

    path: Path
    limit: int
    size: int = 0
    cut: bool = False

    @property
    def spent(self) -> bool:
        """Whether the next checkpoint should start another file."""
        return self.cut or self.size >= self.limit // 16


class Recorder:
    """One for a process. With no `record` folder it only saves crashes. No call waits for the disk.

    `on_file` hears of each file that it is asked to make. That may yet fail, or be deleted for space.
    """

    def __init__(
        self,
        record: Path | None,
        crashes: Path,
        limit: int = 1 << 30,
        on_file: Callable[[Path], object] = lambda path: None,
    ) -> None:
        self._record, self._crashes, self._limit, self._on_file = record, crashes, limit, on_file
        self._jobs: SimpleQueue[tuple[Callable[[], object], int, Tape | None] | None] = SimpleQueue()
        self._thread: threading.Thread | None = None
        # Each is written by one thread only.
        self._queued = self._done = 0
        self._open: set[Path] = set()
        self._stored = self._unscanned = 0
        if record:
            try:
                record.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise UserError(f"Cannot record to {record}: {error.strerror}.") from None

    @property
    def records(self) -> bool:
        return self._record is not None

    def start(self, name: str, header: Callable[[], bytes]) -> Tape:
        assert self._record
        tape = Tape(self._record / f"{_file_stem(name)}{SUFFIX}", self._limit)
        self._on_file(tape.path)
        self._submit(lambda: self._append(tape, header()), 1 << 10, tape)
        return tape

    def write(self, tape: Tape, data: bytes) -> None:
        if not tape.cut:
            tape.size += len(data)
            self._submit(lambda: self._append(tape, data), len(data), tape)

    def finish(self, tape: Tape) -> None:
        self._submit(lambda: self._open.discard(tape.path), 0)

    def save_crash(self, name: str, parts: Iterable[bytes], size: int) -> Path:
        """`size` is how much memory `parts` holds until it is written."""
        path = (self._record or self._crashes) / f"{_file_stem(name)}.crash{SUFFIX}"

        def save() -> None:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".part")
            with partial.open("wb") as file:
                file.writelines(parts)
            partial.replace(path)
            self._stored = self._trim(path.parent, self._limit if self._record else MAX_CRASH_BYTES, {path})

        self._on_file(path)
        self._submit(save, size)
        return path

    def close(self) -> None:
        """Waits, for a few seconds at most, until everything is written."""
        if self._thread:
            self._jobs.put(None)
            self._thread.join(_CLOSE_SECONDS)
            self._thread = None

    def _submit(self, job: Callable[[], object], size: int, tape: Tape | None = None) -> None:
        if size and self._queued - self._done + size > MAX_BACKLOG:
            log.warning("The disk cannot keep up, so part of a recording is lost.")
            if tape:
                tape.cut = True
            return
        self._queued += size
        self._jobs.put((job, size, tape))
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
            self._thread.start()

    def _work(self) -> None:
        if self._record:
            with contextlib.suppress(OSError):
                self._stored = self._trim(self._record, self._limit, set())
        failed: WeakSet[Tape] = WeakSet()
        for job, size, tape in iter(self._jobs.get, None):
            try:
                if tape is None or tape not in failed:
                    job()
            except Exception as error:
                log.warning("A journal could not be written: %s", error)
                if tape:
                    failed.add(tape)
                    tape.cut = True
            self._done += size
            # A job refers to its room's setup, which must not outlive the room.
            del job

    def _append(self, tape: Tape, data: bytes) -> None:
        self._open.add(tape.path)
        self._unscanned += len(data)
        # Other processes may share the folder, so it is looked at now and then even with room to spare.
        if self._stored + len(data) > self._limit or self._unscanned > self._limit // 64:
            self._unscanned = 0
            self._stored = self._trim(tape.path.parent, self._limit * 15 // 16 - len(data), set())
            if self._stored + len(data) > self._limit:
                raise OSError(f"running rooms alone fill the {self._limit:,} bytes of {tape.path.parent}")
        with tape.path.open("ab") as file:
            self._stored += file.write(data)

    def _trim(self, folder: Path, limit: int, spared: set[Path]) -> int:
        """Deletes the oldest finished files until the rest fit, and returns their size."""
        files = []
        for path in folder.iterdir():
            # Another process may be trimming the same folder.
            with contextlib.suppress(FileNotFoundError):
                if _OURS.fullmatch(path.name):
                    status = path.stat()
                    files.append((status.st_mtime_ns, status.st_size, path))
        total = sum(size for _, size, _ in files)
        for _, size, path in sorted(files):
            if total > limit and path not in self._open and path not in spared:
                path.unlink(missing_ok=True)
                total -= size
        return total


def _file_stem(name: str) -> str:
    safe = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:80]
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{safe}-{secrets.token_hex(3)}"
