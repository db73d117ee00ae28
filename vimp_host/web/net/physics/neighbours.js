/**
 * The other bodies and the crates: which of them are stepped along with the actor, and where they are drawn.
 *
 * The timeline shows them in the past, and the actor is drawn in the future. A predicted or kinematic body is
 * drawn in the actor's time. Any other is brought there only while the two touch.
 */

import { gapBetween } from './contacts.js';
import { nameValues, wrapAngle } from '../fields.js';
import { AT_REST, Body, Piece, crateBody } from './pieces.js';
import { Route } from './route.js';
import { liftOf } from './standing.js';

/** @import {Frame} from '../../wire/sync.js' */
/** @import {Field, Row} from '../fields.js' */
/** @import {Terrain} from './terrain.js' */
/** @typedef {{x: number, y: number, angle: number}} Pose */

/**
 * `row` is as the newest frame has it, and `older` as the one before did, if it has glided since.
 * @typedef {{key: string, id: number, body: Body, row: Row, older: Row | null, changedAt: number, route: Route | null}} Known
 */

/**
 * `share` is how far it is drawn from its past towards its future. `offset` is a correction that fades.
 * @typedef {{share: number, offset: Pose}} Shown
 */

/** Of each sort, only the nearest are stepped. */
const MOST = { predicted: 16, kinematic: 32, static: 48, dynamic: 8 };
/** Seconds. What cannot be reached in this time is left out. */
const HORIZON = 0.4;
const SNAP_DISTANCE = 300;
/** Shares a millisecond. */
const CATCH_UP = 1 / 50;
const FALL_BACK = 1 / 300;
const NEAR = 2;

export class Neighbours {
  /** @type {Map<string, {fields: Field[], body: Body | null, actor: Body | null, known: Map<number, Known>}>} */
  #tables = new Map();
  #crateKey = '';
  /** @type {Body[]} */
  #crates = [];
  /** @type {Map<unknown, Shown>} By `Known`, for those that are stepped. */
  #shown = new Map();
  /** @type {Map<Known, {lift: Known, share: number}>} Those that are drawn on a lift, in its time. */
  #riders = new Map();
  #time = 0;
  #interval = 1;
  #config;

  /** @param {Record<string, any>} config The client config. */
  constructor(config) {
    this.#config = config;
    for (const [key, described] of Object.entries(config.bodies ?? {})) this.#addTable(key, described);
  }

  /** @param {Record<string, any>} map */
  setMap(map) {
    if (!this.#config.bodies) return;
    this.#tables.delete(this.#crateKey);
    this.#crateKey = map.setId;
    this.#crates = (map.physicsDynamic ?? []).map((/** @type {any} */ it) => crateBody(it, map.scale ?? 1));
    this.#addTable(map.setId, null);
  }

  reset() {
    this.#shown.clear();
    this.#riders.clear();
  }

  /** Takes every frame, in order. @param {Frame} frame */
  read({ isKey, changes, serverTime }) {
    if (!this.#tables.size) return;
    [this.#interval, this.#time] = [(serverTime - this.#time) / 1000, serverTime];
    if (isKey) for (const { known } of this.#tables.values()) known.clear();
    for (const { key, type, id, values, isActor } of changes) {
      const table = this.#tables.get(key);
      if (!table) continue;
      const known = table.known.get(id);
      if (type === 'remove' || type === 'leave') table.known.delete(id);
      else if (type === 'change' && known) {
        if (known.changedAt !== serverTime) known.older = known.row;
        Object.assign(known, { row: nameValues(table.fields, values), changedAt: serverTime });
        known.route?.observe(known.older ?? known.row, known.row, this.#interval);
      } else {
        // What has jumped is taken for a new thing, which has no speed and no correction.
        const body = (type === 'jump' && known?.body) || (isActor ? table.actor : table.body) || this.#crates[id];
        const row = nameValues(table.fields, values);
        const route = body?.kind === 'kinematic' ? new Route() : null;
        if (body) table.known.set(id, { key, id, body, row, older: null, changedAt: serverTime, route });
      }
    }
  }

  /**
   * Those that may matter to the actor, as the newest frame has them.
   * @param {Piece} actor @param {Frame['player']} player @param {Terrain} terrain
   * @param {Piece[]} expected The prediction for that frame, which has what frames do not carry.
   */
  around(actor, player, terrain, expected) {
    /** @type {Record<string, Piece[]>} */
    const sorts = { predicted: [], kinematic: [], static: [], dynamic: [] };
    for (const { known } of this.#tables.values()) {
      for (const it of known.values()) {
        const isOwn = it.key === player?.key && it.id === player.gameId;
        // A game that disables a crate shows that by its state.
        if (isOwn || (it.key === this.#crateKey && it.row.state)) continue;
        if (terrain.levelCount > 1 && !('level' in it.row)) continue;
        const sort = it.body.isDynamic && it.body.isForeseen ? 'predicted' : it.body.kind;
        sorts[sort].push(new Piece(it, it.body, this.#stateOf(it)));
      }
    }
    const foreseen = [...nearest(sorts.predicted, [actor], MOST.predicted), ...nearest(sorts.kinematic, [actor], MOST.kinematic)];
    const isShown = (/** @type {Piece} */ { id }) => Boolean(this.#shown.get(id)?.share);
    const touchable = sorts.dynamic.filter((it) => isShown(it) || slack(it, actor) < 0);
    const moving = [...foreseen, ...nearest(touchable, [actor], MOST.dynamic)];
    const falling = [actor, ...moving.filter(({ body }) => body.isDynamic)];
    const inReach = sorts.static.filter((it) => falling.some((other) => slack(it, other) < terrain.step));
    const pieces = [...moving, ...nearest(inReach, falling, MOST.static)];
    for (const piece of pieces) this.#inherit(piece, pieces, expected, terrain);
    const isNew = !expected.length;
    const fresh = (/** @type {Piece} */ { id, body }) => ({
      share: Number(body.isForeseen && (isNew || !(/** @type {Known} */ (id).older))),
      offset: { x: 0, y: 0, angle: 0 },
    });
    this.#shown = new Map(moving.map((piece) => [piece.id, this.#shown.get(piece.id) ?? fresh(piece)]));
    return pieces;
  }

  /** After a step, turns the lifts that have come to where they turned before. @param {Piece[]} pieces @param {number} dt */
  steer(pieces, dt) {
    for (const { id, me } of pieces) /** @type {Known | null} */ (id)?.route?.steer(me, dt);
  }

  /** Keeps the picture still while the prediction under it moves. @param {Piece[]} before @param {Piece[]} after */
  absorb(before, after) {
    for (const { id, me } of after) {
      const [was, offset] = [before.find((it) => it.id === id)?.me, this.#shown.get(id)?.offset];
      if (!was || !offset) continue;
      offset.x += was.x - me.x;
      offset.y += was.y - me.y;
      offset.angle += wrapAngle(was.angle - me.angle);
      if (!(Math.hypot(offset.x, offset.y) <= SNAP_DISTANCE)) offset.x = offset.y = offset.angle = 0;
    }
  }

  /** @param {number} kept The share of each correction that is left. */
  fade(kept) {
    for (const { offset } of this.#shown.values()) {
      offset.x *= kept;
      offset.y *= kept;
      offset.angle *= kept;
    }
  }

  /**
   * Moves rows from the timeline's moment to the actor's. It replaces tables, and changes none.
   * @param {Record<string, Map<number, Row>>} entities @param {Piece} actor As it is drawn.
   * @param {Piece[]} ahead @param {unknown[]} touched @param {number} elapsed Milliseconds.
   */
  place(entities, actor, ahead, touched, elapsed) {
    /** @type {Map<Known, {past: Piece, shift: Pose}>} */
    const moves = new Map();
    for (const { id, me, body } of ahead) {
      const [known, shown] = [/** @type {Known} */ (id), this.#shown.get(id)];
      const past = shown && this.#pastOf(known, entities);
      if (!past || !Number.isFinite(me.x + me.y + me.angle)) continue;
      const isInTheWay = () => body.meets(actor.body) && gapBetween(actor, past) < 0 && past.me.level === actor.me.level;
      const share = (shown.share = eased(shown.share, body.isForeseen || touched.includes(id) || isInTheWay(), elapsed));
      const { x, y, angle } = shown.offset;
      const turn = body.turns ? wrapAngle(me.angle + angle - past.me.angle) : 0;
      const shift = { x: (me.x + x - past.me.x) * share, y: (me.y + y - past.me.y) * share, angle: turn * share };
      if (share) moves.set(known, { past, shift });
    }
    if (this.#config.gravity) this.#seatRiders(entities, moves, elapsed);
    for (const key of new Set([...moves.keys()].map(({ key }) => key))) entities[key] = new Map(entities[key]);
    for (const [{ key, id, body }, { past, shift }] of moves) {
      const row = entities[key].get(id);
      const pose = { x: past.me.x + shift.x, y: past.me.y + shift.y, angle: past.me.angle + shift.angle };
      const { x, y, angle } = key === this.#crateKey ? alongDiagonal(pose, body, -1) : pose;
      entities[key].set(id, row && 'angle' in row ? { ...row, x, y, angle } : { ...row, x, y });
    }
  }

  /**
   * What stands on a lift in the past goes with it.
   * @param {Record<string, Map<number, Row>>} entities @param {Map<Known, {past: Piece, shift: Pose}>} moves
   * @param {number} elapsed
   */
  #seatRiders(entities, moves, elapsed) {
    const lifts = [...moves].filter(([{ body }]) => body.kind === 'kinematic');
    const before = this.#riders;
    this.#riders = new Map();
    for (const { known } of lifts.length ? this.#tables.values() : []) {
      for (const it of known.values()) {
        const past = it.body.isDynamic && this.#pastOf(it, entities);
        if (!past) continue;
        const under = lifts.find(([, { past: lift }]) => Math.abs(past.feet - lift.top) < NEAR && past.isInLineWith(lift));
        const lift = under?.[0] ?? before.get(it)?.lift;
        const share = eased(before.get(it)?.share ?? 0, Boolean(under), elapsed);
        const carried = lift && moves.get(lift)?.shift;
        if (!carried || !share) continue;
        this.#riders.set(it, { lift, share });
        const { x = 0, y = 0, angle = 0 } = moves.get(it)?.shift ?? {};
        const rest = share * (1 - (this.#shown.get(it)?.share ?? 0));
        moves.set(it, { past, shift: { x: x + carried.x * rest, y: y + carried.y * rest, angle } });
      }
    }
  }

  /** @param {string} key @param {any} described */
  #addTable(key, described) {
    /** @type {(Field & {audience?: string})[]} */
    const fields = this.#config.snapshot[key]?.fields ?? [];
    if (fields.filter(({ name, audience }) => (name === 'x' || name === 'y') && !audience).length < 2) return;
    // Another player is likely to hold the keys that keep up their speed.
    const [body, actor] = described ? [new Body(described), new Body({ ...described, damping: 0 })] : [null, null];
    this.#tables.set(key, { fields, body, actor, known: new Map() });
  }

  /** @param {Known} known @param {Row} row @returns {Row} */
  #poseOf({ key, body }, { x, y, angle = 0, level = 0, z = level }) {
    return { ...AT_REST, ...(key === this.#crateKey ? alongDiagonal({ x, y, angle }, body, 1) : { x, y, angle }), level, z };
  }

  /** @param {Known} known @param {Record<string, Map<number, Row>>} entities */
  #pastOf(known, entities) {
    const row = entities[known.key]?.get(known.id);
    return row && new Piece(known, known.body, this.#poseOf(known, row));
  }

  /** A speed that is not sent is that between the last two frames. @param {Known} known */
  #stateOf(known) {
    const { row, older, body, changedAt } = known;
    const me = this.#poseOf(known, row);
    if (body.isForeseen && 'vx' in row) return Object.assign(me, { vx: row.vx, vy: row.vy ?? 0, spin: row.spin ?? 0 });
    if (!older || changedAt !== this.#time || body.kind === 'static') return me;
    const was = this.#poseOf(known, older);
    me.vx = (me.x - was.x) / this.#interval;
    me.vy = (me.y - was.y) / this.#interval;
    me.spin = wrapAngle(me.angle - was.angle) / this.#interval;
    return me;
  }

  /** @param {Piece} piece @param {Piece[]} pieces @param {Piece[]} expected @param {Terrain} terrain */
  #inherit(piece, pieces, expected, terrain) {
    const { me, body, footing } = piece;
    if (body.isDynamic && terrain.levelCount > 1) footing.adopt(terrain, me.x, me.y, me.z, me.level);
    else footing.stand(me.level);
    const same = expected.find(({ id }) => id === piece.id);
    if (!same) return;
    [piece.lift, piece.ledges] = [same.lift, same.ledges];
    const lift = body.isForeseen ? undefined : liftOf(piece, pieces);
    me.vx -= lift?.me.vx ?? 0;
    me.vy -= lift?.me.vy ?? 0;
  }
}

/** Negative if the two may meet soon. @param {Piece} a @param {Piece} b */
function slack({ me, body }, { me: other, body: otherBody }) {
  const closing = Math.hypot(me.vx, me.vy) + Math.hypot(other.vx, other.vy);
  return Math.hypot(me.x - other.x, me.y - other.y) - body.reach - 4 * otherBody.reach - closing * HORIZON;
}

/** They keep their order, which the solver's memory depends on. @param {Piece[]} pieces @param {Piece[]} to @param {number} most */
function nearest(pieces, to, most) {
  if (pieces.length <= most) return pieces;
  const slacks = pieces.map((piece) => Math.min(...to.map((other) => slack(piece, other))));
  const limit = Float64Array.from(slacks).sort()[most - 1];
  return pieces.filter((_, index) => slacks[index] <= limit).slice(0, most);
}

/** @param {number} share @param {boolean} isWanted @param {number} elapsed */
function eased(share, isWanted, elapsed) {
  return isWanted ? Math.min(1, share + CATCH_UP * elapsed) : Math.max(0, share - FALL_BACK * elapsed);
}

/** From a crate's corner to its centre, or back with a `sign` of -1. @param {Pose} pose @param {Body} body @param {number} sign */
function alongDiagonal({ x, y, angle }, { coreWidth, coreHeight, skin }, sign) {
  const [along, across] = [sign * (coreWidth / 2 + skin), sign * (coreHeight / 2 + skin)];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: x + along * cos - across * sin, y: y + along * sin + across * cos, angle };
}
