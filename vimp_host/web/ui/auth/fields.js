import { element, remembered } from '../dom.js';

/** @type {Record<string, string>} */
const ALIASES = { range: 'number', toggle: 'checkbox', segmented: 'radio' };

/**
 * @typedef {{name: string, value?: any, options?: Record<string, any>}} Param
 * @typedef {object} Control
 * @property {HTMLElement | null} root
 * @property {() => unknown} read
 * @property {() => string | null} [problem]
 */

/**
 * One field of the auth form, starting from its remembered value if it has one.
 * @param {Param} param
 * @returns {Control}
 */
export function authField({ name, value, options = {} }) {
  const label = options.label ?? name;
  const stored = options.storage ? remembered.get(options.storage) : null;
  const control = ALIASES[options.control] ?? options.control;
  if (options.hidden) return { root: null, read: () => value };
  if (control === 'checkbox') {
    const input = element('input', { type: 'checkbox', name, checked: String(stored ?? value) === 'true' });
    return { root: element('label', { className: 'check' }, input, label), read: () => input.checked };
  }
  if (control === 'select' || control === 'radio') {
    return choiceField(name, label, control, options.options ?? [], [stored, String(value)]);
  }
  const numeric = options.numeric || control === 'number';
  return textField(name, label, stored ?? value ?? '', { ...options, numeric });
}

/**
 * @param {string} name @param {string} label @param {string} control @param {any[]} offered
 * @param {(string | null)[]} preferred Values to start from, the best first.
 * @returns {Control}
 */
function choiceField(name, label, control, offered, preferred) {
  const items = offered.map((item) => (typeof item === 'object' ? item : { value: item }));
  if (items.length < 2) {
    return { root: null, read: () => items[0]?.value, problem: () => (items.length ? null : 'has no options') };
  }
  const values = items.map((item) => String(item.value));
  const first = values.find((value) => value === preferred[0]) ?? values.find((value) => value === preferred[1]);
  const start = first ?? values[0];
  const labels = items.map((item) => String(item.label ?? item.value));
  if (control === 'select') {
    const choices = values.map((value, index) => new Option(labels[index], value, false, value === start));
    const select = element('select', { name }, ...choices);
    const read = () => items[select.selectedIndex].value;
    return { root: element('label', { className: 'field' }, label, select), read };
  }
  const radios = values.map((value) => element('input', { type: 'radio', name, value, checked: value === start }));
  const rows = radios.map((radio, index) => element('label', { className: 'check' }, radio, labels[index]));
  return {
    root: element('fieldset', {}, element('legend', {}, label), ...rows),
    read: () => items[radios.findIndex((radio) => radio.checked)].value,
  };
}

/**
 * @param {string} name @param {string} label @param {unknown} value @param {Record<string, any>} options
 * @returns {Control}
 */
function textField(name, label, value, { numeric, unit, min, max, required, maxlength = 256, regExp }) {
  const factor = unit === 's' ? 1000 : 1;
  const input = element('input', {
    name,
    value: String(numeric && value !== '' ? Number(value) / factor : value),
    inputMode: numeric ? 'decimal' : 'text',
    autocomplete: 'off',
    spellcheck: false,
  });
  const problem = () => {
    const text = input.value.trim();
    if (!text && required) return 'is required';
    // The input's own limit would count an emoji twice, and cut off a word that is being composed.
    if ([...text.normalize()].length > maxlength) return `must have at most ${maxlength} characters`;
    if (numeric && (!text || !Number.isFinite(Number(text)))) return 'must be a number';
    if (numeric && Number(text) < min) return `must be at least ${min}`;
    if (numeric && Number(text) > max) return `must be at most ${max}`;
    return text && regExp && !matches(text, regExp) ? 'invalid format' : null;
  };
  return {
    root: element('label', { className: 'field' }, unit ? `${label} (${unit})` : label, input),
    read: () => (numeric ? Number(input.value) * factor : input.value.trim()),
    problem,
  };
}

/** @param {string} text @param {string} pattern */
function matches(text, pattern) {
  try {
    return new RegExp(`^(?:${pattern})$`).test(text);
  } catch {
    return true; // A broken pattern is the game's mistake, and must not lock players out.
  }
}
