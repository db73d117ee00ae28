import { element, remembered } from '../dom.js';
import { waitForComposition } from '../events.js';
import { help } from '../help.js';
import { authField } from './fields.js';

/** @type {[RegExp, string][]} The host judges a name, and the first of these that fits says why it said no. */
const NAME_FAULTS = [
  [/[<>]/, 'A name cannot have < or > in it.'],
  [
    /(?![\u200c\u200d])[\p{C}\p{Zl}\p{Zp}\u115f\u1160\u2800\u3164\uffa0]/u,
    'This name has an invisible character. Try typing it, not pasting it.',
  ],
  [/^[^\p{L}\p{N}\p{S}]*$/u, 'A name needs at least one letter, digit or emoji.'],
  [/^/, 'This server does not take that name. Try one of up to 15 letters and digits.'],
];

/** The form that a person fills in to join. */
export class AuthForm {
  /** @type {Record<string, unknown>} What was last submitted. */
  values = {};

  /**
   * @param {Record<string, any>} config
   * @param {{elems?: Record<string, string>, params: import('./fields.js').Param[], nameField?: any, texts?: any}} form
   * @param {(values: Record<string, unknown>) => void} submit
   */
  constructor(config, { elems = {}, params, texts }, submit) {
    this.send = submit;
    this.fields = params.map((param) => ({ ...param, ...authField(param) }));
    this.errors = element('div', { id: elems.errorId ?? 'auth-error', className: 'error', role: 'alert' });
    this.enter = element('button', { id: elems.enterId ?? 'auth-enter', className: 'primary' }, 'Play');
    const title = texts?.title ?? config.game?.title ?? 'Join the game';
    const beta = config.info?.is_beta && element('span', { className: 'badge' }, 'Beta');
    const form = element(
      'form',
      { className: 'card', noValidate: true },
      element('h1', { id: elems.titleId ?? 'auth-title' }, title, beta),
      config.info?.publisher && element('p', { className: 'muted publisher' }, `by ${config.info.publisher}`),
      element('div', { id: elems.fieldsId ?? 'auth-fields' }, ...this.fields.map((field) => field.root)),
      this.errors,
      this.enter,
      element('a', { className: 'to-lobby', href: './' }, 'Back to the lobby'),
      widthHint(config.info?.game_interface_width?.min ?? 0),
      element('div', { id: elems.informsId ?? 'auth-informs' }, help(config, texts?.sections)),
    );
    waitForComposition(form);
    form.oninput = () => this.errors.replaceChildren();
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    this.root = element('div', { id: elems.authId ?? 'auth', className: 'screen auth' }, form);
  }

  focus() {
    this.root.querySelector('input')?.focus();
  }

  /** @param {{name: string, error: string}[]} problems */
  refuse(problems) {
    this.root.hidden = this.enter.disabled = false;
    this.errors.replaceChildren(...problems.map((problem) => element('p', {}, this.#explain(problem))));
    this.fields.find(({ name }) => name === problems[0]?.name)?.root?.querySelector('input')?.focus();
  }

  accept() {
    for (const [name, value] of Object.entries(this.values)) this.remember(name, value);
    this.root.remove();
  }

  /** @param {string} name @param {unknown} value */
  remember(name, value) {
    const key = this.fields.find((field) => field.name === name)?.options?.storage;
    this.values[name] = value;
    if (key) remembered.set(key, String(value));
  }

  /** @param {Record<string, unknown>} values */
  submitAs(values) {
    this.values = { ...Object.fromEntries(this.fields.map(({ name, read }) => [name, read()])), ...values };
    this.enter.disabled = true;
    this.errors.replaceChildren();
    this.send(this.values);
  }

  #submit() {
    const problems = this.fields.map(({ name, problem }) => ({ name, error: problem?.() ?? '' }));
    if (problems.some(({ error }) => error)) this.refuse(problems.filter(({ error }) => error));
    else this.submitAs({});
  }

  /** @param {{name: string, error: string}} problem */
  #explain({ name, error }) {
    if (name === 'token') return `${error} Reload this page to sign in again.`;
    if (name === 'name' && /valid/.test(error)) {
      return NAME_FAULTS.find(([pattern]) => pattern.test(String(this.values.name)))?.[1];
    }
    const label = this.fields.find((field) => field.name === name)?.options?.label ?? name;
    return /^(is|must|has) /.test(error) ? `${label} ${error}.` : `${label}: ${error}.`;
  }
}

/** @param {number} narrowest The narrowest layout that the game supports, in pixels. */
function widthHint(narrowest) {
  const hint = element('p', { className: 'width-hint' });
  const narrow = matchMedia(`(width < ${narrowest}px)`);
  narrow.onchange = () => {
    hint.hidden = !narrow.matches;
    const advice = innerHeight >= narrowest ? ' Try turning yours sideways.' : '';
    hint.textContent = `This game is best on a screen at least ${narrowest} pixels wide.${advice}`;
  };
  narrow.dispatchEvent(new Event('change'));
  return hint;
}
