/** Tanks, bombs and supplies. Each part of a tank is painted once, so that thirty of them cost little. */

/** @import {Context, Row} from '../../../vimp_host/web/game-api.js' */

export const MUZZLE = 6.6;
const HALF = 7.5;
const PIXELS = 180;
const OUTLINE = '#14171d';
const WRECK = '#3c3a39';
const TREAD_PHASES = 3;
const TREAD_PITCH = 1.2;
/** By the index in `PAINTS` of info.py. */
const PAINTS = [
  '',
  'M-4-1.1h8v.7h-8z M-4 .4h8v.7h-8z',
  'M4-1.9L.2-1.6L2.4-.9L-.6 0L2.4 .9L.2 1.6L4 1.9z M-4-1L-2.2 0L-4 1z',
  'M1.6-1.8h.9L3.8 0L2.5 1.8h-.9L2.9 0z M-3.8-1.8h.9L-1.6 0L-2.9 1.8h-.9L-2.5 0z',
  [[2.7, -1], [2.7, 1], [-2.9, -1], [-2.9, 1]].map(([x, y]) => `M${x - 0.55} ${y}a.55.55 0 1 0 0-.01`).join(''),
];

/** @type {Map<string, HTMLCanvasElement>} */
const painted = new Map();

/** @param {Context} ctx @param {string} key @param {(ctx: Context) => void} paint */
function stamp(ctx, key, paint) {
  let canvas = painted.get(key);
  if (!canvas) {
    canvas = Object.assign(document.createElement('canvas'), { width: PIXELS, height: PIXELS });
    const own = /** @type {Context} */ (canvas.getContext('2d'));
    own.setTransform(PIXELS / HALF / 2, 0, 0, PIXELS / HALF / 2, PIXELS / 2, PIXELS / 2);
    Object.assign(own, { strokeStyle: OUTLINE, lineWidth: 0.3, lineJoin: 'round' });
    paint(own);
    painted.set(key, canvas);
  }
  ctx.drawImage(canvas, -HALF, -HALF, 2 * HALF, 2 * HALF);
}

/** @param {Context} ctx @param {string} color @param {string} path */
function part(ctx, color, path, outlined = false) {
  const shape = new Path2D(path);
  ctx.fillStyle = color;
  ctx.fill(shape);
  if (outlined) ctx.stroke(shape);
}

/** @param {Context} ctx @param {string} color @param {number} paint @param {number} phase */
function paintHull(ctx, color, paint, phase) {
  for (const y of [-3, 1.6]) {
    part(ctx, '#2b2e35', `M-3.7 ${y}h7.4l.4.3v.8l-.4.3h-7.4l-.4-.3v-.8z`, true);
    ctx.fillStyle = color === WRECK ? '#383634' : '#60656f';
    for (let x = -3.8 + (phase * TREAD_PITCH) / TREAD_PHASES; x < 3.4; x += TREAD_PITCH) ctx.fillRect(x, y + 0.15, 0.45, 1.1);
  }
  const body = 'M-3.6-2.1H2.9L3.9-1.4V1.4L2.9 2.1H-3.6z';
  part(ctx, color, body);
  part(ctx, 'rgb(0 0 0 / 16%)', body, true);
  part(ctx, 'rgb(255 255 255 / 20%)', 'M2.5-1.8L3.7-1.3V1.3L2.5 1.8z');
  part(ctx, 'rgb(0 0 0 / 40%)', 'M-3.3-1.3h.25v2.6h-.25z M-2.8-1.3h.25v2.6h-.25z');
  part(ctx, 'rgb(255 248 224 / 88%)', PAINTS[paint] ?? '');
  if (color === WRECK) part(ctx, '#17171a', 'M1.4-2.1L2.2-.6L3.9-.3L2.6.5L2.9 2.1L1.2 1L-1.4 1.9L-3 .4L-1.6-1.2z');
  else part(ctx, '#fff3c4', 'M3.45-1.35h.4v.55h-.4z M3.45.8h.4v.55h-.4z');
}

/** @param {Context} ctx @param {string} color */
function paintTurret(ctx, color) {
  const [steel, length] = color === WRECK ? ['#2c2b2b', 3.4] : ['#c9ced6', 4.6];
  const dome = 'M-1.9-1.1L-1.1-1.7H.9L1.9-.8V.8L.9 1.7H-1.1L-1.9 1.1z';
  ctx.lineWidth = 0.24;
  part(ctx, steel, `M1.4-.38h${length}v.76h-${length}z`, true);
  if (color !== WRECK) part(ctx, '#3a3f48', `M${MUZZLE - 1}-.52h1v1.04h-1z`, true);
  part(ctx, color, dome, true);
  part(ctx, 'rgb(255 255 255 / 20%)', 'M-1.5-.9L-.95-1.3H.75L1.45-.65V0H-1.5z');
  part(ctx, 'rgb(0 0 0 / 34%)', 'M-1.15 0a.7.7 0 1 0 0-.01');
}

/**
 * @param {Context} ctx @param {Row} tank @param {string} teamColor
 * @param {{travelled: number, turret: number, recoil: number, hurt: number}} motion
 */
export function drawTank(ctx, tank, teamColor, { travelled, turret, recoil, hurt }) {
  const color = !tank.health ? WRECK : hurt > 0 ? 'white' : teamColor;
  const paint = tank.health ? tank.paint : 0;
  const turns = travelled / TREAD_PITCH;
  const phase = Math.floor((turns - Math.floor(turns)) * TREAD_PHASES);
  const [cos, sin] = [Math.cos(tank.angle), Math.sin(tank.angle)];
  ctx.transform(cos, sin, -sin, cos, tank.x, tank.y);
  // The sun stays in the north-west as the hull turns.
  ctx.fillStyle = 'rgb(14 18 34 / 32%)';
  ctx.fillRect(-4 + 0.7 * cos + 0.9 * sin, -3 - 0.7 * sin + 0.9 * cos, 8, 6);
  stamp(ctx, `hull ${color} ${paint} ${phase}`, (own) => paintHull(own, color, paint, phase));
  ctx.rotate(tank.health ? turret : turret + 0.6);
  ctx.translate(tank.health ? -recoil : 0.9, 0);
  stamp(ctx, `turret ${color}`, (own) => paintTurret(own, color));
}

/**
 * A bomb, inside a ring that fills as its fuse burns.
 * @param {Context} ctx @param {number} radius @param {number} burnt From 0 to 1. @param {string} color
 */
export function drawBomb(ctx, radius, burnt, color) {
  ctx.beginPath();
  ctx.arc(0, 0, radius * burnt, 0, 2 * Math.PI);
  ctx.fillStyle = 'rgb(255 70 30 / 16%)';
  ctx.fill();
  ctx.beginPath();
  ctx.arc(0, 0, radius, 0, 2 * Math.PI);
  ctx.setLineDash([2, 1.6]);
  Object.assign(ctx, { strokeStyle: 'rgb(255 60 30 / 75%)', lineWidth: 0.4 });
  ctx.stroke();
  const light = Math.sin(burnt * burnt * 40) > 0 ? 'white' : color;
  stamp(ctx, `bomb ${light}`, (own) => {
    part(own, '#2b2f38', 'M-1.8 0a1.8 1.8 0 1 0 0-.01', true);
    part(own, light, 'M-.75 0a.75.75 0 1 0 0-.01');
  });
}

/** @param {Context} ctx @param {number} time */
export function drawSupply(ctx, time) {
  const size = 1 + 0.08 * Math.sin(time * 5);
  ctx.scale(size, size);
  stamp(ctx, 'supply', (own) => {
    part(own, 'rgb(120 255 160 / 30%)', 'M-5 0a5 5 0 1 0 0-.01');
    part(own, '#f4f6f0', 'M-2.5-2.5h5v5h-5z', true);
    part(own, '#23a455', 'M-.6-1.8h1.2v1.2h1.2v1.2h-1.2v1.2h-1.2v-1.2h-1.2v-1.2h1.2z');
  });
}
