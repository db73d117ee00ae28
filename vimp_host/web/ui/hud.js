import { mountRoomMenu } from '../room/menu.js';
import { ClientPort, GameCode } from '../wire/codes.js';
import { Chat } from './chat.js';
import { animate, colored, element } from './dom.js';
import { help } from './help.js';
import { Leaderboard } from './leaderboard.js';
import { Overlay } from './overlay.js';
import { Scoreboard } from './scoreboard.js';
import { fill } from './text.js';
import { icon, toolButton } from './toolbar.js';
import { Vote } from './vote.js';

const INFORM_TIME = 3000;

/** Everything that is laid over the game once a person has joined. */
export class Hud {
  root = element('div', { id: 'hud', hidden: true });
  overlay = new Overlay();
  /** Called when the keyboard stops going to the game. */
  onTyping = () => {};
  /** @type {import('./help.js').Section[] | undefined} */
  helpSections;
  #informTimer = 0;

  /**
   * @param {import('../match.js').Match} match
   * @param {import('../teams.js').Teams} teams
   * @param {import('./panel.js').Panel} panel
   * @param {import('./notices.js').Notices} notices
   * @param {((port: number, payload: unknown) => void)} send
   * @param {boolean} replay Leaves out what would speak to the host.
   */
  constructor(match, teams, panel, notices, send, replay) {
    const { game, mixer } = match;
    const { config } = game;
    this.config = config;
    this.teams = teams;
    this.panel = panel;
    this.notices = notices;
    this.replay = replay;
    this.chat = new Chat(config, teams, (text) => send(ClientPort.CHAT_DATA, text));
    this.vote = new Vote(config, teams, (payload) => send(ClientPort.VOTE_DATA, payload));
    this.stat =
      config.modules.stat.params?.mode === 'leaderboard'
        ? new Leaderboard(config, () => game.players.get(game.you ?? -1))
        : new Scoreboard(config, teams, () => game.you);
    this.informer = element('div', { id: config.gameInform.id, className: 'informer', role: 'status', hidden: true });
    this.watching = element('div', { id: 'watching', hidden: true });

    const toolbar = element(
      'nav',
      { id: 'toolbar' },
      !replay && toolButton('chat', 'Chat (C)', () => this.toggleChat()),
      !replay && this.vote.menu.length > 0 && toolButton('vote', 'Menu and votes (M)', () => this.vote.toggle()),
      toolButton('scores', 'Scores (Tab)', () => this.stat.toggle()),
      mixer.catalogue.size > 0 && muteButton(mixer),
      !replay && toolButton('help', 'Help', () => this.#showHelp()),
    );
    // A button that kept the focus would be pressed again by the next Space.
    toolbar.onmousedown = (event) => event.preventDefault();
    this.roomMenu = mountRoomMenu({
      root: toolbar,
      config,
      replay,
      request: (name, value) => send(ClientPort.ROOM_REQUEST, value === undefined ? [name] : [name, value]),
      onPreferences: (preferences, displays) => match.setPreferences(preferences, displays),
    });
    const { chat, vote, stat, overlay } = this;
    this.root.append(panel.root, this.watching, this.informer, chat.root, overlay.root, stat.root, vote.root, toolbar);
  }

  get hasDialogOpen() {
    return document.querySelector('dialog:modal') !== null;
  }

  get hasModeOpen() {
    return this.chat.isOpen || this.vote.isOpen || this.stat.isOpen || this.hasDialogOpen;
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

  /** @param {[code: number, params?: unknown[]]} message */
  inform([code, params]) {
    if (code === GameCode.ROUND_START) this.panel.refill();
    const template = this.config.gameInform.list?.[code];
    if (!template) return;
    const winner = code === GameCode.WINNER_TEAM ? this.teams.byName(params?.[0]) : undefined;
    colored(this.informer, winner?.color).textContent = fill(template, winner ? [winner.label] : params);
    this.informer.hidden = false;
    animate(this.informer, 'arriving');
    clearTimeout(this.#informTimer);
    this.#informTimer = setTimeout(() => (this.informer.hidden = true), INFORM_TIME);
  }

  /**
   * Tells a watcher that they are one, and gives a spectator the way in.
   * @param {boolean} watching
   * @param {number | undefined} team
   */
  showRole(watching, team) {
    const spectator = this.teams.byId(team ?? -1)?.playing === false;
    const canJoin = spectator && this.config.modules.vote.params?.templates?.teamChange;
    const onclick = () => this.vote.receive({ name: 'teamChange' });
    this.watching.hidden = !watching || this.replay;
    this.watching.replaceChildren(
      spectator ? 'You are watching' : 'Waiting to get back in',
      canJoin ? element('button', { className: 'primary', onclick }, 'Join') : '',
    );
  }

  #showHelp() {
    const dialog = element('dialog', { id: 'help', onclose: () => dialog.remove() });
    const onclick = () => (this.overlay.toggle(), dialog.close());
    dialog.append(
      element('h2', {}, 'How to play'),
      help(this.config, this.helpSections),
      element(
        'div',
        { className: 'actions' },
        element('a', { className: 'button', href: './' }, 'Leave'),
        element('button', { id: 'overlay-button', onclick }, 'Connection figures'),
        element('button', { className: 'primary', autofocus: true, onclick: () => dialog.close() }, 'Close'),
      ),
    );
    document.body.appendChild(dialog).showModal();
  }
}

/** @param {import('../sound/mixer.js').Mixer} mixer */
function muteButton(mixer) {
  const button = toolButton('sound', 'Mute', () => (mixer.toggleMute(), show()));
  const show = () => {
    button.ariaPressed = String(mixer.muted);
    button.replaceChildren(icon(mixer.muted ? 'muted' : 'sound'));
  };
  show();
  return button;
}
