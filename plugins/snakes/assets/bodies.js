/** Turns heads and dropped segments into smooth bodies. */

/** @import {Game, Row} from '../../../vimp_host/web/game-api.js' */
/** @typedef {{x: number, y: number}} Point */

// entities.py has these too.
const SPACING = 14;
const THINNEST = 9;
const THICKEST = 18;

const TRAIL_POINTS = 60;
const TRAIL_STEP = 5;
const GROWTH_EASING = 5;
/** Farther than a head can get from its body: it has respawned. */
const JUMP = 120;

/** @param {Row} snake */
export const radiusOf = (snake) => Math.min(THICKEST, THINNEST + snake.length / 40);

/** @param {Point | Row} a @param {Point | Row} b */
export const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);

export class Bodies {
  /** @type {Map<number, Point[]>} Each snake's segments, from the neck back. */
  #segments = new Map();
  /** @type {Map<number, number>} */
  #lengths = new Map();
  /** @type {Point[]} Where the predicted head has just been, the latest first. */
  #trail = [];

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** @param {number} dt */
  update(dt) {
    const { entities, me } = this.game;
    const lengths = this.#lengths;
    this.#segments = new Map();
    this.#lengths = new Map();
    for (const [id, { links }] of entities.snake) {
      const shown = lengths.get(id) ?? links * SPACING;
      this.#lengths.set(id, shown + (links * SPACING - shown) * GROWTH_EASING * dt);
      this.#segments.set(id, []);
    }
    for (const [, { x, y, owner }] of [...entities.segment].sort(([a], [b]) => b - a)) {
      this.#segments.get(owner)?.push({ x, y });
    }
    const gone = me && this.#trail.length ? distance(me, this.#trail[0]) : Infinity;
    if (gone > JUMP) this.#trail = [];
    if (me && gone >= TRAIL_STEP) this.#trail = [{ x: me.x, y: me.y }, ...this.#trail.slice(0, TRAIL_POINTS)];
  }

  /**
   * Points `gap` apart, from the head to the tip of the tail.
   * @param {number} id @param {Row} head @param {number} gap
   */
  spine(id, head, gap) {
    const segments = this.#segments.get(id) ?? [];
    const neck = id === this.game.you ? this.#aheadOf(segments[0]) : [];
    const count = (this.#lengths.get(id) ?? 0) / gap;
    let at = { x: head.x, y: head.y };
    const spine = [at];
    let left = gap;
    for (const next of [...neck, ...segments]) {
      let way = distance(at, next);
      if (way > JUMP) break;
      for (; way >= left && spine.length < count; way -= left, left = gap) {
        at = { x: at.x + ((next.x - at.x) * left) / way, y: at.y + ((next.y - at.y) * left) / way };
        spine.push(at);
      }
      if (spine.length >= count) break;
      [at, left] = [next, left - way];
    }
    return spine;
  }

  /** The predicted head runs ahead of the host's segments, and its trail fills the gap. @param {Point} [segment] */
  #aheadOf(segment) {
    const reached = this.#trail.findIndex((point) => segment && distance(point, segment) < SPACING);
    return reached < 0 ? this.#trail : this.#trail.slice(0, reached);
  }
}
