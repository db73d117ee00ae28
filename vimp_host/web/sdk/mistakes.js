/** Tells an author what is wrong with a call, where the host would ignore it. */

/** @param {string} kind @param {unknown} name @param {readonly string[]} known */
export function checkName(kind, name, known) {
  if (known.includes(/** @type {string} */ (name))) return;
  throw new TypeError(`There is no ${kind} ${JSON.stringify(name)}. Choose from: ${known.join(', ') || 'none'}.`);
}

/** @param {string} caller @param {unknown} options @param {readonly string[]} known */
export function checkOptions(caller, options, known) {
  if (typeof options !== 'object' || !options) throw new TypeError(`${caller} takes its options in an object: {${known.join(', ')}}.`);
  for (const name of Object.keys(options)) checkName(`${caller} option`, name, known);
}

/** @param {string} caller @param {unknown} x @param {unknown} y @returns {number[]} Them in hundredths. */
export function checkedPair(caller, x, y) {
  if (!Number.isFinite(x) || !Number.isFinite(y)) throw new TypeError(`${caller} takes two numbers, not ${x} and ${y}.`);
  return [x, y].map((part) => Math.round(100 * Number(part)) / 100 + 0);
}

/** For an author who does not listen for refusals. @param {{action: string, reason: string}} refusal */
export function warnOfRefusal({ action, reason }) {
  console.warn(`The room refused the action ${JSON.stringify(action)}: ${reason}`);
}

/** Not an error, since the vote may just have ended. @param {string} name @param {readonly string[]} open */
export function warnOfUnknownVote(name, open) {
  if (!open.includes(name)) console.warn(`There is no open vote ${JSON.stringify(name)}. Choose from: ${open.join(', ')}.`);
}
