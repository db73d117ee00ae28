/**
 * The player's inputs that the host has not confirmed yet, and the keys that they give each predicted step.
 */

import { isAfter } from './fields.js';

/** @typedef {{down: boolean, name: string} | {aim: number[], flags: number}} Input */
/** @typedef {{seq: number, time: number, input: Input}} Sent `time` is on the page's clock. */
/** @typedef {Record<string, number | boolean>} Keys */

const MAX_AGE = 2000;
const MAX_PENDING = 512;

export class Inputs {
  /** @type {Sent[]} */
  #pending = [];
  /** @type {Keys} What is held after the confirmed inputs. */
  #confirmed = { aim_x: 0, aim_y: 0, aiming: false, double_tap: false };
  /** @type {Set<string>} */
  #oneShots = new Set();
  /** @type {Keys} */
  #held = {};
  /** @type {Keys} */
  #keys = {};
  #cursor = 0;

  /** @param {Record<string, {type?: number}>} playerKeys */
  constructor(playerKeys) {
    for (const [name, { type }] of Object.entries(playerKeys)) {
      this.#confirmed[name] = false;
      if (type === 1) this.#oneShots.add(name);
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
    if (first === this.#cursor) return this.#held;
    // A press counts for its own step even if it is over by then.
    const keys = Object.assign(this.#keys, this.#held);
    for (let index = first; index < this.#cursor; index++) {
      const { input } = pending[index];
      if ('down' in input && input.down) keys[input.name] = true;
    }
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
      held.aiming = Boolean(input.flags & 1);
      held.double_tap = Boolean(input.flags & 2);
    } else if (input.name in held) {
      held[input.name] = input.down && !this.#oneShots.has(input.name);
    }
  }
}
