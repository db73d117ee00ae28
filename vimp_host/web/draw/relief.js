/** The light and shade that make height readable from above. Everything here is in cells, not world units. */

import { eachCell } from '../net/game-map.js';

/** @typedef {import('../net/game-map.js').GameMap} GameMap */
/** @typedef {import('../game-api.js').Area} Area */

const SHADOW = 'rgb(4 8 16 / 34%)';
const SHADOW_PER_LEVEL = 0.4;
export const LONGEST_SHADOW = 2;

/**
 * Casts one even shadow down and to the right.
 * @param {CanvasRenderingContext2D} ctx @param {Area} area
 * @param {(column: number, row: number) => number} heightAt In levels.
 * @param {boolean} grounded Whether the casters reach down to the floor, or hang above it.
 */
export function castShadows(ctx, area, heightAt, grounded) {
  ctx.beginPath();
  eachCell(area, LONGEST_SHADOW, (x, y) => {
    const reach = Math.min(LONGEST_SHADOW, heightAt(x, y) * SHADOW_PER_LEVEL);
    if (!reach) return;
    if (!grounded) return ctx.rect(x + reach, y + reach, 1, 1);
    ctx.moveTo(x, y);
    ctx.lineTo(x + 1, y);
    ctx.lineTo(x + 1 + reach, y + reach);
    ctx.lineTo(x + 1 + reach, y + 1 + reach);
    ctx.lineTo(x + reach, y + 1 + reach);
    ctx.lineTo(x, y + 1);
    ctx.closePath();
  });
  ctx.fillStyle = SHADOW;
  ctx.globalCompositeOperation = 'source-atop'; // Open air takes no shadow.
  ctx.fill();
  ctx.globalCompositeOperation = 'source-over';
}

/**
 * Lights the top and left edges of a raised cell and shades the others, where it ends.
 * @param {CanvasRenderingContext2D} ctx @param {number} x @param {number} y
 * @param {(column: number, row: number) => boolean} continues
 * @param {number} height In levels.
 */
export function bevel(ctx, x, y, continues, height) {
  const rim = 0.06;
  const face = Math.min(0.4, 0.08 + height * 0.2);
  ctx.fillStyle = 'rgb(255 255 255 / 20%)';
  if (!continues(x, y - 1)) ctx.fillRect(x, y, 1, rim);
  if (!continues(x - 1, y)) ctx.fillRect(x, y, rim, 1);
  ctx.fillStyle = 'rgb(6 10 20 / 34%)';
  if (!continues(x, y + 1)) ctx.fillRect(x, y + 1 - face, 1, face);
  if (!continues(x + 1, y)) ctx.fillRect(x + 1 - rim, y, rim, 1);
}

/**
 * Brightens ramps towards their top, with an arrow pointing up and a kerb along each side.
 * @param {CanvasRenderingContext2D} ctx @param {GameMap} map @param {Area} area
 */
export function shadeRamps(ctx, map, area) {
  eachCell(area, 0, (x, y) => {
    const ramp = map.ramp(x, y);
    if (ramp?.from !== area.level) return;
    const { from, to, dx, dy, low, high } = ramp;
    /** @param {number} z */
    const light = (z) => `rgb(225 235 255 / ${(0.34 * (z - Math.min(from, to))) / Math.abs(to - from)})`;
    ctx.save();
    ctx.transform(dx, dy, -dy, dx, x + 0.5, y + 0.5);
    const slope = ctx.createLinearGradient(-0.5, 0, 0.5, 0);
    slope.addColorStop(0, light(low));
    slope.addColorStop(1, light(high));
    ctx.fillStyle = slope;
    ctx.fillRect(-0.5, -0.5, 1, 1);
    ctx.fillStyle = 'rgb(6 10 20 / 45%)';
    if (!map.ramp(x + dy, y - dx)) ctx.fillRect(-0.5, -0.5, 1, 0.08);
    if (!map.ramp(x - dy, y + dx)) ctx.fillRect(-0.5, 0.42, 1, 0.08);
    ctx.scale(Math.sign(to - from), 1);
    ctx.strokeStyle = 'rgb(255 214 120 / 70%)';
    ctx.lineWidth = 0.08;
    ctx.stroke(new Path2D('M-.1-.22L.12 0L-.1.22'));
    ctx.restore();
  });
}
