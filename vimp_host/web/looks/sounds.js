import { valueOf } from './values.js';

/** @typedef {import('../game-api.js').Row} Row */
/** @typedef {import('./outfit.js').Look} Look */
/** @typedef {import('../game-api.js').SoundOptions} SoundOptions */

const LOUDEST = 2;

/** The sounds among the looks. An event's plays once. An entity's goes on while the entity is there, or has a trigger. */
export class Sounds {
  /** @type {Map<string, Look[]>} By snapshot key. */
  #looks = new Map();
  /** @type {Map<string, {distance: number, options: SoundOptions}>} By file, the nearest event of this frame. */
  #due = new Map();
  /** @type {Map<string, number>} Each entity's triggers, in the frame before. */
  #counts = new Map();

  /** @param {Record<string, Look | Look[]>} looks The config's. */
  constructor(looks = {}) {
    for (const [key, declared] of Object.entries(looks)) {
      const sounds = [declared].flat().filter((look) => look.shape === 'sound');
      if (sounds.length) this.#looks.set(key, sounds);
    }
    /** @type {string[]} */
    this.files = [...this.#looks.values()].flat().map((look) => look.file);
  }

  /**
   * Copies of a sound that begin together would only be louder, so the nearest stands for all.
   * @param {string} key @param {Row} row An event. @param {{x: number, y: number}} listener
   */
  note(key, row, listener) {
    for (const look of this.#looks.get(key) ?? []) {
      const options = optionsOf(look, row);
      const distance = Math.hypot(row.x - listener.x, row.y - listener.y) || 0;
      if (options.volume && distance < (this.#due.get(look.file)?.distance ?? Infinity)) this.#due.set(look.file, { distance, options });
    }
  }

  /** Once a frame. @param {import('../sound/mixer.js').Mixer} mixer @param {Record<string, Map<number, Row>>} entities */
  play(mixer, entities) {
    for (const [file, { options }] of this.#due) mixer.play(file, options);
    this.#due.clear();
    const before = this.#counts;
    this.#counts = new Map();
    for (const [key, looks] of this.#looks) {
      for (const [id, row] of entities[key] ?? []) {
        for (const look of looks) {
          const options = optionsOf(look, row);
          if (look.trigger) {
            const [name, count] = [`${key}/${id}/${look.trigger}`, row[look.trigger]];
            this.#counts.set(name, count);
            if (options.volume && count > (before.get(name) ?? count)) mixer.play(look.file, options);
          } else if (options.volume) mixer.loop(row.x === undefined ? key : `${key}/${id}`, look.file, options);
        }
      }
    }
  }
}

/** @param {Look} look @param {Row} row */
function optionsOf({ volume, pitch, vary = 0 }, row) {
  const within = (/** @type {number} */ value, /** @type {number} */ low, /** @type {number} */ high) => Math.min(high, Math.max(low, value));
  const rate = within(valueOf(pitch, row) || 1, 0.1, 10) * (1 + vary * (2 * Math.random() - 1));
  return { x: row.x, y: row.y, volume: within(valueOf(volume, row), 0, LOUDEST), rate };
}
