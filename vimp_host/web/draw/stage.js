import { Camera } from './camera.js';
import { Canvas } from './canvas.js';
import { Cast, drawnLevel } from './cast.js';
import { Fog } from './fog.js';
import { drawRadarDots, radarSheet } from './radar.js';
import { LONGEST_SHADOW } from './relief.js';
import { Terrain, drawBackdrop } from './terrain.js';

/** @typedef {import('../game-api.js').Hooks} Hooks */
/** @typedef {import('./chunks.js').Sheet} Sheet */
/** @typedef {import('../wire/sync.js').Eye} Eye */

const SEE_THROUGH = 0.35;
const FADES_A_SECOND = 4;
const TRAIL_TILES = 2.5;

/** Draws the world on every canvas, level by level, giving the game's hooks their turns. */
export class Stage {
  /** @type {Hooks} */
  hooks = {};
  /** @type {Terrain | null} */
  #terrain = null;
  /** @type {{floor: Sheet, overhead: Sheet, opacity: number}[]} */
  #levels = [];

  /**
   * @param {import('../game-api.js').Game} game
   * @param {import('../sdk/teams.js').Teams} teams
   * @param {import('./images.js').Images} images
   */
  constructor(game, teams, images) {
    const { canvases = {}, dynamicCamera } = game.config.modules.canvasManager;
    this.game = game;
    this.images = images;
    this.camera = new Camera(dynamicCamera);
    this.fog = new Fog(Boolean(game.config.view?.walls));
    this.cast = new Cast(game, teams);
    this.canvases = Object.entries(canvases).map(([id, options]) => new Canvas(id, options));
    if (this.canvases.every((canvas) => canvas.options.fixSize)) {
      this.canvases.unshift(new Canvas('world', { fitMap: true, sight: game.config.view, shakeCamera: true }));
    }
    this.main = /** @type {Canvas} */ (this.canvases.find((canvas) => !canvas.options.fixSize));
  }

  /** @param {import('../net/game-map.js').GameMap} map */
  setMap(map) {
    const terrain = new Terrain(map, this.images, Boolean(this.game.config.gravity));
    let stockInUse = false;
    /** @param {CanvasRenderingContext2D} ctx @param {import('../game-api.js').Area} area */
    const paint = (ctx, area) => {
      if (this.hooks.paintMap && isolated(ctx, () => this.hooks.paintMap?.(ctx, area)) !== false) return;
      // Images are only fetched for terrain that the game leaves to us.
      if (!stockInUse && terrain.imageNames.length) this.images.load(terrain.imageNames).then(() => this.repaint());
      stockInUse = true;
      terrain.paint(ctx, area);
    };
    /** @param {() => void} draw */
    const timed = (draw) => (terrain.art ? terrain.art.paintedUntil(draw) : draw());
    this.#terrain = terrain;
    this.camera.longestTrail = terrain.isSideOn && !this.game.config.view ? TRAIL_TILES * map.step : 0;
    this.#levels = map.storeys.map((_, level) => ({
      floor: {
        id: `floor${level}`,
        level,
        painter: (area) => (terrain.hasContent(area) ? (ctx) => timed(() => paint(ctx, area)) : null),
      },
      overhead: {
        id: `overhead${level}`,
        level,
        painter: (area) =>
          stockInUse && terrain.hasOverhead(area) ? (ctx) => timed(() => terrain.paintOverhead(ctx, area)) : null,
      },
      opacity: 1,
    }));
  }

  repaint() {
    for (const canvas of this.canvases) canvas.chunks = null;
  }

  /** @param {[number, number][]} cells As columns and rows. */
  repaintNear(cells) {
    for (const { chunks } of this.canvases) for (const cell of cells) chunks?.forget(...cell, LONGEST_SHADOW + 1);
  }

  /** @param {number} dt @param {Eye | null} eye The host's camera, at the moment that is drawn. */
  draw(dt, eye) {
    const terrain = this.#terrain;
    if (!terrain) return;
    this.cast.update(dt);
    if (terrain.art) terrain.art.time += dt * 1000;
    this.#fadeDecks(terrain.map, dt);
    for (const canvas of this.canvases) {
      if (canvas.element.hidden) continue;
      const chunks = canvas.begin(this.camera, terrain.map);
      if (canvas.options.fixSize) this.#drawRadar(canvas, chunks);
      else this.#drawWorld(canvas, chunks, terrain, eye);
    }
  }

  /** @param {Canvas} canvas @param {import('./chunks.js').Chunks} chunks @param {Terrain} terrain @param {Eye | null} eye */
  #drawWorld({ ctx, view }, chunks, terrain, eye) {
    const { hooks, cast, game } = this;
    // These are sent wherever they are, or may be, so the fog must not dim them.
    const isOverFog = (/** @type {string} */ key) =>
      Boolean(eye?.hasFog) && (game.config.view.alwaysVisible.includes(key) || game.config.snapshot[key]?.kind === 'list16');
    drawBackdrop(ctx, view, this.images.get(terrain.map.data.backdrop));
    this.#levels.forEach(({ floor, overhead, opacity }, level) => {
      ctx.globalAlpha = opacity;
      chunks.draw(ctx, view, floor, terrain.art?.time);
      isolated(ctx, () => hooks.drawBelow?.(ctx, view, level));
      cast.draw(ctx, view, level, terrain, hooks.entities ?? {}, (key) => !isOverFog(key));
      isolated(ctx, () => hooks.drawAbove?.(ctx, view, level));
      chunks.draw(ctx, view, overhead, terrain.art?.time);
    });
    ctx.globalAlpha = 1;
    if (eye?.hasFog) {
      this.fog.draw(ctx, view, terrain.map, eye.isBlind ? [] : this.#lookouts(eye, terrain.map));
      this.#levels.forEach((_, level) => cast.draw(ctx, view, level, terrain, hooks.entities ?? {}, isOverFog));
    }
    cast.drawLabels(ctx, view, hooks.showLabel);
  }

  /** @param {Eye} eye @param {import('../net/game-map.js').GameMap} map @returns {import('./fog.js').Lookout[]} */
  #lookouts(eye, map) {
    const { game, camera } = this;
    const { width, height, shared } = game.config.view;
    /** @param {{x: number, y: number}} centre @param {number} zoom */
    const box = ({ x, y }, zoom) => {
      const [across, down] = [width / zoom / 2, height / zoom / 2];
      return { left: x - across, top: y - down, right: x + across, bottom: y + down };
    };
    const followed = this.#followed(map.step);
    // Shadows fall from where the player is drawn, which is a little ahead of the host's camera.
    const own = { ...box(eye, eye.zoom), x: camera.x, y: camera.y, level: this.#actorOf(followed)?.level ?? 0 };
    const team = (followed ?? game.players.get(game.you ?? -1))?.team;
    const friends = shared ? [...game.players.values()].filter((player) => player.team === team && player !== followed) : [];
    const actors = friends.flatMap((player) => this.#actorOf(player) ?? []);
    // Their zoom is not sent, so the guess errs towards fog.
    return [own, ...actors.map(({ x, y, level = 0 }) => ({ ...box({ x, y }, Math.max(1, eye.zoom)), x, y, level }))];
  }

  /** @param {Canvas} canvas @param {import('./chunks.js').Chunks} chunks */
  #drawRadar({ ctx, view }, chunks) {
    chunks.draw(ctx, view, radarSheet(chunks.map));
    if (this.hooks.drawRadar) this.hooks.drawRadar(ctx, view);
    else drawRadarDots(ctx, view, this.game, (player) => this.cast.playerColor(player));
  }

  /** @param {import('../net/game-map.js').GameMap} map @param {number} dt */
  #fadeDecks(map, dt) {
    const actor = map.levels > 1 ? this.#actorOf(this.#followed(map.step)) : null;
    const [column, row] = actor ? [Math.floor(actor.x / map.step), Math.floor(actor.y / map.step)] : [-1, -1];
    this.#levels.forEach((deck, level) => {
      const covers = actor && level > drawnLevel(actor, map.levels) && map.hasFloor(column, row, level);
      deck.opacity = Math.min(1, Math.max(SEE_THROUGH, deck.opacity + (covers ? -dt : dt) * FADES_A_SECOND));
    });
  }

  /** The player whom the camera is on. @param {number} step A tile's edge. */
  #followed(step) {
    const { game, camera } = this;
    const you = game.players.get(game.you ?? -1);
    if (game.me) return you;
    return [...game.players.values()].find((player) => {
      const row = this.#actorOf(player);
      return row && Math.hypot(row.x - camera.x, row.y - camera.y) < step / 4;
    });
  }

  /** @param {import('../game-api.js').Player | undefined} player */
  #actorOf(player) {
    return player && this.game.entities[player.key ?? '']?.get(player.id);
  }
}

/**
 * @template T
 * @param {CanvasRenderingContext2D} ctx @param {() => T} draw
 */
function isolated(ctx, draw) {
  ctx.save();
  const result = draw();
  ctx.restore();
  return result;
}
