import { PLAYING } from '../net/inputs.js';
import { caption } from '../ui/text.js';
import { Mouse } from './key-codes.js';

const MAIN_ACTION = /fire|shoot|attack|kick|jump|boost|dash|action/i;
const JUMP = /jump/i;
/** @type {Record<string, string>} */
const LABELS = { prevPlayer: 'Previous player', left: '◀', right: '▶', up: '▲', down: '▼' };

/**
 * @typedef {object} TouchLayout
 * @property {{up: string, down: string, steer: boolean} | null} stick It also works `left` and `right`.
 * @property {boolean} aims Whether there is a pointer.
 * @property {boolean} twin Whether a second stick works the pointer.
 * @property {string | undefined} trigger The key that the second stick holds, as a held mouse button would.
 * @property {{name: string, label: string}[]} buttons The main action first.
 */

/**
 * The touch controls for a key set.
 * @param {Record<string, any>} controls
 * @param {number} keySet
 * @returns {TouchLayout}
 */
export function touchLayout(controls, keySet) {
  /** @type {string[]} */
  const names = [...new Set(Object.values(controls.keySetList?.[keySet] ?? {}))];
  const tuning = keySet === PLAYING ? (controls.touch ?? {}) : {};
  // Seen from the side, `up` is the jump unless another key is, and a jump needs a button.
  const upJumps = tuning.sideOn && !names.some((name) => JUMP.test(name));
  const [up, down] = names.includes('forward') ? ['forward', 'back'] : [upJumps ? '' : 'up', 'down'];
  const needed = tuning.sideOn ? ['left', 'right'] : [up, 'left', 'right'];
  const hasStick = tuning.stick !== false && needed.every((name) => names.includes(name));
  const stick = hasStick ? { up, down, steer: up === 'forward' && tuning.steer !== false } : null;
  const aims = Boolean(controls.pointer && (controls.pointer.keySets?.includes(keySet) ?? true));
  const click = controls.keySetList?.[keySet]?.[Mouse.LEFT];
  // A pointer that is only pressed may be for picking things, and a second stick would crowd out the buttons.
  const twin = aims && hasStick && Boolean(tuning.aimStick ?? (controls.stick || controls.pointer.hover || click));
  const trigger = twin && tuning.trigger !== false ? click : undefined;
  const sticks = { stick, aims, twin, trigger };
  if (tuning.buttons) {
    return { ...sticks, buttons: Object.entries(tuning.buttons).map(([name, label]) => ({ name, label })) };
  }
  // With no stick to hold, the finger that points is the click.
  const taken = stick ? [trigger, up, down, 'left', 'right'] : [aims && click];
  const rest = names.filter((name) => !taken.includes(name));
  const isJump = (/** @type {string} */ name) => tuning.sideOn && (upJumps ? name === 'up' : JUMP.test(name));
  const rank = (/** @type {string} */ name) => (isJump(name) ? 2 : Number(MAIN_ACTION.test(name)));
  rest.sort((a, b) => rank(b) - rank(a));
  return { ...sticks, buttons: rest.map((name) => ({ name, label: LABELS[name] ?? caption(name) })) };
}

const DEAD_ZONE = 0.3;
const DIAGONAL = Math.sin(Math.PI / 8);
const ON_COURSE = 0.15;
const DRIVE_WITHIN = 1.2;
const REVERSE_BEYOND = 2.6;

/**
 * The commands that the stick holds.
 * @param {NonNullable<TouchLayout['stick']>} stick
 * @param {number} x Its offset, from -1 to 1.
 * @param {number} y
 * @param {number | undefined} heading The actor's angle, if it has one.
 * @returns {string[]}
 */
export function stickCommands({ up, down, steer }, x, y, heading) {
  const length = Math.hypot(x, y);
  if (length < DEAD_ZONE) return [];
  if (!steer || heading === undefined) {
    const least = length * DIAGONAL;
    return [x < -least && 'left', x > least && 'right', y < -least && up, y > least && down].flatMap((on) => on || []);
  }
  const offset = Math.atan2(y, x) - heading;
  const turn = Math.atan2(Math.sin(offset), Math.cos(offset));
  if (Math.abs(turn) > REVERSE_BEYOND) return [down];
  const commands = Math.abs(turn) < DRIVE_WITHIN ? [up] : [];
  if (Math.abs(turn) > ON_COURSE) commands.push(turn > 0 ? 'right' : 'left');
  return commands;
}
