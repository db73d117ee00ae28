import { traceShadows, wallEdges } from './shadows.js';

/** @typedef {import('./shadows.js').Box} Box */
/** @typedef {CanvasRenderingContext2D} Context */
/**
 * Somebody who sees for this player: the rectangle that the host sends, and where they stand.
 * @typedef {Box & {x: number, y: number, level: number}} Lookout
 */

const COLOR = '#070a12';
const OPACITY = 0.72;
/** The fog is worked out in a picture this small, whose stretching also softens it. */
const MASK_PIXELS = 400;
/** The fog thins out over this share of a rectangle's shorter side, on its inside. */
const FEATHER = 0.04;
/** Shadows are cast from a few points round the eye, this share of a tile away, which blurs them with distance. */
const LAMP_RADIUS = 0.14;
const LAMP_POINTS = 5;
const MAX_LOOKOUTS = 12;

/** Darkens what the host does not tell this player about. */
export class Fog {
  #mask = blankContext();
  #scratch = blankContext();

  /** @param {boolean} walls Whether they hide things. */
  constructor(walls) {
    this.walls = walls;
  }

  /**
   * @param {Context} ctx @param {import('../game-api.js').View} view
   * @param {import('../net/game-map.js').GameMap} map @param {Lookout[]} lookouts
   */
  draw(ctx, view, map, lookouts) {
    if (!this.walls && lookouts.some((box) => isClearOver(box, view))) return;
    const [width, height] = [view.right - view.left, view.bottom - view.top];
    const distance = (/** @type {Lookout} */ { x, y }) => Math.hypot(x - view.x, y - view.y);
    const near = lookouts.filter((box) => overlap(box, view)).sort((a, b) => distance(a) - distance(b));
    const mask = begin(this.#mask, view);
    if (near.length) this.#darken(mask, view, map, near[0]);
    else mask.fillRect(view.left, view.top, width, height);
    // It stays dark only where it is dark for all of them.
    mask.globalCompositeOperation = 'destination-in';
    for (const lookout of near.slice(1, MAX_LOOKOUTS)) {
      this.#darken(begin(this.#scratch, view), view, map, lookout);
      mask.drawImage(this.#scratch.canvas, view.left, view.top, width, height);
    }
    ctx.globalAlpha = OPACITY;
    ctx.drawImage(mask.canvas, view.left, view.top, width, height);
    ctx.globalAlpha = 1;
  }

  /**
   * Paints what one lookout cannot see.
   * @param {Context} ctx @param {Box} view @param {import('../net/game-map.js').GameMap} map @param {Lookout} lookout
   */
  #darken(ctx, view, map, lookout) {
    const { left, top, right, bottom, x, y, level } = lookout;
    if (this.walls) {
      const edges = wallEdges(map, lookout, level);
      const radius = LAMP_RADIUS * map.step;
      Object.assign(ctx, { globalCompositeOperation: 'lighter', globalAlpha: 1 / LAMP_POINTS });
      for (let point = 0; point < LAMP_POINTS; point++) {
        const angle = (2 * Math.PI * point) / LAMP_POINTS;
        traceShadows(ctx, edges, x + radius * Math.cos(angle), y + radius * Math.sin(angle), right - left + bottom - top);
        ctx.fill();
      }
      Object.assign(ctx, { globalCompositeOperation: 'source-over', globalAlpha: 1 });
    }
    const feather = featherOf(lookout);
    const gradients = [
      [ctx.createLinearGradient(left, 0, right, 0), feather / (right - left)],
      [ctx.createLinearGradient(0, top, 0, bottom), feather / (bottom - top)],
    ];
    for (const [gradient, share] of /** @type {[CanvasGradient, number][]} */ (gradients)) {
      for (const stop of [0, 1]) gradient.addColorStop(stop, COLOR);
      for (const stop of [share, 1 - share]) gradient.addColorStop(stop, `${COLOR}00`);
      ctx.fillStyle = gradient;
      ctx.fillRect(view.left, view.top, view.right - view.left, view.bottom - view.top);
    }
  }
}

function blankContext() {
  return /** @type {Context} */ (document.createElement('canvas').getContext('2d'));
}

/** Clears a small picture, and lays it over the view. @param {Context} ctx @param {Box} view */
function begin(ctx, { left, top, right, bottom }) {
  const { canvas } = ctx;
  const sides = [right - left, bottom - top];
  const [width, height] = sides.map((side) => Math.max(1, Math.round((MASK_PIXELS * side) / Math.max(...sides))));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  ctx.resetTransform();
  ctx.clearRect(0, 0, width, height);
  ctx.scale(width / sides[0], height / sides[1]);
  ctx.translate(-left, -top);
  return Object.assign(ctx, { globalCompositeOperation: 'source-over', fillStyle: COLOR });
}

/** @param {Box} box */
function featherOf({ left, top, right, bottom }) {
  return FEATHER * Math.min(right - left, bottom - top);
}

/** @param {Box} box @param {Box} view */
function isClearOver(box, view) {
  const gaps = [view.left - box.left, view.top - box.top, box.right - view.right, box.bottom - view.bottom];
  return Math.min(...gaps) >= featherOf(box);
}

/** @param {Box} a @param {Box} b */
function overlap(a, b) {
  return Math.max(a.left, b.left) < Math.min(a.right, b.right) && Math.max(a.top, b.top) < Math.min(a.bottom, b.bottom);
}
