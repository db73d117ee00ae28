import { eachCell } from '../net/game-map.js';

/** @typedef {import('../net/game-map.js').GameMap} GameMap */

/**
 * The radar's terrain: walls, decks and ramps in flat tones.
 * @param {GameMap} map
 * @returns {import('./chunks.js').Sheet}
 */
export function radarSheet(map) {
  /** @param {number} x @param {number} y */
  const tone = (x, y) => {
    const top = map.storeys.findLastIndex((_, level) => map.hasFloor(x, y, level));
    if (map.isWall(x, y, top)) return 'rgb(190 205 230 / 62%)';
    return top > 0 || map.ramp(x, y) ? 'rgb(190 205 230 / 30%)' : 'rgb(190 205 230 / 7%)';
  };
  /** @type {import('./chunks.js').Painter} */
  const painter = (area) => (ctx) => {
    ctx.scale(map.step, map.step);
    eachCell(area, 0, (x, y) => {
      ctx.fillStyle = tone(x, y);
      ctx.fillRect(x, y, 1, 1);
    });
  };
  return { id: 'radar', level: 0, painter };
}

/**
 * A dot for each actor, held at the rim when it is out of range.
 * @param {CanvasRenderingContext2D} ctx
 * @param {import('../game-api.js').View} view
 * @param {import('../game-api.js').Game} game
 * @param {(player: import('../game-api.js').Player) => string} colorOf
 */
export function drawRadarDots(ctx, view, game, colorOf) {
  const radius = 3 / view.scale;
  ctx.strokeStyle = 'white';
  ctx.lineWidth = radius / 2;
  for (const player of game.players.values()) {
    const row = game.entities[player.key ?? '']?.get(player.id);
    if (!row) continue;
    const x = Math.min(Math.max(row.x, view.left + 2 * radius), view.right - 2 * radius);
    const y = Math.min(Math.max(row.y, view.top + 2 * radius), view.bottom - 2 * radius);
    ctx.beginPath();
    ctx.arc(x, y, radius, 0, 2 * Math.PI);
    ctx.fillStyle = colorOf(player);
    ctx.fill();
    if (player.id === game.you) ctx.stroke();
  }
}
