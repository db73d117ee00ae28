// The browser's half of bench/fuzz.py. A line of hex frames comes in, and a line of what each read as goes out.

import { createInterface } from 'node:readline';
import { Projectiles } from '../vimp_host/web/net/projectiles.js';
import { Timeline } from '../vimp_host/web/net/timeline.js';
import { FrameError } from '../vimp_host/web/wire/cursor.js';
import { SyncReader } from '../vimp_host/web/wire/sync.js';

const snapshot = JSON.parse(process.argv[2]);
const bolt = { speed: 600, lifetime: 2, gravity: 90, trigger: null, aim: 'angle', spread: [0], hits: null, defaults: {} };
const dot = { shape: 'circle', radius: 3 };
const projectiles = { frameSeconds: 0.033, kinds: { bolt }, shapes: { bolt: dot, actor: dot, mine: dot } };

function read(frames) {
  const [reader, timeline, results] = [new SyncReader(snapshot), new Timeline({ snapshot }), []];
  const game = { config: { snapshot, projectiles }, entities: {}, players: new Map() };
  const flights = new Projectiles(game);
  try {
    for (const [index, hex] of frames.entries()) {
      const frame = reader.read(Uint8Array.from(Buffer.from(hex, 'hex')).buffer);
      timeline.push(frame, 33 * index);
      flights.receive(frame, 33 * index);
      const sample = timeline.sample(33 * index);
      if (sample) {
        Object.assign(game.entities, sample.entities);
        flights.place(sample, 33 * index, null);
      }
      const rows = new Map();
      frame.changes.forEach(({ key, type, id, values }, at) => {
        if (type === 'remove' || type === 'leave') rows.delete(`${key} ${id}`);
        else rows.set(type === 'event' ? at : `${key} ${id}`, [key, values]);
      });
      results.push([...rows.values()]);
    }
  } catch (error) {
    if (!(error instanceof FrameError)) throw error;
    results.push(error.reason);
  }
  return results;
}

for await (const line of createInterface({ input: process.stdin })) console.log(JSON.stringify(read(JSON.parse(line))));
