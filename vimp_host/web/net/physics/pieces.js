/** What the solver moves and what it meets: the actor, other bodies, crates and walls. */

import { Footing } from './footing.js';

/** @import {Row} from '../fields.js' */
/** @import {Wall} from './terrain.js' */
/** @typedef {{shape: 'box', width: number, height: number} | {shape: 'circle', radius: number}} Shape */

/** The radius of a dynamic box's corners, as a share of its short side. */
const ROUNDING = 0.125;
const WALL_FRICTION = 0.2;
export const AT_REST = Object.freeze({ x: 0, y: 0, angle: 0, vx: 0, vy: 0, spin: 0, z: 0, level: 0 });

/** A `Body` as the host describes it. Its shape is a core, a rectangle or a point, with a skin around it. */
export class Body {
  /** @param {{shape: Shape} & Record<string, any>} described */
  constructor({ shape, kind = 'dynamic', density = 1, turns = false, ...rest }) {
    this.kind = kind;
    this.isDynamic = kind === 'dynamic';
    this.isForeseen = kind === 'kinematic' || Boolean(rest.predicted && this.isDynamic);
    this.turns = turns;
    this.damping = rest.damping ?? 0;
    this.spinDamping = rest.spinDamping ?? 0;
    this.bounce = rest.bounce ?? 0;
    this.friction = rest.friction ?? 0;
    this.oneWay = rest.oneWay ?? false;
    this.group = rest.group ?? '';
    /** @type {string[]} */
    this.ignores = rest.ignores ?? [];

    const isCircle = shape.shape === 'circle';
    const [width, height] = isCircle ? [2 * shape.radius, 2 * shape.radius] : [shape.width, shape.height];
    this.isCircle = isCircle;
    this.thinnest = Math.min(width, height) / 2;
    this.reach = isCircle ? shape.radius : Math.hypot(width, height) / 2;
    this.skin = isCircle ? shape.radius : 2 * ROUNDING * this.thinnest * Number(this.isDynamic);
    this.coreWidth = width - 2 * this.skin;
    this.coreHeight = height - 2 * this.skin;
    this.inverseMass = this.isDynamic ? 1 / (density * width * height * (isCircle ? Math.PI / 4 : 1)) : 0;
    this.inverseInertia = turns ? (this.inverseMass * (isCircle ? 2 : 3)) / this.reach ** 2 : 0;
  }

  /** Half its width when it is turned by `angle`. A quarter turn more gives half its height. @param {number} angle */
  extent(angle) {
    if (this.isCircle) return this.skin;
    const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
    return (this.coreWidth / 2 + this.skin) * cos + (this.coreHeight / 2 + this.skin) * sin;
  }

  /** @param {Body} other */
  meets(other) {
    return !this.ignores.includes(other.group) && !other.ignores.includes(this.group);
  }
}

/** A body at one tick. */
export class Piece {
  footing = new Footing();
  /** @type {unknown} The id of the kinematic piece that it stands on. */
  lift = null;
  /** @type {unknown[]} The ids of the one-way pieces that hold it. The list is never changed. */
  ledges = [];
  /** How far it moves in the present step. */
  dx = 0;
  dy = 0;
  turn = 0;

  /** @param {unknown} id It tells the same thing again at another tick. @param {Body} body @param {Row} me */
  constructor(id, body, me) {
    this.id = id;
    this.body = body;
    this.me = me;
  }

  get feet() {
    return this.me.y + this.body.extent(this.me.angle + Math.PI / 2);
  }

  get top() {
    return 2 * this.me.y - this.feet;
  }

  /** Whether one is above the other, at any height. @param {Piece} other */
  isInLineWith({ me, body }) {
    return Math.abs(me.x - this.me.x) < body.extent(me.angle) + this.body.extent(this.me.angle);
  }

  copy() {
    const piece = new Piece(this.id, this.body, { ...this.me });
    Object.assign(piece.footing, this.footing);
    piece.lift = this.lift;
    piece.ledges = this.ledges;
    return piece;
  }
}

/** @type {WeakMap<Wall, Piece>} */
const wallPieces = new WeakMap();

/** @param {Wall} wall */
export function pieceOf(wall, oneWay = false) {
  let piece = wallPieces.get(wall);
  if (!piece) {
    const { left, top, right, bottom } = wall;
    const shape = /** @type {Shape} */ ({ shape: 'box', width: right - left, height: bottom - top });
    const body = new Body({ shape, kind: 'static', friction: WALL_FRICTION, group: 'walls', oneWay });
    piece = new Piece(wall, body, { ...AT_REST, x: (left + right) / 2, y: (top + bottom) / 2 });
    wallPieces.set(wall, piece);
  }
  return piece;
}

/** @param {Record<string, any>} crate An entry of a map's `physicsDynamic`. @param {number} scale */
export function crateBody({ width, height, density = 1, linearDamping = 0, angularDamping = 0.01 }, scale) {
  return new Body({
    shape: { shape: 'box', width: width * scale, height: height * scale },
    density: Math.max(density, 0.0001),
    turns: true,
    damping: linearDamping,
    spinDamping: angularDamping,
    friction: WALL_FRICTION,
    group: 'crates',
  });
}
