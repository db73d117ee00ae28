"""Plays a game in a real room, and its frames through the browser's netcode, over a round trip of 150 ms."""

import base64
import json
import math

from tests.room.harness import Table
from vimp_host import Entity
from vimp_host.game.entity import key_of
from vimp_host.wire.stream import is_frame

STEP = 1000 / 120
ONE_WAY = 75

_DRAW = """async (given) => {
  const {config, map, code, events} = JSON.parse(given);
  const {Predictor} = await import('/vimp_host/web/net/predictor.js');
  const {Timeline} = await import('/vimp_host/web/net/timeline.js');
  const {GameMap} = await import('/vimp_host/web/net/game-map.js');
  const {SyncReader} = await import('/vimp_host/web/wire/sync.js');
  const {move} = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const [timeline, predictor] = [new Timeline(config), new Predictor(config, move)];
  predictor.setMap(map);
  predictor.setRtt(150);
  const reader = new SyncReader(config.snapshot);
  const [tiles, drawn] = [new GameMap(map), []];
  for (const [now, kind, value] of events) {
    if (kind === 'input') predictor.input(value.seq, now, value);
    if (kind === 'walls' && tiles.setToggled(value).length) predictor.setToggled(tiles.toggled.keys());
    const bytes = kind === 'frame' && Uint8Array.from(atob(value), (letter) => letter.charCodeAt(0));
    const frame = bytes && reader.read(bytes.buffer);
    if (frame) timeline.push(frame, now);
    if (frame) predictor.reconcile(frame, now);
    const me = kind === 'draw' && predictor.sample(now);
    if (!me) continue;
    const entities = {...timeline.sample(now).entities};
    predictor.place(entities, now);
    drawn.push({me: {...me}, now, time: predictor.time});
    for (const key in entities) for (const [id, row] of entities[key]) drawn.at(-1)[key + id] = {...row};
  }
  return JSON.stringify(drawn);
}"""


def draw(js, client, inputs, times, walls=()):
    """What a page draws at `times`, from the client's frames and its `inputs`, which are (time, input).

    Each has `now`, `time`, the actor as `me`, and every row by key and id, such as `ball0`.
    `walls` are (time, the tiles that the host had changed by then).
    """
    events = [[at, "input", input] for at, input in inputs]
    events += [[at + ONE_WAY, "walls", tiles] for at, tiles in walls]
    for frame, data in zip(client.frames, filter(is_frame, client.data), strict=True):
        events.append([frame.server_time + ONE_WAY, "frame", base64.b64encode(data).decode()])
    events += [[at, "draw", None] for at in times]
    events.sort(key=lambda event: event[0])
    (config,), (map,) = client.take(0), client.take(3)
    given = {"config": config, "map": map, "code": client.table.setup.move_script, "events": events}
    return json.loads(js(_DRAW, json.dumps(given)))


class Trip:
    """`presses` are (key, from, until), in ms from the first drawn frame. `drawn` is as `draw` gives it."""

    def __init__(self, js, plugin, presses, seconds):
        table = Table(plugin)
        client = table.join("Ann", sync=True)
        clock, actor = table.clock, client.seat.actor
        table.advance(0.01)
        began = clock.now()
        # Inputs arrive between two ticks, where a small error in the lead changes nothing.
        changes = sorted(
            ((at // STEP + 0.5) * STEP, name, at == start)
            for name, start, end in presses
            for at in (start, end)
        )
        inputs, walls, self._began, self._truth = [], [], began - 0.01, []
        for tick in range(round((seconds + 0.2) * 120)):
            things = {f"{key_of(type(it))}{it.id}": it for it in table.room.all(Entity)} | {"me": actor}
            self._truth.append({name: (it.x, it.y) for name, it in things.items()})
            while changes and changes[0][0] + ONE_WAY < (tick + 1) * STEP:
                at, name, down = changes.pop(0)
                client.key("down" if down else "up", name)
                inputs.append((began + at, {"seq": client.seq, "name": name, "down": down}))
            table.advance(began + (tick + 1) * STEP - clock.now())
            walls.append((clock.now(), [*table.room.map.changes]))
        times = [began + 2 * STEP * frame for frame in range(round(seconds * 60))]
        self.drawn = draw(js, client, inputs, times, walls)
        for frame in self.drawn:
            frame["now"] -= began
        table.machine.close()

    def miss(self, name="me", since=0):
        """The farthest that it was drawn from where the host came to have it."""
        misses = []
        for frame in (frame for frame in self.drawn if frame["now"] >= since):
            tick, share = divmod((frame["time"] - self._began) / STEP, 1)
            early, late = (each[name] for each in self._truth[int(tick) : int(tick) + 2])
            place = [a + (b - a) * share for a, b in zip(early, late, strict=True)]
            misses.append(math.dist(place, (frame[name]["x"], frame[name]["y"])))
        return max(misses)

    def path(self, field, name="me"):
        return [frame[name][field] for frame in self.drawn]
