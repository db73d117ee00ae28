/** The stock picture of a map that is seen from the side. Everything here is in cells, not world units. */

import { LEDGE_THICKNESS } from '../net/physics/terrain.js';

/** @typedef {import('../net/game-map.js').GameMap} GameMap */

const LEDGE = '#c9a75c';
const LIGHT = 'rgb(255 255 255 / 28%)';
const SHADE = 'rgb(6 10 20 / 30%)';

/** It is darkest at the top. @param {CanvasRenderingContext2D} ctx @param {GameMap} map */
export function sky(ctx, map) {
  const gradient = ctx.createLinearGradient(0, 0, 0, map.rows);
  gradient.addColorStop(0, '#1a2238');
  gradient.addColorStop(1, '#33456b');
  return gradient;
}

/**
 * Lights the side of a wall that can be stood on, and shades the others.
 * @param {CanvasRenderingContext2D} ctx @param {GameMap} map @param {number} x @param {number} y
 */
export function edgeWall(ctx, map, x, y) {
  const isOpen = (/** @type {number} */ column, /** @type {number} */ row) =>
    map.tile(column, row) !== -1 && !map.isWall(column, row);
  ctx.fillStyle = SHADE;
  if (isOpen(x, y + 1)) ctx.fillRect(x, y + 0.88, 1, 0.12);
  if (isOpen(x - 1, y)) ctx.fillRect(x, y, 0.06, 1);
  if (isOpen(x + 1, y)) ctx.fillRect(x + 0.94, y, 0.06, 1);
  ctx.fillStyle = LIGHT;
  if (isOpen(x, y - 1)) ctx.fillRect(x, y, 1, 0.16);
}

/** @param {CanvasRenderingContext2D} ctx @param {number} x @param {number} y @param {string} [color] */
export function paintLedge(ctx, x, y, color = LEDGE) {
  ctx.fillStyle = color;
  ctx.fillRect(x, y, 1, LEDGE_THICKNESS);
  ctx.fillStyle = LIGHT;
  ctx.fillRect(x, y, 1, 0.06);
  ctx.fillStyle = SHADE;
  ctx.fillRect(x, y + LEDGE_THICKNESS - 0.06, 1, 0.06);
}
