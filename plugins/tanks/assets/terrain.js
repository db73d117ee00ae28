/** Paints any map from its walls, ramps and decks alone. Lengths here are cells. */

/** @import {Area, Context, Game, GameMap} from '../../../vimp_host/web/game-api.js' */
/** @typedef {typeof THEMES.desert} Theme */

const THEMES = {
  desert: {
    ground: '#c9ab77', patches: ['#c2a26d', '#d0b483'], specks: '#a4854f', paving: '#b3a288',
    wall: '#e9dcc0', face: '#8a6f4d', leaves: ['#3f6238', '#587f42', '#7a9c52'],
  },
  meadow: {
    ground: '#739654', patches: ['#6b8e4e', '#7c9e5a'], specks: '#527a3c', paving: '#ac9d79',
    wall: '#c3c2b8', face: '#62655f', leaves: ['#244a2e', '#33653a', '#4f8547'],
  },
  works: {
    ground: '#69717a', patches: ['#646b74', '#6e767f'], specks: '#535a62', paving: '#555c66',
    wall: '#d1a06a', face: '#6b4a31', leaves: ['#244a2e', '#33653a', '#4f8547'],
  },
  snow: {
    ground: '#d0dbe4', patches: ['#c6d3df', '#dbe4eb'], specks: '#a9bbcb', paving: '#a4b0bd',
    wall: '#7e8b9c', face: '#3e4859', leaves: ['#27504d', '#3b6c63', '#dfeaf0'],
  },
};
/** Tile ids of this game's own maps, which are the ones with a theme. */
const TREES = 2;
const PAVING = 3;
const SHADOW = 'rgb(14 18 34 / 34%)';
const DECK = '#8b929b';
const SIDES = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/**
 * @param {Game} game @param {Context} ctx @param {Area} area
 * @returns {boolean} False leaves a map that brings its own pictures to the page.
 */
export function paintMap(game, ctx, area) {
  const map = /** @type {GameMap} */ (game.map);
  const hasPictures = map.data.art || game.config.images?.includes(map.data.spriteSheet?.img);
  if (hasPictures && !['blueprint', 'night', 'grid'].some((uid) => game.hasDisplay(uid))) return false;
  const painter = new Painter(ctx, map, area);
  ctx.scale(map.step, map.step);
  if (game.hasDisplay('blueprint')) painter.blueprint();
  else if (area.level) painter.deck();
  else painter.ground();
  ctx.globalCompositeOperation = 'source-atop';
  if (game.hasDisplay('night')) painter.fill('rgb(8 13 40 / 60%)', (x, y) => ctx.rect(x, y, 1, 1));
  if (game.hasDisplay('grid') || game.hasDisplay('blueprint')) painter.grid();
  return true;
}

/** The same number from 0 to 1 for the same cell and salt. @param {number} x @param {number} y */
function noise(x, y, salt = 0) {
  const wave = Math.sin(x * 127.1 + y * 311.7 + salt * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}

class Painter {
  /** @param {Context} ctx @param {GameMap} map @param {Area} area */
  constructor(ctx, map, area) {
    this.ctx = ctx;
    this.map = map;
    this.area = area;
    const name = map.data.game?.theme;
    this.isOurs = Object.hasOwn(THEMES, name);
    /** @type {Theme} */
    this.theme = this.isOurs ? THEMES[/** @type {keyof THEMES} */ (name)] : THEMES.meadow;
  }

  /** @param {number} x @param {number} y */
  isTree = (x, y) => this.isOurs && this.map.tile(x, y) === TREES;

  /** @param {number} x @param {number} y */
  isWall = (x, y) => this.map.isWall(x, y, this.area.level) && (this.area.level > 0 || !this.isTree(x, y));

  /** @param {number} x @param {number} y */
  isPaved = (x, y) => {
    const tile = this.map.tile(x, y);
    return this.isOurs ? tile === PAVING : tile > 0 && !this.map.isWall(x, y) && tile !== this.map.tile(2, 2);
  };

  /** Visits the area's cells, and those near enough to reach into it. @param {(x: number, y: number) => unknown} visit */
  each(visit) {
    const { column, row, columns, rows } = this.area;
    for (let y = row - 2; y < row + rows + 2; y++) {
      for (let x = column - 2; x < column + columns + 2; x++) visit(x, y);
    }
  }

  /** One fill for all cells, so that overlaps do not darken. @param {string} color @param {(x: number, y: number) => unknown} trace */
  fill(color, trace) {
    this.ctx.beginPath();
    this.each(trace);
    this.ctx.fillStyle = color;
    this.ctx.fill();
  }

  /** @param {number} x @param {number} y @param {number} radius */
  disc(x, y, radius) {
    this.ctx.moveTo(x + radius, y);
    this.ctx.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /**
   * Fills a strip along each side of a region where the region ends.
   * @param {string} color @param {(x: number, y: number) => boolean} inside @param {number[]} widths North, east, south, west.
   */
  rim(color, inside, widths) {
    this.fill(color, (x, y) => {
      if (!inside(x, y)) return;
      SIDES.forEach(([dx, dy], side) => {
        const width = widths[side];
        if (!width || inside(x + dx, y + dy)) return;
        this.ctx.rect(x + (dx > 0 ? 1 - width : 0), y + (dy > 0 ? 1 - width : 0), dx ? width : 1, dy ? width : 1);
      });
    });
  }

  ground() {
    const { ctx, map, theme } = this;
    this.fill(theme.ground, (x, y) => ctx.rect(x, y, 1, 1));
    theme.patches.forEach((color, salt) =>
      this.fill(color, (x, y) => {
        const wave = Math.sin(x * 0.55 + salt * 4) * Math.sin(y * 0.6 + x * 0.17 + salt * 2);
        if (wave + noise(x, y, salt) > 0.95) this.disc(x + noise(x, y, 2), y + noise(x, y, 3), 0.45 + noise(x, y, 4) * 0.45);
      }),
    );
    this.fill(theme.specks, (x, y) => {
      if (noise(x, y, 5) > 0.4) return;
      const [atX, atY] = [x + noise(x, y, 6), y + noise(x, y, 7)];
      for (const n of [0, 1, 2]) this.disc(atX + n * 0.09, atY + noise(x, y, n) * 0.14, 0.02 + noise(y, x, n) * 0.02);
    });
    this.fill(theme.paving, (x, y) => this.isPaved(x, y) && ctx.rect(x, y, 1, 1));
    this.slabs(this.isPaved);
    this.rim('rgb(0 0 0 / 10%)', this.isPaved, [0.06, 0.06, 0.06, 0.06]);
    this.fill(SHADOW, (x, y) => {
      if (this.isWall(x, y)) this.wallShadow(x, y, 0.42);
      if (this.isTree(x, y)) this.disc(x + 0.85, y + 0.9, 0.68);
      if (map.levels > 1 && map.hasFloor(x, y, 1)) this.wallShadow(x, y, 1.1);
    });
    this.ramps();
    this.walls(theme.wall, theme.face, 0.26);
    this.trees();
  }

  deck() {
    const { ctx, map } = this;
    const onDeck = (/** @type {number} */ x, /** @type {number} */ y) => map.hasFloor(x, y, this.area.level);
    this.fill(DECK, (x, y) => onDeck(x, y) && ctx.rect(x, y, 1, 1));
    this.slabs(onDeck);
    this.ramps();
    // An edge with no railing is a drop, so it is marked as one.
    const goesOn = (/** @type {number} */ x, /** @type {number} */ y) => onDeck(x, y) || map.ramp(x, y) !== null;
    ctx.save();
    ctx.globalCompositeOperation = 'source-atop';
    this.rim('#23262d', goesOn, [0.25, 0.25, 0.25, 0.25]);
    ctx.clip();
    this.fill('#f2c230', (x, y) => {
      for (const [dx, dy] of [[0, 0], [0.5, 0], [0, 0.5], [0.25, 0.75], [0.75, 0.25], [0.75, 0.75]]) {
        ctx.rect(x + dx, y + dy, 0.25, 0.25);
      }
    });
    ctx.restore();
    ctx.globalCompositeOperation = 'source-atop';
    this.fill(SHADOW, (x, y) => this.isWall(x, y) && this.wallShadow(x, y, 0.2));
    ctx.globalCompositeOperation = 'source-over';
    this.walls('#dfe3e8', '#4b525e', 0.34);
  }

  /** @param {(x: number, y: number) => boolean} inside */
  slabs(inside) {
    const { ctx } = this;
    this.fill('rgb(255 255 255 / 6%)', (x, y) => inside(x, y) && noise(x, y, 8) > 0.6 && ctx.rect(x, y, 1, 1));
    this.fill('rgb(0 0 0 / 7%)', (x, y) => {
      if (!inside(x, y)) return;
      ctx.rect(x, y, 1, 0.03);
      ctx.rect(x, y, 0.03, 1);
    });
  }

  /** @param {number} x @param {number} y @param {number} reach */
  wallShadow(x, y, reach) {
    const corners = [[1, 0], [1 + reach, reach], [1 + reach, 1 + reach], [reach, 1 + reach], [0, 1]];
    this.ctx.moveTo(x, y);
    for (const [dx, dy] of corners) this.ctx.lineTo(x + dx, y + dy);
  }

  /** @param {string} top @param {string} face @param {number} height */
  walls(top, face, height) {
    const { ctx, isWall } = this;
    this.fill(top, (x, y) => isWall(x, y) && ctx.rect(x, y, 1, 1));
    this.fill('rgb(0 0 0 / 11%)', (x, y) => {
      if (!isWall(x, y)) return;
      for (const course of [0, 1, 2]) {
        ctx.rect(x, y + course / 3, 1, 0.025);
        ctx.rect(x + ((course + y) % 2 ? 0.25 : 0.75), y + course / 3, 0.025, 1 / 3);
      }
    });
    this.rim('rgb(255 255 255 / 40%)', isWall, [0.09, 0, 0, 0.09]);
    this.rim(face, isWall, [0.03, 0.1, height, 0.03]);
  }

  trees() {
    this.theme.leaves.forEach((color, layer) =>
      this.fill(color, (x, y) => {
        if (!this.isTree(x, y)) return;
        const [spread, size] = [[0.3, 0.36], [0.22, 0.27], [0.14, 0.12]][layer];
        const centre = 0.5 - layer * 0.06;
        if (layer < 2) this.disc(x + centre, y + centre, spread);
        for (let lobe = 0; lobe < 6 - layer; lobe++) {
          const angle = (lobe / (6 - layer) + noise(x, y, layer)) * 2 * Math.PI;
          const radius = size * (0.8 + noise(x, y, lobe) * 0.3);
          this.disc(x + centre + Math.cos(angle) * spread, y + centre + Math.sin(angle) * spread, radius);
        }
      }),
    );
  }

  /** A ramp grows lighter as it rises, and its arrows point up it. */
  ramps() {
    const { ctx, map } = this;
    this.each((x, y) => {
      const ramp = map.ramp(x, y);
      if (ramp?.from !== this.area.level) return;
      const { from, to, dx, dy, low, high } = ramp;
      const shade = (/** @type {number} */ z) => `hsl(214 8% ${32 + (26 * (z - Math.min(from, to))) / Math.abs(to - from)}%)`;
      ctx.save();
      ctx.transform(dx, dy, -dy, dx, x + 0.5, y + 0.5);
      const slope = ctx.createLinearGradient(-0.5, 0, 0.5, 0);
      slope.addColorStop(0, shade(low));
      slope.addColorStop(1, shade(high));
      ctx.fillStyle = slope;
      ctx.fillRect(-0.5, -0.5, 1, 1);
      ctx.fillStyle = '#d9dde2';
      if (!map.ramp(x + dy, y - dx)) ctx.fillRect(-0.5, -0.5, 1, 0.1);
      if (!map.ramp(x - dy, y + dx)) ctx.fillRect(-0.5, 0.4, 1, 0.1);
      ctx.scale(Math.sign(to - from), 1);
      ctx.strokeStyle = 'rgb(242 194 48 / 75%)';
      ctx.lineWidth = 0.08;
      ctx.stroke(new Path2D('M-.12-.24L.12 0L-.12.24'));
      ctx.restore();
    });
  }

  blueprint() {
    const { ctx, map, area } = this;
    const isWall = (/** @type {number} */ x, /** @type {number} */ y) => map.isWall(x, y, area.level);
    this.fill(area.level ? '#2f62a8' : '#14356b', (x, y) => map.hasFloor(x, y, area.level) && ctx.rect(x, y, 1, 1));
    this.ramps();
    this.fill('#4a7cc0', (x, y) => isWall(x, y) && ctx.rect(x, y, 1, 1));
    this.rim('#e6f1ff', isWall, [0.07, 0.07, 0.07, 0.07]);
  }

  grid() {
    this.fill('rgb(255 255 255 / 20%)', (x, y) => {
      this.ctx.rect(x, y, 1, y % 5 ? 0.025 : 0.06);
      this.ctx.rect(x, y, x % 5 ? 0.025 : 0.06, 1);
    });
  }
}
