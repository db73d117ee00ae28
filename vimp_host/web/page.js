/** The game page, apart from its transport: a socket or a replay feeds it the host's messages. */

import { loadGameFiles } from './game-files.js';
import { Controls } from './input/controls.js';
import { Match } from './match.js';
import { Client } from './sdk/client.js';
import { fill } from './sdk/wording.js';
import { AuthForm } from './ui/auth/auth.js';
import { Bulletins } from './ui/bulletins.js';
import { element } from './ui/dom.js';
import { Hud } from './ui/hud.js';
import { Leaderboard } from './ui/leaderboard.js';
import { Notices } from './ui/notices.js';
import { Panel } from './ui/panel.js';
import { ClientPort, ServerPort, TechCode } from './wire/codes.js';

/** @typedef {import('./kept-seat.js').Seat} Seat */

/**
 * @typedef {object} Options
 * @property {(port: number, payload?: unknown) => void} send
 * @property {() => Promise<string | null>} [token]
 * @property {() => boolean} [hasNick] Whether the token names the player.
 * @property {Seat} [rejoin] Joins without asking.
 * @property {boolean} [replay] No form, votes, input or prediction.
 * @property {URL | string} [base] The server's top address, if this page is not directly under it.
 */

/** Builds the page in `document.body`. @param {Options} options */
export function openPage(options) {
  return new Page(options);
}

class Page {
  notices = new Notices(document.body);
  bulletins = new Bulletins(document.body);
  /** @type {Visit | null} Null until the host has sent its config. */
  visit = null;

  /** @param {Options} options */
  constructor(options) {
    this.options = options;
  }

  /** @returns {Seat | undefined} */
  get seat() {
    return this.visit?.seat ?? this.options.rejoin;
  }

  /** @param {number} port @param {any} payload @param {number} [size] In bytes, for the overlay. */
  receive(port, payload, size = 0) {
    if (port === ServerPort.ROOM_DATA && 'error' in payload) this.notices.showStopped(payload.error);
    if (port === ServerPort.ROOM_DATA && payload.warnings) this.notices.showWarnings(payload.warnings);
    if (port === ServerPort.ROOM_DATA) this.bulletins.update(payload);
    if (port === ServerPort.CONFIG_DATA) this.visit ??= new Visit(payload, this.notices, this.options);
    this.visit?.hud.overlay.countBytes(size);
    this.visit?.client.receive(port, payload);
    this.visit?.handlers[port]?.(payload);
  }

  /** @param {ArrayBuffer} frame */
  receiveFrame(frame) {
    const now = performance.now();
    // The host has not asked for a team, so a later question is a new one.
    delete this.options.rejoin?.team;
    this.visit?.hud.overlay.countBytes(frame.byteLength);
    this.visit?.hud.overlay.countSnapshot(now);
    this.visit?.match.noteFrame(this.visit.client.world.receiveFrame(frame, now), now);
    this.visit?.showWindows();
  }

  /** @param {string} text */
  interrupt(text) {
    this.visit?.pause();
    this.notices.wait(text, this.visit?.hud.root.hidden === false);
  }

  /** @param {string} reason @param {{label: string, url: string}[]} waysBack */
  end(reason, waysBack) {
    this.visit?.stop();
    this.bulletins.endCountdown();
    this.notices.end(this.visit?.partingWords ?? reason, waysBack);
  }
}

/** One stay in a room, from its config on. The client takes each message first, and this shows what came of it. */
class Visit {
  /** @type {string | null} The reason that the host gave before closing. */
  partingWords = null;
  /** Whether the room would turn this player away, if they came again. */
  isBarred = false;
  /** @type {AuthForm | null} */
  #auth = null;
  #watching = true;
  #betweenMatches = false;
  #frameRequest = 0;

  /** @param {Record<string, any>} config @param {Notices} notices @param {Options} options */
  constructor(config, notices, options) {
    const { send, replay = false, base = location.href } = options;
    const client = (this.client = new Client(config, send));
    const assets = client.assetsAt(base);
    const panel = new Panel(config.modules.panel);
    this.config = config;
    this.notices = notices;
    this.options = options;
    this.teams = client.teams;
    /** @type {Match} */
    this.match = new Match(client, assets, (name, value) => this.hud.roomMenu.setPreference(name, value));
    /** @type {Hud} */
    this.hud = new Hud(this.match, this.teams, panel, notices, send, replay);
    this.controls = new Controls(this.match, this.hud, client);
    this.handlers = this.#handlers();
    this.filesLoaded = loadGameFiles(this.match, assets, !replay, (problem) => {
      console.error(problem);
      if (config.game.devMode) notices.showTraceback(problem);
    });

    const canvases = this.match.stage.canvases.map((canvas) => canvas.element);
    this.parts = [...canvases, panel.root, this.hud.chat.root];
    for (const part of this.parts) part.hidden = true;
    // For looking around from the browser's console.
    Object.assign(globalThis, { vimp: this.match });
    document.title = config.game?.title ?? document.title;
    document.body.prepend(element('main', { id: 'stage' }, ...canvases.filter((canvas) => !canvas.parentNode)), this.hud.root);
    if (replay) this.#enter();
  }

  get isAtForm() {
    return Boolean(this.#auth?.root.isConnected);
  }

  /** @returns {Seat | undefined} */
  get seat() {
    if (!this.#auth || this.isAtForm) return undefined;
    const team = this.teams.byId(this.#ownTeam ?? -1);
    const undecided = team?.playing === false && this.hud.vote.isOpen;
    return { values: this.#auth.values, team: undecided ? undefined : (team?.name ?? this.options.rejoin?.team) };
  }

  get #ownTeam() {
    const { players, you } = this.match.game;
    return players.get(you ?? -1)?.team;
  }

  showWindows() {
    this.hud.windows.show(this.client.world.windows);
  }

  pause() {
    this.controls.enable(false);
    this.client.world.setPlaying(false);
  }

  stop() {
    this.pause();
    this.hud.chat.showUnsent([]);
    this.match.mixer.stopLoops();
    cancelAnimationFrame(this.#frameRequest);
  }

  /** @returns {Record<number, ((payload: any) => void) | undefined>} */
  #handlers() {
    const { match, hud } = this;
    const { replay } = this.options;
    const ranked = hud.stat instanceof Leaderboard;
    return {
      [ServerPort.AUTH_DATA]: (form) => replay || this.#askToJoin(form),
      [ServerPort.AUTH_RESULT]: (problems) => (problems ? this.#refused(problems) : this.#admitted()),
      [ServerPort.MAP_DATA]: () => match.showMap(),
      [ServerPort.GAME_DATA]: () => this.showWindows(),
      [ServerPort.REFUSAL]: ({ action, reason }) => {
        if (match.stage.hooks.onRefusal?.(action, reason) !== false) hud.refusal.show(reason);
      },
      [ServerPort.SOUND_DATA]: (name) => match.mixer.play(name),
      [ServerPort.GAME_INFORM_DATA]: (message) => hud.inform(message),
      [ServerPort.TECH_INFORM_DATA]: (message) => this.#techInform(message ?? []),
      [ServerPort.MISC]: (news) => news?.key === 'localstorageNameReplace' && this.#auth?.remember('name', news.value),
      [ServerPort.CLEAR]: () => match.forgetEffects(),
      [ServerPort.PANEL_DATA]: () => hud.panel.show(match.game.panel),
      [ServerPort.STAT_DATA]: (update) => ranked || hud.stat.receive(update),
      [ServerPort.ACCOLADES_DATA]: (accolades) => {
        match.game.accolades = accolades;
        if (ranked) hud.stat.receive(accolades);
      },
      [ServerPort.CHAT_DATA]: (message) => hud.chat.receive(message),
      [ServerPort.VOTE_DATA]: (message) => replay || this.#vote(message),
      [ServerPort.KEYSET_DATA]: (keySet) => {
        this.#watching = keySet === 0;
        this.controls.useKeySet(keySet);
        hud.showRole(this.#watching, this.#ownTeam);
      },
      [ServerPort.RESUME_RESULT]: () => this.#techInform([]),
      [ServerPort.ROOM_DATA]: (news) => this.#roomNews(news),
    };
  }

  /** @param {ConstructorParameters<typeof AuthForm>[1]} form */
  #askToJoin(form) {
    const { token, hasNick, rejoin } = this.options;
    const params = form.nameField && !hasNick?.() ? [form.nameField, ...form.params] : form.params;
    const claim = rejoin?.resumeKey && { resumeKey: rejoin.resumeKey };
    this.hud.helpSections = form.texts?.sections;
    this.#auth = new AuthForm(this.config, { ...form, params }, async (values) =>
      this.client.answerForm({ ...values, ...claim }, (await token?.()) ?? null),
    );
    this.#auth.root.hidden = Boolean(rejoin);
    this.hud.root.after(this.#auth.root);
    this.hud.device.labelKeyCaps();
    if (rejoin) return this.#auth.submitAs(rejoin.values);
    this.notices.clear();
    this.#auth.focus();
  }

  /** @param {{name: string, error: string}[]} problems */
  #refused(problems) {
    delete this.options.rejoin;
    this.notices.clear();
    this.#auth?.refuse(problems);
  }

  async #admitted() {
    if (!this.#auth) return;
    this.#auth.accept();
    await this.filesLoaded;
    if (this.notices.hasEnded) return;
    this.#enter();
    this.client.enter();
  }

  #enter() {
    const listed = this.config.initIdList;
    const { stage } = this.match;
    for (const part of this.parts) part.hidden = listed?.length > 0 && !listed.includes(part.id);
    if (stage.main.options.fitMap) stage.main.element.hidden = false;
    this.hud.root.hidden = false;
    this.#drawFrames();
  }

  #drawFrames() {
    this.#frameRequest = requestAnimationFrame(() => this.#drawFrames());
    // Not the callback's own timestamp, which can be earlier than the last key press.
    const now = performance.now();
    this.controls.update();
    if (!this.options.replay && !this.match.pace.mayDraw(now)) return;
    const { main } = this.match.stage;
    if (main.showsWholeMap) main.coveredWidth = this.hud.windows.lastingWidth;
    this.match.draw(now);
    this.hud.overlay.countFrame(now, (this.match.game.me && this.match.predictor?.error) ?? null);
  }

  /** @param {[code?: number, params?: unknown[]]} message */
  #techInform([code, params]) {
    this.controls.enable(code === undefined && !this.options.replay);
    this.partingWords = null;
    if (code === undefined) return this.notices.clear();
    const text = fill(this.config.techInformList?.[code] ?? '', params);
    if (code !== TechCode.LOADING) this.partingWords = text || null;
    this.notices.wait(text);
  }

  /** @param {any} message */
  #vote(message) {
    const { rejoin, send } = this.options;
    if (message.name !== 'teamChange' || !rejoin?.team || !this.teams.byName(rejoin.team)) {
      return this.hud.vote.receive(message);
    }
    send(ClientPort.VOTE_DATA, [message.name, rejoin.team]);
    delete rejoin.team;
  }

  /** @param {Record<string, any>} news */
  #roomNews(news) {
    if (news.announcement) this.hud.chat.announcements.add(news.announcement);
    if (news.barred) {
      this.isBarred = true;
      this.partingWords = 'The host of this room removed you, so you cannot join it again.';
    }
    if ('scores' in news) this.hud.panel.showScores(news.scores, this.teams);
    if ('results' in news) {
      // A rematch ends the vote on the next map, which the protocol has no message for.
      if (this.#betweenMatches && !news.results) this.hud.vote.withdraw('mapChangeBySystem');
      this.#betweenMatches = news.results?.seconds != null;
    }
    if (news.roster) this.hud.showRole(this.#watching, this.#ownTeam);
    if (typeof news.rtt === 'number') this.hud.overlay.rtt = news.rtt;
    this.hud.update(news);
  }
}
