/**
 * The player's own projectiles of one class, which fly in the time of their predicted actor.
 *
 * One is guessed as soon as the predicted trigger counts up. The host's then takes its place, by its number.
 */

import { nameValues } from './fields.js';
import { courseFrom, courseOf, fly } from './flight.js';

/** @import {Change} from '../wire/sync.js' */
/** @import {Field, Row} from './fields.js' */
/** @import {Course, Point} from './flight.js' */

/**
 * A class's entry in the config's `projectiles.kinds`.
 * @typedef {{speed: number, lifetime: number, gravity: number, trigger: string | null, aim: string,
 *   spread: number[], hits: string[] | null, defaults: Row}} Kind
 */

/**
 * Times are on the host's clock, in milliseconds.
 * @typedef {object} Shot
 * @property {number} id Below 0, so that it is no other row's.
 * @property {Row} row As it was last drawn.
 * @property {Course} course
 * @property {number} since When it is at its course's start.
 * @property {number} expires Only a guess says when.
 * @property {Point} offset What is drawn minus what the course says. It fades.
 * @property {number} count What the trigger had counted to, for a guess.
 * @property {number | null} stoppedAt When it was seen to hit something, or to expire.
 */

const FADE_RATE = 10 / 1000;
/** How much later than it was foreseen the host may fire a shot, or judge its hit. */
const PATIENCE = 200;
const MOST_AT_ONCE = 8;
const MAX_GUESSES = 1024;

export class OwnShots {
  /** @type {Map<number, Shot>} By `_shot`. */
  #guessed = new Map();
  /** @type {Map<number, Shot>} By the host's id. */
  #confirmed = new Map();
  /** @type {number | null} The trigger's count in the newest frame. */
  #hostCount = null;
  #predictedCount = 0;
  #lastId = 0;
  #drawnAt = 0;
  #kind;
  #fields;

  /** @param {Kind} kind @param {Field[]} fields */
  constructor(kind, fields) {
    this.#kind = kind;
    this.#fields = fields;
  }

  clear() {
    this.#guessed.clear();
    this.#confirmed.clear();
    this.#hostCount = null;
  }

  /**
   * Takes a frame as it arrives.
   * @param {Change[]} changes Those of this class. @param {number | null} count The trigger's. @param {number} time
   */
  receive(changes, count, time) {
    const added = new Set();
    for (const { type, id, values } of changes) {
      if (type === 'add') added.add(id);
      if (type === 'remove' || type === 'leave') this.#confirmed.delete(id);
      else if (values.at(-1)) this.#confirm(id, nameValues(this.#fields, values), time, added.has(id));
    }
    // What is left was over within a frame, or was never fired.
    for (const [number, shot] of this.#guessed) {
      const isDisproved = shot.count > this.#predictedCount && time > shot.since + PATIENCE;
      if (count === null || shot.count <= count || isDisproved) this.#guessed.delete(number);
    }
    // The host has flown it on past where it seemed to end.
    for (const shot of this.#confirmed.values()) {
      if (shot.stoppedAt !== null && time > shot.stoppedAt + PATIENCE) Object.assign(shot, { stoppedAt: null, expires: Infinity });
    }
    this.#hostCount = count;
  }

  /** @param {Row} me The predicted actor. @param {Row} colors @param {number} time */
  guess(me, colors, time) {
    const { trigger, aim, spread, speed, gravity, lifetime, defaults } = this.#kind;
    const last = (this.#predictedCount = Math.floor(me[trigger ?? '']));
    if (this.#hostCount === null || !(last > this.#hostCount) || this.#guessed.size > MAX_GUESSES) return;
    for (let count = Math.max(this.#hostCount, last - MOST_AT_ONCE) + 1; count <= last; count++) {
      spread.forEach((turn, pellet) => {
        const number = 2 + (count % 256) * spread.length + pellet; // As `shot_number` in wire/flight.py.
        if (this.#guessed.has(number)) return;
        const course = courseFrom({ x: me.x, y: me.y }, me[aim] + turn, speed, gravity);
        const row = { ...colors, ...defaults, level: me.level ?? 0, _shot: number };
        this.#guessed.set(number, { ...this.#shot(row, course, time), count, expires: time + lifetime * 1000 });
      });
    }
  }

  /**
   * Adds those that show to `rows`.
   * @param {Map<number, Row>} rows @param {number} time @param {(from: Row, row: Row) => boolean} isStopped
   */
  draw(rows, time, isStopped) {
    const kept = Math.max(0, 1 - FADE_RATE * Math.max(0, time - this.#drawnAt));
    this.#drawnAt = time;
    for (const shot of [...this.#guessed.values(), ...this.#confirmed.values()]) {
      const { row, offset } = shot;
      const from = { x: row.x, y: row.y };
      fly(row, shot.course, Math.max(0, time - shot.since) / 1000);
      row.x += offset.x *= kept;
      row.y += offset.y *= kept;
      if (shot.stoppedAt === null && (time > shot.expires || isStopped(from, row))) shot.stoppedAt = time;
      if (shot.stoppedAt === null) rows.set(shot.id, row);
    }
  }

  /** @param {number} id @param {Row} sent @param {number} time @param {boolean} isNew */
  #confirm(id, sent, time, isNew) {
    const known = this.#confirmed.get(id);
    const guess = !known && isNew ? this.#guessed.get(sent._shot) : undefined;
    const course = courseOf(sent, this.#kind);
    const shot = known ?? guess ?? this.#shot(sent, course, time);
    const { x, y } = shot.row;
    Object.assign(shot.row, sent, { x, y });
    if (known) return;
    if (guess) this.#guessed.delete(sent._shot);
    const due = fly({}, course, Math.max(0, this.#drawnAt - time) / 1000);
    if (!isNew) Object.assign(shot.row, due);
    const offset = { x: shot.row.x - due.x, y: shot.row.y - due.y };
    this.#confirmed.set(id, Object.assign(shot, { course, since: time, offset }));
  }

  /** @param {Row} row @param {Course} course @param {number} since @returns {Shot} */
  #shot(row, course, since) {
    return { id: --this.#lastId, row: fly({ ...row }, course, 0), course, since, expires: Infinity, offset: { x: 0, y: 0 }, count: 0, stoppedAt: null };
  }
}
