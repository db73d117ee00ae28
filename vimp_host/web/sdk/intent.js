import { Aim, ONCE, PLAYING } from '../net/inputs.js';
import { checkedPair, checkName } from './mistakes.js';

/** A mouse can move a thousand times a second, which is more than a host takes. */
const SEND_INTERVAL = 50;

/** What an author's code holds: keys, the pointer and the stick. A death or a break makes the host forget, so it is told again. */
export class Intent {
  #client;
  /** @type {Record<string, any>} */
  #controls;
  /** @type {Record<string, {type?: number}>} */
  #playerKeys;
  /** @type {string[][]} The names that work while watching, and while playing. */
  #keySets;
  #names;
  /** @type {number | null} Null while the host takes no input. */
  #keySet = null;
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {Set<string>} Those that the host believes are down. */
  #sent = new Set();
  #pointer;
  #stick;

  /** @param {import('./client.js').Client} client */
  constructor(client) {
    this.#client = client;
    this.#controls = client.config.modules.controls;
    this.#playerKeys = client.config.prediction?.playerKeys ?? {};
    const [watching = [], playing = []] = (this.#controls.keySetList ?? []).map(Object.values);
    const unbound = Object.keys(this.#playerKeys).filter((name) => !watching.includes(name));
    this.#keySets = [watching, [...playing, ...unbound]];
    this.#names = [...new Set([...this.#keySets[PLAYING], ...watching])];
    const interval = this.#controls.pointer?.sendIntervalMs ?? SEND_INTERVAL;
    this.#pointer = new Throttled([0, 0, 0], interval, ([x, y, flags]) => this.#keySet !== null && client.aim(x, y, flags));
    this.#stick = new Throttled([0, 0], SEND_INTERVAL, (tilt) => this.#keySet === PLAYING && client.tilt(tilt));
  }

  /** @param {string[]} names */
  hold(names) {
    this.#check(names);
    for (const name of names.filter((name) => !this.#held.has(name))) {
      this.#held.add(name);
      this.#press(name);
    }
  }

  /** @param {string[]} names All, if there are none. */
  release(names) {
    this.#check(names);
    for (const name of names.length ? names : [...this.#held]) {
      this.#held.delete(name);
      this.#lift(name);
    }
  }

  /** @param {number | null} x @param {number} [y] @param {boolean} [doubleTap] */
  aim(x, y, doubleTap = false) {
    if (!this.#controls.pointer) throw new TypeError('This game reads no pointer. Give its Plugin pointer="press".');
    if (x === null) this.#point(this.#pointer.value, 0);
    else this.#point(checkedPair('aim', x, y), doubleTap ? Aim.PRESSED | Aim.DOUBLE_TAP : Aim.PRESSED);
  }

  /** @param {number} x @param {number} y */
  hover(x, y) {
    if (!this.#controls.pointer?.hover) throw new TypeError('The pointer hovers only in a game with Plugin(pointer="hover"). Use aim.');
    this.#point(checkedPair('hover', x, y), Aim.HOVERING);
  }

  /** @param {number} x @param {number} y */
  steer(x, y) {
    if (!this.#controls.stick) throw new TypeError('This game has no stick: it reads neither keys.stick_x nor keys.stick_y.');
    const tilt = checkedPair('steer', x, y);
    this.#stick.set(tilt, tilt.some(Boolean) !== this.#stick.value.some(Boolean));
  }

  /** @param {number | null} keySet Null for a link that is down. */
  useKeySet(keySet) {
    for (const name of [...this.#sent]) this.#lift(name);
    if (this.#keySet === PLAYING && this.#stick.value.some(Boolean)) this.#client.tilt([0, 0]);
    this.#keySet = keySet;
    this.#client.world.setPlaying(keySet === PLAYING);
    if (this.#pointer.value[2]) this.#pointer.send();
    if (this.#stick.value.some(Boolean)) this.#stick.send();
    // A key that fires once a press has had its press.
    for (const name of this.#held) if (name in this.#playerKeys && this.#playerKeys[name].type !== ONCE) this.#press(name);
  }

  /** @param {string[]} names */
  #check(names) {
    for (const name of names) checkName('key', name, this.#names);
  }

  /** @param {number[]} place @param {number} flags */
  #point([x, y], flags) {
    this.#pointer.set([x, y, flags], flags !== this.#pointer.value[2]);
  }

  /** @param {string} name */
  #press(name) {
    if (this.#keySet === null || !this.#keySets[this.#keySet].includes(name)) return;
    // A shot goes where the pointer is now, not where it was last reported.
    this.#pointer.flush();
    this.#sent.add(name);
    this.#client.key(name, true, this.#keySet === PLAYING);
  }

  /** @param {string} name */
  #lift(name) {
    if (this.#sent.delete(name)) this.#client.key(name, false, this.#keySet === PLAYING);
  }
}

/** A value whose changes are sent at most once an interval. The last one is never lost. */
class Throttled {
  #sentAt = -Infinity;
  /** @type {number | null} */
  #timer = null;

  /** @param {number[]} value @param {number} interval @param {(value: number[]) => void} write */
  constructor(value, interval, write) {
    this.value = value;
    this.interval = interval;
    this.write = write;
  }

  /** @param {number[]} value @param {boolean} atOnce */
  set(value, atOnce) {
    if (value.every((part, index) => part === this.value[index])) return;
    this.value = value;
    const wait = this.#sentAt + this.interval - performance.now();
    if (atOnce || wait <= 0) this.send();
    else this.#timer ??= setTimeout(() => this.send(), wait);
  }

  flush() {
    if (this.#timer !== null) this.send();
  }

  send() {
    clearTimeout(this.#timer ?? undefined);
    this.#timer = null;
    this.#sentAt = performance.now();
    this.write(this.value);
  }
}
