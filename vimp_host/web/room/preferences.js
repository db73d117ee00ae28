/** One player's preferences, displays and favourite colour in one game. Game logic never sees the first two. */

import { api, recall, remember } from '../lobby/api.js';
import { identityToken } from '../lobby/identity.js';
import { DisplayRules } from './displays.js';
import { validValue } from './fields.js';

const RETRY_MS = 10_000;

/** @typedef {{preferences: Record<string, unknown>, displays: string[], favoriteColor: string | null}} Choices */

/** Starts from this browser's copy, then follows the server's, unless a change here has not reached it yet. */
export class Preferences extends EventTarget {
  #key;
  #path;
  #token;
  #unsaved;
  #saving = false;

  /**
   * @param {string} game
   * @param {Record<string, any>} info
   * @param {() => Promise<string | null>} [token] With no token, choices stay in this browser.
   */
  constructor(game, info, token = identityToken) {
    super();
    this.#token = token;
    this.info = info;
    /** @type {import('./fields.js').Field[]} */
    this.fields = info.preferences ?? [];
    this.rules = new DisplayRules(info.displays ?? []);
    this.#key = `preferences.${game}`;
    this.#path = `games/${encodeURIComponent(game)}`;
    const kept = recall(this.#key);
    this.#unsaved = kept?.unsaved === true;
    this.choices = this.#cleaned(kept ?? {});
    if (this.offered) void (this.#unsaved ? this.#save() : this.#load());
  }

  /** Whether the game offers anything to choose. */
  get offered() {
    return Boolean(this.fields.length || this.rules.displays.size || this.info.favorite_colors_support);
  }

  /** @param {Partial<Choices>} changes */
  change(changes) {
    this.#unsaved = true;
    this.#adopt({ ...this.choices, ...changes });
    void this.#save();
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    this.change({ preferences: { ...this.choices.preferences, [name]: value } });
  }

  /**
   * @param {Partial<Choices>} choices
   * @returns {Choices}
   */
  #cleaned({ preferences, displays, favoriteColor }) {
    /** @type {Record<string, unknown>} */
    const values = {};
    for (const field of this.fields) {
      const value = preferences?.[field.name];
      if (field.type === 'checkbox' || field.type === 'select') values[field.name] = validValue(field, value);
      else if (field.type === 'hidden' && value !== undefined) values[field.name] = value;
    }
    const uids = Array.isArray(displays) ? displays.map(String) : [];
    return { preferences: values, displays: this.rules.sanitize(uids), favoriteColor: favoriteColor ?? null };
  }

  /** @param {Partial<Choices>} choices */
  #adopt(choices) {
    const before = JSON.stringify(this.choices);
    this.choices = this.#cleaned(choices);
    remember(this.#key, { ...this.choices, unsaved: this.#unsaved });
    if (JSON.stringify(this.choices) !== before) this.dispatchEvent(new Event('change'));
  }

  async #load() {
    const initial = this.choices;
    const token = await this.#token();
    const profile = token && (await api('GET', `${this.#path}/profile`, { token }).catch(() => null));
    if (profile && this.choices === initial) this.#adopt(profile);
  }

  /** One request at a time, so that the last change is the last to arrive. */
  async #save() {
    if (this.#saving) return;
    this.#saving = true;
    try {
      const token = await this.#token();
      while (token && this.#unsaved) {
        const body = this.choices;
        await api('PUT', `${this.#path}/preferences`, { token, body });
        this.#unsaved = this.choices !== body;
        remember(this.#key, { ...this.choices, unsaved: this.#unsaved });
      }
    } catch {
      setTimeout(() => this.#save(), RETRY_MS);
    } finally {
      this.#saving = false;
    }
  }
}
