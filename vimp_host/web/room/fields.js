/** Controls for a game's declared options, settings and preferences. */

import { element } from './dom.js';

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} type
 * @property {unknown} [default]
 * @property {{name: string, label: string}[]} [items]
 * @property {string | null} [category]
 */

/**
 * A checkbox's or select's value: the given one if it is valid, else the default.
 * @param {Field} field
 * @param {unknown} [value]
 * @returns {boolean | string}
 */
export function validValue({ type, items = [], default: preset }, value) {
  if (type === 'checkbox') return typeof value === 'boolean' ? value : preset === true;
  const named = (/** @type {unknown} */ name) => items.find((item) => item.name === name);
  return (named(value) ?? named(preset) ?? items[0]).name;
}

/**
 * @param {Field} field
 * @param {unknown} value
 * @param {(value: any) => void} onChange
 */
export function fieldControl(field, value, onChange) {
  const { name, label, items = [] } = field;
  const current = validValue(field, value);
  if (typeof current === 'boolean') {
    const box = element('input', { type: 'checkbox', name, checked: current });
    box.onchange = () => onChange(box.checked);
    return element('label', { className: 'check' }, box, label);
  }
  const choices = items.map((item) => element('option', { value: item.name }, item.label));
  const select = element('select', { name, value: current, ariaLabel: label }, choices);
  select.onchange = () => onChange(select.value);
  return element('label', { className: 'field' }, element('span', {}, label), select);
}

/**
 * Controls that keep `values` complete and up to date, an unticked box as false.
 * @param {Field[]} fields
 * @param {Record<string, unknown>} values
 * @param {() => void} [onChange]
 */
export function boundControls(fields, values, onChange) {
  return fields.map((field) => {
    values[field.name] = validValue(field, values[field.name]);
    return fieldControl(field, values[field.name], (value) => {
      values[field.name] = value;
      onChange?.();
    });
  });
}

/**
 * @param {string} legend
 * @param {import('./dom.js').Child[]} controls
 */
export function group(legend, controls) {
  return controls.some(Boolean) ? element('fieldset', {}, element('legend', {}, legend), controls) : null;
}
