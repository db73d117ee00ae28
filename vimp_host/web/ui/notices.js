import { recall, remember } from '../lobby/api.js';
import { element } from './dom.js';

const DISMISSED = 'vimp.dismissedWarnings';
const tab = () => sessionStorage;

/** What covers the page: waiting, the reason that play ended, and in dev mode a traceback or warnings. */
export class Notices {
  hasEnded = false;
  #screen = element('div', { id: 'tech-informer', className: 'screen', role: 'status', hidden: true });
  #traceback = element('div', { id: 'traceback', role: 'alert', hidden: true });
  #warnings = element('div', { id: 'warnings', role: 'status', hidden: true });

  /** @param {HTMLElement} parent */
  constructor(parent) {
    parent.append(this.#screen, this.#warnings, this.#traceback);
  }

  /** @param {string} text @param {boolean} [passive] The page stays in use behind it. */
  wait(text, passive = false) {
    this.#show(element('div', { className: 'waiting' }, element('div', { className: 'spinner' }), text), passive);
  }

  /**
   * @param {string} reason
   * @param {{label: string, url: string}[]} waysBack The first is the suggested one.
   */
  end(reason, waysBack) {
    this.hasEnded = true;
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    const links = waysBack.map(({ label, url }, index) =>
      element('a', { className: index ? 'button' : 'button primary', href: url }, label),
    );
    const actions = element('div', { className: 'actions' }, ...links);
    this.#show(element('div', { className: 'card ended' }, element('p', {}, reason), actions));
  }

  clear() {
    this.#screen.hidden = true;
  }

  /** In dev mode, until the next save. This is what is left once the error is dismissed. @param {string | null} error */
  showStopped(error) {
    this.showTraceback(error);
    if (!error || (!this.#screen.hidden && this.#screen.querySelector('.stopped'))) return;
    const again = element('button', { onclick: () => (this.#traceback.hidden = false) }, 'Show the error');
    const words = element('p', {}, 'The game has stopped. Save a fix, and it starts again.');
    this.#show(element('div', { className: 'card ended stopped' }, words, element('div', { className: 'actions' }, again)));
  }

  /** The host repeats a traceback; showing it anew would undo scrolling and selecting. @param {string | null} text */
  showTraceback(text) {
    if (text === this.#traceback.querySelector('pre')?.textContent) return;
    const dismiss = element('button', { onclick: () => (this.#traceback.hidden = true) }, 'Dismiss');
    const title = element('h2', {}, 'The game has an error');
    this.#traceback.hidden = !text;
    this.#traceback.replaceChildren(element('header', {}, title, dismiss), element('pre', {}, text));
  }

  /** In dev mode. Once dismissed, the same ones stay away through reloads. @param {string[]} warnings */
  showWarnings(warnings) {
    const text = warnings.join('\n');
    // The host repeats them whenever somebody joins, and showing them anew would undo selecting.
    if (text === this.#warnings.querySelector('pre')?.textContent) return;
    const onclick = () => {
      this.#warnings.hidden = true;
      remember(DISMISSED, text, tab);
    };
    const title = element('h2', {}, warnings.length === 1 ? 'The game has a warning' : `The game has ${warnings.length} warnings`);
    this.#warnings.hidden = text === recall(DISMISSED, tab);
    this.#warnings.replaceChildren(element('header', {}, title, element('button', { onclick }, 'Dismiss')), element('pre', {}, text));
  }

  /** @param {HTMLElement} content */
  #show(content, passive = false) {
    this.#screen.classList.toggle('passive', passive);
    this.#screen.replaceChildren(content);
    this.#screen.hidden = false;
  }
}
