/**
 * Key sets name keys by their legacy code. Taking that from `event.code`, the key's place, makes the same
 * fingers work on any layout.
 * @type {[code: string, legacy: number, label?: string][]}
 */
const KEYS = [
  ['Backspace', 8],
  ['Tab', 9],
  ['Enter', 13],
  ['NumpadEnter', 13],
  ['ShiftLeft', 16, 'Shift'],
  ['ShiftRight', 16],
  ['ControlLeft', 17, 'Ctrl'],
  ['ControlRight', 17],
  ['AltLeft', 18, 'Alt'],
  ['AltRight', 18],
  ['CapsLock', 20],
  ['Escape', 27, 'Esc'],
  ['Space', 32],
  ['PageUp', 33],
  ['PageDown', 34],
  ['End', 35],
  ['Home', 36],
  ['ArrowLeft', 37, '←'],
  ['ArrowUp', 38, '↑'],
  ['ArrowRight', 39, '→'],
  ['ArrowDown', 40, '↓'],
  ['Insert', 45],
  ['Delete', 46],
  ['NumpadMultiply', 106, 'Num *'],
  ['NumpadAdd', 107, 'Num +'],
  ['NumpadSubtract', 109, 'Num -'],
  ['NumpadDecimal', 110, 'Num .'],
  ['NumpadDivide', 111, 'Num /'],
  ['Semicolon', 186, ';'],
  ['Equal', 187, '='],
  ['Comma', 188, ','],
  ['Minus', 189, '-'],
  ['Period', 190, '.'],
  ['Slash', 191, '/'],
  ['Backquote', 192, '`'],
  ['BracketLeft', 219, '['],
  ['Backslash', 220, '\\'],
  ['BracketRight', 221, ']'],
  ['Quote', 222, "'"],
];
for (const letter of 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') KEYS.push([`Key${letter}`, letter.charCodeAt(0), letter]);
for (let digit = 0; digit <= 9; digit++) {
  KEYS.push([`Digit${digit}`, 48 + digit, String(digit)], [`Numpad${digit}`, 96 + digit, `Num ${digit}`]);
}
for (let number = 1; number <= 12; number++) KEYS.push([`F${number}`, 111 + number]);

/** The codes of a mouse's buttons, as in game/plugin.py. */
export const Mouse = Object.freeze({ LEFT: 1, RIGHT: 2, MIDDLE: 4, WHEEL_UP: 256, WHEEL_DOWN: 257 });
KEYS.push(
  ['MouseLeft', Mouse.LEFT, 'Click'],
  ['MouseRight', Mouse.RIGHT, 'Right-click'],
  ['MouseMiddle', Mouse.MIDDLE, 'Middle-click'],
  ['WheelUp', Mouse.WHEEL_UP, 'Scroll up'],
  ['WheelDown', Mouse.WHEEL_DOWN, 'Scroll down'],
);

const LEGACY_CODES = new Map(KEYS.map(([code, legacy]) => [code, legacy]));

/** @param {KeyboardEvent} event */
export function legacyCode(event) {
  return LEGACY_CODES.get(event.code) ?? event.keyCode;
}

/** @param {number} legacy */
function keyLabel(legacy) {
  const key = KEYS.find((key) => key[1] === legacy);
  return key?.[2] ?? key?.[0] ?? `Key ${legacy}`;
}

/**
 * The letter or sign that a US keyboard has in a place. Digits are left out: they are printed on every layout.
 * @param {string} code
 */
export function usCharacter(code) {
  return KEYS.find((key) => key[0] === code)?.[2]?.match(/^[!-/:-~]$/)?.[0];
}

/**
 * The labels of the keys that work a command, letters first.
 * @param {Record<string, string> | undefined} keySet
 * @param {string} command
 */
export function keysFor(keySet = {}, command) {
  const codes = Object.keys(keySet).filter((code) => keySet[code] === command);
  return codes.reverse().map((code) => keyLabel(Number(code)));
}
