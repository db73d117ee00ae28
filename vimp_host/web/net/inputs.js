/**
 * The player's inputs that the host has not confirmed yet, and the keys that they give each predicted step.
 */

import { isAfter } from './fields.js';

/** @typedef {{down: boolean, name: string} | {aim: number[], flags: number} | {tilt: number[]}} Input */
/** @typedef {{seq: number, time: number, input: Input}} Sent `time` is on the page's clock. */
/** @typedef {Record<string, any>} Keys Numbers and booleans, and the table `pressed`. */

/** The key set of somebody who plays. Watchers have 0. */
export const PLAYING = 1;
/** The `type` of a key that fires once a press. */
export const ONCE = 1;
/** The flags of an aim, as in wire/inputs.py. */
export const Aim = Object.freeze({ PRESSED: 1, DOUBLE_TAP: 2, HOVERING: 4, STILL: 8 });

const MAX_AGE = 2000;
const MAX_PENDING = 512;

export class Inputs {
  /** @type {Sent[]} */
  #pending = [];
  /** @type {Keys} What is held after the confirmed inputs. No key has a colon in its name, so those two are the tilt. */
  #confirmed = { aim_x: 0, aim_y: 0, aiming: false, double_tap: false, ':x': 0, ':y': 0 };
  /** @type {Set<string>} */
  #oneShots = new Set();
  /** @type {Keys} */
  #held = {};
  /** @type {Keys} */
  #keys = {};
  #cursor = 0;
  /** A key of the game's may have taken these names. */
  #has;

  /** @param {Record<string, {type?: number}>} playerKeys */
  constructor(playerKeys) {
    this.#has = { pointing: !('pointing' in playerKeys), stick: !('stick_x' in playerKeys || 'stick_y' in playerKeys) };
    if (this.#has.pointing) this.#confirmed.pointing = false;
    this.#confirmed.pressed = Object.fromEntries(Object.keys(playerKeys).map((name) => [name, false]));
    for (const [name, { type }] of Object.entries(playerKeys)) {
      this.#confirmed[name] = false;
      if (type === ONCE) this.#oneShots.add(name);
    }
  }

  /** @param {Sent} sent */
  add(sent) {
    this.#pending.push(sent);
    while (this.#pending.length > MAX_PENDING || this.#pending[0].time < sent.time - MAX_AGE) this.#settle(1);
  }

  /** Takes the inputs up to `seq` as applied by the host, and returns them. @param {number} seq */
  confirm(seq) {
    return this.#settle(this.#pending.findLastIndex((sent) => !isAfter(sent.seq, seq)) + 1);
  }

  /** Starts a replay from the last confirmed input. */
  rewind() {
    Object.assign(this.#held, this.#confirmed);
    this.#cursor = 0;
  }

  /**
   * The keys for the next step of a replay, which takes in what was sent up to `time`.
   * @param {number} time
   */
  keysAt(time) {
    const pending = this.#pending;
    const first = this.#cursor;
    while (this.#cursor < pending.length && pending[this.#cursor].time <= time) {
      this.#hold(this.#held, pending[this.#cursor++].input);
    }
    if (first === this.#cursor) return this.#withStick(this.#held);
    // A press counts for its own step even if it is over by then.
    const keys = Object.assign(this.#keys, this.#held);
    for (let index = first; index < this.#cursor; index++) {
      const { input } = pending[index];
      if (!('down' in input && input.down)) continue;
      keys[input.name] = true;
      if (typeof keys.pressed === 'object') keys.pressed = { ...keys.pressed, [input.name]: true };
    }
    return this.#withStick(keys);
  }

  /** The twin of `set_stick` in game/player.py. @param {Keys} keys */
  #withStick(keys) {
    if (!this.#has.stick) return keys;
    let [x, y] = [Number(keys[':x']), Number(keys[':y'])];
    if (!x && !y) [x, y] = [Number(keys.right ?? 0) - Number(keys.left ?? 0), Number(keys.down ?? 0) - Number(keys.up ?? 0)];
    const length = Math.max(1, Math.sqrt(x * x + y * y));
    keys.stick_x = x / length;
    keys.stick_y = y / length;
    return keys;
  }

  /** @param {number} count */
  #settle(count) {
    const settled = this.#pending.splice(0, count);
    for (const { input } of settled) this.#hold(this.#confirmed, input);
    return settled;
  }

  /** @param {Keys} held @param {Input} input */
  #hold(held, input) {
    if ('aim' in input) {
      [held.aim_x, held.aim_y] = input.aim;
      held.aiming = Boolean(input.flags & Aim.PRESSED);
      held.double_tap = Boolean(input.flags & Aim.DOUBLE_TAP);
      if (this.#has.pointing) held.pointing = Boolean(input.flags & (Aim.PRESSED | Aim.HOVERING));
    } else if ('tilt' in input) {
      [held[':x'], held[':y']] = input.tilt;
    } else if (input.name in held) {
      held[input.name] = input.down && !this.#oneShots.has(input.name);
    }
  }
}
