/**
 * Shows the player's own actor where it will be when the host gets the inputs that are on their way.
 *
 * It replays those inputs from the host's last word, so there is no running state to drift or
 * to catch up. Where a new frame changes the answer, the difference fades out instead of jumping.
 */

import { blend, difference, nameValues } from './fields.js';
import { Inputs } from './inputs.js';
import { Lead } from './lead.js';
import { Motion } from './motion.js';
import { Neighbours } from './physics/neighbours.js';
import { AT_REST, Body, Piece } from './physics/pieces.js';
import { Solver } from './physics/solver.js';
import { Terrain } from './physics/terrain.js';

/** @import {Frame} from '../wire/sync.js' */
/** @import {Row} from './fields.js' */
/** @import {Input} from './inputs.js' */
/** @import {Move} from './motion.js' */
/** @import {Contact} from './physics/solver.js' */

/** How far past the newest frame the actor is taken, in milliseconds. After that it waits. */
const MAX_REPLAY = 1000;
const FADE_RATE = 10 / 1000;
const SNAP_DISTANCE = 100;
/** A shorter step than this is never taken for a jump. */
const LEAST_JUMP = 4;
const POSE = Object.entries({ x: 'lerp', y: 'lerp', angle: 'lerpAngle' });
/** Stands in for the body of an actor that has none. */
const NO_BODY = new Body({ shape: { shape: 'circle', radius: 0 }, kind: 'sensor' });

/** The actor, and the bodies round it, at one tick of the host's clock. */
class State {
  time = 0;
  /** In seconds. The host sends it only to a `move` that reads it. */
  roundTime = 0;
  /** @type {Piece[]} The actor is the first. */
  pieces;
  /** @type {Contact[]} */
  contacts = [];
  /** @type {unknown[]} The ids of what the actor has touched since the host's last word. The list is never changed. */
  touched = [];

  /** @param {Piece[]} pieces */
  constructor(pieces) {
    this.pieces = pieces;
  }

  get me() {
    return this.pieces[0].me;
  }

  copy() {
    const pieces = this.pieces.map((piece, index) => (index && piece.body.kind === 'static' ? piece : piece.copy()));
    return Object.assign(new State(pieces), this, { pieces });
  }
}

export class Predictor {
  /** How far the last frame moved the predicted position, in world units. */
  error = 0;
  /** The moment on the host's clock that the last sample showed. */
  time = 0;

  /** @type {Map<string | null, Motion>} By snapshot key. */
  #motions = new Map();
  /** @type {Motion} That of the latest actor. */
  #motion;
  #stepMs;
  #inputs;
  #lead = new Lead();
  /** @type {Terrain | null} */
  #terrain = null;
  /** @type {State | null} The host's last word. */
  #base = null;
  /** @type {number | null} */
  #confirmedSeq = null;
  /** @type {Solver | null} */
  #solver = null;
  #gravity;
  #neighbours;
  /** @type {Piece[]} The other bodies, at the moment of the last prediction. */
  #ahead = [];
  /** @type {{base: State, lead: number, steps: number, state: State} | null} The last replay, until there is a new input. */
  #replayed = null;
  #placedAt = 0;
  /** @type {Row} */
  #shown = {};
  /** @type {number[]} What is drawn minus what is predicted, for each smooth field. */
  #offsets = [];
  #fadedAt = 0;

  /**
   * @param {Record<string, any>} config The client config, which has a `movement`.
   * @param {Move | Move[]} moves From the game's move.js.
   */
  constructor(config, moves) {
    this.#stepMs = config.prediction?.timeStep ?? 1000 / 120;
    for (const movement of config.movements ?? [config.movement]) {
      this.#motions.set(movement.key, new Motion(config, movement, [moves].flat()[movement.move ?? 0], this.#stepMs));
    }
    [this.#motion] = this.#motions.values();
    this.#gravity = config.gravity ?? 0;
    this.#neighbours = new Neighbours(config);
    this.#inputs = new Inputs(config.prediction?.playerKeys ?? {});
    this.reset();
  }

  /** Present if the client config has `divergence`. Each class of actor has its own. */
  get divergence() {
    return this.#motion.divergence;
  }

  /** The fields of a sample that the game has: the rest are only filled in. */
  get fieldNames() {
    const { rowFields, stateNames } = this.#motion;
    return [...rowFields.map(({ name }) => name), ...stateNames, 'z', 'level'];
  }

  /** @param {Record<string, any>} map As the host sends it. */
  setMap(map) {
    this.#terrain = [...this.#motions.values()].some(({ body }) => body) ? new Terrain(map) : null;
    this.#solver = this.#terrain && new Solver(this.#terrain, this.#stepMs / 1000, this.#gravity);
    this.#neighbours.setMap(map);
    this.reset();
  }

  /** @param {Iterable<number>} cells All those of the ground that differ from the map. */
  setToggled(cells) {
    this.#terrain?.setToggled([...cells]);
    this.#replayed = null;
  }

  /** Forgets the actor until the next frame that has it. Held keys stay held. */
  reset() {
    this.#base = null;
    this.#offsets = this.#motion.smoothFields.map(() => 0);
    this.#neighbours.reset();
    this.error = 0;
  }

  /** @param {number} rtt Milliseconds. */
  setRtt(rtt) {
    this.#lead.setRtt(rtt);
  }

  /** Notes an input as it is sent. @param {number} seq @param {number} now @param {Input} input */
  input(seq, now, input) {
    this.#inputs.add({ seq, time: now, input });
    this.#replayed = null;
  }

  /** Takes in a frame as it arrives. @param {Frame} frame @param {number} now */
  reconcile(frame, now) {
    const { player, serverTime } = frame;
    this.#neighbours.read(frame);
    const motion = this.#motions.get(player?.key ?? null);
    const row = motion && player?.values;
    const isSwap = motion && motion !== this.#motion;
    this.#motion = motion ?? this.#motion;
    if (frame.cameraReset || !row || isSwap) this.reset();
    const last = this.#base;
    if (last && serverTime < last.time) return;
    if (!player || !row) {
      this.#lead.observeFrame(serverTime, now);
      return;
    }

    const before = last && { ...this.#predict(last, now) };
    const others = last ? this.#ahead : [];
    // What frames do not carry, such as the pressure on a wall, comes from the prediction for that tick.
    const base = last
      ? this.#replay(last, serverTime + this.#stepMs / 2)
      : new State([new Piece(null, motion.body ?? NO_BODY, { ...AT_REST })]);
    const expected = motion.stateNames.map((name) => Number(base.me[name]));
    if (last)
      this.divergence?.compare(frame.seq, serverTime, expected, player.state.slice(0, expected.length));

    nameValues(motion.rowFields, row, base.me);
    motion.stateNames.forEach((name, index) => (base.me[name] = player.state[index]));
    base.time = serverTime;
    base.touched = [];
    base.roundTime = player.state[motion.stateNames.length] ?? 0;
    const [actor, ...foreseen] = base.pieces;
    this.#findFooting(actor, !last);
    if (motion.body && this.#terrain) base.pieces = [actor, ...this.#neighbours.around(actor, player, this.#terrain, foreseen)];
    this.#base = base;

    this.#lead.observeFrame(serverTime, now);
    const confirmed = player.inputSeq === this.#confirmedSeq ? [] : this.#inputs.confirm(player.inputSeq);
    this.#confirmedSeq = player.inputSeq;
    if (last) for (const { time } of confirmed) this.#lead.observeInput(time, last.time, serverTime);
    if (before) this.#absorb(before, this.#predict(base, now), now);
    if (before) this.#neighbours.absorb(others, this.#ahead);
    if (player.jumped) this.#offsets.fill(0);
  }

  /**
   * The actor to draw, or null if there is none. The row is reused.
   * @param {number} now @returns {Row | null}
   */
  sample(now) {
    if (!this.#base) return null;
    const shown = this.#predict(this.#base, now);
    this.#fade(now);
    for (let index = 0; index < this.#offsets.length; index++) {
      shown[this.#motion.smoothFields[index].name] += this.#offsets[index];
    }
    return shown;
  }

  /**
   * After a `sample`, brings other bodies to the same moment. It replaces tables, and changes none.
   * @param {Record<string, Map<number, Row>>} entities The timeline's. @param {number} now
   */
  place(entities, now) {
    const elapsed = Math.max(0, now - this.#placedAt);
    this.#placedAt = now;
    if (!this.#base || !this.#motion.body) return;
    const actor = new Piece(null, this.#motion.body, this.#shown);
    this.#neighbours.place(entities, actor, this.#ahead, this.#replayed?.state.touched ?? [], elapsed);
  }

  /** The actor between the two ticks around `now`. @param {State} base @param {number} now */
  #predict(base, now) {
    this.time = Math.min(Math.max(now + this.#lead.value, base.time), base.time + MAX_REPLAY);
    const state = this.#replay(base, this.time);
    const shown = Object.assign(this.#shown, state.me);
    const share = (this.time - state.time) / this.#stepMs;
    const others = state.pieces.slice(1).filter(({ body }) => body.kind !== 'static');
    this.#ahead = others.map((piece) => piece.copy());
    this.#step(state);
    this.#ahead.forEach(({ me }, index) => {
      const later = others[index].me;
      for (const [name, interp] of POSE) me[name] = blend(interp, me[name], later[name], share);
    });
    const next = { ...state.me };
    if (this.#hasJumped(shown, state)) return shown;
    let total = 0;
    for (const { name, interp } of this.#motion.smoothFields) {
      total += shown[name] = blend(interp, Number(shown[name]), next[name], share);
    }
    // Where Python would raise, as on a division by zero, JavaScript carries on with no number.
    return Number.isFinite(total) ? shown : Object.assign(shown, base.me);
  }

  /**
   * Whether `move` has teleported the actor: a fast one would go as far again in the next tick. It may take that tick.
   * @param {Row} from @param {State} state One tick later.
   */
  #hasJumped(from, state) {
    const { x, y } = state.me;
    const length = Math.hypot(x - from.x, y - from.y);
    if (!(length > LEAST_JUMP + (2 * Math.hypot(from.vx, from.vy) * this.#stepMs) / 1000)) return false;
    this.#step(state);
    return length > LEAST_JUMP + 2 * Math.hypot(state.me.x - x, state.me.y - y);
  }

  /** The state at the last tick before `time`. @param {State} base @param {number} time */
  #replay(base, time) {
    const steps = Math.floor(Math.min(time - base.time, MAX_REPLAY) / this.#stepMs);
    const [last, lead] = [this.#replayed, this.#lead.value];
    // Most drawn frames only go a tick or two past the one before.
    const done = last?.base === base && last.lead === lead && last.steps <= steps ? last : { steps: 0, state: base.copy() };
    const { state } = done;
    this.#inputs.rewind();
    if (done.steps) this.#inputs.keysAt(state.time - lead);
    for (let count = done.steps; count < steps; count++) this.#step(state);
    this.#replayed = { base, lead, steps, state };
    return state.copy();
  }

  /** One tick, in the host's order. @param {State} state */
  #step(state) {
    const { me, pieces } = state;
    const { move, body, drop } = this.#motion;
    const [terrain, solver] = [this.#terrain, this.#solver];
    state.time += this.#stepMs;
    state.roundTime += this.#stepMs / 1000;
    move(me, this.#inputs.keysAt(state.time - this.#lead.value), this.#stepMs / 1000, state.roundTime);
    if (!body || !solver || !terrain) return;
    const [actor] = pieces;
    if (me.level !== actor.footing.level) actor.footing.stand(me.level);
    state.contacts = solver.step(pieces, state.contacts);
    this.#neighbours.steer(pieces, this.#stepMs / 1000);
    for (const { a, b } of state.contacts) {
      if (a === actor && b.body.isDynamic && !state.touched.includes(b.id)) state.touched = [...state.touched, b.id];
    }
    if (terrain.levelCount === 1) return;
    for (const it of pieces) if (it.body.isDynamic) it.footing.advance(terrain, it.me.x, it.me.y, drop);
    me.z = actor.footing.z;
    me.level = actor.footing.level;
  }

  /**
   * A game need not send `z` or `level`; what it leaves out is inferred.
   * @param {Piece} actor @param {boolean} isNew
   */
  #findFooting({ me, footing }, isNew) {
    const terrain = this.#terrain;
    if (!terrain || !this.#motion.body || terrain.levelCount === 1) return;
    const [hasZ, hasLevel] = ['z', 'level'].map((name) => this.#motion.has(name));
    if (hasZ) footing.adopt(terrain, me.x, me.y, me.z, hasLevel ? me.level : Math.round(me.z));
    else if (hasLevel && me.level !== footing.level && !footing.ramp) footing.stand(me.level);
    else if (!hasLevel && isNew) footing.stand(terrain.landingLevel(me.x, me.y, terrain.levelCount));
    me.z = footing.z;
    me.level = footing.level;
  }

  /**
   * Keeps the picture still while the prediction under it moves.
   * @param {Row} before @param {Row} after @param {number} now
   */
  #absorb(before, after, now) {
    this.#fade(now);
    this.error = Math.hypot(before.x - after.x, before.y - after.y);
    const offsets = this.#offsets;
    this.#motion.smoothFields.forEach(({ name, interp }, index) => {
      offsets[index] += difference(interp, after[name], before[name]);
    });
    if (!(Math.hypot(offsets[0], offsets[1]) <= SNAP_DISTANCE)) offsets.fill(0);
  }

  /** @param {number} now */
  #fade(now) {
    const kept = Math.max(0, 1 - FADE_RATE * Math.max(0, now - this.#fadedAt));
    this.#fadedAt = Math.max(now, this.#fadedAt);
    for (let index = 0; index < this.#offsets.length; index++) this.#offsets[index] *= kept;
    this.#neighbours.fade(kept);
  }
}
