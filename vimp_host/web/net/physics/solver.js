/**
 * Steps a few bodies among fixed walls, by the method and with the settings of the host's Box2D
 * (world/physics/box2d.py): soft contacts, one sub-step, and a sweep for fast bodies.
 */

import { gapBetween, touch } from './contacts.js';
import { wrapAngle } from '../fields.js';
import { Body, Piece, pieceOf } from './pieces.js';
import { RESTING_SPEED, board, holds, settle } from './standing.js';

/** @import {Touch} from './contacts.js' */
/** @import {Terrain, Wall} from './terrain.js' */

/**
 * `push` and `drag` are the impulses so far along and across the normal. `bx` and `by` are the point's offset
 * from the centre of `b`.
 * @typedef {Touch & {bx: number, by: number, push: number, drag: number, approach: number, hasPushed: boolean}} Point
 */

/** @typedef {{a: Piece, b: Piece, nx: number, ny: number, points: Point[]}} Contact The normal points at `a`. */

const UNITS_PER_METER = 10;
const MAX_SPEED = 100000;
const CONTACT_HERTZ = 30;
const CONTACT_DAMPING = 2;
const SLOP = 0.005 * UNITS_PER_METER;
const TOUCH_MARGIN = 4 * SLOP;
const MAX_TURN = Math.PI / 4;
const SWEEP_TRIES = 30;

export class Solver {
  #dt;
  #terrain;
  #gravity;
  #soft;
  /** Against what cannot move, contacts are twice as stiff. */
  #stiff;
  /** @type {Wall[]} */
  #walls = [];

  /** @param {Terrain} terrain @param {number} dt Seconds. @param {number} gravity */
  constructor(terrain, dt, gravity) {
    this.#dt = dt;
    this.#terrain = terrain;
    this.#gravity = gravity;
    const hertz = Math.min(CONTACT_HERTZ, 0.125 / dt);
    this.#soft = spring(hertz, dt);
    this.#stiff = spring(2 * hertz, dt);
  }

  /**
   * Moves the pieces by one step.
   * @param {Piece[]} pieces @param {Contact[]} before What the last step returned. It is not changed.
   */
  step(pieces, before) {
    const dt = this.#dt;
    const movers = pieces.filter(({ body }) => body.kind !== 'static');
    for (const piece of movers) {
      piece.dx = piece.dy = piece.turn = 0;
      if (!piece.body.turns) piece.me.spin = 0;
    }
    if (this.#gravity) board(movers);
    const contacts = this.#findContacts(pieces, before);
    for (const piece of movers) if (piece.body.isDynamic) this.#accelerate(piece);

    for (const contact of contacts) {
      const { nx, ny } = contact;
      for (const it of contact.points) hit(contact, it, nx * it.push + ny * it.drag, ny * it.push - nx * it.drag);
    }
    for (const contact of contacts) this.#solve(contact, true);
    for (const piece of movers) {
      piece.dx = piece.me.vx * dt;
      piece.dy = piece.me.vy * dt;
      piece.turn = Math.atan(piece.me.spin * dt);
    }
    for (const contact of contacts) this.#solve(contact, false);
    for (const contact of contacts) bounce(contact);

    for (const piece of movers) {
      const { me, body } = piece;
      const isFast = (Math.hypot(me.vx, me.vy) + Math.abs(me.spin) * body.reach) * dt > body.thinnest / 2;
      const share = isFast && body.isDynamic ? this.#sweep(piece, pieces) : 1;
      me.x += piece.dx * share;
      me.y += piece.dy * share;
      if (body.turns) me.angle = wrapAngle(me.angle + piece.turn * share);
    }
    if (this.#gravity) settle(movers, contacts);
    return contacts;
  }

  /** @param {Piece} piece */
  #accelerate({ me, body }) {
    const dt = this.#dt;
    me.vx /= 1 + dt * body.damping;
    me.vy = me.vy / (1 + dt * body.damping) + dt * this.#gravity;
    const slowing = Math.min(1, MAX_SPEED / Math.hypot(me.vx, me.vy));
    me.vx *= slowing;
    me.vy *= slowing;
    me.spin = Math.max(-MAX_TURN / dt, Math.min(me.spin / (1 + dt * body.spinDamping), MAX_TURN / dt));
  }

  /** Those with what cannot move come last, as in Box2D. @param {Piece[]} pieces @param {Contact[]} before */
  #findContacts(pieces, before) {
    /** @type {Contact[][]} */
    const [loose, fixed] = [[], []];
    const add = (/** @type {Piece} */ a, /** @type {Piece} */ b) => {
      const contact = contactOf(a, b, before);
      if (contact) (b.body.kind === 'static' ? fixed : loose).push(contact);
    };
    const platforms = pieces.filter(({ body }) => body.oneWay);
    for (let index = 0; index < pieces.length; index++) {
      const a = pieces[index];
      if (!a.body.isDynamic) continue;
      for (let other = 0; other < pieces.length; other++) {
        const b = pieces[other];
        if ((other > index || !b.body.isDynamic) && !b.body.oneWay && areNear(a, b) && meet(a, b)) add(a, b);
      }
      if (platforms.length || this.#terrain.hasLedges) for (const ledge of this.#findLedges(a, platforms)) add(a, ledge);
      for (const wall of this.#wallsNear(a, a.body.reach + TOUCH_MARGIN)) add(a, wall);
    }
    return loose.concat(fixed);
  }

  /** The one-way tiles and bodies that hold a piece. It remembers them. @param {Piece} piece @param {Piece[]} platforms */
  #findLedges(piece, platforms) {
    const { me, body } = piece;
    const fall = this.#terrain.step + Math.abs(me.vy) * this.#dt;
    const tiles = this.#terrain.ledgesNear(me.x, me.y, body.reach + TOUCH_MARGIN, fall).map((it) => pieceOf(it, true));
    const held = [...tiles, ...platforms].filter((it) => it.top < piece.feet + fall && meet(piece, it) && holds(it, piece));
    piece.ledges = held.map(({ id }) => id);
    return held;
  }

  /** @param {Piece} piece @param {number} reach */
  #wallsNear({ me, body, footing }, reach) {
    if (body.ignores.includes('walls')) return [];
    this.#terrain.findWalls(me.x, me.y, reach, this.#walls);
    return this.#walls.filter((wall) => footing.isBlockedBy(wall)).map((wall) => pieceOf(wall));
  }

  /**
   * The soft pass also pushes the bodies apart; the other takes the speed of that away again.
   * @param {Contact} contact @param {boolean} isSoft
   */
  #solve(contact, isSoft) {
    const { a, b, nx, ny, points } = contact;
    const { pushRate, softness } = b.body.kind === 'static' ? this.#stiff : this.#soft;
    for (const point of points) {
      const gap = point.gap + travel(a, point.x, point.y, nx, ny) - travel(b, point.bx, point.by, nx, ny);
      const give = isSoft && gap <= 0 ? softness : 0;
      const allowed = gap > 0 ? gap / this.#dt : isSoft ? gap * pushRate : 0;
      const needed = -massAt(contact, point, nx, ny) * (speedAt(contact, point, nx, ny) + allowed);
      push(contact, point, needed * (1 - give) - give * point.push);
    }
    const friction = Math.sqrt(a.body.friction * b.body.friction);
    for (const point of points) {
      const limit = friction * point.push;
      const needed = -massAt(contact, point, ny, -nx) * speedAt(contact, point, ny, -nx);
      const change = Math.max(-limit, Math.min(point.drag + needed, limit)) - point.drag;
      point.drag += change;
      hit(contact, point, ny * change, -nx * change);
    }
  }

  /** The share of a move that comes before the first fixed thing. @param {Piece} piece @param {Piece[]} pieces */
  #sweep(piece, pieces) {
    const { me, body, dx, dy } = piece;
    const reach = body.reach + Math.hypot(dx, dy);
    // A body that touches a wall already is stopped only if its core would.
    const core = new Piece(null, new Body({ shape: { shape: 'circle', radius: body.thinnest / 4 } }), me);
    [core.dx, core.dy] = [dx, dy];
    const ledges = this.#terrain.ledgesNear(me.x, me.y, reach, 0).map((ledge) => pieceOf(ledge, true));
    const isSolid = (/** @type {Piece} */ it) => (it.body.oneWay ? piece.ledges.includes(it.id) : meet(piece, it));
    const fixed = [...pieces, ...ledges].filter((it) => it.body.kind === 'static' && areNear(piece, it, reach) && isSolid(it));
    let share = 1;
    for (const it of [...fixed, ...this.#wallsNear(piece, reach)]) {
      share = Math.min(share, impact(piece, it) || impact(core, it) || 1);
    }
    return share;
  }
}

/** @param {number} hertz @param {number} dt */
function spring(hertz, dt) {
  const omega = 2 * Math.PI * hertz;
  const damping = 2 * CONTACT_DAMPING + dt * omega;
  return { pushRate: omega / damping, softness: 1 / (1 + dt * omega * damping) };
}

/** @param {Piece} a @param {Piece} b @param {number} [margin] */
function areNear(a, b, margin = TOUCH_MARGIN) {
  return (a.me.x - b.me.x) ** 2 + (a.me.y - b.me.y) ** 2 <= (a.body.reach + b.body.reach + margin) ** 2;
}

/** @param {Piece} a @param {Piece} b */
function meet(a, b) {
  return b.body.kind !== 'sensor' && a.body.meets(b.body) && a.footing.meets(b.footing);
}

/** @param {Piece} a @param {Piece} b @param {Contact[]} before @returns {Contact | null} */
function contactOf(a, b, before) {
  const manifold = touch(a, b, TOUCH_MARGIN);
  if (!manifold) return null;
  const [dx, dy] = [a.me.x - b.me.x, a.me.y - b.me.y];
  const { nx, ny } = manifold;
  const earlier = before.find((it) => it.a.id === a.id && it.b.id === b.id)?.points;
  /** @type {Contact} */
  const contact = { a, b, nx, ny, points: [] };
  for (const { x, y, gap, feature } of manifold.points) {
    const { push = 0, drag = 0 } = earlier?.find((it) => it.feature === feature) ?? {};
    const point = { x, y, bx: x + dx, by: y + dy, gap, feature, push, drag, approach: 0, hasPushed: false };
    point.approach = speedAt(contact, point, nx, ny);
    contact.points.push(point);
  }
  return contact;
}

/** @param {Contact} contact */
function bounce(contact) {
  const { a, b, nx, ny, points } = contact;
  const kept = Math.max(a.body.bounce, b.body.bounce);
  for (const point of points) {
    if (!kept || point.approach > -RESTING_SPEED || !point.hasPushed) continue;
    const excess = speedAt(contact, point, nx, ny) + kept * point.approach;
    push(contact, point, -massAt(contact, point, nx, ny) * excess);
  }
}

/** A contact never pulls. @param {Contact} contact @param {Point} point @param {number} impulse */
function push(contact, point, impulse) {
  const change = Math.max(impulse, -point.push);
  point.push += change;
  point.hasPushed ||= point.push > 0;
  hit(contact, point, contact.nx * change, contact.ny * change);
}

/** @param {Contact} contact @param {Point} point @param {number} ix @param {number} iy */
function hit({ a, b }, { x, y, bx, by }, ix, iy) {
  a.me.vx += ix * a.body.inverseMass;
  a.me.vy += iy * a.body.inverseMass;
  a.me.spin += (x * iy - y * ix) * a.body.inverseInertia;
  if (!b.body.isDynamic) return;
  b.me.vx -= ix * b.body.inverseMass;
  b.me.vy -= iy * b.body.inverseMass;
  b.me.spin -= (bx * iy - by * ix) * b.body.inverseInertia;
}

/**
 * The mass that an impulse along (nx, ny) meets at a point.
 * @param {Contact} contact @param {Point} point @param {number} nx @param {number} ny
 */
function massAt({ a: { body: a }, b: { body: b } }, { x, y, bx, by }, nx, ny) {
  const turning = a.inverseInertia * (x * ny - y * nx) ** 2 + b.inverseInertia * (bx * ny - by * nx) ** 2;
  return 1 / (a.inverseMass + b.inverseMass + turning);
}

/**
 * How fast `a` passes `b` at a point, along (nx, ny).
 * @param {Contact} contact @param {Point} point @param {number} nx @param {number} ny
 */
function speedAt({ a: { me: a }, b: { me: b } }, { x, y, bx, by }, nx, ny) {
  return (a.vx - a.spin * y - b.vx + b.spin * by) * nx + (a.vy + a.spin * x - b.vy - b.spin * bx) * ny;
}

/**
 * How far a point of a piece has gone in this step, along (nx, ny).
 * @param {Piece} piece @param {number} x @param {number} y @param {number} nx @param {number} ny
 */
function travel({ dx, dy, turn }, x, y, nx, ny) {
  const [cos, sin] = [Math.cos(turn) - 1, Math.sin(turn)];
  return (dx + cos * x - sin * y) * nx + (dy + sin * x + cos * y) * ny;
}

/**
 * The share of its move at which a piece meets a fixed one: 0 if it starts there, 1 if it never does.
 * @param {Piece} piece @param {Piece} fixed
 */
function impact({ me, body, dx, dy, turn }, fixed) {
  const length = Math.hypot(dx, dy) + Math.abs(turn) * body.reach;
  let share = 0;
  for (let tries = 0; tries < SWEEP_TRIES && share < 1; tries++) {
    const moved = { x: me.x + dx * share, y: me.y + dy * share, angle: me.angle + turn * share };
    const room = gapBetween({ body, me: moved }, fixed) + SLOP;
    if (room < SLOP / 4) return share;
    share += room / length;
  }
  return 1;
}
