import { ClientPort, CloseCode, ServerPort } from '../wire/codes.js';
import { VimpError } from './api.js';
import { Client } from './client.js';
import { Connection } from './connection.js';
import { Intent } from './intent.js';
import { checkName, warnOfUnknownVote } from './mistakes.js';
import { systemLine } from './wording.js';

/** @import * as Declared from './types.js' */
/** @typedef {{site: URL, socket: URL, token: string | null, form: Record<string, unknown>, team?: string, predict: boolean}} Plan */

const JOIN_PATIENCE = 30_000;
const TEAM_RETRY = 2000;
const FORM_REFUSED = 400;

/** One stay in a room, behind a `Room`. It makes the choices that our page leaves to a person, and tells of what happens. */
export class Stay extends EventTarget {
  /** @type {Record<string, any>} */
  news = {};
  /** @type {Map<number, Record<string, any>>} */
  scoreboard = new Map();
  /** @type {{client: Client, intent: Intent} | null} From the config on. */
  parts = null;
  #plan;
  #hasJoined = false;
  #isNewToMap = true;
  #askedForTeamAt = -Infinity;
  #teamRequests = 0;
  /** @type {Map<number, number>} The team under which each row of the scoreboard stands. */
  #rowTeams = new Map();
  /** @type {{resolve: (parts: NonNullable<Stay['parts']>) => void, reject: (error: unknown) => void} | null} */
  #joining = null;
  #patience = setTimeout(() => this.#fail(new VimpError(CloseCode.HANDSHAKE_TIMEOUT, 'Joining took too long.')), JOIN_PATIENCE);

  /** @param {Plan} plan */
  constructor(plan) {
    super();
    this.#plan = plan;
    /** @type {Promise<NonNullable<Stay['parts']>>} */
    this.joined = new Promise((resolve, reject) => (this.#joining = { resolve, reject }));
    this.connection = new Connection(plan.socket, {
      receive: (port, payload) => this.#guarded(() => this.#receive(port, payload)),
      receiveFrame: (frame) => this.#guarded(() => this.#receiveFrame(frame)),
      interrupted: () => this.#interrupted(),
      seated: (moved) => this.#hasJoined && this.#tell('resume', { moved }),
      unsent: () => {},
      ended: (code, reason) => this.#ended(code, reason),
    });
  }

  /** @param {string} name @param {string} option */
  vote(name, option) {
    if (name === 'teamChange') this.#chooseTeam(option);
    if (name === 'mapChange') checkName('map', option, this.news.maps);
    if (this.parts) warnOfUnknownVote(name, this.#openVotes(this.parts.client));
    this.connection.send(ClientPort.VOTE_DATA, [name, option]);
  }

  leave() {
    this.connection.leave();
    this.parts?.intent.useKeySet(null);
  }

  /** Whatever goes wrong while joining is `connect`'s to report. @param {() => void} step */
  #guarded(step) {
    try {
      step();
    } catch (error) {
      if (this.#hasJoined) throw error;
      this.#fail(error);
    }
  }

  /** @param {number} port @param {any} payload */
  #receive(port, payload) {
    if (port === ServerPort.CONFIG_DATA) this.#configure(payload);
    if (port === ServerPort.ROOM_DATA && payload.error) this.#showMistake(payload.error);
    if (!this.parts) return;
    const { client, intent } = this.parts;
    client.receive(port, payload);
    if (port === ServerPort.AUTH_DATA) this.#fillForm(client, payload);
    else if (port === ServerPort.AUTH_RESULT) this.#admitted(client, payload).catch((error) => this.#fail(error));
    else if (port === ServerPort.KEYSET_DATA) intent.useKeySet(payload);
    else if (port === ServerPort.STAT_DATA) this.#score(client, payload);
    else if (port === ServerPort.ROOM_DATA) this.#noteNews(this.parts, payload);
    else if (port === ServerPort.CHAT_DATA) this.#chat(client, payload);
    else if (port === ServerPort.REFUSAL) this.#tell('refusal', payload);
    if (port === ServerPort.MAP_DATA) this.#isNewToMap ||= !payload.resume;
    if (port === ServerPort.MAP_DATA) this.#tell('map', undefined);
    if (port === ServerPort.MAP_DATA || port === ServerPort.CLEAR) this.#tell('reset', undefined);
    this.#tell('message', { port, payload });
  }

  /** @param {ArrayBuffer} frame */
  #receiveFrame(frame) {
    if (!this.parts) return;
    this.parts.client.world.receiveFrame(frame, performance.now());
    this.#askForTeam(this.parts.client);
  }

  /** @param {Record<string, any>} config */
  #configure(config) {
    const client = new Client(config, (port, payload) => this.connection.send(port, payload));
    client.world.onData = () => this.#tell('data', undefined);
    client.world.onWalls = () => this.#tell('map', undefined);
    this.parts = { client, intent: new Intent(client) };
    if (this.#plan.team !== undefined) this.#chooseTeam(this.#plan.team);
  }

  /** @param {Client} client @param {{params: {name: string, value?: any, options?: any}[]}} form */
  #fillForm(client, { params }) {
    const { form, token } = this.#plan;
    for (const name of Object.keys(form)) checkName('form field', name, [...new Set(['name', ...params.map((it) => it.name)])]);
    const defaults = params.map(({ name, value = '', options }) => {
      const choices = (options?.options ?? []).map((/** @type {any} */ choice) => choice?.value ?? choice);
      return [name, choices.length && !choices.includes(value) ? choices[0] : value];
    });
    client.answerForm({ ...Object.fromEntries(defaults), ...form }, token);
  }

  /** @param {Client} client @param {{name: string, error: string}[] | null} problems */
  async #admitted(client, problems) {
    if (problems) {
      const reasons = problems.map(({ name, error }) => `${name}: ${error}`).join('; ');
      throw new VimpError(FORM_REFUSED, `The room refused the form (${reasons}).`, { field: problems[0].name });
    }
    if (this.#plan.predict && client.config.movement) client.world.predictWith(await load(new URL('move.js', client.assetsAt(this.#plan.site))));
    client.enter();
  }

  /** @param {NonNullable<Stay['parts']>} parts @param {Record<string, any>} news */
  #noteNews(parts, news) {
    Object.assign(this.news, news);
    if (!this.#isNewToMap || !('you' in news)) return;
    // The host may have picked a team. Later changes are the game's doing, and are left alone.
    this.#isNewToMap = false;
    const { team } = this.#plan;
    if (team !== undefined && team !== this.#ownTeam(parts.client)?.name) this.vote('teamChange', team);
    else this.#askForTeam(parts.client);
    this.#hasJoined = true;
    clearTimeout(this.#patience);
    this.#joining?.resolve(parts);
  }

  /** @param {Client} client */
  #openVotes({ world }) {
    const windows = [...world.windows.values()].flatMap((/** @type {any} */ window) => window.vote ?? []);
    const open = (this.news.votes ?? []).map((/** @type {{name: string}} */ vote) => vote.name);
    return [...new Set(['teamChange', 'mapChange', ...windows, ...open])];
  }

  /** @param {string} team */
  #chooseTeam(team) {
    checkName('team', team, Object.keys(this.parts?.client.config.teams));
    this.#plan.team = team;
    this.#askedForTeamAt = this.parts?.client.world.game.you === null ? -Infinity : performance.now();
  }

  /** @param {Client} client */
  #ownTeam({ teams, world: { game } }) {
    return teams.byId(game.players.get(game.you ?? -1)?.team ?? -1);
  }

  /** Asks until it has one: a team may be full, and a new map makes everybody a spectator. @param {Client} client */
  #askForTeam(client) {
    const now = performance.now();
    if (now < this.#askedForTeamAt + TEAM_RETRY || this.#ownTeam(client)?.playing !== false) return;
    const { players, you } = client.world.game;
    const open = client.teams.all.filter(({ name, playing }) => playing && name === (this.#plan.team ?? name));
    if (!open.length) return;
    const size = (/** @type {number} */ id) => [...players.values()].filter(({ team, bot }) => team === id && !bot).length;
    // Those who join together see the same roster, so their ids spread them out.
    const turn = (you ?? 0) % open.length;
    const smallestFirst = [...open.slice(turn), ...open.slice(0, turn)].sort((a, b) => size(a.id) - size(b.id));
    this.#askedForTeamAt = now;
    this.connection.send(ClientPort.VOTE_DATA, ['teamChange', smallestFirst[this.#teamRequests++ % open.length].name]);
  }

  /** @param {Client} client @param {[[string, number, unknown[] | null][], unknown, boolean?]} update */
  #score({ config }, [rows, , isWhole]) {
    if (isWhole) this.scoreboard.clear();
    for (const [gameId, team, cells] of rows) {
      const id = Number(gameId);
      if (cells) this.#rowTeams.set(id, team);
      if (cells) this.scoreboard.set(id, Object.fromEntries(Object.entries(config.statKeys).map(([name, at]) => [name, cells[at]])));
      else if (this.#rowTeams.get(id) === team) this.scoreboard.delete(id);
    }
  }

  /** @param {Client} client @param {string | [string, string?, number?, string?]} message */
  #chat({ config, teams }, message) {
    const [text, name = null, team = null, extra] = typeof message === 'string' ? [systemLine(message, config, teams)] : message;
    if (text !== null) this.#tell('chat', { text: String(text), name, team, toTeam: extra === 'team' });
  }

  /** In dev mode, the game has raised an exception. The host repeats it until the next save. @param {string} traceback */
  #showMistake(traceback) {
    if (!this.#hasJoined) throw new VimpError(CloseCode.ROOM_CRASHED, traceback);
    if (traceback !== this.news.error) console.error(traceback);
  }

  #interrupted() {
    this.parts?.intent.useKeySet(null);
    this.#tell('interrupt', undefined);
  }

  /** @param {number} code @param {string} reason */
  #ended(code, reason) {
    this.parts?.intent.useKeySet(null);
    if (this.#hasJoined) this.#tell('close', { code, reason });
    else this.#fail(new VimpError(code, reason));
  }

  /** @param {unknown} error */
  #fail(error) {
    clearTimeout(this.#patience);
    this.leave();
    this.#joining?.reject(error);
  }

  /** @template {keyof Declared.RoomEvents} Name @param {Name} name @param {Declared.RoomEvents[Name]} detail */
  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

/** Runs a module of the server's. Node imports none by HTTP. @param {URL} url */
async function load(url) {
  const address = globalThis.location ? url.href : `data:text/javascript,${encodeURIComponent(await (await fetch(url)).text())}`;
  return import(/* @vite-ignore */ /* webpackIgnore: true */ address);
}
