/** Where a box or a circle touches a wall. */

/** @import {Wall} from './terrain.js' */
/** @typedef {{shape: 'box', width: number, height: number} | {shape: 'circle', radius: number}} Shape */

/**
 * A point of contact, as an offset from the body's centre. `gap` is negative inside the wall, and `feature`
 * tells the same point again in the next step.
 * @typedef {{x: number, y: number, gap: number, feature: number}} Touch
 */

/** @typedef {{nx: number, ny: number, points: Touch[]}} Manifold The normal points out of the wall. */

/** A rectangle at an angle. Its sides are numbered 0 to 3, by quarter turns from its own x axis. */
class Rectangle {
  x = 0;
  y = 0;
  normalsX = [1, 0, -1, 0];
  normalsY = [0, 1, 0, -1];
  halves = [0, 0];

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  place(x, y, width, height) {
    this.x = x;
    this.y = y;
    this.halves[0] = width / 2;
    this.halves[1] = height / 2;
  }

  /** @param {number} angle */
  turn(angle) {
    const { normalsX, normalsY } = this;
    normalsX[0] = normalsY[1] = Math.cos(angle);
    normalsY[0] = normalsX[3] = Math.sin(angle);
    normalsX[2] = normalsY[3] = -normalsX[0];
    normalsY[2] = normalsX[1] = -normalsY[0];
  }

  /** How far `other` stays outside a side. @param {number} side @param {Rectangle} other */
  gap(side, other) {
    const nx = this.normalsX[side];
    const ny = this.normalsY[side];
    const extent =
      other.halves[0] * Math.abs(other.alignment(0, nx, ny)) + other.halves[1] * Math.abs(other.alignment(1, nx, ny));
    return (other.x - this.x) * nx + (other.y - this.y) * ny - this.halves[side % 2] - extent;
  }

  /** The side that best separates it from `other`. @param {Rectangle} other */
  clearestSide(other) {
    let best = 0;
    for (let side = 1; side < 4; side++) if (this.gap(side, other) > this.gap(best, other)) best = side;
    return best;
  }

  /** @param {number} side @param {number} x @param {number} y */
  alignment(side, x, y) {
    return this.normalsX[side] * x + this.normalsY[side] * y;
  }
}

// Both are centred on the body, and are reused because this runs for every predicted step.
const bodyBox = new Rectangle();
const wallBox = new Rectangle();

/**
 * The gap between a shape and a wall, or a little less near corners; negative when they overlap.
 * @param {Shape} shape @param {number} x @param {number} y @param {number} angle @param {Wall} wall
 */
export function gapTo(shape, x, y, angle, wall) {
  const { left, top, right, bottom } = wall;
  wallBox.place((left + right) / 2 - x, (top + bottom) / 2 - y, right - left, bottom - top);
  if (shape.shape === 'circle') {
    const outX = Math.max(left - x, x - right);
    const outY = Math.max(top - y, y - bottom);
    return (outX > 0 && outY > 0 ? Math.hypot(outX, outY) : Math.max(outX, outY)) - shape.radius;
  }
  bodyBox.place(0, 0, shape.width, shape.height);
  bodyBox.turn(angle);
  return Math.max(
    wallBox.gap(wallBox.clearestSide(bodyBox), bodyBox),
    bodyBox.gap(bodyBox.clearestSide(wallBox), wallBox),
  );
}

/**
 * @param {Shape} shape @param {number} x @param {number} y @param {number} angle @param {Wall} wall
 * @param {number} margin How near counts as touching.
 * @returns {Manifold | null}
 */
export function touch(shape, x, y, angle, wall, margin) {
  const gap = gapTo(shape, x, y, angle, wall);
  if (gap > margin) return null;
  if (shape.shape === 'circle') return touchCircle(shape.radius, gap);
  const wallSide = wallBox.clearestSide(bodyBox);
  if (wallBox.gap(wallSide, bodyBox) >= gap) return clip(wallBox, wallSide, bodyBox);
  return clip(bodyBox, bodyBox.clearestSide(wallBox), wallBox);
}

/** @param {number} radius @param {number} gap @returns {Manifold} */
function touchCircle(radius, gap) {
  const outX = Math.abs(wallBox.x) - wallBox.halves[0];
  const outY = Math.abs(wallBox.y) - wallBox.halves[1];
  const direction = outX > 0 && outY > 0 ? Math.atan2(outY, outX) : outX > outY ? 0 : Math.PI / 2;
  const nx = Math.cos(direction) * (wallBox.x > 0 ? -1 : 1);
  const ny = Math.sin(direction) * (wallBox.y > 0 ? -1 : 1);
  const arm = radius + gap / 2;
  return { nx, ny, points: [{ x: -nx * arm, y: -ny * arm, gap, feature: 0 }] };
}

/**
 * Cuts the side of `other` that faces `side` of `base` down to the stretch that lies in front of it.
 * @param {Rectangle} base @param {number} side @param {Rectangle} other @returns {Manifold | null}
 */
function clip(base, side, other) {
  const nx = base.normalsX[side];
  const ny = base.normalsY[side];
  let facing = 0;
  for (let each = 1; each < 4; each++) if (other.alignment(each, nx, ny) < other.alignment(facing, nx, ny)) facing = each;

  // The facing side's ends, measured along `side` (-ny, nx) and out from it.
  const [low, high] = [1, -1].map((sign) => {
    const depth = other.halves[facing % 2];
    const offset = sign * other.halves[(facing + 1) % 2];
    const x = other.x - base.x + other.normalsX[facing] * depth - other.normalsY[facing] * offset;
    const y = other.y - base.y + other.normalsY[facing] * depth + other.normalsX[facing] * offset;
    return { along: nx * y - ny * x, gap: nx * x + ny * y - base.halves[side % 2] };
  });
  const limit = base.halves[(side + 1) % 2];
  if (high.along < -limit || low.along > limit) return null;

  const isFlipped = base === bodyBox;
  const points = [Math.max(low.along, -limit), Math.min(high.along, limit)].map((along, end) => {
    const gap = low.gap + ((high.gap - low.gap) * (along - low.along)) / (high.along - low.along);
    const out = base.halves[side % 2] + gap / 2;
    // The wall's and the body's corner at this end; they do not depend on which of the two is the base.
    const corners = [(side + end) % 4, (facing + 1 - end) % 4];
    const feature = corners[+isFlipped] * 4 + corners[+!isFlipped];
    return { x: base.x + nx * out - ny * along, y: base.y + ny * out + nx * along, gap, feature };
  });
  return isFlipped ? { nx: -nx, ny: -ny, points: points.reverse() } : { nx, ny, points };
}
