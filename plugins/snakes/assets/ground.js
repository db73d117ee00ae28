/** The field and its walls, in each theme. */

/** @import {Area, Context, Game, GameMap} from '../../../vimp_host/web/game-api.js' */

const THEMES = {
  night: { seam: '#0c1120', cells: ['#151d33', '#172039', '#131a2e'], wall: '#10141b', rim: '#ff5c8a' },
  garden: { seam: '#1d4427', cells: ['#275632', '#2a5c35', '#24512f'], wall: '#101c14', rim: '#c9a063' },
  sand: { seam: '#8f7449', cells: ['#a48757', '#a98c5b', '#9f8253'], wall: '#2b2118', rim: '#f3e0b5' },
};
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** @param {Context} ctx @param {Area} area @param {Game} game */
export function paintGround(ctx, area, game) {
  const map = /** @type {GameMap} */ (game.map);
  const theme = Object.entries(THEMES).find(([uid]) => game.hasDisplay(uid))?.[1] ?? THEMES.night;
  const plain = game.preferences.alternateUI;
  ctx.scale(map.step, map.step);
  ctx.fillStyle = theme.seam;
  ctx.fillRect(area.column - 1, area.row - 1, area.columns + 2, area.rows + 2);
  if (!plain) paintHoneycomb(ctx, area, theme.cells);

  const [walls, rim] = [new Path2D(), new Path2D()];
  const solid = (/** @type {number} */ x, /** @type {number} */ y) => !map.hasFloor(x, y) || map.isWall(x, y);
  for (let y = area.row - 1; y <= area.row + area.rows; y++) {
    for (let x = area.column - 1; x <= area.column + area.columns; x++) {
      if (solid(x, y)) walls.rect(x, y, 1, 1);
      for (const [dx, dy] of SIDES) {
        if (solid(x, y) || !solid(x + dx, y + dy)) continue;
        rim.moveTo(x + (1 + dx - dy) / 2, y + (1 + dy - dx) / 2);
        rim.lineTo(x + (1 + dx + dy) / 2, y + (1 + dy + dx) / 2);
      }
    }
  }
  ctx.fillStyle = theme.wall;
  ctx.fill(walls);
  ctx.strokeStyle = theme.rim;
  ctx.lineCap = 'round';
  for (const width of plain ? [0.12] : [1, 0.7, 0.4, 0.12]) {
    ctx.globalAlpha = width > 0.12 ? 0.08 : 1;
    ctx.lineWidth = width;
    ctx.stroke(rim);
  }
}

/** In tile units. @param {Context} ctx @param {Area} area @param {string[]} tones */
function paintHoneycomb(ctx, { column, row, columns, rows }, tones) {
  const [across, down] = [Math.sqrt(3), 1.5];
  for (let j = Math.floor(row / down) - 1; j <= (row + rows) / down + 1; j++) {
    for (let i = Math.floor(column / across) - 1; i <= (column + columns) / across + 1; i++) {
      ctx.beginPath();
      for (let corner = 0; corner < 6; corner++) {
        const angle = (corner * Math.PI) / 3;
        ctx.lineTo((i + (j & 1) / 2) * across + 0.93 * Math.sin(angle), j * down + 0.93 * Math.cos(angle));
      }
      ctx.fillStyle = tones[Math.abs((i * 7919) ^ (j * 104729)) % tones.length];
      ctx.fill();
    }
  }
}
