/** @typedef {import('../game-api.js').Ramp} Ramp */

/** @type {Record<string, [number, number]>} */
const UPHILL = { north: [0, -1], south: [0, 1], west: [-1, 0], east: [1, 0] };

/** Questions about the map that the host sent, by cell. */
export class GameMap {
  /** @param {Record<string, any>} data */
  constructor(data) {
    this.data = data;
    this.scale = data.scale ?? 1;
    this.step = data.step * this.scale;
    this.rows = data.map.length;
    this.columns = data.map[0]?.length ?? 0;
    /** @type {Record<string, any>[]} The ground, then each upper level, as authored. */
    this.storeys = [data, ...Object.values(data.levels ?? {})];
    this.levels = this.storeys.length;
    this.walls = this.storeys.map((storey, level) => new Set(level ? storey.walls : storey.physicsStatic));
    this.floors = this.storeys.map((storey) => new Set(storey.floor));
  }

  /** @param {number} column @param {number} row @returns {number} */
  tile(column, row, level = 0) {
    return this.storeys[level]?.map[row]?.[column] ?? -1;
  }

  /** @param {number} column @param {number} row */
  isWall(column, row, level = 0) {
    return this.walls[level]?.has(this.tile(column, row, level)) ?? false;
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
    for (let cells = this.columns + this.rows; cells > 0 && distance < length; cells--) {
      if (this.isWall(column, row, level)) return distance;
      const toColumn = dx ? ((column + Number(dx > 0)) * this.step - x) / dx : Infinity;
      const toRow = dy ? ((row + Number(dy > 0)) * this.step - y) / dy : Infinity;
      distance = Math.min(toColumn, toRow);
      if (toColumn < toRow) column += Math.sign(dx);
      else row += Math.sign(dy);
    }
    return length;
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
