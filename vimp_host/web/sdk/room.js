import { ClientPort } from '../wire/codes.js';
import { readLink, socketAddress } from './address.js';
import { VimpError } from './api.js';
import { lobby } from './lobby.js';
import { checkName, checkOptions, warnOfRefusal } from './mistakes.js';
import { Stay } from './stay.js';

/** @import * as Declared from './types.js' */

/** @satisfies {Record<keyof Declared.ConnectOptions, 0>} */
const OPTIONS = { name: 0, team: 0, room: 0, token: 0, form: 0, predict: 0 };
/** @satisfies {Record<keyof Declared.RoomEvents, 0>} */
const EVENTS = { chat: 0, refusal: 0, data: 0, map: 0, reset: 0, interrupt: 0, resume: 0, close: 0, message: 0 };
const REQUESTS = ['settings', 'rematch', 'here', 'map', 'bots', 'options', 'restart', 'remove', 'handOver'];
/** A time that is further than this from the present is of some other clock. */
const CLOCK_TOLERANCE = 250;
/** A guest can play without a token, unrated. */
const NO_TOKEN_FOR_NOW = [429, 503];

/** @type {typeof Declared.connect} */
export async function connect(url, options = {}) {
  checkOptions('connect', options, Object.keys(OPTIONS));
  if (!globalThis.WebSocket) throw new TypeError('There is no WebSocket. Use Node 22 or later, or node --experimental-websocket.');
  const { site, room: linked } = readLink(url);
  const { name = 'Player', team, room = linked, form, predict = Boolean(globalThis.location) } = options;
  const token = await lobby(site, { token: options.token })
    .token()
    .catch((error) => (error instanceof VimpError && NO_TOKEN_FOR_NOW.includes(error.code) ? null : Promise.reject(error)));
  const stay = new Stay({ site, socket: socketAddress(site, room), token, form: { name, ...form }, team, predict });
  const parts = await stay.joined;
  return openRoom(stay, parts, token, parts.client.assetsAt(site));
}

/**
 * A literal, so that the type checker finds a member that is not declared as well as one that is missing.
 * @param {Stay} stay @param {NonNullable<Stay['parts']>} parts @param {string | null} token @param {URL} assets
 * @returns {Declared.Room}
 */
function openRoom(stay, { client, intent }, token, assets) {
  const { world } = client;
  const { game } = world;
  const camera = { x: 0, y: 0, zoom: 1 };
  /** @type {Declared.WorldEvent[]} */
  let events = [];
  const warn = (/** @type {Event} */ event) => warnOfRefusal(/** @type {CustomEvent} */ (event).detail);
  stay.addEventListener('refusal', warn);

  return {
    config: game.config,
    teams: client.teams.all,
    assets: assets.href,
    token,
    you: Number(game.you),
    entities: game.entities,
    players: game.players,
    panel: game.panel,
    scoreboard: stay.scoreboard,
    news: stay.news,
    camera,
    get me() {
      return game.me;
    },
    get events() {
      return events;
    },
    get map() {
      return /** @type {Declared.GameMap} */ (game.map);
    },
    get data() {
      return game.data;
    },
    get roomData() {
      return game.roomData;
    },
    get windows() {
      return world.windows;
    },

    update(now = NaN) {
      const present = performance.now();
      // A frame's own timestamp can be earlier than the last key press.
      const sample = world.update(Math.abs(now - present) < CLOCK_TOLERANCE ? Math.max(now, client.inputAt + 1) : present);
      const { x, y } = world.followed(sample.camera) ?? sample.camera ?? camera;
      Object.assign(camera, { x, y, zoom: sample.camera?.zoom ?? 1 });
      events = [...sample.events];
    },
    hold: (...keys) => intent.hold(keys),
    release: (...keys) => intent.release(keys),
    press(key) {
      intent.hold([key]);
      intent.release([key]);
    },
    aim: (x, y, doubleTap) => intent.aim(x, y, doubleTap),
    hover: (x, y) => intent.hover(x, y),
    steer: (x, y) => intent.steer(x, y),
    send: (action, args) => client.act(action, args),
    say: (text) => stay.connection.send(ClientPort.CHAT_DATA, String(text)),
    vote: (name, option) => stay.vote(name, option),
    request(name, value) {
      checkName('request', name, REQUESTS);
      stay.connection.send(ClientPort.ROOM_REQUEST, value === undefined ? [name] : [name, value]);
    },
    on(name, listener) {
      checkName('event', name, Object.keys(EVENTS));
      const hear = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
      stay.addEventListener(name, hear);
      if (name === 'refusal') stay.removeEventListener(name, warn);
      return () => stay.removeEventListener(name, hear);
    },
    leave: () => stay.leave(),
  };
}
