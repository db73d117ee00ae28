"""A real room's projectiles, as the shooter's page and another's draw them at a 150 ms round trip."""

import math
from itertools import pairwise

import pytest

from tests.room.harness import Table
from tests.room.play.projectiles.gallery import Arrow, Duck, plugin
from vimp_host.wire.stream import is_frame

ONE_WAY, DRAWN_FRAME = 75, 1000 / 60

_DRAW = """async ({config, map, code, you, events}) => {
  const load = (path) => import(`/vimp_host/web/${path}.js`);
  const paths = ['net/predictor', 'net/projectiles', 'net/timeline', 'wire/sync', 'net/game-map'];
  const modules = await Promise.all(paths.map(load));
  const {Predictor, Projectiles, Timeline, SyncReader, GameMap} = Object.assign({}, ...modules);
  const {move} = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const game = {config, you, entities: {}, players: new Map(), me: null, map: new GameMap(map)};
  const [timeline, predictor] = [new Timeline(config), new Predictor(config, move)];
  const [projectiles, reader] = [new Projectiles(game), new SyncReader(config.snapshot)];
  predictor.setMap(map);
  predictor.setRtt(150);
  const drawn = [];
  for (const [now, kind, value] of events) {
    if (kind === 'input') predictor.input(value.seq, now, value);
    if (kind === 'frame') {
      const frame = reader.read(Uint8Array.from(value).buffer);
      timeline.push(frame, now);
      predictor.reconcile(frame, now);
      projectiles.receive(frame, now);
    }
    if (kind !== 'draw') continue;
    const sample = timeline.sample(now);
    Object.assign(game.entities, sample.entities);
    game.me = predictor.sample(now);
    projectiles.place(sample, now, game.me && predictor.time);
    for (const [id, {x, y}] of [...game.entities.bullet, ...game.entities.arrow]) drawn.push({now, id, x, y});
  }
  return drawn;
}"""


class Range:
    def __init__(self, js):
        self.js, self.table = js, Table(plugin)
        self.ann, self.bob = (self.table.join(name, sync=True) for name in ("Ann", "Bob"))
        self.room, self.inputs = self.table.machine.room, []
        self.table.advance(300)

    def hold_fire(self, milliseconds):
        """Returns when Ann pressed."""
        for down, lasts in (True, milliseconds), (False, 1500):
            self.ann.key("down" if down else "up", "fire")
            sent = {"seq": self.ann.seq, "name": "fire", "down": down}
            self.inputs.append([self.table.clock.now() - ONE_WAY, "input", sent])
            self.table.advance(lasts)
        return self.inputs[0][0]

    def trails(self, client):
        """For each projectile that the page draws, every place at which it does."""
        sent = zip(client.frames, filter(is_frame, client.data), strict=True)
        events = [[frame.server_time + ONE_WAY, "frame", list(data)] for frame, data in sent]
        start, end = events[0][0], events[-1][0]
        events += [[start + it * DRAWN_FRAME, "draw", None] for it in range(int((end - start) / DRAWN_FRAME))]
        events += self.inputs if client is self.ann else []
        setup = self.table.setup
        given = {"config": setup.client, "map": setup.maps["gallery"].terrain.data, "code": setup.move_script}
        trails = {}
        for row in self.js(
            _DRAW, given | {"you": client.seat.id, "events": sorted(events, key=lambda it: it[0])}
        ):
            trails.setdefault(row["id"], []).append(row)
        return [*trails.values()]


def steps(trail):
    return [b["x"] - a["x"] for a, b in pairwise(trail)]


def test_the_shooter_sees_each_shot_at_once_and_once_and_nobody_sees_one_in_a_wall(js):
    lane = Range(js)
    pressed = lane.hold_fire(500)
    own, others = lane.trails(lane.ann), lane.trails(lane.bob)

    assert len(own) == len(others) == lane.ann.seat.actor.shots == 3
    assert own[0][0]["now"] - pressed < 2 * DRAWN_FRAME
    assert {trail[0]["x"] for trail in own} == {100}
    for trail in own + others:
        assert steps(trail) == pytest.approx([10] * (len(trail) - 1), abs=2)
        assert 785 < trail[-1]["x"] <= 800


def test_a_shot_is_not_drawn_beyond_what_it_hits(js):
    lane = Range(js)
    lane.room.add(Duck(400, 100))
    lane.hold_fire(50)
    for (trail,) in lane.trails(lane.ann), lane.trails(lane.bob):
        assert 375 < trail[-1]["x"] <= 388


def test_a_shot_that_the_host_does_not_fire_is_dropped(js):
    lane = Range(js)
    lane.table.machine.game.on_fire = lane.room.remove
    lane.hold_fire(50)
    (trail,) = lane.trails(lane.ann)
    assert trail[-1]["now"] - trail[0]["now"] < 2 * ONE_WAY + 50


def test_a_shot_that_the_host_turns_eases_over_and_one_that_misses_shows_again(js):
    lane = Range(js)
    lane.table.machine.game.on_fire = lambda bullet: setattr(bullet, "angle", 0.2)
    lane.room.add(Duck(140, 90))
    lane.table.advance(300)
    lane.hold_fire(50)
    (trail,) = lane.trails(lane.ann)
    assert max(steps(trail)) > 100
    assert trail[-1]["y"] == pytest.approx(100 + (trail[-1]["x"] - 100) * math.tan(0.2), abs=0.5)
    assert trail[-1]["x"] > 800


def test_an_arc_that_the_game_launches_is_drawn_on_its_course_for_its_shooter_and_for_others(js):
    lane = Range(js)
    lane.room.add(Arrow(200, 220, 0, player=lane.ann.seat))
    lane.table.advance(1600)
    (own,), (others,) = lane.trails(lane.ann), lane.trails(lane.bob)

    assert own[0]["x"] < 225
    for row in others + own[-20:]:
        assert row["y"] == pytest.approx(220 + 100 * ((row["x"] - 200) / 300) ** 2, abs=0.3)
