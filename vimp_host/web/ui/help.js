import { keyLabel } from '../input/key-codes.js';
import { touchLayout } from '../input/touch-layout.js';
import { element } from './dom.js';
import { caption } from './text.js';

/**
 * @typedef {{keys?: string | string[], text?: string, separator?: boolean, last?: boolean}} Line
 * @typedef {{heading?: string, lines: Line[]}} Section
 */

/** @type {Record<string, string>} */
const MODES = { chat: 'Chat', vote: 'Menu and votes', stat: 'Scores' };

/**
 * The game's help sections, or else its description and keys; on a touch screen, a line about the touch controls.
 * @param {Record<string, any>} config
 * @param {Section[]} [sections]
 */
export function help(config, sections) {
  const about = config.info?.description ? [{ lines: [{ text: config.info.description }] }] : [];
  /** @type {Section[]} */
  const shown = sections?.length ? sections : [...about, { lines: keyLines(config) }];
  return element(
    'div',
    { className: 'help' },
    element('p', { className: 'touch-only' }, touchAdvice(config)),
    ...shown.map(({ heading, lines }) =>
      element(
        'section',
        { className: sectionClass(lines) },
        heading && element('h2', {}, heading),
        ...lines.map(helpLine),
      ),
    ),
  );
}

/** @param {Line[]} lines */
function sectionClass(lines) {
  const onlyKeys = lines.every((line) => line.keys || line.separator);
  const brief = lines.every(({ keys = [], text = '' }) => text.length + 4 * [keys].flat().length <= 24);
  return `${onlyKeys ? 'keyboard-only' : ''} ${brief ? 'brief' : ''}`;
}

/** @param {Line} line */
function helpLine({ keys = [], text, separator, last }) {
  if (separator) return element('hr');
  const caps = [keys].flat().map((key) => element('kbd', {}, key));
  const className = `${caps.length ? 'help-keys' : 'help-text'} ${last ? 'last' : ''}`;
  return element('p', { className }, caps.length > 0 && element('span', {}, ...caps), text);
}

/** @param {Record<string, any>} config @returns {Line[]} */
function keyLines(config) {
  const { keySetList, modes, pointer } = config.modules.controls;
  /** @type {Map<string, string[]>} */
  const keys = new Map();
  const bind = (/** @type {string} */ text, /** @type {string} */ code) =>
    keys.set(text, [keyLabel(Number(code)), ...(keys.get(text) ?? [])]);
  const bound = Object.entries(keySetList?.[1] ?? {});
  for (const name of Object.keys(config.prediction?.playerKeys ?? {})) {
    for (const [code, command] of bound) if (command === name) bind(caption(name), code);
  }
  if (pointer) keys.set('Hold to aim', ['Mouse']);
  for (const [code, mode] of Object.entries(modes)) {
    if (mode !== 'vote' || config.modules.vote.params?.menu?.length) bind(MODES[mode] ?? caption(mode), code);
  }
  return [...keys].map(([text, labels]) => ({ keys: labels, text }));
}

/** @param {Record<string, any>} config */
function touchAdvice(config) {
  const { stick, buttons } = touchLayout(config.modules.controls, 1);
  return [
    stick && 'Move with the stick on the left.',
    config.modules.controls.pointer && `Touch the field to ${stick ? 'aim' : 'steer or aim'}.`,
    buttons.length > 0 && `Buttons: ${buttons.map(({ label }) => label).join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
