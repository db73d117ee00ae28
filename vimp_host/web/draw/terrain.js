import { eachCell } from '../net/game-map.js';
import { LONGEST_SHADOW, bevel, castShadows, shadeRamps } from './relief.js';
import { edgeWall, paintLedge, sky } from './side-on.js';
import { TiledArt } from './tiled-art.js';

/** @typedef {import('../game-api.js').Area} Area */
/** @typedef {CanvasRenderingContext2D} Context */

const GROUNDS = ['#263042', '#2a3a45', '#31344a', '#2b3d3b', '#38363f', '#243650'];
const WALLS = ['#66789b', '#5f7f95', '#77749b'];
const BEYOND_THE_MAP = '#10141b';
const CANOPY = '#3f7a5a';
const RAILING = '#c9a75c';
/** Actors are on this draw layer; open ground tiles on a higher one, such as tree tops, hang over them. */
const ACTOR_LAYER = 3;

/** The stock picture of a map: Tiled art, a sprite sheet or plain colours, with height shaded in. */
export class Terrain {
  /**
   * @param {import('../net/game-map.js').GameMap} map
   * @param {import('./images.js').Images} images
   * @param {boolean} isSideOn
   */
  constructor(map, images, isSideOn = false) {
    this.isSideOn = isSideOn;
    this.map = map;
    this.images = images;
    this.art = map.data.art ? new TiledArt(map.data.art, map.data.step, images, map.modelOf.bind(map)) : null;
    /** By level: tile id to its draw layer and height. */
    this.styles = map.storeys.map(({ layers = {}, volumes = {} }) => {
      /** @type {Map<number, {layer: number, volume?: number}>} */
      const styles = new Map();
      for (const [layer, tiles] of Object.entries(layers)) {
        for (const tile of tiles) styles.set(tile, { layer: Number(layer), volume: volumes[layer] });
      }
      return styles;
    });
  }

  /** @returns {string[]} */
  get imageNames() {
    const { art, spriteSheet } = this.map.data;
    const owners = art ? art.tiles : [spriteSheet];
    return [...new Set(owners.flatMap((/** @type {{img?: string} | null} */ owner) => owner?.img ?? []))];
  }

  /** Whether an area may hold anything: most of an upper level is open air. @param {Area} area */
  hasContent(area) {
    const { map } = this;
    let found = area.level === 0 || Boolean(this.art?.layers(area.level, false).length);
    eachCell(area, found ? 0 : LONGEST_SHADOW, (x, y) => {
      found ||= map.hasFloor(x, y, area.level) || map.ramp(x, y)?.from === area.level;
    });
    return found;
  }

  /** Whether anything in an area hangs over its actors. @param {Area} area */
  hasOverhead(area) {
    if (this.art) return this.art.layers(area.level, true).length > 0;
    let found = false;
    eachCell(area, 0, (x, y) => void (found ||= this.#hangsOver(x, y, area.level)));
    return found;
  }

  /** @param {Context} ctx @param {Area} area */
  paint(ctx, area) {
    if (this.isSideOn && area.level === 0) this.#paintSideOn(ctx, area);
    else this.#paintFromAbove(ctx, area);
  }

  /** @param {Context} ctx @param {Area} area */
  #paintSideOn(ctx, area) {
    const { map } = this;
    ctx.save();
    ctx.scale(map.step, map.step);
    ctx.fillStyle = sky(ctx, map);
    if (!map.data.backdrop) ctx.fillRect(0, 0, map.columns, map.rows);
    // Smoothing an enlarged tile would bleed its neighbours on the sheet into the sky round it.
    ctx.imageSmoothingEnabled = ctx.getTransform().a < map.data.spriteSheet?.frames[0]?.[2];
    eachCell(area, 0, (x, y) => {
      const tile = map.tile(x, y);
      const isDrawn = map.isWall(x, y) || map.data.colors?.[tile] || map.data.spriteSheet || this.#isLedge(x, y, 0);
      if (this.art || tile === -1 || !isDrawn || this.#hangsOver(x, y, 0)) return;
      if (this.#paintTile(ctx, x, y, 0) || !map.isWall(x, y)) return;
      if (map.modelOf(x, y, 0) && map.data.symbols?.[tile]) paintBars(ctx, x, y);
      edgeWall(ctx, map, x, y);
    });
    ctx.restore();
    this.#paintArt(ctx, area, false);
  }

  /** @param {number} x @param {number} y @param {number} level */
  #isLedge(x, y, level) {
    return level === 0 && Boolean(this.map.data.oneWay?.includes(this.map.tile(x, y)));
  }

  /** @param {Context} ctx @param {Area} area */
  #paintFromAbove(ctx, area) {
    const { map } = this;
    const { level } = area;
    const heightAt = (/** @type {number} */ x, /** @type {number} */ y) => this.#height(x, y, level);
    const onDeck = (/** @type {number} */ x, /** @type {number} */ y) =>
      map.hasFloor(x, y, level) || map.ramp(x, y) !== null;
    this.#paintArt(ctx, area, false);
    ctx.scale(map.step, map.step);
    if (!this.art) eachCell(area, 0, (x, y) => map.hasFloor(x, y, level) && this.#paintFloor(ctx, x, y, level));
    castShadows(ctx, area, (x, y) => this.#clearance(x, y, level), false);
    // A ramp rises out of its deck's shadow.
    if (!this.art) eachCell(area, 0, (x, y) => map.ramp(x, y)?.from === level && this.#paintFloor(ctx, x, y, level));
    shadeRamps(ctx, map, area);
    if (level > 0) eachCell(area, 0, (x, y) => map.hasFloor(x, y, level) && bevel(ctx, x, y, onDeck, 0.3));
    if (this.art) return;
    castShadows(ctx, area, heightAt, true);
    eachCell(area, 0, (x, y) => {
      const height = heightAt(x, y);
      if (!height) return;
      this.#paintTile(ctx, x, y, level);
      if (map.modelOf(x, y, level) && map.data.symbols?.[map.tile(x, y)]) paintBars(ctx, x, y);
      bevel(ctx, x, y, (column, row) => heightAt(column, row) >= height, height);
    });
  }

  /** @param {Context} ctx @param {Area} area */
  paintOverhead(ctx, area) {
    if (this.art) return this.#paintArt(ctx, area, true);
    ctx.scale(this.map.step, this.map.step);
    ctx.globalAlpha = 0.8;
    eachCell(area, 0, (x, y) => this.#hangsOver(x, y, area.level) && this.#paintTile(ctx, x, y, area.level));
  }

  /** @param {Context} ctx @param {Area} area @param {boolean} above */
  #paintArt(ctx, area, above) {
    ctx.save();
    ctx.imageSmoothingEnabled = ctx.getTransform().a * this.map.scale < 1;
    ctx.scale(this.map.scale, this.map.scale);
    this.art?.paint(ctx, area, above);
    ctx.restore();
  }

  /** @param {Context} ctx @param {number} x @param {number} y @param {number} level */
  #paintFloor(ctx, x, y, level) {
    ctx.fillStyle = level ? deckColor(level) : GROUNDS[0];
    ctx.fillRect(x, y, 1, 1);
    if (this.#height(x, y, level) || this.#hangsOver(x, y, level)) return;
    const textured = this.#paintTile(ctx, x, y, level);
    if (textured || (x + y) % 2) return;
    ctx.fillStyle = 'rgb(255 255 255 / 2.5%)';
    ctx.fillRect(x, y, 1, 1);
  }

  /**
   * @param {Context} ctx @param {number} x @param {number} y @param {number} level
   * @returns {boolean} Whether it came from the sprite sheet.
   */
  #paintTile(ctx, x, y, level) {
    const { map } = this;
    const tile = map.tile(x, y, level);
    const styles = this.styles[level];
    // A tile on no draw layer is not drawn, but a wall that nobody can see would be a trap.
    if (styles.size && !styles.has(tile) && !map.isWall(x, y, level)) return false;
    const sheet = this.images.get(map.data.spriteSheet?.img);
    const frame = sheet && map.data.spriteSheet.frames[tile];
    if (frame) {
      ctx.drawImage(sheet, frame[0], frame[1], frame[2], frame[3], x, y, 1, 1);
      return true;
    }
    if (this.#isLedge(x, y, level)) {
      paintLedge(ctx, x, y, map.data.colors?.[tile]);
      return false;
    }
    ctx.fillStyle = map.storeys[level].colors?.[tile] ?? map.data.colors?.[tile] ?? this.#plainColor(x, y, level);
    ctx.fillRect(x, y, 1, 1);
    return false;
  }

  /** @param {number} x @param {number} y @param {number} level */
  #plainColor(x, y, level) {
    const tile = Math.abs(this.map.tile(x, y, level));
    if (this.map.isWall(x, y, level)) return level ? RAILING : WALLS[(tile + 2) % WALLS.length];
    if (this.#hangsOver(x, y, level)) return CANOPY;
    if (level) return deckColor(level);
    return GROUNDS[this.map.ramp(x, y) ? 0 : tile % GROUNDS.length];
  }

  /** How far a cell stands above its level's floor. @param {number} x @param {number} y @param {number} level */
  #height(x, y, level) {
    if (!this.map.hasFloor(x, y, level) || this.#hangsOver(x, y, level)) return 0;
    const wall = this.map.isWall(x, y, level) ? (level ? 0.3 : 0.7) : 0;
    return this.styles[level].get(this.map.tile(x, y, level))?.volume ?? wall;
  }

  /** How far up the nearest deck is; 0 under open sky. @param {number} x @param {number} y @param {number} level */
  #clearance(x, y, level) {
    for (let above = level + 1; above < this.map.levels; above++) {
      if (this.map.hasFloor(x, y, above)) return (above - level) * 1.5;
    }
    return 0;
  }

  /** @param {number} x @param {number} y @param {number} level */
  #hangsOver(x, y, level) {
    const layer = this.styles[level].get(this.map.tile(x, y, level))?.layer ?? 0;
    return level === 0 && layer > ACTOR_LAYER && !this.map.isWall(x, y) && !this.map.ramp(x, y);
  }
}

/** They tell a mark that has closed from an open one. @param {Context} ctx @param {number} x @param {number} y */
function paintBars(ctx, x, y) {
  ctx.fillStyle = 'rgb(225 232 245 / 75%)';
  for (const at of [0, 0.45, 0.9]) {
    ctx.fillRect(x + at, y, 0.1, 1);
    ctx.fillRect(x, y + at, 1, 0.1);
  }
}

/** Higher is lighter. @param {number} level */
function deckColor(level) {
  return `hsl(218 18% ${Math.min(72, 35 + level * 7)}%)`;
}

/**
 * Fills the screen behind the map. A picture keeps its shape, and is cropped round its middle.
 * @param {CanvasRenderingContext2D} ctx @param {import('../game-api.js').View} view @param {HTMLImageElement | null} image
 */
export function drawBackdrop(ctx, { x, y, left, top, right, bottom }, image) {
  ctx.fillStyle = BEYOND_THE_MAP;
  ctx.fillRect(left, top, right - left, bottom - top);
  if (!image) return;
  const scale = Math.max((right - left) / image.naturalWidth, (bottom - top) / image.naturalHeight);
  const [width, height] = [image.naturalWidth * scale, image.naturalHeight * scale];
  ctx.save();
  ctx.imageSmoothingEnabled = scale * ctx.getTransform().a < 1;
  ctx.drawImage(image, x - width / 2, y - height / 2, width, height);
  ctx.restore();
}
