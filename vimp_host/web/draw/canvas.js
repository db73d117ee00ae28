import { element } from '../ui/dom.js';
import { Chunks } from './chunks.js';

export const REFERENCE_WIDTH = 1920;
/** Denser screens cost more to fill than the eye gains. */
const MAX_PIXEL_RATIO = 3;
/** A canvas that picks its own zoom shows about this many tiles along its longer side. */
const TILES_ACROSS = 34;
const SMALLEST_TILE = 24;
/** The share of a game's view that fills the screen. The rest is for a camera that is ahead of the host's. */
const SHARE_OF_VIEW = 0.85;
/** However long and thin a screen is, it shows this share of the view's shorter side. Its ends are then fog. */
const LEAST_OF_VIEW = 0.6;

/**
 * @typedef {object} CanvasOptions
 * @property {string} [aspectRatio]
 * @property {string} [fixSize]
 * @property {string} [baseScale]
 * @property {boolean} [dynamicCamera]
 * @property {boolean} [shakeCamera]
 * @property {boolean} [fitMap] Picks a zoom from the map's tiles, and keeps the map in view.
 * @property {Sight | null} [sight] With `fitMap`, this is fitted in place of the map.
 */

/** @typedef {{width: number, height: number, walls: boolean, shared: boolean}} Sight The config's `view`. */

/** @param {string} pair `a:b`, or `a` */
const numbers = (pair) => String(pair).split(':').map(Number);

/**
 * A canvas's size in CSS pixels, and its pixels to a world unit, in a window of the given size.
 * @param {CanvasOptions} options @param {number} width @param {number} height
 */
export function measure({ aspectRatio, fixSize, baseScale = '1:1' }, width, height) {
  const [over, under = 1] = numbers(baseScale);
  const scale = Number((over / under).toFixed(2)) || over / under;
  if (fixSize) {
    const [fixedWidth, fixedHeight = fixedWidth] = numbers(fixSize);
    return { width: fixedWidth, height: fixedHeight, scale };
  }
  if (aspectRatio) {
    const [across, down] = numbers(aspectRatio);
    const unit = Math.min(width / across, height / down);
    [width, height] = [Math.round(unit * across), Math.round(unit * down)];
  }
  // By the longer side, so that an upright phone sees as much as one on its side.
  return { width, height, scale: (scale * Math.max(width, height)) / REFERENCE_WIDTH };
}

/** One of the page's canvases, and the part of the world that it shows. */
export class Canvas {
  /** @type {import('../game-api.js').View} */
  view = { x: 0, y: 0, left: 0, top: 0, right: 0, bottom: 0, scale: 1 };
  /** @type {Chunks | null} */
  chunks = null;
  width = 0;
  /** Whether it shows all of the map, however small that makes it. */
  showsWholeMap = false;
  /** How many pixels at its right edge are under windows that cannot be closed. */
  coveredWidth = 0;
  #octave = 0;

  /** @param {string} id @param {CanvasOptions} options */
  constructor(id, options) {
    this.options = options;
    this.element = element('canvas', { id, className: options.fixSize ? 'radar' : 'world' });
    this.element.oncontextmenu = (event) => event.preventDefault();
    this.ctx = /** @type {CanvasRenderingContext2D} */ (this.element.getContext('2d', { alpha: !!options.fixSize }));
  }

  /**
   * Clears the canvas and points it at the world.
   * @param {import('./camera.js').Camera} camera
   * @param {import('../net/game-map.js').GameMap} map
   * @returns {Chunks}
   */
  begin(camera, map) {
    const { ctx, options } = this;
    const { width, height, ...measured } = measure(options, innerWidth || 1, innerHeight || 1);
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    this.#resize(width, height, ratio);
    const { sight } = options;
    let base = measured.scale;
    const isBoard = this.showsWholeMap && options.fitMap && !sight;
    // On an upright phone, windows are over the top rather than at the side.
    const covered = isBoard && this.coveredWidth < width / 2 ? this.coveredWidth : 0;
    if (isBoard) base = Math.max(1, Math.floor(tileForWholeMap(map, width - covered, height))) / map.step;
    else if (options.fitMap) base = sight ? scaleForSight(sight, width, height) : fittingScale(map, width, height);
    const zoom = options.fixSize ? 1 : camera.gameZoom;
    const chunks = this.#chunksFor(map, base * ratio, zoom);
    chunks.startFrame();

    const scale = base * zoom * (options.dynamicCamera ? camera.zoom : 1);
    const half = [width / scale / 2, height / scale / 2];
    const extent = [map.columns * map.step, map.rows * map.step];
    const [x, y] = [camera.x, camera.y].map((centre, axis) => {
      if (axis === 1) centre += camera.trail;
      if (options.dynamicCamera) centre += camera.lookAhead[axis];
      if (options.fitMap && !sight) centre = keepInside(centre, half[axis], extent[axis], map.step * 3);
      if (axis === 0) centre += covered / 2 / scale;
      if (options.fixSize) centre = keepInside(centre, half[axis], extent[axis], 0);
      return options.shakeCamera ? centre + camera.shake[axis] / scale : centre;
    });
    this.view = { x, y, left: x - half[0], top: y - half[1], right: x + half[0], bottom: y + half[1], scale };
    // Resetting also drops any state left by a game's hook that threw.
    if (ctx.reset) ctx.reset();
    else this.element.width += 0;
    ctx.scale(scale * ratio, scale * ratio);
    ctx.translate(-this.view.left, -this.view.top);
    return chunks;
  }

  /**
   * Terrain is painted for a zoom that is a power of two, and anew only once the zoom is well away from that.
   * @param {import('../net/game-map.js').GameMap} map @param {number} density @param {number} zoom
   */
  #chunksFor(map, density, zoom) {
    const octave = Math.log2(zoom);
    const suits = Math.abs(octave - this.#octave + 0.25) < 0.7;
    if (!suits) this.#octave = Math.round(octave + 0.25);
    density *= 2 ** this.#octave;
    if (this.chunks?.map !== map || this.chunks.density !== density) this.chunks = new Chunks(map, density);
    return this.chunks;
  }

  /** @param {number} clientX @param {number} clientY @returns {[number, number]} */
  toWorld(clientX, clientY) {
    const box = this.element.getBoundingClientRect();
    const { left, top, right, bottom } = this.view;
    return [
      left + ((clientX - box.left) / (box.width || 1)) * (right - left),
      top + ((clientY - box.top) / (box.height || 1)) * (bottom - top),
    ];
  }

  /** @param {number} width @param {number} height @param {number} ratio */
  #resize(width, height, ratio) {
    const { element } = this;
    const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (this.width === width && element.width === pixels.width && element.height === pixels.height) return;
    this.width = width;
    Object.assign(element, pixels);
    element.style.width = `${width}px`;
  }
}

/** @param {Sight} sight @param {number} width @param {number} height */
function scaleForSight(sight, width, height) {
  const filling = Math.max(width / sight.width, height / sight.height) / SHARE_OF_VIEW;
  // Where the fog is a part of the game, a player needs all that they are sent.
  const least = sight.walls || sight.shared ? 1 : LEAST_OF_VIEW;
  return Math.min(filling, Math.min(width, height) / (least * Math.min(sight.width, sight.height)));
}

/** @param {import('../net/game-map.js').GameMap} map @param {number} width @param {number} height */
function fittingScale(map, width, height) {
  const usual = Math.max(SMALLEST_TILE, Math.max(width, height) / TILES_ACROSS);
  const whole = tileForWholeMap(map, width, height);
  // The whole map, if that needs little shrinking.
  const tile = whole >= Math.max(SMALLEST_TILE * 0.75, usual * 0.65) ? Math.min(whole, usual * 1.5) : usual;
  return Math.floor(tile) / map.step;
}

/** In pixels, with a margin for the HUD. @param {import('../net/game-map.js').GameMap} map @param {number} width @param {number} height */
function tileForWholeMap(map, width, height) {
  return Math.min(width / (map.columns + 1), height / (map.rows + 3));
}

/** @param {number} centre @param {number} half @param {number} extent @param {number} margin */
function keepInside(centre, half, extent, margin) {
  const onMap = Math.min(Math.max(centre, 0), extent);
  const slack = Math.max(0, extent / 2 - half + (extent > 2 * half ? margin : 0));
  // An actor that has left an unwalled map is still followed.
  return Math.min(Math.max(onMap, extent / 2 - slack), extent / 2 + slack) + centre - onMap;
}
