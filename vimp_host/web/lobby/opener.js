/** What stands behind a button that asks the server for a room and goes there. */

import { element } from '../room/dom.js';
import { api } from './api.js';
import { identityToken } from './identity.js';
import { roomAddress } from './rooms.js';

/** A refusal, such as a full server, holds only for its moment. */
const PROBLEM_MS = 10_000;
/** If this page is still here by then, the player has stopped the next from loading. */
const LEAVING_MS = 15_000;

/** The button is off until this page has gone, so a second press opens no second room. @param {HTMLButtonElement} button */
export function roomOpener(button) {
  const problem = element('p', { className: 'error note', role: 'alert', hidden: true });
  let expiry = 0;

  function clear() {
    clearTimeout(expiry);
    problem.hidden = true;
  }

  /**
   * @param {string} path
   * @param {unknown} body
   * @param {() => void} [onOpened]
   * @returns {Promise<import('../sdk/api.js').VimpError | undefined>} The refusal, if there is one.
   */
  async function open(path, body, onOpened) {
    if (button.disabled) return undefined;
    button.disabled = true;
    clear();
    try {
      const room = await api('POST', path, { token: await identityToken(), body });
      onOpened?.();
      location.assign(roomAddress(room));
      setTimeout(() => (button.disabled = false), LEAVING_MS);
      return undefined;
    } catch (error) {
      const refusal = /** @type {import('../sdk/api.js').VimpError} */ (error);
      Object.assign(problem, { hidden: false, textContent: refusal.message });
      expiry = setTimeout(clear, PROBLEM_MS);
      button.disabled = false;
      return refusal;
    }
  }

  return { problem, open, clear };
}
