/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/**
 * A straight stretch of a wall's outline. Going from its first point to its second, the wall is on the right.
 * @typedef {[x: number, y: number, x2: number, y2: number]} Edge
 */

/**
 * The outlines of the walls in a box. Neighbouring cells' sides are joined.
 * @param {import('../net/game-map.js').GameMap} map @param {Box} box @param {number} level
 */
export function wallEdges(map, box, level) {
  const { step } = map;
  const cell = (/** @type {number} */ at, /** @type {number} */ count) => Math.min(count, Math.max(0, Math.floor(at / step)));
  const [left, right] = [box.left, box.right + step].map((x) => cell(x, map.columns));
  const [top, bottom] = [box.top, box.bottom + step].map((y) => cell(y, map.rows));
  const wall = (/** @type {number} */ x, /** @type {number} */ y) => Number(map.isWall(x, y, level));
  /** @type {Edge[]} */
  const edges = [];
  for (let y = top; y <= bottom; y++) {
    for (const [from, to] of runs(left, right, (x) => wall(x, y) - wall(x, y - 1))) {
      edges.push([from * step, y * step, to * step, y * step]);
    }
  }
  for (let x = left; x <= right; x++) {
    for (const [from, to] of runs(top, bottom, (y) => wall(x - 1, y) - wall(x, y))) {
      edges.push([x * step, from * step, x * step, to * step]);
    }
  }
  return edges;
}

/**
 * The stretches over which `side` stays 1, and, backwards, those over which it stays -1.
 * @param {number} first @param {number} end @param {(index: number) => number} side
 */
function runs(first, end, side) {
  const found = [];
  for (let at = first, start = first, last = 0; at <= end; at++) {
    const now = at < end ? side(at) : 0;
    if (now === last) continue;
    if (last) found.push(last > 0 ? [start, at] : [at, start]);
    [start, last] = [at, now];
  }
  return found;
}

/**
 * Makes a path of all that the walls hide from a point. A shadow starts at its wall's far side, so the wall is seen.
 * @param {CanvasRenderingContext2D} ctx @param {Edge[]} edges @param {number} x @param {number} y
 * @param {number} range How far the shadows must reach.
 */
export function traceShadows(ctx, edges, x, y, range) {
  ctx.beginPath();
  for (const [x1, y1, x2, y2] of edges) {
    const [ax, ay, bx, by] = [x1 - x, y1 - y, x2 - x, y2 - y];
    const across = ax * by - ay * bx;
    if (across <= 0) continue;
    const [start, sweep] = [Math.atan2(ay, ax), Math.atan2(across, ax * bx + ay * by)];
    const far = 2 * Math.max(range, Math.hypot(ax, ay), Math.hypot(bx, by));
    ctx.moveTo(x2, y2);
    ctx.lineTo(x1, y1);
    // The middle point keeps the far side out of range when the wall fills half of the sight.
    for (const angle of [start, start + sweep / 2, start + sweep]) {
      ctx.lineTo(x + far * Math.cos(angle), y + far * Math.sin(angle));
    }
    ctx.closePath();
  }
}
