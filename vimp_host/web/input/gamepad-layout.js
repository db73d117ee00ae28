import { Mouse } from './key-codes.js';
import { touchLayout } from './touch-layout.js';

/** The buttons of the standard mapping, in its order. */
export const BUTTONS = 'A B X Y LB RB LT RT Back Start L3 R3 ↑ ↓ ← →'.split(' ');
/** In a key set, a button's code is this plus its number. */
export const FIRST_CODE = 1000;

const HANDIEST_FIRST = ['A', 'X', 'B', 'Y', 'RB', 'LB', 'LT', 'RT', 'L3', 'R3'];
/** A and B are needed inside a window. */
const FOR_WINDOWS = ['Y', 'RB', 'LB', 'LT', 'L3', 'R3'];
const DIRECTIONS = { '↑': ['forward', 'up'], '↓': ['back', 'down'], '←': ['left'], '→': ['right'] };
const LIKE_A_MOUSE = { RT: Mouse.LEFT, LT: Mouse.RIGHT, R3: Mouse.MIDDLE, LB: Mouse.WHEEL_UP, RB: Mouse.WHEEL_DOWN };

/** @param {string} button */
export const isOnDpad = (button) => button in DIRECTIONS;

/**
 * The command of each button that has one in a key set.
 * @param {Record<string, any>} controls @param {number} keySet
 * @returns {Record<string, string>}
 */
export function gamepadLayout(controls, keySet) {
  /** @type {Record<number, string>} */
  const bound = controls.keySetList?.[keySet] ?? {};
  const names = Object.values(bound);
  /** @type {Record<string, string>} */
  const layout = {};
  /** @param {string | undefined} button @param {string | undefined} name */
  const give = (button, name) => {
    if (button && name && names.includes(name)) layout[button] ??= name;
  };

  for (const [button, choices] of Object.entries(DIRECTIONS)) for (const name of choices) give(button, name);
  for (const [button, code] of Object.entries(LIKE_A_MOUSE)) give(button, bound[code]);
  if (keySet === 0) {
    for (const [button, name] of Object.entries(gamepadLayout(controls, 1))) give(button, name);
    give('RB', 'nextPlayer');
    give('LB', 'prevPlayer');
  }
  const ordered = new Set([...touchLayout(controls, keySet).buttons.map(({ name }) => name), ...names]);
  const rest = [...ordered].filter((name) => !Object.values(layout).includes(name));
  // The thumb that presses A is also the one that aims.
  if (keySet !== 0) give('RT', rest[0]);
  for (const name of rest) give(HANDIEST_FIRST.find((button) => !layout[button]), name);
  return layout;
}

/** The button that goes to a game's windows: one that the game leaves free, or else the scores'. @param {Record<string, any>} controls */
export function windowsButton(controls) {
  const taken = { ...gamepadLayout(controls, 0), ...gamepadLayout(controls, 1) };
  return FOR_WINDOWS.find((button) => !taken[button]) ?? 'Back';
}
