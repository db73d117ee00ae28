import { ONCE, PLAYING } from '../net/inputs.js';

/** @typedef {number | string} Source The code of a key or of a mouse's or gamepad's button, or the command of a touch control. */

/** Turns what the player holds into downs and ups of the active key set's commands. */
export class HeldKeys {
  keySet = 0;
  /** @type {Set<Source>} */
  #held = new Set();
  /** @type {Set<string>} The commands that the host believes are down. */
  #sent = new Set();
  #enabled = false;

  /**
   * @param {Record<string, any>} config
   * @param {(name: string, down: boolean) => void} send
   */
  constructor(config, send) {
    /** @type {Record<number, string>[]} */
    this.keySets = structuredClone(config.modules.controls.keySetList ?? []);
    /** @type {Record<string, {type?: number}>} */
    this.playerKeys = config.prediction?.playerKeys ?? {};
    this.send = send;
  }

  /** @param {Source} source @returns {string | undefined} */
  command(source) {
    return typeof source === 'string' ? source : this.keySets[this.keySet]?.[source];
  }

  get isPlaying() {
    return this.keySet === PLAYING;
  }

  /** Whether the active key set has that command. @param {string} name */
  has(name) {
    return Object.values(this.keySets[this.keySet] ?? {}).includes(name);
  }

  /** Whether it is held for one of the game's commands. @param {Source} source */
  isHeld(source) {
    return this.#held.has(source) && this.command(source) !== undefined;
  }

  /** @param {Source} source @param {boolean} down */
  set(source, down) {
    if (down) this.#held.add(source);
    else this.#held.delete(source);
    this.#sync();
  }

  releaseAll() {
    this.#held.clear();
    this.#sync();
  }

  /** @param {boolean} enabled */
  enable(enabled) {
    if (enabled === this.#enabled) return;
    this.#enabled = enabled;
    this.#dropOneShots();
    this.#sync();
  }

  /**
   * A new key set comes with a new actor or connection, which knows of no keys, so held ones are sent again.
   * @param {number} keySet
   */
  useKeySet(keySet) {
    for (const name of this.#sent) this.send(name, false);
    this.#sent.clear();
    const before = this.keySets[this.keySet];
    this.keySet = keySet;
    this.#dropOneShots(before);
    this.#sync();
  }

  /**
   * A command that fires once a press must not fire again for a press that is over.
   * Nor must a key that was held in play do something else after a death.
   * @param {Record<number, string>} [before] The key set that was active.
   */
  #dropOneShots(before = this.keySets[this.keySet]) {
    for (const source of this.#held) {
      const name = this.command(source);
      if (!name) continue;
      const goesOn = name in this.playerKeys && typeof source === 'number' && before?.[source] === name;
      if ((!this.isPlaying && !goesOn) || this.playerKeys[name]?.type === ONCE) this.#held.delete(source);
    }
  }

  #sync() {
    const wanted = new Set(this.#enabled ? [...this.#held].flatMap((source) => this.command(source) ?? []) : []);
    const before = this.#sent;
    this.#sent = wanted;
    for (const name of before) if (!wanted.has(name)) this.send(name, false);
    for (const name of wanted) if (!before.has(name)) this.send(name, true);
  }
}
