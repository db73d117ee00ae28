// Reads frames of vimp.sync. docs/sync.md has the bytes.

import { SYNC_FORMAT_VERSION } from './codes.js';
import { Cursor, FrameError, finite } from './cursor.js';

/**
 * @typedef {{id: number, kind: string, fields?: {ty: string}[]}} BlockSchema
 * @typedef {{places: number[], values: any[]}} Held
 * @typedef {{key: string, isList: boolean, types: string[], zeros: any[], held: Map<number, Held>}} Block
 */

/**
 * What happened to one row. `values` are all of its fields, and are never changed afterwards.
 * @typedef {object} Change
 * @property {string} key
 * @property {'remove' | 'leave' | 'add' | 'enter' | 'change' | 'event' | 'jump'} type
 * @property {number} id 0 for an event.
 * @property {any[]} values
 * @property {boolean} isActor For a row that comes: whether it is the actor of the player with that id.
 */

/**
 * `key` and `values` are those of the player's actor, or null until its row has come.
 * @typedef {{gameId: number, inputSeq: number, state: number[], key: string | null, values: any[] | null, jumped?: boolean}} PlayerBlock
 */

/**
 * `isPointed` says that a player's camera is not on their actor. For a watcher who `isBlind`, all is fog.
 * @typedef {{x: number, y: number, zoom: number, isPointed: boolean, hasFog: boolean, isBlind: boolean}} Eye
 */

/**
 * @typedef {object} Frame NaN and the infinities, which this host never sends, read as null.
 * @property {number} seq
 * @property {number} serverTime
 * @property {boolean} isKey Whether it replaces all that came before.
 * @property {Eye | null} camera
 * @property {boolean} cameraReset
 * @property {string | null} shake
 * @property {PlayerBlock | null} player
 * @property {Change[]} changes In the order in which they apply.
 */

const Flag = Object.freeze({ CAMERA: 1, RESET: 2, SHAKE: 4, PLAYER: 8, ZOOM: 16, FOG: 32, KEY: 64, BLIND: 128 });
const SECTIONS = /** @type {const} */ (['remove', 'leave', 'add', 'enter', 'change', 'event', 'jump']);
const OF_ACTORS = 0x80;
const ID_BITS = 32;
const STEP_BITS = 42;
const LENGTH_BITS = 16;
/** From here on an f32 has no fraction, and its place counts its bit patterns. */
const WIDE = 2 ** 31;
const WIDE_BITS = 0x4f000000;
const LARGEST_BITS = 0x7f7fffff;

/** One a connection. It must be given every frame, in order. */
export class SyncReader {
  /** @type {Map<number, Block>} */
  #blocks = new Map();
  /** @type {Map<number, Block>} By player id, where their actor is held. */
  #actors = new Map();

  /** @param {Record<string, BlockSchema>} snapshotSchema The `snapshot` table of port 0. */
  constructor(snapshotSchema) {
    for (const [key, { id, kind, fields = [] }] of Object.entries(snapshotSchema)) {
      const types = fields.map(({ ty }) => ty);
      const zeros = types.map((type) => (type === 'text' ? '' : valueAt(type, 0)));
      this.#blocks.set(id, { key, isList: kind === 'list16', types, zeros, held: new Map() });
    }
  }

  /**
   * @param {ArrayBuffer} buffer
   * @returns {Frame}
   * @throws {FrameError}
   */
  read(buffer) {
    const cursor = new Cursor(buffer);
    cursor.u8();
    if (cursor.u8() !== SYNC_FORMAT_VERSION) throw new FrameError('wrongVersion');
    const frame = readHeader(cursor);
    if (frame.isKey) {
      for (const { held } of this.#blocks.values()) held.clear();
      this.#actors.clear();
    }
    while (!cursor.done) this.#readSection(cursor, frame.changes);
    const { player } = frame;
    const block = player && this.#actors.get(player.gameId);
    if (!block) return frame;
    Object.assign(player, { key: block.key, values: block.held.get(player.gameId)?.values });
    player.jumped = frame.changes.some(({ key, type, id }) => type === 'jump' && key === block.key && id === player.gameId);
    return frame;
  }

  /** @param {Cursor} cursor @param {Change[]} changes */
  #readSection(cursor, changes) {
    const block = this.#blocks.get(cursor.u8());
    const marked = cursor.u8();
    const count = cursor.varint(ID_BITS);
    const type = SECTIONS[marked & ~OF_ACTORS];
    if (!block || !type || (type === 'event') !== block.isList) throw new FrameError('badDelta');
    const comes = type === 'add' || type === 'enter';
    const isActor = comes && marked >= OF_ACTORS;
    const hasChange = comes || type === 'change' || type === 'event';
    for (let left = count, id = -1; left > 0; left--) {
      const { skip, fields } = hasChange ? readHead(cursor, block.types.length) : { skip: cursor.varint(ID_BITS), fields: [] };
      id = block.isList ? 0 : id + 1 + skip;
      if (id >= 2 ** ID_BITS) throw new FrameError('badDelta');
      const row = comes || block.isList ? { places: block.types.map(() => 0), values: block.zeros } : block.held.get(id);
      if (!row) throw new FrameError('badDelta');
      if (type === 'remove' || type === 'leave') {
        block.held.delete(id);
        if (this.#actors.get(id) === block) this.#actors.delete(id);
      } else if (hasChange) readChange(cursor, block.types, fields, row);
      if (comes) block.held.set(id, row);
      if (isActor) this.#actors.set(id, block);
      changes.push({ key: block.key, type, id, values: row.values, isActor });
    }
  }
}

/** @param {Cursor} cursor @returns {Frame} */
function readHeader(cursor) {
  const seq = cursor.u32();
  const serverTime = finite(cursor.f64());
  const flags = cursor.u8();
  const has = (/** @type {number} */ flag) => (flags & flag) !== 0;
  const pointed = has(Flag.CAMERA) ? [cursor.f32(), cursor.f32()] : null;
  const zoom = has(Flag.ZOOM) ? cursor.f32() : 1;
  const shake = has(Flag.SHAKE) ? readText(cursor) : null;
  const player = has(Flag.PLAYER) ? readPlayer(cursor) : null;
  const place = pointed ?? player?.state ?? [];
  const [x, y] = place.map((part) => finite(part) ?? 0);
  const sight = { isPointed: Boolean(pointed && player), hasFog: has(Flag.FOG), isBlind: has(Flag.BLIND) };
  const camera = place.length >= 2 ? { x, y, zoom: zoom > 0 && zoom < WIDE ? zoom : 1, ...sight } : null;
  return { seq, serverTime, isKey: has(Flag.KEY), camera, cameraReset: has(Flag.RESET), shake, player, changes: [] };
}

/** @param {Cursor} cursor @returns {PlayerBlock} */
function readPlayer(cursor) {
  const gameId = cursor.varint(ID_BITS);
  const inputSeq = cursor.varint(ID_BITS);
  const state = Array.from({ length: cursor.varint(LENGTH_BITS) }, () => finite(cursor.f32()));
  return { gameId, inputSeq, state, key: null, values: null };
}

/** @param {Cursor} cursor */
function readText(cursor) {
  return cursor.text(cursor.varint(LENGTH_BITS));
}

/** Of a change: how many ids it skips, and its fields. @param {Cursor} cursor @param {number} width */
function readHead(cursor, width) {
  const fields = cursor.bitSet(width + 1).map((member) => member - 1);
  return fields[0] === -1 ? { skip: cursor.varint(ID_BITS), fields: fields.slice(1) } : { skip: 0, fields };
}

/** @param {Cursor} cursor @param {string[]} types @param {number[]} fields @param {Held} row */
function readChange(cursor, types, fields, row) {
  const values = row.values.slice();
  for (const index of fields) {
    if (types[index] === 'text') {
      values[index] = readText(cursor);
      continue;
    }
    const zigzag = cursor.varint(STEP_BITS);
    row.places[index] += zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
    values[index] = valueAt(types[index], row.places[index]);
  }
  row.values = values;
}

/** @param {string} type @param {number} place */
function valueAt(type, place) {
  if (type !== 'f32') return type === 'flag' ? place !== 0 : place;
  if (Math.abs(place) < 100 * WIDE) return place / 100;
  const bits = Uint32Array.of(Math.min(Math.abs(place) - 100 * WIDE + WIDE_BITS, LARGEST_BITS));
  return Math.sign(place) * new Float32Array(bits.buffer)[0];
}
