import { ClientPort } from '../wire/codes.js';

/** @type {number[]} */
const PORTS = [ClientPort.CHAT_DATA, ClientPort.VOTE_DATA, ClientPort.ROOM_REQUEST, ClientPort.ACTION];
const MAX_KEPT = 64;
/** A backlog goes out within the room's usual limit on chat, which would drop the excess. */
const BURST = 4;
const INTERVAL = 1100;
/** Actions go out all at once, and the room takes a burst of 60. */
const MAX_ACTIONS = 50;

/** Holds a player's chat, votes, requests and actions while the room cannot take them. Each is delivered once. */
export class Outbox {
  /** @type {[port: number, payload: any][]} */
  #waiting = [];
  /** @type {string[]} The latest chat lines that were written, which a dying link may have swallowed. */
  #written = [];
  /** @type {[name: string, args: unknown][]} */
  #actions = [];
  /** @type {string | null} An action that was written since the host was last heard. */
  #inDoubt = null;
  #said = 0;
  #paused = true;
  #timer = 0;

  /** @param {number} port */
  static takes(port) {
    return PORTS.includes(port);
  }

  /**
   * @param {(port: number, payload: unknown) => void} write
   * @param {(lines: string[]) => void} onWaiting
   * @param {(action: string, reason: string) => void} onLost
   */
  constructor(write, onWaiting, onLost) {
    this.onLost = onLost;
    this.write = write;
    this.onWaiting = onWaiting;
  }

  /** The chat lines that wait. @returns {string[]} */
  get lines() {
    return this.#waiting.filter(([port]) => port === ClientPort.CHAT_DATA).map(([, line]) => line);
  }

  /** @param {number} port @param {any} payload */
  send(port, payload) {
    if (port === ClientPort.ACTION && this.#paused) return this.#keepAction(payload);
    const behindOthers = port === ClientPort.CHAT_DATA && this.#waiting.length > 0;
    if (!this.#paused && !behindOthers) return this.#write(port, payload);
    if (this.#waiting.length < MAX_KEPT) this.#waiting.push([port, payload]);
    this.onWaiting(this.lines);
  }

  /** @param {boolean} paused */
  pause(paused) {
    if (paused === this.#paused) return;
    this.#paused = paused;
    clearTimeout(this.#timer);
    if (paused) return;
    for (const action of this.#actions.splice(0)) this.#write(ClientPort.ACTION, action);
    this.#flush(BURST);
  }

  noteLinkAlive() {
    this.#inDoubt = null;
  }

  /** The host does not count actions, and to send one twice could be worse than to lose it. */
  noteLinkBroken() {
    if (this.#inDoubt !== null) this.onLost(this.#inDoubt, 'The connection broke, so that may not have arrived.');
    this.#inDoubt = null;
  }

  /** Takes back the lines that never arrived. @param {number} said How many the room has had. */
  rewind(said) {
    const lost = said < this.#said ? this.#written.splice(said - this.#said) : [];
    this.#said = said;
    this.#waiting.unshift(...lost.map((line) => /** @type {[number, string]} */ ([ClientPort.CHAT_DATA, line])));
  }

  /** @param {[name: string, args: unknown]} action */
  #keepAction(action) {
    if (this.#actions.length < MAX_ACTIONS) this.#actions.push(action);
    else this.onLost(action[0], 'That was not sent, as too much is waiting for the connection.');
  }

  /** @param {number} count */
  #flush(count) {
    for (const [port, payload] of this.#waiting.splice(0, count)) this.#write(port, payload);
    if (this.#waiting.length) this.#timer = setTimeout(() => this.#flush(1), INTERVAL);
    this.onWaiting(this.lines);
  }

  /** @param {number} port @param {any} payload */
  #write(port, payload) {
    if (port === ClientPort.CHAT_DATA) {
      this.#said += 1;
      this.#written = [...this.#written, payload].slice(-MAX_KEPT);
    }
    if (port === ClientPort.ACTION) this.#inDoubt = payload[0];
    this.write(port, payload);
  }
}
