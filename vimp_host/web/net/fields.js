/** Arithmetic on the fields of a snapshot row. */

/** @typedef {Record<string, number>} Row */
/** @typedef {{name: string, interp?: string}} Field */
/** @typedef {{kind: string, class: string, fields: Field[]}} Block */
/** @typedef {Record<string, any>} Snapshot By key: rows by their name, or a list of rows. */

/**
 * @typedef {object} Frame
 * @property {number} seq
 * @property {number} serverTime
 * @property {any} camera 0, or `[x, y, reset?, shake?]`.
 * @property {{gameId: number, inputSeq: number, state: number[]} | null} player
 * @property {Snapshot} snapshot
 */

/** @param {number} angle @returns {number} The same direction, in (-π, π]. */
export function wrapAngle(angle) {
  return angle - 2 * Math.PI * Math.ceil((angle - Math.PI) / (2 * Math.PI));
}

/** @param {string | undefined} interp @param {number} from @param {number} to */
export function difference(interp, from, to) {
  return interp === 'lerpAngle' ? wrapAngle(to - from) : to - from;
}

/** @param {string | undefined} interp @param {number} from @param {number} to @param {number} share */
export function blend(interp, from, to, share) {
  return interp === 'lerp' || interp === 'lerpAngle' ? from + difference(interp, from, to) * share : from;
}

/** @param {Field[]} fields @param {number[]} values @param {Row} [row] */
export function nameValues(fields, values, row = {}) {
  for (let index = 0; index < fields.length; index++) row[fields[index].name] = values[index];
  return row;
}

/** Whether one 32-bit sequence number comes after another. @param {number} seq @param {number} other */
export function isAfter(seq, other) {
  return ((seq - other) | 0) > 0;
}
