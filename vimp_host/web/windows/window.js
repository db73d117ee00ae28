import { element } from '../ui/dom.js';
import { waitForComposition } from '../ui/events.js';
import { showText } from './button.js';
import { Rows } from './rows.js';

const TEXT_LENGTH = 200;
/** More players than this go two abreast. */
const SHORT_CHOICE = 4;

/**
 * @typedef {object} WindowShown
 * @property {'menu' | 'grid' | 'choice' | 'prompt'} kind
 * @property {string} title
 * @property {boolean} closable
 * @property {import('./rows.js').Row[]} rows
 * @property {number} [columns]
 * @property {string} [vote]
 * @property {import('./button.js').Call & {asks: string}} [input]
 */

/** @typedef {(action: string, args: Record<string, unknown>) => void} Send */

/** A menu, a grid, a choice or a prompt. */
export class GameWindow {
  /** @type {WindowShown | undefined} */
  shown;
  #title = element('h2', { dir: 'auto' });
  #close = element('button', { className: 'game-close', ariaLabel: 'Close', title: 'Close (Esc)' }, '×');
  input = element('input', { maxLength: TEXT_LENGTH, autocomplete: 'off', enterKeyHint: 'send', dir: 'auto' });
  #form = element('form', {}, this.input, element('button', { className: 'primary' }, 'Send'));
  #key = element('kbd', { className: 'keyboard-only', title: 'Press this to work these buttons' });

  /** @param {string} name @param {import('./button.js').Images} images @param {Send} send */
  constructor(name, images, send) {
    this.rows = new Rows(element('div', { className: 'game-rows' }), images);
    const header = element('header', {}, this.#title, this.#key, this.#close);
    this.root = element('section', { className: 'game-window', role: 'group' }, header, this.rows.root, this.#form);
    this.root.dataset.name = name;
    this.close = this.#close.onclick = () => send('@close', { name });
    waitForComposition(this.#form);
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      const [call, text] = [this.shown?.input, this.input.value.trim()];
      this.input.value = '';
      if (call && text) send(call.action, { ...call.arguments, [call.asks]: text });
      else this.input.blur();
    };
  }

  /** @param {WindowShown} shown */
  show(shown) {
    if (shown === this.shown) return;
    const { root } = this;
    const { kind, title, closable, rows, input, vote } = shown;
    const buttons = rows.filter((row) => typeof row !== 'string').length;
    const isLong = (kind === 'choice' || vote !== undefined) && buttons > SHORT_CHOICE;
    showText(this.#title, title);
    root.ariaLabel = this.input.ariaLabel = title;
    root.dataset.kind = kind;
    root.classList.toggle('abreast', isLong);
    root.style.setProperty('--columns', String(shown.columns ?? 1));
    this.#close.hidden = !closable;
    this.#form.hidden = !input;
    if (rows !== this.shown?.rows) this.rows.show(rows);
    this.shown = shown;
  }

  /** @param {string} key What goes to its buttons. */
  nameKey(key) {
    const hasButtons = this.shown?.rows.some((row) => typeof row !== 'string');
    showText(this.#key, this.shown?.input ? 'Enter' : hasButtons ? key : '');
  }
}
