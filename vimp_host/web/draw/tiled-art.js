/** Draws the `art` of a map that came from Tiled, in unscaled map pixels. */

const FLIP_DIAGONAL = 1;
const FLIP_VERTICAL = 2;
const FLIP_HORIZONTAL = 4;

/**
 * @typedef {{img?: string, frame: number[], box: number[], flip?: number, color: string, transparent?: string,
 *   animation?: [index: number, milliseconds: number][]}} Tile
 */

export class TiledArt {
  /** The clock of the animations, in milliseconds. */
  time = 0;
  /** The first time at which a tile that is being painted shows another frame. */
  #nextChange = Infinity;

  /**
   * @param {{background: string, tiles: (Tile | null)[], layers: Record<string, any>[]}} art
   * @param {number} step
   * @param {import('./images.js').Images} images
   * @param {import('../net/game-map.js').GameMap['modelOf']} modelOf
   */
  constructor(art, step, images, modelOf) {
    this.modelOf = modelOf;
    this.art = art;
    this.step = step;
    this.images = images;
    const overhang = (/** @type {number[]} */ [dx, dy, width, height]) =>
      Math.max(-dx, -dy, dx + width - step, dy + height - step);
    this.overhang = art.tiles.reduce((most, tile) => Math.max(most, tile?.box ? overhang(tile.box) : 0), 0);
  }

  /** @param {number} level @param {boolean} above */
  layers(level, above) {
    return this.art.layers.filter((layer) => (layer.level ?? 0) === level && Boolean(layer.above) === above);
  }

  /** @param {() => void} paint @returns {number} The `time` until which what it painted stays true. */
  paintedUntil(paint) {
    this.#nextChange = Infinity;
    paint();
    return this.#nextChange;
  }

  /** @param {CanvasRenderingContext2D} ctx @param {import('../game-api.js').Area} area @param {boolean} above */
  paint(ctx, area, above) {
    const [left, top, width, height] = [area.column, area.row, area.columns, area.rows].map((n) => n * this.step);
    if (area.level === 0 && !above) {
      ctx.fillStyle = this.art.background;
      ctx.fillRect(left, top, width, height);
    }
    for (const { map, sprites, opacity = 1, offset = [0, 0] } of this.layers(area.level, above)) {
      const bounds = [left - offset[0], top - offset[1], left + width - offset[0], top + height - offset[1]];
      ctx.save();
      ctx.globalAlpha = opacity;
      ctx.translate(offset[0], offset[1]);
      if (map) this.#paintGrid(ctx, map, bounds, area.level);
      else this.#paintSprites(ctx, sprites, bounds);
      ctx.restore();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} ctx @param {number} index
   * @param {number} x @param {number} y @param {number} width @param {number} height
   * @returns {boolean} False if the tile has no image.
   */
  drawTile(ctx, index, x, y, width, height) {
    return this.#draw(ctx, this.#present(index), x, y, width, height);
  }

  /**
   * @param {CanvasRenderingContext2D} ctx @param {Tile | null} tile
   * @param {number} x @param {number} y @param {number} width @param {number} height
   */
  #draw(ctx, tile, x, y, width, height) {
    const image = tile?.transparent ? this.images.without(tile.img, tile.transparent) : this.images.get(tile?.img);
    if (!tile || !image) return false;
    const { frame, flip = 0 } = tile;
    ctx.save();
    ctx.translate(x + width / 2, y + height / 2);
    ctx.scale(flip & FLIP_HORIZONTAL ? -width : width, flip & FLIP_VERTICAL ? -height : height);
    if (flip & FLIP_DIAGONAL) ctx.transform(0, 1, 1, 0, 0, 0);
    ctx.drawImage(image, frame[0], frame[1], frame[2], frame[3], -0.5, -0.5, 1, 1);
    ctx.restore();
    return true;
  }

  /** A tile, or the frame that it shows now. @param {number} index */
  #present(index) {
    const tile = this.art.tiles[index];
    if (!tile?.animation) return tile;
    let ends = -(this.time % tile.animation.reduce((sum, [, duration]) => sum + duration, 0));
    const [shown] = tile.animation.find(([, duration]) => (ends += duration) > 0) ?? [index];
    this.#nextChange = Math.min(this.#nextChange, this.time + ends);
    return this.art.tiles[shown];
  }

  /** @param {CanvasRenderingContext2D} ctx @param {number[][]} grid @param {number[]} bounds @param {number} level */
  #paintGrid(ctx, grid, [left, top, right, bottom], level) {
    const { step, overhang } = this;
    const first = (/** @type {number} */ edge) => Math.max(0, Math.floor((edge - overhang) / step));
    for (let row = first(top); row < grid.length && row * step < bottom + overhang; row++) {
      for (let column = first(left); column < grid[row].length && column * step < right + overhang; column++) {
        const model = this.modelOf(column, row, level);
        const index = model ? grid[model[1]][model[0]] : grid[row][column];
        const tile = this.#present(index);
        if (!tile) continue;
        const [x, y, [dx, dy, width, height] = [0, 0, step, step]] = [column * step, row * step, tile.box];
        if (this.#draw(ctx, tile, x + dx, y + dy, width, height)) continue;
        ctx.fillStyle = tile.color;
        ctx.fillRect(x, y, step, step);
      }
    }
  }

  /** @param {CanvasRenderingContext2D} ctx @param {number[][]} sprites @param {number[]} bounds */
  #paintSprites(ctx, sprites, [left, top, right, bottom]) {
    for (const [index, x, y, width, height, degrees] of sprites) {
      const reach = width + height;
      if (x + reach < left || x - reach > right || y + reach < top || y - reach > bottom) continue;
      ctx.save();
      ctx.translate(x, y);
      ctx.rotate((degrees * Math.PI) / 180);
      ctx.fillStyle = this.art.tiles[index]?.color ?? 'transparent';
      if (!this.drawTile(ctx, index, 0, 0, width, height)) ctx.fillRect(0, 0, width, height);
      ctx.restore();
    }
  }
}
