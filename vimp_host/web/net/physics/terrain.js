/** A map's walls, floors and ramps in world units, cut into the same rectangles as on the host. */

/**
 * A rectangle that blocks. It is a wall of `level`, or a guard that stops only what stands on `level`.
 * @typedef {{left: number, top: number, right: number, bottom: number, level: number, isGuard: boolean}} Wall
 */

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { north: [0, -1], south: [0, 1], west: [-1, 0], east: [1, 0] };
const GUARD_THICKNESS = 0.1;
export const LEDGE_THICKNESS = 0.25;

/** A block of ramp cells that rises from level `start` to the higher level `end`. */
export class Ramp {
  /** @type {Wall[]} */
  guards = [];

  /**
   * @param {{isAlongX: boolean, isForward: boolean, start: number, end: number}} kind
   * @param {number} along Where it begins on its axis, at the lower coordinate.
   * @param {number} length
   */
  constructor({ isAlongX, isForward, start, end }, along, length) {
    this.isAlongX = isAlongX;
    this.isForward = isForward;
    this.start = start;
    this.end = end;
    this.along = along;
    this.length = length;
  }

  /** 0 at the foot edge and before it, 1 at the top edge and past it. @param {number} x @param {number} y */
  progress(x, y) {
    const share = ((this.isAlongX ? x : y) - this.along) / this.length;
    return Math.min(1, Math.max(0, this.isForward ? share : 1 - share));
  }

  /** @param {number} x @param {number} y */
  height(x, y) {
    return this.start + (this.end - this.start) * this.progress(x, y);
  }

  /**
   * One guard goes across the top end, and one along each side except for the foot cell.
   * @param {number} near @param {number} far Its two sides. @param {number} tile
   */
  placeGuards(near, far, tile) {
    const half = (GUARD_THICKNESS * tile) / 2;
    const top = this.isForward ? this.along + this.length : this.along;
    const side = this.isForward ? this.along + tile : this.along;
    const spans = [[top - half, near, top + half, far]];
    if (this.length > 1.5 * tile) {
      for (const edge of [near, far]) spans.push([side, edge - half, side + this.length - tile, edge + half]);
    }
    this.guards = spans
      .map(([a, b, c, d]) => (this.isAlongX ? [a, b, c, d] : [b, a, d, c]))
      .map(([left, top, right, bottom]) => ({ left, top, right, bottom, level: this.start, isGuard: true }));
  }
}

export class Terrain {
  /** @type {Wall[]} */
  walls = [];
  /** @type {Ramp[]} */
  ramps = [];
  /** @type {Int32Array[]} For each level and cell, its wall's index plus one. */
  #wallNumbers;
  /** @type {Int32Array} */
  #rampNumbers;
  /** @type {Uint8Array[]} For each level above the ground. */
  #floors;
  /** @type {Wall[][]} By row, the runs of one-way tiles. */
  #ledges = [];
  /** @type {{groundNumbers: Int32Array, wallCount: number}} Before any tile changed. */
  #authored;
  /** @type {Wall[]} Those round a bounded map. */
  #edges = [];

  /** @param {Record<string, any>} map As the host sends it: unscaled, with `scale`. */
  constructor(map) {
    this.step = map.step * (map.scale ?? 1);
    this.rows = map.map.length;
    this.columns = Math.max(...map.map.map((/** @type {number[]} */ row) => row.length));
    const upper = Object.keys(map.levels ?? {}).map((_, index) => map.levels[index + 1]);
    const levels = [{ map: map.map, walls: map.physicsStatic }, ...upper];
    this.levelCount = levels.length;
    this.#floors = upper.map((level) => this.#mask(level.map, level.floor));
    this.#wallNumbers = levels.map((level, index) =>
      this.#mergeWalls(this.#mask(level.map, level.walls), index),
    );
    this.#rampNumbers = new Int32Array(map.ramps?.length ? this.rows * this.columns : 0);
    this.#findRamps(map.ramps ?? [], levels);
    if (map.oneWay?.length) this.#findLedges(this.#mask(map.map, map.oneWay));
    if (map.bounded === true) this.#edges = levels.flatMap((_, level) => this.#edgesOf(level));
    this.#authored = { groundNumbers: this.#wallNumbers[0], wallCount: this.walls.length };
  }

  /**
   * Walls with a cell that has opened are merged anew, together with the cells that have closed.
   * @param {number[]} cells All those of the ground that differ from the map.
   */
  setToggled(cells) {
    const { groundNumbers, wallCount } = this.#authored;
    const isBroken = new Uint8Array(wallCount + 1);
    for (const cell of cells) isBroken[groundNumbers[cell]] = Number(groundNumbers[cell] > 0);
    const loose = new Uint8Array(groundNumbers.length);
    for (let cell = 0; cell < loose.length; cell++) loose[cell] = isBroken[groundNumbers[cell]];
    for (const cell of cells) loose[cell] ^= 1;
    this.walls.length = wallCount;
    const numbers = (this.#wallNumbers[0] = this.#mergeWalls(loose, 0));
    for (let cell = 0; cell < numbers.length; cell++) {
      if (!isBroken[groundNumbers[cell]]) numbers[cell] ||= groundNumbers[cell];
    }
  }

  /** @param {number} x @param {number} y @param {number} level */
  hasFloor(x, y, level) {
    return level === 0 || this.#floors[level - 1]?.[this.#cell(x, y)] === 1;
  }

  /**
   * The highest level below `level` with a floor there.
   * @param {number} x @param {number} y @param {number} level
   */
  landingLevel(x, y, level) {
    let below = Math.max(0, Math.min(level, this.levelCount) - 1);
    while (!this.hasFloor(x, y, below)) below--;
    return below;
  }

  /** @param {number} x @param {number} y @returns {Ramp | null} */
  rampAt(x, y) {
    const number = this.#rampNumbers[this.#cell(x, y)];
    return number ? this.ramps[number - 1] : null;
  }

  /**
   * Fills `found` with the walls and guards, of every level, that may lie within `reach` of a point.
   * @param {number} x @param {number} y @param {number} reach @param {Wall[]} found
   */
  findWalls(x, y, reach, found) {
    found.length = 0;
    const { step, columns } = this;
    const margin = reach + GUARD_THICKNESS * step;
    const lastColumn = Math.min(columns - 1, Math.floor((x + margin) / step));
    const lastRow = Math.min(this.rows - 1, Math.floor((y + margin) / step));
    for (let row = Math.max(0, Math.floor((y - margin) / step)); row <= lastRow; row++) {
      for (let column = Math.max(0, Math.floor((x - margin) / step)); column <= lastColumn; column++) {
        const cell = row * columns + column;
        for (const numbers of this.#wallNumbers) {
          const wall = numbers[cell] && this.walls[numbers[cell] - 1];
          if (wall && !found.includes(wall)) found.push(wall);
        }
        const ramp = this.#rampNumbers[cell] && this.ramps[this.#rampNumbers[cell] - 1];
        if (ramp && !found.includes(ramp.guards[0])) found.push(...ramp.guards);
      }
    }
    for (const edge of this.#edges) {
      if (edge.left < x + margin && edge.right > x - margin && edge.top < y + margin && edge.bottom > y - margin) found.push(edge);
    }
  }

  /** @param {number} level @returns {Wall[]} */
  #edgesOf(level) {
    const { step } = this;
    const [width, height] = [this.columns * step, this.rows * step];
    const across = [-step, height].map((y) => [-step, y, width + step, y + step]);
    const down = [-step, width].map((x) => [x, -step, x + step, height + step]);
    return [...across, ...down].map(([left, top, right, bottom]) => ({ left, top, right, bottom, level, isGuard: false }));
  }

  get hasLedges() {
    return this.#ledges.length > 0;
  }

  /**
   * The ledges within `reach` of a point, or as much as `fall` farther down.
   * @param {number} x @param {number} y @param {number} reach @param {number} fall
   */
  ledgesNear(x, y, reach, fall) {
    const [first, last] = [y - reach, y + reach + fall].map((at) => Math.max(0, Math.floor(at / this.step)));
    return this.#ledges.slice(first, last + 1).flatMap((row) => row.filter((it) => it.left < x + reach && it.right > x - reach));
  }

  /** @param {Uint8Array} mask */
  #findLedges(mask) {
    const { step } = this;
    this.#ledges = Array.from({ length: this.rows }, (_, row) =>
      [...this.#runs(mask, true, row)].map(({ along, cells }) => ({
        left: along * step,
        top: row * step,
        right: (along + cells.length) * step,
        bottom: (row + LEDGE_THICKNESS) * step,
        level: 0,
        isGuard: false,
      })),
    );
  }

  /** @param {number} x @param {number} y @returns {number} -1 outside the grid. */
  #cell(x, y) {
    const column = Math.floor(x / this.step);
    const row = Math.floor(y / this.step);
    return column >= 0 && column < this.columns && row >= 0 && row < this.rows
      ? row * this.columns + column
      : -1;
  }

  /** @param {number[][]} grid @param {number[] | undefined} tiles */
  #mask(grid, tiles) {
    const wanted = new Set(tiles);
    const mask = new Uint8Array(this.rows * this.columns);
    grid.forEach((cells, row) => {
      for (let column = 0; column < cells.length; column++) {
        if (wanted.has(cells[column])) mask[row * this.columns + column] = 1;
      }
    });
    return mask;
  }

  /**
   * In reading order, each wall grows right and then down.
   * @param {Uint8Array} unclaimed @param {number} level
   */
  #mergeWalls(unclaimed, level) {
    const { step, columns } = this;
    const numbers = new Int32Array(unclaimed.length);
    for (let first = unclaimed.indexOf(1); first >= 0; first = unclaimed.indexOf(1, first)) {
      const column = first % columns;
      let width = 1;
      while (column + width < columns && unclaimed[first + width]) width++;
      let start = first;
      for (
        ;
        start < unclaimed.length && !unclaimed.subarray(start, start + width).includes(0);
        start += columns
      ) {
        unclaimed.fill(0, start, start + width);
        numbers.fill(this.walls.length + 1, start, start + width);
      }
      const [top, bottom] = [first, start].map((cell) => Math.floor(cell / columns) * step);
      this.walls.push({
        left: column * step,
        top,
        right: (column + width) * step,
        bottom,
        level,
        isGuard: false,
      });
    }
    return numbers;
  }

  /** @param {Record<string, any>[]} declared @param {{map: number[][]}[]} levels */
  #findRamps(declared, levels) {
    /** @type {Map<string, {ramp: Ramp, number: number, firstLane: number, nextLane: number}>} */
    const open = new Map();
    const kinds = declared.map(({ tile, dir, from = 0, to = 1 }) => {
      const [dx, dy] = DIRECTIONS[dir];
      // A ramp written downwards is the same slope seen from its other end.
      const isForward = dx + dy > 0 === from < to;
      const slope = { isAlongX: dx !== 0, isForward, start: Math.min(from, to), end: Math.max(from, to) };
      return { slope, name: JSON.stringify(slope), mask: this.#mask(levels[from].map, [tile]) };
    });
    // Runs that lie side by side, with the same slope and extent, make one ramp.
    for (let lane = 0; lane < Math.max(this.rows, this.columns); lane++) {
      for (const { slope, name, mask } of kinds) {
        for (const { along, cells } of this.#runs(mask, slope.isAlongX, lane)) {
          const key = `${name} ${along} ${cells.length}`;
          let block = open.get(key);
          if (block?.nextLane !== lane) {
            const ramp = new Ramp(slope, along * this.step, cells.length * this.step);
            block = { ramp, number: this.ramps.push(ramp), firstLane: lane, nextLane: lane };
            open.set(key, block);
          }
          block.ramp.placeGuards(block.firstLane * this.step, ++block.nextLane * this.step, this.step);
          for (const cell of cells) this.#rampNumbers[cell] = block.number;
        }
      }
    }
  }

  /**
   * The unbroken lines of set cells in a row or column.
   * @param {Uint8Array} mask @param {boolean} isRow @param {number} lane
   */
  *#runs(mask, isRow, lane) {
    if (lane >= (isRow ? this.rows : this.columns)) return;
    const length = isRow ? this.columns : this.rows;
    let cells = [];
    for (let along = 0; along <= length; along++) {
      const cell = isRow ? lane * this.columns + along : along * this.columns + lane;
      if (along < length && mask[cell]) cells.push(cell);
      else if (cells.length) {
        yield { along: along - cells.length, cells };
        cells = [];
      }
    }
  }
}
