import { Outfit } from '../looks/outfit.js';
import { Pictures } from '../looks/pictures.js';
import { drawCrate } from '../looks/shapes.js';
import { shareOf, valueOf } from '../looks/values.js';
import { Labels } from './labels.js';

/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {import('../game-api.js').Row} Row */
/** @typedef {import('../game-api.js').View} View */
/** @typedef {import('../game-api.js').Player} Player */
/** @typedef {{layer: number, paint: () => void}} Stroke */
/** @typedef {{key: string, outfit: Outfit, row: Row, age: number, seconds: number, seed: number}} Flash An event that is showing. */

const MAX_FLASHES = 256;
/** For text that is no colour. */
const UNKNOWN_COLOR = '#9eabbd';
const MAX_COLORS = 1024;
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
  /** @type {Flash[]} */
  flashes = [];
  #labels = new Labels();
  #pictures = new Pictures();
  #density = 1;
  /** @type {Map<string, boolean>} */
  #isColor = new Map();

  /**
   * @param {import('../game-api.js').Game} game
   * @param {import('../sdk/teams.js').Teams} teams
   */
  constructor(game, teams) {
    this.game = game;
    this.teams = teams;
    const { looks = {}, snapshot } = game.config;
    this.outfits = new Map(Object.keys(looks).map((key) => [key, new Outfit(looks[key], snapshot[key]?.fields ?? [])]));
    // An event is over before an image could be fetched for it.
    for (const { parts } of this.outfits.values()) for (const { look } of parts) if (look.image) game.image(look.image);
  }

  /** @param {string} key @param {Row} row */
  flash(key, row) {
    const outfit = this.outfits.get(key);
    const seconds = outfit?.seconds(row);
    if (!outfit || !seconds) return;
    if (this.flashes.push({ key, outfit, row, age: 0, seconds, seed: Math.random() * 1000 }) > MAX_FLASHES) this.flashes.shift();
  }

  /** @param {string} key @param {number} id @param {boolean} isNew False if it has only come into sight. */
  introduce(key, id, isNew) {
    const row = this.game.entities[key]?.get(id);
    // The player's own actor is drawn ahead of this news.
    if (row && row !== this.game.me) this.outfits.get(key)?.introduce(id, row, isNew);
  }

  /** @param {number} dt */
  update(dt) {
    this.flashes = this.flashes.filter((flash) => (flash.age += dt) < flash.seconds);
    for (const [key, rows] of Object.entries(this.game.entities)) this.outfits.get(key)?.animate(rows, dt);
  }

  /** Sides matter more than persons when there are sides. @param {Player} player */
  playerColor(player) {
    return this.teams.rivals ? this.teams.color(player.team) : player.color;
  }

  /**
   * @param {Context} ctx @param {View} view @param {number} level
   * @param {import('./terrain.js').Terrain} terrain
   * @param {NonNullable<import('../game-api.js').Hooks['entities']>} custom
   * @param {(key: string) => boolean} isWanted
   */
  draw(ctx, view, level, terrain, custom, isWanted) {
    const { levels } = terrain.map;
    this.#density = ctx.getTransform().a;
    /** @type {Stroke[]} */
    const strokes = [];
    for (const key of this.#drawingOrder(custom)) {
      const outfit = custom[key] ? undefined : this.outfits.get(key);
      const isCrate = key === this.game.config.mapSetId;
      if (!(custom[key] || outfit || isCrate) || !isWanted(key)) continue;
      for (const [id, row] of outfit ? this.#onScreen(key, outfit, view) : (this.game.entities[key] ?? [])) {
        if (drawnLevel(row, levels) !== level) continue;
        if (outfit) this.#dress(strokes, ctx, view, { key, outfit, row, id });
        else {
          const paint = () => {
            if (!isCrate) enlargeByHeight(ctx, row);
            if (custom[key]) custom[key](ctx, row, id, view);
            else this.#drawCrate(ctx, view, terrain, id, row);
          };
          strokes.push({ layer: 0, paint });
        }
      }
    }
    for (const flash of this.flashes) {
      const { key, outfit, row } = flash;
      if (!isWanted(key) || drawnLevel(row, levels) !== level || !inView(view, row, 2 * outfit.reach(row))) continue;
      this.#dress(strokes, ctx, view, flash);
    }
    for (const { paint } of strokes.sort((a, b) => a.layer - b.layer)) {
      ctx.save();
      paint();
      ctx.restore();
    }
  }

  /** In drawing order: what grows covers whatever is smaller. @param {string} key @param {Outfit} outfit @param {View} view */
  #onScreen(key, outfit, view) {
    /** @type {[id: number, row: Row, size: number][]} */
    const found = [];
    this.game.entities[key]?.forEach((row, id) => {
      if (inView(view, row, 2 * outfit.reach(row))) found.push([id, row, outfit.grows ? outfit.top(row) : 0]);
    });
    return outfit.grows ? found.sort((a, b) => a[2] - b[2]) : found;
  }

  /**
   * Adds a stroke for each look that shows.
   * @param {Stroke[]} strokes @param {Context} ctx @param {View} view
   * @param {{key: string, outfit: Outfit, row: Row, id?: number, age?: number, seed?: number}} thing An entity or a flash.
   */
  #dress(strokes, ctx, { scale }, { key, outfit, row, id = -1, age, seed }) {
    const isEvent = age !== undefined;
    for (const { look, painter, layer, secrets, playheads, isOnAnother, isAlone } of outfit.parts) {
      const opacity = shareOf(look.opacity ?? 1, row);
      // A secret that is kept from this player reads as zero.
      const isUnknown = row !== this.game.me && secrets.some((name) => !row[name]);
      if (!opacity || isUnknown || (isEvent && age >= painter.seconds(look, row))) continue;
      const paint = () => {
        const color = this.#color(outfit.color(look, row), row, this.#playerOf(key, id));
        const image = look.image ? this.game.image(look.image) : null;
        if (opacity < 1) ctx.globalAlpha *= opacity;
        if (!isEvent) enlargeByHeight(ctx, row);
        painter.draw(ctx, look, row, {
          color,
          image,
          scale,
          density: this.#density,
          pictures: this.#pictures,
          age,
          seed,
          crowd: this.flashes.length,
          playhead: playheads?.get(id),
          grows: outfit.grows,
          isOnAnother,
          isAlone,
        });
      };
      strokes.push({ layer: valueOf(layer ?? (isEvent ? Number.MAX_VALUE : 0), row), paint });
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
      const outfit = this.outfits.get(key);
      if (!outfit?.bar && !actorKeys.has(key)) continue;
      for (const [id, row] of rows) {
        const player = this.#playerOf(key, id);
        const size = outfit ? outfit.top(row) : (game.map?.step ?? 0) / 2;
        if (!inView(view, row, 4 * size) || outfit?.isInvisible(row) || (player && showLabel?.(player, row) === false)) continue;
        const [x, y] = [(row.x - view.left) * density, (row.y - view.top) * density];
        const isInside = outfit?.holdsName && player && this.#labels.drawInside(ctx, ratio, x, y, player.name, size * view.scale);
        const name = isInside ? undefined : player?.name;
        const isPlain = !player || id === game.you || (outfit?.holdsName && !this.teams.rivals);
        const color = isPlain ? 'white' : this.playerColor(player);
        const above = (outfit?.holdsName || outfit?.hasSprite ? size : size * 1.25) * density + 3 * ratio;
        this.#labels.draw(ctx, ratio, x, y - above, { name, color, bar: outfit?.barPercent(row) });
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

  /** @param {string} color @param {Row} row @param {Player | undefined} actorOf */
  #color(color, row, actorOf) {
    if (color !== 'team' && color !== 'player') return color && this.#checked(color);
    const player = actorOf ?? this.game.players.get(row.owner);
    if (color === 'player' && player) return player.color;
    return this.teams.color(row.team ?? player?.team);
  }

  /** A canvas ignores a colour that it cannot read, and carries on with the one before. @param {string} color */
  #checked(color) {
    const known = this.#isColor;
    if (known.size >= MAX_COLORS) known.clear();
    if (!known.has(color)) {
      known.set(color, CSS.supports('color', color));
      if (!known.get(color)) console.warn(`${JSON.stringify(color)} is not a CSS colour, so grey is drawn.`);
    }
    return known.get(color) ? color : UNKNOWN_COLOR;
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
