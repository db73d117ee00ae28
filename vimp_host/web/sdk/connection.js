import { Outbox } from './outbox.js';
import { CLOSE_REASONS, ClientPort, CloseCode, RESUME_VERSION, ServerPort } from '../wire/codes.js';

const SILENCE_LIMIT = 3000;
const WATCH_INTERVAL = 500;
const RESUME_WINDOW = 15000;
const RETRY_DELAY = 500;
const FULL_ROOM_DELAY = 1500;
const STAND_BY = 2000;
const MAX_HOPS = 5;
/** What a browser reports for a link that broke. */
export const LINK_LOST = 1006;
/** Closing with an ordinary code would give up the seat. */
const WILL_RESUME = 4999;
const RESUMABLE = new Set([LINK_LOST, CloseCode.STALE_HOST, CloseCode.TOO_SLOW]);
/** While resuming, these may pass: a room that has moved may not have opened yet. */
const WORTH_RETRYING = new Set([...RESUMABLE, CloseCode.NO_SUCH_ROOM, CloseCode.SERVER_BUSY, CloseCode.GOING_AWAY]);
const LOST = 'The connection to the server was lost.';
const UNREACHABLE = 'The server cannot be reached.';

/**
 * @typedef {object} Listener
 * @property {(port: number, payload: any, size: number) => void} receive
 * @property {(frame: ArrayBuffer) => void} receiveFrame
 * @property {() => void} interrupted The link is down, and the seat is being reclaimed.
 * @property {(moved: boolean) => void} seated After joining or resuming. `moved` if the room is on a new host.
 * @property {(lines: string[]) => void} unsent The chat lines that wait to be sent.
 * @property {(code: number, reason: string) => void} ended
 */

/** The game socket. It answers pings, and carries a seat over a broken link or to another host. */
export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{gameId: string, resumeKey: string} | null} */
  #session = null;
  /** @type {string | null} */
  #token = null;
  /** @type {number | null} While resuming: when to give up. */
  #deadline = null;
  /** @type {URL | null} Where the present socket goes. */
  #opened = null;
  #everOpened = false;
  /** How many more times a host may send us on or turn us away, before joining begins. */
  #hopsLeft = MAX_HOPS;
  #expectsFrames = false;
  #silence = 0;
  #watchedAt = performance.now();
  #watch = setInterval(() => this.#checkSilence(), WATCH_INTERVAL);
  #retry = 0;
  /** How many chat lines have come, so that after a break the host can send the rest. */
  #heard = 0;
  #loading = false;
  /** Whether the host has said that it is stopping. */
  #warned = false;
  #roomMoved = false;
  #outbox = new Outbox(
    (port, payload) => this.#write(port, payload),
    (lines) => this.listener.unsent(lines),
    (action, reason) => this.listener.receive(ServerPort.REFUSAL, { action, reason }, 0),
  );

  /** @param {URL} url @param {Listener} listener @param {boolean} [hadSeat] Whether the page before this one did. */
  constructor(url, listener, hadSeat = false) {
    this.hadSeat = hadSeat;
    this.url = url;
    this.listener = listener;
    this.#open(url);
  }

  get resumeKey() {
    return this.#session?.resumeKey;
  }

  get unsent() {
    return this.#outbox.lines;
  }

  /** @param {number} port @param {any} [payload] */
  send(port, payload = null) {
    if (port === ClientPort.AUTH_RESPONSE) this.#token = payload.token;
    if (Outbox.takes(port)) this.#outbox.send(port, payload);
    else if (this.#deadline === null) this.#write(port, payload);
  }

  /** Gives up the seat. */
  leave() {
    this.send(ClientPort.LEAVE);
    this.#stop(CloseCode.NORMAL);
  }

  /** Has the seat held, as the page may be about to go. If it stays after all, it resumes. */
  standBy() {
    if (!this.#socket) return;
    this.#abandon(WILL_RESUME);
    this.#retry = setTimeout(() => this.#onClose(LINK_LOST, ''), STAND_BY);
  }

  /** Closes, and has the seat held for the next page. */
  suspend() {
    this.#stop(WILL_RESUME);
  }

  /** @param {number} port @param {unknown} payload */
  #write(port, payload) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    // The time lets the host space out messages that it reads together.
    this.#socket.send(JSON.stringify([port, payload, Math.round(performance.now())]));
  }

  /** @param {URL} url */
  #open(url) {
    const socket = (this.#socket = new WebSocket(url, ['vimp.sync']));
    this.#opened = url;
    this.#silence = 0;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => this.#onMessage(data);
    socket.onclose = ({ code, reason }) => this.#onClose(code, reason);
    // Node reports a socket that never opened by an error alone.
    socket.onerror = () => socket === this.#socket && this.#onClose(LINK_LOST, '');
    socket.onopen = () => {
      socket.onerror = () => {};
      this.#everOpened = true;
      this.#silence = 0;
      if (this.#deadline === null) return;
      const request = { v: RESUME_VERSION, ...this.#session, token: this.#token, heard: this.#heard };
      this.#write(ClientPort.RESUME_REQUEST, request);
    };
  }

  /** @param {string | ArrayBuffer} data */
  #onMessage(data) {
    this.#silence = 0;
    this.#outbox.noteLinkAlive();
    if (typeof data !== 'string') {
      this.#expectsFrames = true;
      return this.listener.receiveFrame(data);
    }
    const [port, payload = null] = JSON.parse(data);
    // Answered here, as a hidden tab gets its messages on time but not its timers or frames.
    if (port === ServerPort.PING) this.#write(ClientPort.PONG, payload);
    else if (port === ServerPort.CONFIG_DATA) this.#hopsLeft = 0;
    else if (port === ServerPort.CHAT_DATA) this.#heard += 1;
    else if (port === ServerPort.TECH_INFORM_DATA) this.#loading = payload !== null;
    else if (port === ServerPort.SESSION_DATA) this.#session = payload;
    else if (port === ServerPort.MAP_DATA) this.#expectsFrames = false;
    else if (port === ServerPort.ROOM_DATA && payload.moved) this.#follow(payload.moved);
    else if (port === ServerPort.ROOM_DATA && payload.shutdown) this.#warned = true;
    else if (port === ServerPort.RESUME_RESULT && payload.ok) this.#resumed(payload);
    else if (port === ServerPort.RESUME_RESULT) return this.#end(CloseCode.RESUME_REFUSED, '');
    // A resume ends with a new session. While a map loads, the room takes no chat, vote or request.
    if (port === ServerPort.SESSION_DATA || port === ServerPort.TECH_INFORM_DATA) this.#outbox.pause(this.#loading);
    this.listener.receive(port, payload, data.length);
    if (port === ServerPort.SESSION_DATA) this.#seated();
  }

  /** @param {string} url */
  #follow(url) {
    this.url = new URL(url);
    // A newcomer or a resume is also sent on when a load balancer has picked another host than the room's.
    this.#roomMoved ||= this.#warned || (this.#session !== null && this.#deadline === null);
  }

  #seated() {
    const moved = this.#roomMoved;
    if (moved) this.#warned = this.#roomMoved = false;
    this.listener.seated(moved);
  }

  /** @param {{heard?: number, said?: number}} result */
  #resumed({ heard = this.#heard, said }) {
    this.#deadline = null;
    this.#loading = false;
    this.#heard = heard;
    if (said !== undefined) this.#outbox.rewind(said);
  }

  /** @param {number} code @param {string} reason */
  #onClose(code, reason) {
    const sentOn = code === CloseCode.STALE_HOST && this.url !== this.#opened && !this.#session;
    if (sentOn && this.#hopsLeft-- > 0) return this.#open(this.url);
    // A full room takes some seconds to notice that the link of the page before this one is dead.
    if (code === CloseCode.ROOM_FULL && this.hadSeat && this.#hopsLeft-- > 0) {
      this.#retry = setTimeout(() => this.#open(this.url), FULL_ROOM_DELAY);
      return;
    }
    const resuming = this.#deadline !== null;
    if (!this.#session || !(resuming ? WORTH_RETRYING : RESUMABLE).has(code)) return this.#end(code, reason);
    this.#deadline ??= performance.now() + RESUME_WINDOW;
    if (performance.now() >= this.#deadline) return this.#end(code, reason);
    this.#abandon(WILL_RESUME);
    const url = new URL(this.url);
    url.searchParams.set('resume', '1');
    if (resuming) this.#retry = setTimeout(() => this.#open(url), RETRY_DELAY);
    else {
      this.listener.interrupted();
      this.#outbox.noteLinkBroken();
      this.#open(url);
    }
  }

  #checkSilence() {
    const now = performance.now();
    const elapsed = now - this.#watchedAt;
    this.#watchedAt = now;
    // A late timer shows that this page was not running, and says nothing about the link.
    const onTime = elapsed < 3 * WATCH_INTERVAL;
    const awaited = this.#socket && this.#session && (this.#expectsFrames || this.#deadline !== null);
    this.#silence = onTime && awaited ? this.#silence + elapsed : 0;
    if (this.#silence >= SILENCE_LIMIT) this.#onClose(LINK_LOST, '');
  }

  /** @param {number} code @param {string} reason */
  #end(code, reason) {
    this.#stop(CloseCode.NORMAL);
    const unexplained = code === LINK_LOST ? LOST : `The server closed the connection (code ${code}).`;
    this.listener.ended(code, reason || CLOSE_REASONS[code] || (this.#everOpened ? unexplained : UNREACHABLE));
  }

  /** @param {number} code */
  #stop(code) {
    clearInterval(this.#watch);
    clearTimeout(this.#retry);
    this.#abandon(code);
  }

  /** Nothing that the old socket does later may touch a new one. @param {number} code */
  #abandon(code) {
    this.#outbox.pause(true);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close(code);
    this.#socket = null;
    this.#expectsFrames = false;
  }
}
