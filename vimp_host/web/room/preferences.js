/** One player's preferences, displays and favourite colour in one game. Game logic never sees the first two. */

import { api, onRemembered, recall, remember } from '../lobby/api.js';
import { identityToken } from '../lobby/identity.js';
import { VimpError } from '../sdk/api.js';
import { DisplayRules } from './displays.js';
import { validValue } from './fields.js';

const RETRY_MS = 10_000;
/** Sending the same again would not help. */
const REFUSED = [400, 413];

/** @typedef {{preferences: Record<string, unknown>, displays: string[], favoriteColor: string | null}} Choices */

/**
 * @typedef {object} Changes
 * @property {Record<string, unknown>} preferences
 * @property {Record<string, boolean>} displays
 * @property {string | null} [favoriteColor]
 */

/** @type {Changes} */
const NONE = { preferences: {}, displays: {} };

/**
 * Only changes go to the server, so a page that is behind cannot undo what was chosen elsewhere.
 * A browser's tabs share one copy of the choices, and of the changes that the server has yet to get.
 */
export class Preferences extends EventTarget {
  #key;
  #path;
  #token;
  #unsaved = NONE;
  #syncing = false;
  #retry = 0;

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
    this.choices = this.#cleaned({});
    this.#readCopy();
    onRemembered(this.#key, () => this.#readCopy());
    void this.sync();
  }

  /** Whether the game offers anything to choose. */
  get offered() {
    return Boolean(this.fields.length || this.rules.displays.size || this.info.favorite_colors_support);
  }

  /** @param {{displays?: string[], favoriteColor?: string | null}} choices */
  change({ displays = this.choices.displays, ...color }) {
    const switched = switches(this.choices.displays, this.rules.sanitize(displays));
    this.#change({ ...NONE, displays: switched, ...color });
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    const valid = this.#cleaned({ preferences: { [name]: value } }).preferences[name];
    if (valid !== undefined) this.#change({ ...NONE, preferences: { [name]: valid } });
  }

  /** Sends what is unsaved, and fetches what was chosen elsewhere. One request at a time keeps their order. */
  async sync() {
    if (this.#syncing || !this.offered) return;
    this.#syncing = true;
    clearTimeout(this.#retry);
    try {
      const token = await this.#token();
      if (token && isEmpty(this.#unsaved)) await this.#load(token);
      while (token && !isEmpty(this.#unsaved)) await this.#save(token);
    } catch {
      // It is tried again below, if that matters.
    }
    if (!isEmpty(this.#unsaved)) this.#retry = setTimeout(() => this.sync(), RETRY_MS);
    this.#syncing = false;
  }

  /** @param {string} token */
  async #load(token) {
    const before = this.choices;
    const profile = await api('GET', `${this.#path}/profile`, { token });
    if (this.choices === before) this.#keep({ ...before, ...profile }, this.#unsaved);
  }

  /** @param {string} token */
  async #save(token) {
    const body = this.#unsaved;
    const saved = await api('PATCH', `${this.#path}/preferences`, { token, body }).catch((error) => {
      if (!(error instanceof VimpError && REFUSED.includes(error.code))) throw error;
      console.error(`Preferences were not saved: ${error.message}`);
      return {};
    });
    this.#keep({ ...this.choices, ...saved }, without(this.#unsaved, body));
  }

  /** @param {Changes} changes */
  #change(changes) {
    this.#readCopy();
    this.#keep(this.choices, combined(this.#unsaved, changes));
    void this.sync();
  }

  /** @param {Partial<Choices>} choices @param {Changes} unsaved */
  #keep(choices, unsaved) {
    const latest = this.#cleaned(applied(this.#cleaned(choices), unsaved));
    remember(this.#key, { ...latest, unsaved });
    this.#adopt(latest, unsaved);
  }

  #readCopy() {
    const kept = recall(this.#key);
    if (!kept) return;
    const choices = this.#cleaned(kept);
    // Release 0.1 noted only that something was unsaved.
    const unsaved = kept.unsaved === true ? this.#asChanges(choices) : kept.unsaved;
    this.#adopt(choices, { ...NONE, ...unsaved });
  }

  /** @param {Choices} choices @returns {Changes} */
  #asChanges(choices) {
    const others = [...this.rules.displays.keys()].filter((uid) => !choices.displays.includes(uid));
    return { ...choices, displays: switches(others, choices.displays) };
  }

  /** @param {Choices} choices @param {Changes} unsaved */
  #adopt(choices, unsaved) {
    this.#unsaved = unsaved;
    if (same(choices, this.choices)) return;
    this.choices = choices;
    this.dispatchEvent(new Event('change'));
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
      else if (field.type === 'hidden' && value !== undefined) values[field.name] = copy(value);
    }
    const uids = Array.isArray(displays) ? displays.map(String) : [];
    return { preferences: values, displays: this.rules.sanitize(uids), favoriteColor: favoriteColor ?? null };
  }
}

/** @param {unknown} a @param {unknown} b */
function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** A script may go on altering an object that it has handed in. @param {unknown} value */
function copy(value) {
  return JSON.parse(JSON.stringify(value));
}

/** @param {Changes} changes */
function isEmpty(changes) {
  return same(changes, NONE);
}

/** What to turn off and on, to get from one list of displays to another. @param {string[]} from @param {string[]} to */
function switches(from, to) {
  const changed = [...from, ...to].filter((uid) => from.includes(uid) !== to.includes(uid));
  return Object.fromEntries(changed.map((uid) => [uid, to.includes(uid)]));
}

/** @param {Choices} choices @param {Changes} changes @returns {Choices} */
function applied(choices, { preferences, displays, ...color }) {
  const kept = choices.displays.filter((uid) => !Object.hasOwn(displays, uid));
  return {
    ...choices,
    ...color,
    preferences: { ...choices.preferences, ...preferences },
    displays: [...kept, ...Object.keys(displays).filter((uid) => displays[uid])],
  };
}

/** @param {Changes} earlier @param {Changes} later @returns {Changes} */
function combined(earlier, later) {
  return {
    ...earlier,
    ...later,
    preferences: { ...earlier.preferences, ...later.preferences },
    displays: { ...earlier.displays, ...later.displays },
  };
}

/** @param {Changes} changes @param {Changes} sent @returns {Changes} */
function without({ preferences, displays, ...color }, sent) {
  /** @type {<T extends object>(values: T, old: Record<string, unknown>) => T} */
  const fresh = (values, old) =>
    /** @type {any} */ (Object.fromEntries(Object.entries(values).filter(([key, value]) => !same(value, old[key]))));
  return {
    preferences: fresh(preferences, sent.preferences),
    displays: fresh(displays, sent.displays),
    ...fresh(color, sent),
  };
}
