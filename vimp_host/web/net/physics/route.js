/** Where a kinematic body has turned or stopped sharply, so that it can be expected to do so there again. */

/** @import {Row} from '../fields.js' */
/** @typedef {{vx: number, vy: number}} Velocity */
/** @typedef {{x: number, y: number, speed: number, from: Velocity, to: Velocity, isRepeated: boolean}} Turn */

const MOST_TURNS = 16;
/** Changes of velocity between two frames, as shares of the speed. */
const STEADY = 0.01;
const SHARP = 0.5;
/** Turns are at one place if they are within this many seconds of travel. */
const NEAR = 0.04;

export class Route {
  /** @type {Turn[]} */
  #turns = [];
  #wasSteady = false;
  /** Once it has gone through a turn, as a player's paddle does, one sighting is no longer enough. */
  #isErratic = false;

  /** @param {Row} was @param {Row} now @param {number} seconds Between those two frames. */
  observe(was, now, seconds) {
    const [from, to] = [was, now].map(({ vx = 0, vy = 0 }) => ({ vx, vy }));
    const [dvx, dvy] = [from.vx - to.vx, from.vy - to.vy];
    const [speed, change] = [Math.hypot(from.vx, from.vy), Math.hypot(dvx, dvy)];
    if (change <= SHARP * speed) {
      const kept = this.#turns.filter((turn) => !isAt(turn, was) || timeSince(turn, now) <= NEAR);
      this.#isErratic ||= kept.length < this.#turns.length;
      this.#turns = kept;
    } else if (this.#wasSteady) {
      // How long it kept its old velocity follows from where it ended up.
      const until = ((now.x - was.x - to.vx * seconds) * dvx + (now.y - was.y - to.vy * seconds) * dvy) / change ** 2;
      const place = { x: was.x + from.vx * until, y: was.y + from.vy * until };
      const others = this.#turns.filter((turn) => !isAt(turn, { ...place, ...from }));
      const isRepeated = others.length < this.#turns.length;
      this.#turns = [{ ...place, speed, from, to, isRepeated }, ...others].slice(0, MOST_TURNS);
    }
    this.#wasSteady = change < STEADY * speed;
  }

  /** Turns the body if a step has brought it to a turn. @param {Row} me @param {number} dt */
  steer(me, dt) {
    for (const turn of this.#turns) {
      if (isAt(turn, me) && (turn.isRepeated || !this.#isErratic) && timeSince(turn, me) > -dt / 2) Object.assign(me, turn.to);
    }
  }
}

/** Whether a body is near a turn, and moves as it did before that turn. @param {Turn} turn @param {Row} me */
function isAt({ x, y, speed, from }, me) {
  const isNear = (me.x - x) ** 2 + (me.y - y) ** 2 <= (NEAR * speed) ** 2;
  return isNear && Math.hypot(me.vx - from.vx, me.vy - from.vy) < STEADY * speed;
}

/** Negative before it gets there. @param {Turn} turn @param {Row} me */
function timeSince({ x, y, speed, from }, me) {
  return ((me.x - x) * from.vx + (me.y - y) * from.vy) / speed ** 2;
}
