/** Snakes and food. */

/** @import {Context, Row, View} from '../../../vimp_host/web/game-api.js' */
/** @import {Point} from './bodies.js' */

const SPRITE_SIZE = 96;
const BAND = 4;
const TAPER = 9;

/** Gradients are slow, so each is painted once for a colour. @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/** @param {View} view @param {Point | Row} point @param {number} margin */
export function inView({ left, top, right, bottom }, { x, y }, margin) {
  return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
}

/** @param {Context} ctx @param {number} x @param {number} y @param {number} radius @param {string} color */
export function disc(ctx, x, y, radius, color) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ctx.fillStyle = color;
  ctx.fill();
}

/** @type {Record<string, (color: string) => [number, string][]>} Colours from the centre out; six hex digits. */
const STOPS = {
  glow: (color) => [
    [0, '#ffffff'],
    [0.2, color],
    [0.32, color],
    [0.38, `${color}55`],
    [1, `${color}00`],
  ],
  dark: (color) => [
    [0, color],
    [0.55, mixed(color, 0, 0.12)],
    [1, mixed(color, 0, 0.42)],
  ],
  light: (color) => STOPS.dark(mixed(color, 255, 0.45)),
};

/** @param {string} color @param {number} grey @param {number} share */
function mixed(color, grey, share) {
  const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) * (1 - share) + grey * share);
  return `#${channels.map((channel) => Math.round(channel).toString(16).padStart(2, '0')).join('')}`;
}

/** @param {Context} ctx @param {'glow' | 'dark' | 'light'} kind @param {string} color @param {Point | Row} at @param {number} radius */
export function stamp(ctx, kind, color, at, radius) {
  let sprite = sprites.get(kind + color);
  if (!sprite) {
    sprite = Object.assign(document.createElement('canvas'), { width: SPRITE_SIZE, height: SPRITE_SIZE });
    const brush = /** @type {Context} */ (sprite.getContext('2d'));
    const half = SPRITE_SIZE / 2;
    const gradient = brush.createRadialGradient(half, half, 0, half, half, half);
    for (const [offset, tone] of STOPS[kind](color)) gradient.addColorStop(offset, tone);
    brush.arc(half, half, half, 0, 2 * Math.PI);
    brush.fillStyle = gradient;
    brush.fill();
    sprites.set(kind + color, sprite);
  }
  ctx.drawImage(sprite, at.x - radius, at.y - radius, 2 * radius, 2 * radius);
}

/** @param {Context} ctx @param {Point[]} spine @param {number} width @param {string} color */
export function strokeSpine(ctx, spine, width, color) {
  ctx.beginPath();
  for (const { x, y } of [spine[0], ...spine]) ctx.lineTo(x, y);
  Object.assign(ctx, { lineCap: 'round', lineJoin: 'round', lineWidth: width, strokeStyle: color });
  ctx.stroke();
}

/** @param {Context} ctx @param {View} view @param {Point[]} spine @param {number} radius @param {string} color */
export function drawScales(ctx, view, spine, radius, color) {
  for (let index = spine.length - 1; index >= 0; index--) {
    if (!inView(view, spine[index], radius)) continue;
    const size = index ? Math.min(1, 0.55 + (0.45 * (spine.length - index)) / TAPER) : 1.15;
    stamp(ctx, Math.floor(index / BAND) % 3 === 2 ? 'light' : 'dark', color, spine[index], radius * size);
  }
}

/** @param {Context} ctx @param {Row} head @param {number} radius @param {number} time */
export function drawFace(ctx, head, radius, time) {
  ctx.translate(head.x, head.y);
  ctx.rotate(head.angle);
  ctx.scale(radius, radius);
  const tongue = Math.sin(time * 2.5) * 6 - 5;
  if (tongue > 0) {
    const [root, fork] = [1.15, 1.15 + tongue * 0.6].map((x) => ({ x, y: 0 }));
    const [left, right] = [-0.2, 0.2].map((y) => ({ x: fork.x + 0.3, y }));
    strokeSpine(ctx, [root, fork, left, fork, right], 0.14, '#ff4d6d');
  }
  for (const side of [-1, 1]) {
    disc(ctx, 0.4, side * 0.52, 0.43, 'white');
    disc(ctx, 0.55, side * 0.5, 0.24, '#10141b');
  }
}

/** A name, and over it a crown if there is a metal for one. In CSS pixels. @param {Context} ctx @param {string} name @param {string} [metal] */
export function drawName(ctx, name, metal) {
  Object.assign(ctx, { font: '600 12px system-ui, sans-serif', textAlign: 'center', lineJoin: 'round' });
  Object.assign(ctx, { lineWidth: 3, strokeStyle: 'rgb(8 12 20 / 70%)', fillStyle: 'white' });
  ctx.strokeText(name, 0, 0);
  ctx.fillText(name, 0, 0);
  if (!metal) return;
  const crown = new Path2D('M-8 -14 l-2 -11 6 4 4 -7 4 7 6 -4 -2 11z');
  ctx.fillStyle = metal;
  ctx.stroke(crown);
  ctx.fill(crown);
}
