"""One line an event, as `key=value` text or JSON. Give a record's fields as `extra`."""

import contextlib
import json
import logging
import queue
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener
from typing import Any

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}
_BARE = re.compile(r"[\w.:/-]+").fullmatch
_MAX_WAITING = 10_000


class LogFormat(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, event = record.levelname.lower(), record.getMessage()
        fields = {key: it for key, it in vars(record).items() if key not in _STANDARD and it is not None}
        trace = self.formatException(record.exc_info) if record.exc_info else None
        if self._as_json:
            line = {"time": when, "level": level, "event": event, **fields}
            return json.dumps(line | ({"traceback": trace} if trace else {}), default=str)
        pairs = [f"{key}={_quote(value)}" for key, value in fields.items()]
        text = " ".join([when, f"{level:7}", event, *pairs])
        lines = [*text.splitlines(), *(trace or "").splitlines()]
        if "replay" in fields:  # As a field it has escapes, which a terminal would misread.
            lines.append(f"To repeat it: {fields['replay']}")
        # Indented, so that nothing in an error's text can pass for a line of its own.
        return "\n    ".join(map(_printable, lines))


def _quote(value: Any) -> str:
    return str(value) if _BARE(str(value)) else json.dumps(str(value), ensure_ascii=False)


def _printable(line: str) -> str:
    return line if line.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)


class _DroppingHandler(QueueHandler):
    """A pipe that nobody reads costs log lines, and not ticks."""

    def prepare(self, record: logging.LogRecord) -> Any:
        try:
            return super().prepare(record)
        except Exception as error:  # A game's mistaken call must not end its room.
            complaint = logging.makeLogRecord({"levelname": "ERROR", "msg": f"{record.msg!r}: {error}"})
            return super().prepare(complaint)

    def enqueue(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(queue.Full):
            super().enqueue(record)


class _StderrWriter(QueueListener):
    """It uses no handler and no buffer: stuck on a full pipe, it would hold locks that exiting needs."""

    def __init__(self, waiting: queue.Queue[logging.LogRecord]) -> None:
        super().__init__(waiting)
        self._stream = open(sys.stderr.fileno(), "wb", buffering=0, closefd=False)  # noqa: SIM115

    def handle(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):
            self._stream.write(f"{record.msg}\n".encode(errors="replace"))

    def stop(self) -> None:
        with contextlib.suppress(queue.Full):
            self.enqueue_sentinel()
        if self._thread:
            self._thread.join(1)


@contextlib.contextmanager
def logging_to_stderr(level: str, log_format: str) -> Iterator[None]:
    waiting: queue.Queue[logging.LogRecord] = queue.Queue(_MAX_WAITING)
    handler, writer = _DroppingHandler(waiting), _StderrWriter(waiting)
    handler.setFormatter(LogFormat(as_json=log_format == "json"))
    # Libraries stay at warnings: their debug lines quote queries and headers.
    logging.getLogger("vimp_host").setLevel(level.upper())
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
    writer.start()
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        writer.stop()
