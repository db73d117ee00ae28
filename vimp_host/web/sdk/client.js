import { ClientPort, ServerPort } from '../wire/codes.js';
import { Teams } from './teams.js';
import { World } from './world.js';

/**
 * One side of the protocol, from the host's config on, with no socket and no screen. It answers the host, keeps
 * the world, and numbers the player's inputs. Our page, a replay and an author's `Room` are all fronts of this.
 */
export class Client {
  /** When the latest input was sent, on the clock of `performance.now()`. */
  inputAt = -Infinity;
  #seq = 0;
  #send;

  /** @param {Record<string, any>} config @param {(port: number, payload?: unknown) => void} send */
  constructor(config, send) {
    this.config = config;
    this.teams = new Teams(config);
    this.world = new World(config);
    this.#send = send;
  }

  /** The folder of the game's files. @param {URL | string} site */
  assetsAt(site) {
    return new URL(`games/${encodeURIComponent(this.config.game?.id)}/`, site);
  }

  /** Takes every message but frames, which go to the world. @param {number} port @param {any} payload */
  receive(port, payload) {
    const { world } = this;
    switch (port) {
      case ServerPort.CONFIG_DATA:
        return this.#send(ClientPort.CONFIG_READY, { extended: true });
      case ServerPort.MAP_DATA:
        world.setMap(payload);
        return payload.resume ? undefined : this.#send(ClientPort.MAP_READY);
      case ServerPort.FIRST_SHOT_DATA:
        world.forgetData();
        return this.#send(ClientPort.FIRST_SHOT_READY);
      case ServerPort.GAME_DATA:
        return world.patchData(payload);
      case ServerPort.CLEAR:
        return world.clear(payload);
      case ServerPort.PANEL_DATA:
        return world.setPanel(payload);
      case ServerPort.ROOM_DATA:
        return world.receiveNews(payload);
      case ServerPort.CONSOLE:
        return console.log(payload);
    }
  }

  /** @param {Record<string, unknown>} values @param {string | null} token */
  answerForm(values, token) {
    this.#send(ClientPort.AUTH_RESPONSE, { ...values, token });
  }

  /** Asks for the map, once the form has been accepted and the game's files have loaded. */
  enter() {
    this.#send(ClientPort.MODULES_READY);
  }

  /** @param {string} name @param {Record<string, unknown>} [args] */
  act(name, args = {}) {
    // A copy, as it may have to wait for the link.
    this.#send(ClientPort.ACTION, JSON.parse(JSON.stringify([name, args])));
  }

  /** @param {string} name @param {boolean} down @param {boolean} isForActor */
  key(name, down, isForActor) {
    this.#input(down ? `down:${name}${this.#view}` : `up:${name}`, isForActor ? { down, name } : null);
  }

  /** @param {number} x @param {number} y @param {number} flags */
  aim(x, y, flags) {
    this.#input(`aim:${x}:${y}:${flags}${this.#view}`, { aim: [x, y], flags });
  }

  /** @param {number[]} tilt */
  tilt(tilt) {
    this.#input(`stick:${tilt.join(':')}`, { tilt });
  }

  /** The frame on the screen, by which the host judges what a shot was aimed at. */
  get #view() {
    const { view } = this.world;
    return view !== null && view >= 0 ? `:${view.toFixed(2)}` : '';
  }

  /** @param {string} text @param {import('../net/inputs.js').Input | null} input */
  #input(text, input) {
    this.#seq = (this.#seq + 1) >>> 0;
    this.#send(ClientPort.KEYS_DATA, `${this.#seq}:${text}`);
    this.inputAt = performance.now();
    if (input) this.world.predictor?.input(this.#seq, this.inputAt, input);
  }
}
