import { Labels } from './labels.js';
import { drawCrate, drawFlash, drawLook, reach } from './looks.js';

/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {import('../game-api.js').Row} Row */
/** @typedef {import('../game-api.js').View} View */
/** @typedef {import('./looks.js').Look} Look */

const FLASH_SECONDS = 0.3;
const MAX_FLASHES = 256;
const GROWTH_PER_LEVEL = 0.12;

/** @param {Row} row */
const heightOf = (row) => row.z ?? row.level ?? 0;

/**
 * Something on a ramp or falling goes with the level above it, so that the deck beside it does not cut it off.
 * @param {Row} row @param {number} levels
 */
export function drawnLevel(row, levels) {
  return Math.min(levels - 1, Math.max(0, Math.ceil(heightOf(row) - 0.05)));
}

/** Everything that moves: crates, entities, the flashes of events, and the labels over them. */
export class Cast {
  /** @type {{key: string, row: Row, age: number}[]} */
  flashes = [];
  #labels = new Labels();

  /**
   * @param {import('../game-api.js').Game} game
   * @param {import('../teams.js').Teams} teams
   */
  constructor(game, teams) {
    this.game = game;
    this.teams = teams;
    /** @type {Record<string, Look | undefined>} */
    this.looks = game.config.looks ?? {};
  }

  /** @param {string} key @param {Row} row */
  flash(key, row) {
    if (this.looks[key] && this.flashes.length < MAX_FLASHES) this.flashes.push({ key, row, age: 0 });
  }

  /** @param {number} dt */
  update(dt) {
    this.flashes = this.flashes.filter((flash) => (flash.age += dt) < FLASH_SECONDS);
  }

  /** Sides matter more than persons when there are sides. @param {import('../game-api.js').Player} player */
  playerColor(player) {
    return this.teams.rivals ? this.teams.color(player.team) : player.color;
  }

  /**
   * @param {Context} ctx @param {View} view @param {number} level
   * @param {import('./terrain.js').Terrain} terrain
   * @param {NonNullable<import('../game-api.js').Hooks['entities']>} custom
   */
  draw(ctx, view, level, terrain, custom) {
    const { levels } = terrain.map;
    for (const key of this.#drawingOrder(custom)) {
      const look = this.looks[key];
      const isCrate = key === this.game.config.mapSetId;
      if (!custom[key] && !look && !isCrate) continue;
      for (const [id, row] of this.game.entities[key] ?? []) {
        if (drawnLevel(row, levels) !== level) continue;
        if (!custom[key] && look && look.shape !== 'line' && !inView(view, row, 2 * reach(look))) continue;
        ctx.save();
        if (!isCrate) enlargeByHeight(ctx, row);
        if (custom[key]) custom[key](ctx, row, id, view);
        else if (look) drawLook(ctx, look, row, this.#color(look, key, id, row), this.game.image(look.image ?? ''));
        else this.#drawCrate(ctx, view, terrain, id, row);
        ctx.restore();
      }
    }
    for (const { key, row, age } of this.flashes) {
      const look = this.looks[key];
      if (!look || drawnLevel(row, levels) !== level) continue;
      ctx.save();
      const image = this.game.image(look.image ?? '');
      drawFlash(ctx, look, row, this.#color(look, key, -1, row), image, age / FLASH_SECONDS);
      ctx.restore();
    }
  }

  /**
   * @param {Context} ctx @param {View} view
   * @param {import('../game-api.js').Hooks['showLabel']} showLabel
   */
  drawLabels(ctx, view, showLabel) {
    const { game } = this;
    const actorKeys = this.#actorKeys();
    const density = ctx.getTransform().a;
    const ratio = density / view.scale;
    ctx.save();
    ctx.resetTransform();
    for (const [key, rows] of Object.entries(game.entities)) {
      const look = this.looks[key];
      if (!look?.bar && !actorKeys.has(key)) continue;
      const size = look ? reach(look) : (game.map?.step ?? 0) / 2;
      for (const [id, row] of rows) {
        const player = this.#playerOf(key, id);
        if (!inView(view, row, 4 * size) || (player && showLabel?.(player, row) === false)) continue;
        const [x, y] = [(row.x - view.left) * density, (row.y - size * 1.25 - view.top) * density - 3 * ratio];
        const color = !player || id === game.you ? 'white' : this.playerColor(player);
        this.#labels.draw(ctx, ratio, x, y, { name: player?.name, color, bar: look?.bar ? row[look.bar] : undefined });
      }
    }
    ctx.restore();
  }

  /** Crates, stock entities, the game's own in its order, and stock actors on top. @param {object} custom */
  #drawingOrder(custom) {
    const { entities, config } = this.game;
    const actorKeys = this.#actorKeys();
    const stock = Object.keys(entities).filter((key) => !(key in custom));
    const crates = config.mapSetId in custom ? [] : [config.mapSetId];
    return new Set([...crates, ...stock.filter((key) => !actorKeys.has(key)), ...Object.keys(custom), ...stock]);
  }

  #actorKeys() {
    return new Set(Array.from(this.game.players.values(), (player) => player.key));
  }

  /** @param {string} key @param {number} id */
  #playerOf(key, id) {
    const player = this.game.players.get(id);
    return player?.key === key ? player : undefined;
  }

  /** @param {Look} look @param {string} key @param {number} id @param {Row} row */
  #color({ color }, key, id, row) {
    if (color !== 'team' && color !== 'player') return color;
    const player = this.#playerOf(key, id) ?? this.game.players.get(row.owner);
    if (color === 'player' && player) return player.color;
    return this.teams.color(row.team ?? player?.team);
  }

  /**
   * @param {Context} ctx @param {View} view @param {import('./terrain.js').Terrain} terrain
   * @param {number} id @param {Row} row
   */
  #drawCrate(ctx, view, { map, art, images }, id, row) {
    const crate = map.data.physicsDynamic?.[id];
    if (!crate) return;
    const [width, height] = [crate.width * map.scale, crate.height * map.scale];
    if (!inView(view, row, width + height)) return;
    ctx.translate(row.x, row.y);
    ctx.rotate(row.angle);
    enlargeByHeight(ctx, { x: width / 2, y: height / 2, z: heightOf(row) });
    const image = images.get(crate.img);
    if (image) ctx.drawImage(image, 0, 0, width, height);
    else if (!art?.drawTile(ctx, crate.tile, 0, 0, width, height)) drawCrate(ctx, width, height);
  }
}

/** @param {View} view @param {Row} row @param {number} margin */
function inView({ left, top, right, bottom }, { x, y }, margin) {
  return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
}

/** @param {Context} ctx @param {Row} row */
function enlargeByHeight(ctx, row) {
  const growth = Math.min(4, heightOf(row)) * GROWTH_PER_LEVEL;
  if (growth > 0) ctx.transform(1 + growth, 0, 0, 1 + growth, -row.x * growth, -row.y * growth);
}
