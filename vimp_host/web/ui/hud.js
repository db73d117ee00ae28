import { Device } from '../input/device.js';
import { sheet } from '../room/dom.js';
import { mountRoomMenu } from '../room/menu.js';
import { Results } from '../room/results.js';
import { fill } from '../sdk/wording.js';
import { Windows } from '../windows/windows.js';
import { ClientPort, GameCode } from '../wire/codes.js';
import { Chat } from './chat.js';
import { colored, element } from './dom.js';
import { help } from './help.js';
import { Leaderboard } from './leaderboard.js';
import { Caption } from './notes/caption.js';
import { IdleWarning } from './notes/idle.js';
import { PassingLine } from './notes/passing.js';
import { WatchingNote } from './notes/watching.js';
import { Overlay } from './overlay.js';
import { Scoreboard } from './scoreboard.js';
import { Toolbar } from './toolbar.js';
import { Vote } from './vote/vote.js';

const INFORM_TIME = 3000;
const TOAST_TIME = 7000;
const REFUSAL_TIME = 4000;

/** Everything that is laid over the game once a person has joined. `css/layout.css` places its areas. */
export class Hud {
  root = element('div', { id: 'hud', hidden: true });
  /** Chat, and the touch controls. */
  bottom = element('div', { id: 'hud-bottom' });
  device = new Device();
  toolbar = new Toolbar(this.device);
  overlay = new Overlay();
  toast = new PassingLine(element('p', { id: 'toast' }), TOAST_TIME);
  refusal = new PassingLine(element('p', { id: 'refusal', dir: 'auto' }), REFUSAL_TIME);
  /** Called when the keyboard stops going to the game. */
  onTyping = () => {};
  /** @type {import('./help.js').Section[] | undefined} */
  helpSections;

  /**
   * @param {import('../match.js').Match} match
   * @param {import('../sdk/teams.js').Teams} teams
   * @param {import('./panel.js').Panel} panel
   * @param {import('./notices.js').Notices} notices
   * @param {((port: number, payload: unknown) => void)} send
   * @param {boolean} replay Leaves out what would speak to the host.
   */
  constructor(match, teams, panel, notices, send, replay) {
    const { game, mixer, stage } = match;
    const { config } = game;
    this.config = config;
    this.teams = teams;
    this.panel = panel;
    this.notices = notices;
    this.replay = replay;
    this.chat = new Chat(config, teams, (text) => send(ClientPort.CHAT_DATA, text));
    this.vote = new Vote(game, teams, (payload) => send(ClientPort.VOTE_DATA, payload));
    this.windows = new Windows(match.images, (action, args) => (this.refusal.hide(), game.send(action, args)));
    this.windows.onTyping = () => (this.chat.isOpen && this.chat.toggle(false), this.onTyping());
    this.stat =
      config.modules.stat.params?.mode === 'leaderboard'
        ? new Leaderboard(config, () => game.players.get(game.you ?? -1))
        : new Scoreboard(config, teams, () => game.you);
    this.informer = new PassingLine(element('div', { id: config.gameInform.id, className: 'informer' }), INFORM_TIME);
    this.caption = new Caption(config.modules.controls, this.device);
    const canJoin = this.vote.params.templates?.teamChange;
    this.watching = new WatchingNote(canJoin && (() => this.vote.receive({ name: 'teamChange' })));

    /** @type {import('../room/menu.js').Request} */
    const request = (name, value) => send(ClientPort.ROOM_REQUEST, value === undefined ? [name] : [name, value]);
    const toast = (/** @type {Node | string} */ content) => this.toast.show(content);
    const notes = element('div', { id: 'hud-notes' }, this.caption.root, this.watching.root, this.toast.root, this.refusal.root);
    this.idle = new IdleWarning(notes, () => request('here'));
    this.results = new Results(config, teams, replay ? null : request, toast);
    this.resultsButton = this.#fillToolbar(mixer);
    this.roomMenu = mountRoomMenu({
      root: this.toolbar.root,
      config,
      replay,
      request,
      toast,
      onPreferences: (preferences, displays) => match.setPreferences(preferences, displays),
    });

    const radars = stage.canvases.filter(({ options }) => options.fixSize).map((canvas) => canvas.element);
    this.vote.root.append(this.windows.stack);
    this.bottom.append(this.chat.root, this.windows.bar);
    this.root.append(
      element('div', { id: 'hud-top' }, panel.root, this.toolbar.root),
      element('div', { id: 'hud-corner' }, ...radars, this.overlay.root),
      notes,
      element('div', { id: 'hud-window' }, this.informer.root, this.stat.root, this.results.dialog),
      this.vote.root,
      this.bottom,
    );
    // A button that kept the focus would be pressed again by the next Space.
    this.root.onmousedown = (event) => void (isWithin(event.target, 'button') && event.preventDefault());
    addEventListener('pointerdown', (event) => isWithin(event.target, '#stage, #touch, canvas') && this.#returnToPlay(), true);
  }

  get hasDialogOpen() {
    return document.querySelector('dialog:modal') !== null;
  }

  /** Whether the keyboard is on one of its controls. */
  get hasFocus() {
    return this.root.contains(document.activeElement);
  }

  /** Whether the keyboard goes to chat or to a game's prompt. */
  get isTyping() {
    return this.chat.isOpen || this.windows.isTyping;
  }

  /** False while the keyboard is needed to work a form, a dialog or the way out. */
  get takesKeys() {
    return !this.root.hidden && !this.hasDialogOpen && !this.notices.hasEnded;
  }

  toggleChat() {
    if (this.replay) return;
    this.onTyping();
    this.chat.toggle();
  }

  dropFocus() {
    if (this.hasFocus) /** @type {HTMLElement} */ (document.activeElement).blur();
  }

  /** What Esc does. A vote that others wait on goes last. */
  closeTopmost() {
    const { chat, stat, vote, results, windows } = this;
    const window = [chat, stat, ...(vote.isInFront ? [vote] : []), results].find((part) => part.isOpen);
    if (window) window.toggle(false);
    else if (windows.closable && (windows.hasFocus || !this.hasFocus)) windows.closable.close();
    else if (this.hasFocus) this.dropFocus();
    else vote.toggle(false);
  }

  /** @param {Record<string, any>} news The keys of port 21 that have changed. */
  update(news) {
    const wasOver = this.results.matchIsOver;
    if ('caption' in news) this.caption.show(news.caption ?? '');
    if ('watchable' in news) {
      this.root.classList.toggle('nobody-to-watch', !news.watchable);
      this.watching.showWatchable(news.watchable);
    }
    if ('idle' in news && !this.replay) this.idle.show(news.idle);
    if ('votes' in news && !this.replay) this.vote.receivePolls(news.votes ?? []);
    this.roomMenu.update(news);
    this.results.update(news);
    this.resultsButton.hidden = !this.results.exist;
    if (this.results.matchIsOver === wasOver) return;
    this.root.classList.toggle('between-matches', !wasOver);
    this.stat.toggle(false);
    if (this.chat.isOpen || this.hasDialogOpen) return;
    if (wasOver) this.dropFocus();
    else this.results.focus();
  }

  /** @param {[code: number, params?: unknown[]]} message */
  inform([code, params]) {
    if (code === GameCode.ROUND_START) this.panel.refill();
    const template = this.config.gameInform.list?.[code];
    if (!template) return;
    const winner = code === GameCode.WINNER_TEAM ? this.teams.byName(params?.[0]) : undefined;
    colored(this.informer.root, winner?.color);
    this.informer.show(fill(template, winner ? [winner.label] : params));
  }

  /** @param {boolean} watching @param {number | undefined} team */
  showRole(watching, team) {
    const isSpectator = this.teams.byId(team ?? -1)?.playing === false;
    this.root.classList.toggle('spectating', isSpectator);
    this.watching.show(watching && !this.replay, isSpectator);
  }

  showHelp() {
    if (this.replay) return;
    const onclick = () => (this.overlay.toggle(), dialog.close());
    const actions = element(
      'div',
      { className: 'actions' },
      element('a', { className: 'button', href: './' }, 'Leave'),
      element('button', { id: 'overlay-button', onclick }, 'Connection figures'),
    );
    const dialog = sheet('', ['How to play'], help(this.config, this.helpSections), actions);
    Object.assign(dialog, { id: 'help', onclose: () => dialog.remove() });
    this.device.labelKeyCaps();
    dialog.showModal();
  }

  /** @param {import('../sound/mixer.js').Mixer} mixer @returns {HTMLElement} The results' button. */
  #fillToolbar(mixer) {
    const { toolbar, replay } = this;
    // It comes and goes, so it is first: the others keep their places at the right.
    const results = toolbar.add('results', 'Results', () => this.#toggleResults());
    results.hidden = true;
    if (!replay) toolbar.add('chat', 'Chat (C)', () => this.toggleChat());
    if (!replay && this.vote.menu.length) toolbar.add('vote', 'Menu and votes (M)', () => this.vote.toggle());
    toolbar.add('scores', 'Scores (Tab)', () => this.stat.toggle());
    if (mixer.catalogue.size) toolbar.addMute(mixer);
    if (!replay) toolbar.add('help', 'Help', () => this.showHelp());
    return results;
  }

  #toggleResults() {
    const open = !this.results.isOpen;
    this.stat.toggle(false);
    if (this.vote.isInFront) this.vote.toggle(false);
    this.results.toggle(open);
    if (open && this.hasFocus) this.results.focus();
  }

  #returnToPlay() {
    if (this.chat.isOpen) this.chat.toggle(false);
    this.dropFocus();
  }
}

/** @param {EventTarget | null} target @param {string} selector */
function isWithin(target, selector) {
  return target instanceof Element && target.closest(selector) !== null;
}
