/** @typedef {import('../game-api.js').Ramp} Ramp */

/** @type {Record<string, [number, number]>} */
const UPHILL = { north: [0, -1], south: [0, 1], west: [-1, 0], east: [1, 0] };
/** How many cells away a changed tile looks for one to resemble. */
const MODEL_REACH = 16;

/** Questions about the map that the host sent, by cell. */
export class GameMap {
  /** @param {Record<string, any>} data */
  constructor(data) {
    this.data = data;
    this.scale = data.scale ?? 1;
    this.step = data.step * this.scale;
    this.rows = data.map.length;
    this.columns = Math.max(0, ...data.map.map((/** @type {number[]} */ row) => row.length));
    /** @type {Record<string, any>[]} The ground, then each upper level, as authored. */
    this.storeys = [data, ...Object.values(data.levels ?? {})];
    this.levels = this.storeys.length;
    this.walls = this.storeys.map((storey, level) => new Set(level ? storey.walls : storey.physicsStatic));
    this.floors = this.storeys.map((storey) => new Set(storey.floor));
    /** @type {Map<number, [number, number]>} The ground's cells that the game has opened or closed, each with its model. */
    this.toggled = new Map();
  }

  /**
   * @param {string[]} tiles All that differ from the map, as "column,row".
   * @returns {[number, number][]} Those that changed with this call.
   */
  setToggled(tiles) {
    const before = this.toggled;
    this.toggled = new Map();
    for (const tile of tiles) {
      const [column, row] = tile.split(',').map(Number);
      const cell = row * this.columns + column;
      this.toggled.set(cell, before.get(cell) ?? this.#findModel(column, row));
    }
    const changed = [...before.keys(), ...this.toggled.keys()].filter((cell) => before.has(cell) !== this.toggled.has(cell));
    return changed.map((cell) => [cell % this.columns, Math.floor(cell / this.columns)]);
  }

  /** The cell whose picture a changed one takes. @param {number} column @param {number} row */
  modelOf(column, row, level = 0) {
    if (level || !this.toggled.size || column < 0 || column >= this.columns) return undefined;
    return this.toggled.get(row * this.columns + column);
  }

  /** @param {number} column @param {number} row @returns {number} */
  tile(column, row, level = 0) {
    const model = this.modelOf(column, row, level);
    return model ? this.#authoredTile(...model) : this.#authoredTile(column, row, level);
  }

  /** @param {number} column @param {number} row */
  isWall(column, row, level = 0) {
    const wasWall = this.walls[level]?.has(this.#authoredTile(column, row, level)) ?? false;
    return this.modelOf(column, row, level) ? !wasWall : wasWall;
  }

  /** @param {number} column @param {number} row */
  hasFloor(column, row, level = 0) {
    const tile = this.tile(column, row, level);
    return tile !== -1 && (level === 0 || this.floors[level].has(tile));
  }

  /** @param {number} column @param {number} row @returns {Ramp | null} */
  ramp(column, row) {
    for (const { tile, dir, from = 0, to = 1 } of this.data.ramps ?? []) {
      if (this.tile(column, row, from) !== tile) continue;
      const [dx, dy] = UPHILL[dir];
      const reach = (/** @type {number} */ sign) => {
        let cells = 1;
        while (this.tile(column + sign * cells * dx, row + sign * cells * dy, from) === tile) cells += 1;
        return cells - 1;
      };
      const behind = reach(-1);
      const rise = (to - from) / (behind + 1 + reach(1));
      return { from, to, dx, dy, low: from + behind * rise, high: from + (behind + 1) * rise };
    }
    return null;
  }

  /** @param {number} x @param {number} y @param {number} angle @param {number} length */
  wallDistance(x, y, angle, length, level = 0) {
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    let [column, row] = [Math.floor(x / this.step), Math.floor(y / this.step)];
    let distance = 0;
    const isInside = () => column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    const stopsAtEdge = this.data.bounded === true && isInside();
    for (let cells = this.columns + this.rows; cells > 0 && distance < length; cells--) {
      if (this.isWall(column, row, level) || (stopsAtEdge && !isInside())) return distance;
      const toColumn = dx ? ((column + Number(dx > 0)) * this.step - x) / dx : Infinity;
      const toRow = dy ? ((row + Number(dy > 0)) * this.step - y) / dy : Infinity;
      distance = Math.min(toColumn, toRow);
      if (toColumn < toRow) column += Math.sign(dx);
      else row += Math.sign(dy);
    }
    return length;
  }

  /** @param {number} column @param {number} row @returns {number} */
  #authoredTile(column, row, level = 0) {
    return this.storeys[level]?.map[row]?.[column] ?? -1;
  }

  /**
   * The nearest plain cell of the other kind. One of a text map's marks keeps its colour, as a door should.
   * @param {number} column @param {number} row @returns {[number, number]}
   */
  #findModel(column, row) {
    const [walls] = this.walls;
    const own = this.#authoredTile(column, row);
    const isMark = (/** @type {number} */ tile) => Boolean(this.data.symbols?.[tile]);
    const isRamp = (/** @type {number} */ tile) => this.data.ramps?.some((/** @type {any} */ it) => it.tile === tile);
    for (let reach = 1; reach <= MODEL_REACH && !isMark(own); reach++) {
      for (let side = 0; side <= reach; side++) {
        for (const [x, y] of [side, -side].flatMap((it) => [[reach, it], [-reach, it], [it, reach], [it, -reach]])) {
          const tile = this.#authoredTile(column + x, row + y);
          if (tile !== -1 && walls.has(tile) !== walls.has(own) && !isMark(tile) && !isRamp(tile)) return [column + x, row + y];
        }
      }
    }
    return [column, row];
  }
}

/**
 * Visits an area's cells, and a margin around it.
 * @param {import('../game-api.js').Area} area
 * @param {number} margin
 * @param {(column: number, row: number) => void} visit
 */
export function eachCell(area, margin, visit) {
  for (let row = area.row - margin; row < area.row + area.rows + margin; row++) {
    for (let column = area.column - margin; column < area.column + area.columns + margin; column++) {
      visit(column, row);
    }
  }
}
