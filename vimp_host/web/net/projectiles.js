/** Flies the projectiles that the host has sent once. Others' are drawn with the rest of the world, a little in the past. */

import { courseOf, fly, meets, radiusOf } from './flight.js';
import { Lead } from './lead.js';
import { OwnShots } from './own-shots.js';

/** @import {Game} from '../game-api.js' */
/** @import {Frame} from '../wire/sync.js' */
/** @import {Row} from './fields.js' */
/** @import {Shape} from './flight.js' */
/** @import {Kind} from './own-shots.js' */
/** @import {Sample} from './timeline.js' */

export class Projectiles {
  /** For as long as no actor is predicted. */
  lead = new Lead();
  #game;
  /** @type {{frameSeconds: number, sparesAllies: boolean, shapes: Record<string, Shape>, kinds: Record<string, Kind>}} */
  #config;
  /** @type {Map<string, OwnShots>} */
  #own = new Map();
  /** @type {{shape: Shape, centre: Row}[]} As they are drawn. */
  #crates = [];

  /** @param {Pick<Game, 'config' | 'entities' | 'players' | 'you' | 'me' | 'map'>} game */
  constructor(game) {
    this.#game = game;
    this.#config = game.config.projectiles;
    for (const [key, kind] of Object.entries(this.#config.kinds)) this.#own.set(key, new OwnShots(kind, game.config.snapshot[key].fields));
  }

  clear() {
    for (const own of this.#own.values()) own.clear();
  }

  /** Takes a frame as it arrives. @param {Frame} frame @param {number} now */
  receive({ changes, player, serverTime }, now) {
    const { movements, movement } = this.#game.config;
    const names = (movements ?? [movement]).find((/** @type {Row | null} */ it) => it && it.key === player?.key)?.state ?? [];
    this.lead.observeFrame(serverTime, now);
    for (const [key, own] of this.#own) {
      const count = player?.state[names.indexOf(this.#config.kinds[key].trigger)] ?? null;
      own.receive(changes.filter((change) => change.key === key), count, serverTime);
    }
  }

  /**
   * Puts them in the game's `entities`, which must hold the rest of the sample and the predicted actor.
   * @param {Sample} sample @param {number} now @param {number | null} predictedTime On the host's clock.
   */
  place(sample, now, predictedTime) {
    const { entities, me, you, players } = this.#game;
    const time = predictedTime ?? now + this.lead.value;
    const shooter = players.get(you ?? -1);
    this.#crates = this.#findCrates();
    for (const [key, own] of this.#own) {
      const rows = (entities[key] = this.#ofOthers(key, sample));
      if (me && predictedTime !== null) own.guess(me, { owner: you, team: shooter?.team }, time);
      own.draw(rows, time, (from, row) => this.#meetsWall(from, row) || this.#meetsTarget(key, from, row, sample.actors, true));
    }
  }

  /** @param {string} key @param {Sample} sample */
  #ofOthers(key, { entities, arrivals, upcoming, view, actors }) {
    const ending = new Set(upcoming.filter((change) => change.key === key && change.type === 'remove').map(({ id }) => id));
    const { frameSeconds, kinds } = this.#config;
    /** @type {Map<number, Row>} */
    const rows = new Map();
    for (const [id, row] of entities[key]) {
      const arrival = arrivals.get(row);
      if (!arrival) continue;
      const course = courseOf(arrival.row, kinds[key]);
      const frames = Math.max(0, (view ?? 0) - arrival.seq);
      fly(row, course, frames * frameSeconds);
      // It ended somewhere between the two frames, and must not be drawn beyond that.
      const from = ending.has(id) && fly({}, course, Math.floor(frames) * frameSeconds);
      const isOver = from && (this.#meetsWall(from, row) || this.#meetsTarget(key, from, row, actors, false));
      if (!row._shot && !isOver) rows.set(id, row);
    }
    return rows;
  }

  /** @param {Row} from @param {Row} row */
  #meetsWall({ x, y }, row) {
    const length = Math.hypot(row.x - x, row.y - y);
    return (this.#game.map?.wallDistance(x, y, Math.atan2(row.y - y, row.x - x), length, row.level) ?? length) < length;
  }

  /** @param {string} key @param {Row} from @param {Row} row @param {Map<number, string>} actors @param {boolean} isOwn */
  #meetsTarget(key, from, row, actors, isOwn) {
    const { kinds, shapes, sparesAllies } = this.#config;
    const { entities, players, you } = this.#game;
    const { hits } = kinds[key];
    const radius = radiusOf(shapes[key], row);
    const isMet = (/** @type {Shape} */ shape, /** @type {Row} */ target) =>
      (target.level ?? row.level) === row.level && meets(from, row, radius, shape, target);
    const isSpared = (/** @type {number} */ id) => id === you || (sparesAllies && players.get(id)?.team === players.get(you ?? -1)?.team);
    for (const targetKey of hits ?? new Set(actors.values())) {
      for (const [id, target] of entities[targetKey] ?? []) {
        if (isMet(shapes[targetKey], target) && !(isOwn && actors.get(id) === targetKey && isSpared(id))) return true;
      }
    }
    return this.#crates.some(({ shape, centre }) => isMet(shape, centre));
  }

  #findCrates() {
    const { entities, config, map } = this.#game;
    return Array.from(entities[config.mapSetId] ?? [], ([id, { x, y, angle, level }]) => {
      const [width, height] = ['width', 'height'].map((side) => (map?.data.physicsDynamic?.[id]?.[side] ?? 0) * (map?.scale ?? 1));
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const centre = { x: x + (width * cos - height * sin) / 2, y: y + (width * sin + height * cos) / 2, angle, level };
      return { shape: { shape: 'box', width, height }, centre };
    });
  }
}
