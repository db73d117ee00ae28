/** Plays the host's frames a little in the past, so that there are always two to blend between. */

import { blend, isAfter, nameValues } from './fields.js';

/** @import {Block, Frame, Row, Snapshot} from './fields.js' */
/** @typedef {{key: string, type: 'event' | 'add' | 'remove', id: number | null, row: Row}} TimelineEvent */

/**
 * The world at one moment. The object, its maps and their rows are reused by the next `sample`.
 * @typedef {object} Sample
 * @property {Record<string, Map<number, Row>>} entities By snapshot key and id.
 * @property {TimelineEvent[]} events What has happened since the last sample.
 * @property {[number, number] | null} camera
 * @property {boolean} cameraReset
 * @property {string | null} shake
 * @property {number | null} view The fractional frame number being drawn, for lag compensation.
 */

/**
 * The entities of one snapshot key. `sources` holds their last values, under the name that snapshots use.
 * @typedef {{key: string, block: Block, rows: Map<number, Row>, sources: Map<string, Source>}} Table
 * @typedef {{id: number, row: Row, values: number[]}} Source
 */

const MAX_FRAMES = 256;
const MAX_EVENTS = 65536;
const CLOCK_GAIN = 0.1;

export class Timeline {
  #delay;
  #maxFrameAge;
  /** @type {Table[]} */
  #tables;
  /** @type {Frame[]} Frames that have not been played yet, oldest first. */
  #waiting = [];
  /** @type {Frame | null} */
  #current = null;
  /** @type {Set<number>} */
  #seen = new Set();
  /** @type {number | null} The host's clock minus ours, less the time that a frame travels. */
  #offset = null;
  #renderTime = -Infinity;
  /** @type {TimelineEvent[]} */
  #events = [];
  /** @type {Map<number, Row>[] | null} What was last shown, if frames have been skipped since. */
  #beforeSkip = null;
  /** @type {[number, number] | null} */
  #camera = null;
  #cameraReset = false;
  /** @type {string | null} */
  #shake = null;
  /** @type {Sample} */
  #sample;

  /** @param {Record<string, any>} config The client config. */
  constructor(config) {
    this.#delay = config.interpolation?.delay ?? 100;
    this.#maxFrameAge = config.interpolation?.maxFrameAge ?? 1000;
    this.#tables = Object.entries(config.snapshot ?? {}).map(([key, block]) => ({
      key,
      block,
      rows: new Map(),
      sources: new Map(),
    }));
    const lasting = this.#tables.filter(({ block }) => block.kind !== 'list16');
    const entities = Object.fromEntries(lasting.map(({ key, rows }) => [key, rows]));
    this.#sample = { entities, events: [], camera: null, cameraReset: false, shake: null, view: null };
  }

  /** How many frames wait to be played. */
  get size() {
    return this.#waiting.length;
  }

  /** @param {Frame} frame @param {number} now Milliseconds on the page's clock. */
  push(frame, now) {
    if (this.#seen.has(frame.seq)) return;
    this.#seen.add(frame.seq);
    if (this.#seen.size > MAX_FRAMES) this.#seen.delete(this.#seen.values().next().value ?? 0);
    if (this.#current && isAfter(this.#current.seq, frame.seq)) {
      this.#apply(frame.snapshot, true);
      this.#noteCameraEvents(frame);
      return;
    }
    // A frame is never early, so one that seems far ahead shows that those before it were held up.
    const measured = frame.serverTime - now;
    if (this.#offset === null || measured > this.#offset + this.#delay) this.#offset = measured;
    else this.#offset += (measured - this.#offset) * CLOCK_GAIN;

    const waiting = this.#waiting;
    waiting.splice(waiting.findLastIndex((other) => isAfter(frame.seq, other.seq)) + 1, 0, frame);
    const oldest = waiting[waiting.length - 1].serverTime - this.#maxFrameAge;
    while (waiting.length > MAX_FRAMES || (waiting.length > 2 && waiting[0].serverTime < oldest))
      this.#skip();
  }

  /** Shows the world as a joining client is told it. @param {Snapshot} snapshot */
  seed(snapshot) {
    this.#apply(snapshot, false);
  }

  /** Forgets everything, as for a new map. */
  reset() {
    this.clear(null);
    this.#camera = null;
    this.#cameraReset = false;
  }

  /**
   * Plays what is waiting, drops the entities and events of `keys`, and starts the clock afresh.
   * @param {string[] | null} [keys] Null for all.
   */
  clear(keys = null) {
    while (this.#waiting.length) this.#playNext();
    this.#reportSkipped();
    for (const table of this.#tables) {
      if (keys && !keys.includes(table.key)) continue;
      table.rows.clear();
      table.sources.clear();
    }
    this.#events = keys ? this.#events.filter(({ key }) => !keys.includes(key)).slice(-MAX_EVENTS) : [];
    this.#seen.clear();
    this.#current = this.#offset = this.#shake = null;
    this.#renderTime = -Infinity;
  }

  /** @param {number} now Milliseconds on the page's clock. @returns {Sample} */
  sample(now) {
    this.#reportSkipped();
    if (this.#offset !== null)
      this.#renderTime = Math.max(this.#renderTime, now + this.#offset - this.#delay);
    const waiting = this.#waiting;
    while (waiting.length && (!this.#current || waiting[0].serverTime <= this.#renderTime)) this.#playNext();

    const from = this.#current;
    const to = waiting.at(0) ?? from;
    const span = from && to ? to.serverTime - from.serverTime : 0;
    const share = from && span > 0 ? Math.max(0, this.#renderTime - from.serverTime) / span : 0;
    for (const table of this.#tables) {
      if (table.block.class === 'hot') blendRows(table, to?.snapshot[table.key], share);
    }

    const sample = this.#sample;
    const spent = sample.events;
    spent.length = 0;
    sample.events = this.#events;
    this.#events = spent;
    sample.camera = this.#blendCamera(to?.camera, share);
    sample.cameraReset = this.#cameraReset;
    sample.shake = this.#shake;
    sample.view = from && to && from.seq + ((to.seq - from.seq) | 0) * share;
    this.#cameraReset = false;
    this.#shake = null;
    return sample;
  }

  /** @param {any} next @param {number} share @returns {[number, number] | null} */
  #blendCamera(next, share) {
    const last = this.#camera;
    if (!last) return null;
    const camera = this.#sample.camera ?? [0, 0];
    const to = next && !next[2] ? next : last;
    camera[0] = blend('lerp', last[0], to[0], share);
    camera[1] = blend('lerp', last[1], to[1], share);
    return camera;
  }

  #playNext() {
    const frame = /** @type {Frame} */ (this.#waiting.shift());
    this.#current = frame;
    this.#apply(frame.snapshot, false);
    if (frame.camera) this.#camera = frame.camera;
    this.#noteCameraEvents(frame);
  }

  /** Plays a frame that nobody drew in time, as in a hidden tab: its changes count, its effects do not. */
  #skip() {
    this.#beforeSkip ??= this.#tables.map(({ rows }) => new Map(rows));
    const count = this.#events.length;
    this.#playNext();
    this.#events.length = count;
    this.#shake = null;
  }

  /** Reports the net result of skipped frames, so that every `add` still meets one `remove`. */
  #reportSkipped() {
    this.#beforeSkip?.forEach((before, index) => {
      const { key, rows } = this.#tables[index];
      for (const [id, row] of before)
        if (rows.get(id) !== row) this.#events.push({ key, type: 'remove', id, row });
      for (const [id, row] of rows)
        if (before.get(id) !== row) this.#events.push({ key, type: 'add', id, row });
    });
    this.#beforeSkip = null;
  }

  /** @param {Frame} frame */
  #noteCameraEvents({ camera }) {
    this.#cameraReset ||= Boolean(camera?.[2]);
    this.#shake = camera?.[3] ?? this.#shake;
  }

  /** @param {Snapshot} snapshot @param {boolean} isLate Whether newer positions are already shown. */
  #apply(snapshot, isLate) {
    // A client that is behind gets frames with no hot rows; any other frame has them all.
    const isComplete = !isLate && this.#tables.some(({ key, block }) => hasHotRows(block, snapshot[key]));
    for (const table of this.#tables) {
      const { key, block } = table;
      const rows = snapshot[key];
      if (block.kind === 'list16') {
        for (const values of rows ?? []) {
          this.#events.push({ key, type: 'event', id: null, row: nameValues(block.fields, values) });
        }
        continue;
      }
      const isHot = block.class === 'hot';
      for (const name in rows) {
        if (!rows[name]) this.#remove(table, name);
        else if (!(isLate && isHot)) this.#update(table, name, rows[name]);
      }
      if (isHot && isComplete)
        for (const name of table.sources.keys()) if (!rows?.[name]) this.#remove(table, name);
    }
  }

  /** @param {Table} table @param {string} name @param {number[]} values */
  #update({ key, block, rows, sources }, name, values) {
    const known = sources.get(name);
    const row = nameValues(block.fields, values, known?.row);
    if (known) {
      known.values = values;
      return;
    }
    const id = block.kind === 'indexed32' ? parseInt(name, 36) : Number(name.replace('d', ''));
    sources.set(name, { id, row, values });
    rows.set(id, row);
    this.#events.push({ key, type: 'add', id, row });
  }

  /** @param {Table} table @param {string} name */
  #remove({ key, rows, sources }, name) {
    const known = sources.get(name);
    if (!known) return;
    sources.delete(name);
    rows.delete(known.id);
    this.#events.push({ key, type: 'remove', id: known.id, row: known.row });
  }
}

/** @param {Block} block @param {Record<string, number[] | null> | undefined} rows */
function hasHotRows(block, rows) {
  if (block.class === 'hot' && block.kind !== 'list16') for (const name in rows) if (rows[name]) return true;
  return false;
}

/** @param {Table} table @param {Record<string, number[] | null> | undefined} next @param {number} share */
function blendRows({ block: { fields }, sources }, next, share) {
  sources.forEach(({ row, values }, name) => {
    const to = next?.[name] ?? values;
    for (let index = 0; index < fields.length; index++) {
      row[fields[index].name] = blend(fields[index].interp, values[index], to[index], share);
    }
  });
}
