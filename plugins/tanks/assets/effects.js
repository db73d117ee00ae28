/** What lingers after something happens: tracers, sparks, smoke, scorch marks and tracks. */

/** @import {Context, Row, View} from '../../../vimp_host/web/game-api.js' */
/** @typedef {{x: number, y: number, level: number}} Place */
/** @typedef {Place & {vx: number, vy: number, from: number, to: number, color: string, alpha: number, life: number, born: number}} Puff */

const MOST = { puffs: 500, tracers: 100, rings: 40, scorches: 60, prints: 1200 };
const TRACER_SECONDS = 0.2;
const RING_SECONDS = 0.35;
const PRINT_SECONDS = 7;
const PRINT_SHADES = 6;
const SCORCH_CORNERS = 30;
const TRACK_OFFSET = 2.3;
const DRAG = 4;
const FIRE = ['#ff5a1f', '#ff9a2e', '#ffd45e', '#fff6d0'];

/** @param {number} low @param {number} high */
const between = (low, high) => low + Math.random() * (high - low);

/** @param {View} view @param {Row | {x: number, y: number}} at @param {number} margin */
export function inView({ left, top, right, bottom }, { x, y }, margin) {
  return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
}

export class Effects {
  time = 0;
  /** @type {Puff[]} */
  puffs = [];
  /** @type {(Place & {x2: number, y2: number, born: number})[]} */
  tracers = [];
  /** @type {(Place & {radius: number, born: number})[]} */
  rings = [];
  /** @type {(Place & {radius: number, shape: Path2D})[]} */
  scorches = [];
  /** @type {(Place & {lines: number[][], born: number})[]} */
  prints = [];

  /** @param {number} dt */
  update(dt) {
    const now = (this.time += dt);
    this.puffs = this.puffs.filter(({ born, life }) => now - born < life).slice(-MOST.puffs);
    this.tracers = this.tracers.filter(({ born }) => now - born < TRACER_SECONDS).slice(-MOST.tracers);
    this.rings = this.rings.filter(({ born }) => now - born < RING_SECONDS).slice(-MOST.rings);
    this.prints = this.prints.filter(({ born }) => now - born < PRINT_SECONDS).slice(-MOST.prints);
    this.scorches = this.scorches.slice(-MOST.scorches);
  }

  /**
   * Throws discs out from a place. Each slows down, goes from one size to another and fades.
   * @param {Place} at @param {number} count @param {string} color
   * @param {{speed: number, from: number, to: number, life: number, alpha?: number, wind?: number}} how
   */
  burst({ x, y, level }, count, color, { speed, from, to, life, alpha = 1, wind = 0 }) {
    for (let made = 0; made < count; made++) {
      const [angle, pace] = [between(0, 2 * Math.PI), between(0.25, 1) * speed];
      const [vx, vy] = [Math.cos(angle) * pace + wind, Math.sin(angle) * pace - wind];
      this.puffs.push({ x, y, level, vx, vy, from, to, color, alpha, life: life * between(0.6, 1), born: this.time });
    }
  }

  /** @param {Place} muzzle @param {number} x2 @param {number} y2 */
  shot(muzzle, x2, y2) {
    this.tracers.push({ ...muzzle, x2, y2, born: this.time });
    this.burst(muzzle, 3, '#e8e4da', { speed: 14, from: 0.8, to: 2.4, life: 0.5, alpha: 0.45 });
    this.burst(muzzle, 2, FIRE[2], { speed: 8, from: 2.2, to: 1, life: 0.14 });
    this.burst({ ...muzzle, x: x2, y: y2 }, 4, '#d8d0bf', { speed: 18, from: 0.8, to: 2.2, life: 0.5, alpha: 0.55 });
  }

  /** @param {Place} at */
  sparks(at) {
    this.burst(at, 2, FIRE[1], { speed: 10, from: 1.6, to: 3, life: 0.22 });
    this.burst(at, 9, FIRE[3], { speed: 60, from: 0.45, to: 0.15, life: 0.4 });
  }

  /** @param {Place} at @param {number} radius */
  explosion(at, radius) {
    const shape = new Path2D();
    for (let spike = 0; spike < SCORCH_CORNERS; spike++) {
      const angle = (spike / SCORCH_CORNERS) * 2 * Math.PI;
      const reach = radius * (spike % 2 ? between(0.18, 0.26) : between(0.3, 0.5));
      shape.lineTo(at.x + Math.cos(angle) * reach, at.y + Math.sin(angle) * reach);
    }
    this.scorches.push({ ...at, radius, shape });
    this.rings.push({ ...at, radius, born: this.time });
    this.burst(at, 10, '#35312f', { speed: radius * 3, from: radius * 0.14, to: radius * 0.3, life: 1.5, alpha: 0.55 });
    FIRE.forEach((color, heat) => {
      const size = radius * (0.3 - heat * 0.045);
      this.burst(at, 7 - heat, color, { speed: radius * (3 - heat * 0.7), from: size, to: size * 0.7, life: 0.7 - heat * 0.08 });
    });
    this.burst(at, 12, '#221f1e', { speed: radius * 6, from: 0.6, to: 0.4, life: 0.9 });
  }

  /** @param {Place} at @param {boolean} burning */
  smoke(at, burning) {
    this.burst(at, 1, '#2f2d2e', { speed: 8, from: 1.2, to: 4, life: 1.6, alpha: 0.42, wind: 22 });
    if (burning) this.burst(at, 1, FIRE[Math.floor(between(0, 3))], { speed: 10, from: 1.7, to: 0.5, life: 0.5, wind: 5 });
  }

  /** The marks of both tracks between two poses. @param {Row} from @param {Row} to */
  print(from, to) {
    const lines = [-TRACK_OFFSET, TRACK_OFFSET].map((side) =>
      [from, to].flatMap(({ x, y, angle }) => [x - Math.sin(angle) * side, y + Math.cos(angle) * side]),
    );
    this.prints.push({ ...placeOf(to), lines, born: this.time });
  }

  /** @param {Context} ctx @param {View} view @param {number} level */
  drawMarks(ctx, view, level) {
    ctx.fillStyle = 'rgb(22 17 14 / 24%)';
    for (const scorch of this.scorches) {
      if (scorch.level !== level || !inView(view, scorch, scorch.radius)) continue;
      ctx.fill(scorch.shape);
      disc(ctx, scorch.x, scorch.y, scorch.radius * 0.15);
    }
    const shades = Array.from({ length: PRINT_SHADES }, () => new Path2D());
    for (const print of this.prints) {
      if (print.level !== level || !inView(view, print, 12)) continue;
      const path = shades[Math.floor(((this.time - print.born) / PRINT_SECONDS) * PRINT_SHADES)];
      for (const [x, y, x2, y2] of print.lines) {
        path.moveTo(x, y);
        path.lineTo(x2, y2);
      }
    }
    ctx.lineWidth = 1.2;
    shades.forEach((path, age) => {
      ctx.strokeStyle = `rgb(30 22 14 / ${0.17 * (1 - age / PRINT_SHADES)})`;
      ctx.stroke(path);
    });
  }

  /** @param {Context} ctx @param {View} view @param {number} level */
  drawFire(ctx, view, level) {
    ctx.lineCap = 'round';
    for (const tracer of this.tracers) {
      if (tracer.level !== level) continue;
      const { x, y, x2, y2, born } = tracer;
      const age = (this.time - born) / TRACER_SECONDS;
      ctx.beginPath();
      ctx.moveTo(x + (x2 - x) * age * age, y + (y2 - y) * age * age);
      ctx.lineTo(x2, y2);
      ctx.globalAlpha = 1 - age * age;
      Object.assign(ctx, { strokeStyle: 'rgb(255 140 30 / 60%)', lineWidth: 1.2 }).stroke();
      Object.assign(ctx, { strokeStyle: FIRE[3], lineWidth: 0.45 }).stroke();
    }
    for (const ring of this.rings) {
      if (ring.level !== level) continue;
      const age = (this.time - ring.born) / RING_SECONDS;
      ctx.beginPath();
      ctx.arc(ring.x, ring.y, ring.radius * Math.sqrt(age), 0, 2 * Math.PI);
      Object.assign(ctx, { globalAlpha: 0.8 * (1 - age), strokeStyle: FIRE[3], lineWidth: 1.4 }).stroke();
    }
    for (const puff of this.puffs) {
      if (puff.level !== level || !inView(view, puff, 30)) continue;
      const seconds = this.time - puff.born;
      const [age, flown] = [seconds / puff.life, (1 - Math.exp(-DRAG * seconds)) / DRAG];
      ctx.globalAlpha = puff.alpha * (1 - age * age);
      ctx.fillStyle = puff.color;
      disc(ctx, puff.x + puff.vx * flown, puff.y + puff.vy * flown, puff.from + (puff.to - puff.from) * age);
    }
  }
}

/** @param {Context} ctx @param {number} x @param {number} y @param {number} radius */
export function disc(ctx, x, y, radius) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ctx.fill();
}

/** Where the page draws a row: on a ramp, that is with the level above. @param {Row} row @returns {Place} */
export function placeOf({ x, y, z, level }) {
  return { x, y, level: Math.max(0, Math.ceil((z ?? level) - 0.05)) };
}
