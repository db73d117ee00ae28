"""Coverage-guided fuzzing of everything that parses bytes from the network.

Run with `python -m bench.fuzz --seconds 600`, after `pip install atheris`. It needs Node, for the browser's
reader. An input that breaks a rule is saved as `crash-...` in the current folder.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import atheris

with atheris.instrument_imports(include=["vimp_host.wire"]):
    from vimp_host.wire import sync
    from vimp_host.wire.codes import SYNC_FORMAT_VERSION
    from vimp_host.wire.decode import FrameError
    from vimp_host.wire.fields import F32_MAX, FIELD_TYPES
    from vimp_host.wire.flight import COURSE_FIELDS, course_places, shot_number
    from vimp_host.wire.frame import Frame
    from vimp_host.wire.header import STAMP, pack_view
    from vimp_host.wire.inputs import parse_input
    from vimp_host.wire.messages import Message, parse_message
    from vimp_host.wire.schema import Schema
    from vimp_host.wire.stream import FrameReader
    from vimp_host.wire.sync.rows import Records, change_between, pack_changes, pack_ids, zeros_of
    from vimp_host.wire.table import Table

FIELDS = [{"name": ty, "ty": ty} for ty in ("f32", "u8", "u16", "u32")]
SCHEMA = Schema.parse(
    {
        "actor": {"id": 1, "kind": "indexed8", "class": "hot", "fields": FIELDS},
        "crate": {"id": 2, "kind": "indexedNoNull8", "class": "hot", "fields": FIELDS, "optionalFrom": 1},
        "mine": {"id": 3, "kind": "indexed32", "class": "event", "fields": FIELDS, "optionalFrom": 2},
        "shot": {"id": 4, "kind": "list16", "class": "event", "fields": FIELDS},
    }
)
SYNC_FIELDS = [{"name": ty, "ty": ty, "interp": it.interp} for ty, it in FIELD_TYPES.items()]
COURSE = [{"name": name, "ty": it.name} for name, it in COURSE_FIELDS.items()]
SYNC_REGISTRY = {
    "actor": {"id": 1, "kind": "indexed8", "class": "hot", "fields": SYNC_FIELDS},
    "mine": {"id": 3, "kind": "indexed32", "class": "event", "fields": SYNC_FIELDS[:2]},
    "shot": {"id": 4, "kind": "list16", "class": "event", "fields": SYNC_FIELDS},
    "bolt": {"id": 5, "kind": "indexed32", "class": "event", "fields": [*SYNC_FIELDS[:1], *COURSE]},
}
SYNC_SCHEMA = Schema.parse(SYNC_REGISTRY)
SYNC_START = bytes([5, SYNC_FORMAT_VERSION])
SEPARATOR = b"|~|"


def check_input(payload: object) -> None:
    if parsed := parse_input(0, payload):
        assert 0 <= parsed.seq < 2**32
        assert all(abs(part) <= F32_MAX for part in parsed if isinstance(part, float))


def check_message(data: str | bytes) -> None:
    """Whatever is accepted can be sent on in both formats, and reads back the same."""
    if parsed := parse_message(data):
        port, payload, sent_at = parsed
        message = Message(port, payload)
        assert parse_message(message.json.decode()) == (port, payload, None)
        assert parse_message(message.msgpack) == (port, payload, None)
        assert (sent_at or 0) >= 0
        check_input(payload)


def check_frames(data: bytes) -> None:
    """A stream of frames gives JSON data or `FrameError`, and nothing else."""
    reader = FrameReader(SCHEMA)
    for frame in data.split(SEPARATOR):
        with suppress(FrameError):
            json.dumps(reader.read(frame), allow_nan=False, default=dict)


@cache
def browser_reader() -> "subprocess.Popen[bytes]":
    """It ends when this process does, and its input closes."""
    command = ["node", str(Path(__file__).with_name("fuzz_sync.js")), json.dumps(SYNC_REGISTRY)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1 << 16)


def check_sync(data: bytes) -> None:
    """Python and the browser read the same rows from frames of `vimp.sync`, or refuse for the same reason."""
    frames = [SYNC_START + frame for frame in data.split(SEPARATOR)]
    node, reader = browser_reader(), FrameReader(SYNC_SCHEMA)
    assert node.stdin and node.stdout
    node.stdin.write(json.dumps([frame.hex() for frame in frames]).encode() + b"\n")
    node.stdin.flush()
    for frame, theirs in zip(frames, json.loads(node.stdout.readline(), parse_int=float), strict=False):
        try:
            read = reader.read(frame)
        except FrameError as error:
            assert theirs == error.reason
            return
        json.dumps(read, allow_nan=False, default=list)
        tables = ((key, it if isinstance(it, list) else it.values()) for key, it in read.snapshot.items())
        ours = [[key, row] for key, rows in tables for row in rows if row is not None]
        assert sorted(theirs) == sorted(ours)


def check(data: bytes) -> None:
    """The first byte chooses the parser."""
    target, data = data[:1], data[1:]
    if target == b"J":
        check_message(data.decode(errors="surrogateescape"))
    elif target == b"M":
        check_message(data)
    elif target == b"I":
        check_input(data.decode(errors="surrogateescape"))
    elif target == b"S":
        check_sync(data)
    else:
        check_frames(data)


def sync_seed() -> bytes:
    """Three frames, which between them have each flag and each kind of section."""
    actor, mine, shot, _ = SYNC_SCHEMA.blocks.values()
    values = {"f32": 1e20, "text": "Zoë 😀", "flag": True}
    row = [values.get(ty, it.low or it.high) for ty, it in FIELD_TYPES.items()]
    whole = change_between(zeros_of(actor), Records(Table(actor, {0: row})).places_of(0))
    Section = sync.Section
    bodies = [
        pack_changes(actor, Section.ADDED | sync.OF_ACTORS, {300: whole, 301: whole})
        + pack_changes(mine, Section.ENTERED, {300: (1, b"\7")}),
        pack_changes(actor, Section.CHANGED, {300: whole})
        + pack_changes(shot, Section.EVENTS, {0: whole, 1: whole}),
        pack_ids(actor, Section.LEFT, [300, 301]) + pack_ids(mine, Section.REMOVED, [300]),
    ]
    return sync_stream(bodies)


def projectile_seed() -> bytes:
    """Two are launched, of which one is the client's own. A field changes, and then both end."""
    bolt, Section = SYNC_SCHEMA.blocks["bolt"], sync.Section
    launched = (150, *course_places(40 - 7j, 300 + 400j, 600, 1))
    whole = change_between((0,) * len(launched), launched)
    own = change_between(launched, (*launched[:-1], shot_number(3, 1, 2)))
    changed = change_between(launched, (25, *launched[1:]))
    bodies = [
        pack_changes(bolt, Section.ADDED, {1: whole})
        + pack_changes(bolt, Section.ENTERED, {2: whole})
        + pack_changes(bolt, Section.CHANGED, {1: own}),
        pack_changes(bolt, Section.CHANGED, {1: changed, 2: changed}),
        *[b""] * 4,
        pack_ids(bolt, Section.REMOVED, [1]) + pack_ids(bolt, Section.LEFT, [2]),
    ]
    return sync_stream(bodies)


def sync_stream(bodies: list[bytes]) -> bytes:
    view = sync.pack_view((1, 2), 0.5, True, True, "4:250", (300, 2, [0.5] * 3))
    frames = [STAMP.pack(0, 0, seq, 33.0 * seq)[2:] + view + body for seq, body in enumerate(bodies)]
    return SEPARATOR.join(frames)


def seeds() -> list[bytes]:
    inputs = ["1:down:fire", "4294967296:up:left:12.5", "3:aim:-1.5e3:7:3:12.5"]
    messages = [Message(5, text) for text in inputs]
    messages += [Message(1, {"name": "Zoë\n😀", "more": [[1.5e300, -7, 2**63, None, True]]}), Message(2)]
    view, frame, stream = pack_view((1, 2), True, "4:250", (1, 2, [0.5] * 8, False)), None, []
    for seq in range(3):
        row = [-0.004 + 90.0 * seq, seq, 300 * seq, 70_000 * seq]
        blocks: dict[str, dict[int, Any]] = {
            "actor": {0: row, 200: row if seq < 2 else None},
            "crate": {seq: row[:1], 9: row},
            "mine": {70_000: row[:2], 8: None},
            "shot": {0: row},
        }
        frame = Frame(
            seq, 1e12, {key: Table(SCHEMA.blocks[key], rows) for key, rows in blocks.items()}, frame
        )
        stream.append(
            frame.delta_stamp + view + frame.delta if frame.delta else frame.stamp + view + frame.body
        )
    return [
        *(b"I" + text.encode() for text in inputs),
        *(b"J" + message.json for message in messages),
        *(b"M" + message.msgpack for message in messages),
        b'J[5,"2:down:fire:12.5",81250]',
        b"F" + SEPARATOR.join(stream),
        b"S" + sync_seed(),
        b"S" + projectile_seed(),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="how long to run (default 60)")
    seconds = max(1, parser.parse_args().seconds)  # libFuzzer takes 0 to mean for ever
    # libFuzzer ends the process itself, so the folder stays behind for the next run to build on.
    corpus = Path(tempfile.gettempdir(), "vimp-host-fuzz")
    corpus.mkdir(exist_ok=True)
    for index, seed in enumerate(seeds()):
        (corpus / f"seed-{index}").write_bytes(seed)
    limits = [f"-max_total_time={seconds}", "-max_len=4096", "-timeout=30", "-rss_limit_mb=512"]
    atheris.Setup([sys.argv[0], *limits, "-print_final_stats=1", str(corpus)], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
