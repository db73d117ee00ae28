import { gamepadLayout, isOnDpad, windowsButton } from '../input/gamepad-layout.js';
import { Mouse, keysFor } from '../input/key-codes.js';
import { touchLayout } from '../input/touch-layout.js';
import { PLAYING } from '../net/inputs.js';
import { element, keyCap } from './dom.js';
import { caption } from './text.js';

/**
 * @typedef {{keys?: string | string[], text?: string, separator?: boolean, last?: boolean}} Line
 * @typedef {{heading?: string, lines: Line[]}} Section
 */

/** @type {Record<string, string>} */
const MODES = { chat: 'Chat', vote: 'Menu and votes', stat: 'Scores' };
const PAGE_KEYS = [
  { keys: 'F1', text: 'Help' },
  { keys: 'F2', text: 'Go to the toolbar' },
];

/**
 * The goal, the game's help sections or else its keys, and how to watch. A touch screen gets a line in place of keys.
 * @param {Record<string, any>} config
 * @param {Section[]} [sections]
 */
export function help(config, sections) {
  const goal = config.info?.description;
  const own = sections?.length ? sections : [{ lines: keyLines(config) }];
  const statesGoal = own.some(({ lines }) => lines.some(({ text }) => text === goal));
  const watching = watchingLines(config);
  /** @type {Section[]} */
  const shown = [...own, { lines: PAGE_KEYS }, ...(watching.length ? [{ heading: 'While watching', lines: watching }] : [])];
  return element(
    'div',
    { className: 'help' },
    Boolean(goal) && !statesGoal && element('p', { className: 'help-text help-goal' }, goal),
    element('p', { className: 'touch-only' }, touchAdvice(config)),
    // These come first, as a gamepad cannot scroll.
    gamepadSection(config, 'Gamepad', 1),
    gamepadSection(config, 'Gamepad, while watching', 0),
    element('section', { className: 'gamepad-only keyboard-only' }, element('h2', {}, 'Keyboard and mouse')),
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

/** @param {Record<string, any>} config @param {string} heading @param {number} keySet */
function gamepadSection({ modules: { controls }, movement }, heading, keySet) {
  const { stick, aims, buttons } = touchLayout(controls, keySet);
  const layout = gamepadLayout(controls, keySet);
  /** @type {Map<string, string[]>} */
  const byText = new Map();
  if (Object.keys(layout).some(isOnDpad)) byText.set('Move', stick || !aims ? ['Left stick', 'D-pad'] : ['D-pad']);
  if (aims) byText.set(stick ? 'Aim' : movement ? 'Steer or aim' : 'Point', [stick ? 'Right stick' : 'Either stick']);
  for (const [button, name] of Object.entries(layout)) {
    const text = buttons.find((each) => each.name === name)?.label ?? caption(name);
    if (!isOnDpad(button)) byText.set(text, [...(byText.get(text) ?? []), button]);
  }
  if (keySet === PLAYING) byText.set('Menus', [windowsButton(controls)]).set('Scores', ['Back']).set('Help', ['Start']);
  const lines = [...byText].map(([text, keys]) => helpLine({ keys, text }));
  return lines.length > 0 && element('section', { className: 'gamepad-only brief' }, element('h2', {}, heading), ...lines);
}

/** @param {Line[]} lines */
function sectionClass(lines) {
  const onlyKeys = lines.every((line) => line.keys || line.separator);
  const brief = lines.every(({ keys = [], text = '' }) => {
    const caps = [keys].flat();
    return text.length + 4 * caps.length <= 24 && caps.join('').length <= 16;
  });
  return `${onlyKeys ? 'keyboard-only' : ''} ${brief ? 'brief' : ''}`;
}

/** @param {Line} line */
function helpLine({ keys = [], text, separator, last }) {
  if (separator) return element('hr');
  const caps = [keys].flat().map((key) => keyCap(key));
  const className = `${caps.length ? 'help-keys' : 'help-text'} ${last ? 'last' : ''}`;
  return element('p', { className }, caps.length > 0 && element('span', {}, ...caps), text);
}

/** @param {Record<string, any>} config @returns {Line[]} */
function keyLines(config) {
  const { keySetList, modes, pointer } = config.modules.controls;
  const commands = Object.keys(config.prediction?.playerKeys ?? {});
  const windows = [...new Set(Object.values(modes))].filter(
    (mode) => mode !== 'vote' || config.modules.vote.params?.menu?.length,
  );
  return [
    ...commands.map((name) => ({ keys: keysFor(keySetList?.[1], name), text: caption(name) })),
    { keys: pointer ? ['Mouse'] : [], text: mouseText(config) },
    ...windows.map((mode) => ({ keys: keysFor(modes, mode), text: MODES[mode] ?? caption(mode) })),
  ].filter(({ keys }) => keys.length);
}

/** The key of the left mouse button, if there is one. @param {Record<string, any>} config */
function clickKey(config) {
  return config.modules.controls.keySetList?.[1]?.[Mouse.LEFT];
}

/** Without a `move` there is nothing to steer. A key on the mouse has its own line. @param {Record<string, any>} config */
function mouseText(config) {
  const { controls } = config.modules;
  if (!config.movement) return clickKey(config) ? 'Point' : 'Click the field';
  if (controls.pointer?.hover) return touchLayout(controls, 1).stick ? 'Aim' : 'Steer or aim';
  return clickKey(config) ? 'Aim' : 'Hold to aim';
}

/** @param {Record<string, any>} config @param {boolean} hasStick */
function fieldAdvice(config, hasStick) {
  const click = clickKey(config);
  if (click && !hasStick) return `Tap the field to ${caption(click).toLowerCase()}.`;
  return config.movement ? `Touch the field to ${hasStick ? 'aim' : 'steer or aim'}.` : 'Tap the field.';
}

/** @param {Record<string, any>} config @returns {Line[]} */
function watchingLines(config) {
  const { controls } = config.modules;
  return touchLayout(controls, 0).buttons.map(({ name, label }) => ({ keys: keysFor(controls.keySetList[0], name), text: label }));
}

/** @param {Record<string, any>} config */
function touchAdvice(config) {
  const { stick, twin, trigger, buttons } = touchLayout(config.modules.controls, 1);
  const watching = watchingLines(config).map(({ text }) => text);
  return [
    stick && 'Move with the stick on the left.',
    twin && `Aim${trigger ? ` and ${caption(trigger).toLowerCase()}` : ''} with the stick on the right, or touch the field.`,
    !twin && config.modules.controls.pointer && fieldAdvice(config, Boolean(stick)),
    buttons.length > 0 && `Buttons: ${buttons.map(({ label }) => label).join(', ')}.`,
    watching.length > 0 && `While watching, tap ${watching.join(' or ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
