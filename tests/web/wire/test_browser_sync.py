"""The browser's reader of `vimp.sync`, and its timeline, against the room and against Python's reader."""

import json
import random
from collections import defaultdict

import msgpack
import pytest

from tests.effort import seeds
from tests.room.sync.test_sync_viewer import play
from tests.wire.scenes import SyncSender
from vimp_host.wire.codes import SYNC_FORMAT_VERSION
from vimp_host.wire.decode import DecodedFrame, FrameError
from vimp_host.wire.fields import F32_MAX, FIELD_TYPES
from vimp_host.wire.schema import Schema
from vimp_host.wire.stream import FrameReader
from vimp_host.wire.sync import Section, pack_view

FIELDS = [{"name": ty, "ty": ty} for ty in FIELD_TYPES]
REGISTRY = {
    "thing": {"id": 7, "kind": "indexed8", "class": "hot", "fields": FIELDS},
    "bang": {"id": 8, "kind": "list16", "class": "event", "fields": FIELDS},
}
SCHEMA = Schema.parse(REGISTRY)
EXTREMES = {ty: [it.low, it.high, 0] for ty, it in FIELD_TYPES.items()} | {
    "f32": [-F32_MAX, F32_MAX, 0, 2.0**31, -1e20, -0.01, 1234.5],
    "flag": [False, True],
    "text": ["", "\ufeffrôle", "計画😀" * 60],
}

# As the page does: a map and a clear go to the timeline, and so does each frame.
_HOLD = """async (text) => {
  const { Timeline } = await import('/vimp_host/web/net/timeline.js');
  const { SyncReader } = await import('/vimp_host/web/wire/sync.js');
  const values = (rows) => Object.fromEntries([...rows].map(([id, row]) => [id, Object.values(row)]));
  return JSON.stringify(JSON.parse(text).map((messages) => {
    let reader, timeline;
    return messages.flatMap(([port, payload]) => {
      if (port === 0) [reader, timeline] = [new SyncReader(payload.snapshot), new Timeline(payload)];
      if (port === 3) timeline.reset();
      if (port === 11) timeline.clear(payload);
      if (port !== 5) return [];
      const frame = reader.read(Uint8Array.from(payload).buffer);
      timeline.push(frame, frame.serverTime);
      const { entities } = timeline.sample(frame.serverTime + 1000);
      return Object.fromEntries(Object.entries(entities).map(([key, rows]) => [key, values(rows)]));
    });
  }));
}"""

_READ = """async (text) => {
  const { FrameError } = await import('/vimp_host/web/wire/cursor.js');
  const { SyncReader } = await import('/vimp_host/web/wire/sync.js');
  const [registry, streams] = JSON.parse(text);
  return JSON.stringify(streams.map((stream) => {
    const [reader, results] = [new SyncReader(registry), []];
    try {
      for (const data of stream) {
        const snapshot = {};
        for (const { key, type, id, values } of reader.read(Uint8Array.from(data).buffer).changes) {
          if (type === 'event') (snapshot[key] ??= []).push(values);
          else (snapshot[key] ??= {})[id] = type === 'remove' || type === 'leave' ? null : values;
        }
        results.push(snapshot);
      }
    } catch (error) {
      if (!(error instanceof FrameError)) throw error;
      results.push(error.reason);
    }
    return results;
  }));
}"""


@pytest.mark.parametrize("seed", seeds(1, first=22))
def test_the_browsers_world_is_exactly_what_the_client_may_see(js, seed):
    """`play` holds Python's world to the truth, and this holds the browser's to Python's."""
    messages, worlds = defaultdict(list), defaultdict(list)

    def note(peer, data, decoded):
        if isinstance(decoded, DecodedFrame):
            messages[peer].append([5, list(data)])
            worlds[peer].append(json.loads(json.dumps(peer.session.knowledge.rows)))
        else:
            messages[peer].append([*msgpack.unpackb(data), None][:2])

    assert play(seed, on_data=note) > 40
    assert json.loads(js(_HOLD, json.dumps([*messages.values()]))) == [worlds[peer] for peer in messages]


def stream_of_extremes(dice):
    def row():
        return [dice.choice(EXTREMES[ty]) for ty in FIELD_TYPES]

    sender = SyncSender(SCHEMA)
    view = pack_view((1, 2), 0.5, True, False, "4:9", (300, 5, [0.5] * 9))
    scenes = (
        {"thing": [(id, row()) for id in dice.sample([0, 300, 2**32 - 1], 2)], "bang": [row()]} for _ in "abc"
    )
    return [bytearray(sender.frame(scene, view)) for scene in scenes]


def read_in_python(stream):
    reader, results = FrameReader(SCHEMA), []
    try:
        for data in stream:
            results.append({key: rows for key, rows in reader.read(bytes(data)).snapshot.items() if rows})
    except FrameError as error:
        results.append(error.reason)
    return results


def test_the_browser_reads_every_type_and_any_damage_as_python_does(js):
    dice = random.Random(0)
    streams = [stream_of_extremes(dice) for _ in range(300)]
    for stream in streams[20:]:
        victim = dice.choice(stream)
        for _ in range(dice.randint(1, 3)):
            victim[dice.randrange(2, min(len(victim), 120))] = dice.choice(
                [0, 1, 0x7F, 0xFF, dice.randrange(256)]
            )
        del victim[dice.randrange(2, 8 * len(victim)) :]
    expected = [*map(read_in_python, streams)]
    assert {results[-1] for results in expected if isinstance(results[-1], str)} == {"badDelta", "truncated"}
    read = js(_READ, json.dumps([REGISTRY, [[*map(list, stream)] for stream in streams]]))
    assert json.loads(read, parse_int=float) == expected


@pytest.mark.parametrize("change", [b"\x80\0", b"\2" + b"\x80" * 6 + b"\0"])
def test_both_refuse_a_byte_more_than_a_set_or_a_step_can_need(js, change):
    fields = [{"name": name, "ty": "u8"} for name in "abcdef"]
    registry = {"six": {"id": 1, "kind": "indexed8", "class": "hot", "fields": fields}}
    data = bytes([5, SYNC_FORMAT_VERSION, *[0] * 13, 1, Section.ADDED, 1, *change])
    with pytest.raises(FrameError) as refusal:
        FrameReader(Schema.parse(registry)).read(data)
    assert (
        json.loads(js(_READ, json.dumps([registry, [[[*data]]]])))
        == [[refusal.value.reason]]
        == [["badDelta"]]
    )
