const CHUNK_PIXELS = 384;
const MAX_TILE_PIXELS = 128;
/** How many chunks are kept beyond those in view: about 28 MB. */
const SPARE_CHUNKS = 48;
/** How many cells a frame may paint again for their animations. A chunk that has more stands still. */
const ANIMATED_CELLS = 2500;

/**
 * Paints an area in world units, or returns null, without asking for a context, if there is nothing to paint.
 * An animated picture gives the time at which it goes out of date.
 * @typedef {(area: import('../game-api.js').Area) => ((ctx: CanvasRenderingContext2D) => number | void) | null} Painter
 * @typedef {{id: string, level: number, painter: Painter}} Sheet
 */

/** Terrain, painted in squares as they come into view, so that memory follows the screen and not the map. */
export class Chunks {
  /** @type {Map<string, HTMLCanvasElement | null>} The least recently used first. */
  #cache = new Map();
  /** @type {WeakMap<HTMLCanvasElement, number>} */
  #expiries = new WeakMap();
  #cellsToAnimate = 0;
  #inView = 0;
  #mayPaintAhead = false;

  /**
   * @param {import('../net/game-map.js').GameMap} map
   * @param {number} density Device pixels to a world unit.
   */
  constructor(map, density) {
    this.map = map;
    this.density = density;
    // Whole pixels, or tiles would show seams.
    this.tilePixels = Math.min(MAX_TILE_PIXELS, Math.max(1, Math.round(map.step * density)));
    this.tiles = Math.min(128, Math.floor(CHUNK_PIXELS / this.tilePixels));
  }

  get size() {
    return this.#cache.size;
  }

  /** Drops what shows a cell, or those round it. @param {number} column @param {number} row @param {number} margin */
  forget(column, row, margin) {
    const isNear = (/** @type {string} */ chunk, /** @type {number} */ cell) =>
      Number(chunk) * this.tiles <= cell + margin && cell - margin < (Number(chunk) + 1) * this.tiles;
    for (const key of this.#cache.keys()) {
      const [, x, y] = key.split('/');
      if (isNear(x, column) && isNear(y, row)) this.#cache.delete(key);
    }
  }

  startFrame() {
    for (const key of this.#cache.keys()) {
      if (this.#cache.size <= this.#inView + SPARE_CHUNKS) break;
      this.#cache.delete(key);
    }
    this.#inView = 0;
    this.#mayPaintAhead = true;
    this.#cellsToAnimate = ANIMATED_CELLS;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx In world units.
   * @param {import('../game-api.js').View} view
   * @param {Sheet} sheet
   * @param {number} time By the clock of its animations.
   */
  draw(ctx, view, sheet, time = 0) {
    const edge = this.tiles * this.map.step;
    const sides = [view.left, view.top, view.right, view.bottom];
    const [left, top, right, bottom] = sides.map((side) => Math.floor(side / edge));
    const lastX = Math.min(right + 1, Math.ceil(this.map.columns / this.tiles) - 1);
    const lastY = Math.min(bottom + 1, Math.ceil(this.map.rows / this.tiles) - 1);
    const { a: scale, e: shiftX, f: shiftY } = ctx.getTransform();
    /** @param {number} index @param {number} shift */
    const pixel = (index, shift) => Math.round(index * edge * scale + shift);
    ctx.save();
    ctx.resetTransform();
    for (let y = Math.max(0, top - 1); y <= lastY; y++) {
      for (let x = Math.max(0, left - 1); x <= lastX; x++) {
        const visible = x >= left && x <= right && y >= top && y <= bottom;
        const chunk = this.#chunk(sheet, x, y, visible);
        if (!chunk || !visible) continue;
        if (time >= (this.#expiries.get(chunk) ?? Infinity) && this.#cellsToAnimate >= this.tiles ** 2) {
          this.#cellsToAnimate -= this.tiles ** 2;
          this.#paint(sheet, x * this.tiles, y * this.tiles, chunk);
        }
        const [atX, atY] = [pixel(x, shiftX), pixel(y, shiftY)];
        ctx.drawImage(chunk, atX, atY, pixel(x + 1, shiftX) - atX, pixel(y + 1, shiftY) - atY);
      }
    }
    ctx.restore();
  }

  /**
   * Chunks just out of view are painted one a frame, so that a whole row is never needed at once.
   * @param {Sheet} sheet @param {number} x @param {number} y @param {boolean} visible
   */
  #chunk(sheet, x, y, visible) {
    const key = `${sheet.id}/${x}/${y}`;
    let chunk = this.#cache.get(key);
    if (chunk === undefined) {
      if (!visible && !this.#mayPaintAhead) return null;
      this.#mayPaintAhead = false;
      chunk = this.#paint(sheet, x * this.tiles, y * this.tiles);
    }
    this.#cache.delete(key);
    this.#cache.set(key, chunk);
    this.#inView += 1;
    return chunk;
  }

  /** @param {Sheet} sheet @param {number} column @param {number} row @param {HTMLCanvasElement} [used] */
  #paint({ level, painter }, column, row, used) {
    const { map, tiles, tilePixels } = this;
    const [columns, rows] = [Math.min(tiles, map.columns - column), Math.min(tiles, map.rows - row)];
    const paint = painter({ level, column, row, columns, rows });
    if (!paint) return null;
    const canvas = used ?? document.createElement('canvas');
    canvas.width = canvas.height = tiles * tilePixels;
    const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    ctx.rect(0, 0, columns * tilePixels, rows * tilePixels);
    ctx.clip();
    ctx.beginPath();
    ctx.setTransform(tilePixels / map.step, 0, 0, tilePixels / map.step, -column * tilePixels, -row * tilePixels);
    this.#expiries.set(canvas, paint(ctx) ?? Infinity);
    return canvas;
  }
}
