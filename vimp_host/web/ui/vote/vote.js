import { Countdown } from '../countdown.js';
import { colored, element } from '../dom.js';
import { Poll } from './poll.js';
import { Wording } from './wording.js';

const PAGE_SIZE = 7;
const MAX_WAITING = 8;
/** The vote on a new host keeps its own time, whatever the game's. */
const HOST_VOTE = { name: '@changeHost', time: 15000 };

/**
 * @typedef {object} Ballot
 * @property {string} name
 * @property {string} title
 * @property {string[] | string} values A string names a list that the host must supply.
 * @property {number | null} closesAt
 * @property {boolean} asked Whether the host opened it, not the player.
 * @property {(index: number) => void} [onChoice] Replaces sending the answer.
 */

/** The vote window: the host's questions one at a time, and the player's own menu. */
export class Vote {
  /** @type {Ballot | null} */
  #ballot = null;
  /** @type {Ballot[]} */
  #waiting = [];
  /** @type {Map<string, Poll>} */
  #polls = new Map();
  #page = 0;
  // The host says when one of its polls is over.
  #countdown = new Countdown((seconds) => seconds || this.#poll || this.#close());

  /**
   * @param {import('../../game-api.js').Game} game
   * @param {import('../../sdk/teams.js').Teams} teams
   * @param {(payload: string | [string, string]) => void} send
   */
  constructor(game, teams, send) {
    const { elems, params = {} } = game.config.modules.vote;
    this.game = game;
    this.elems = elems;
    this.params = params;
    /** @type {[string, [string, (string[] | string)?, boolean?]][]} */
    this.menu = params.menu ?? [];
    this.wording = new Wording(teams, game.players);
    this.send = send;
    this.#countdown.root.classList.add('vote-countdown');
    this.window = element('div', { id: elems.voteId, className: 'vote', hidden: true });
    this.root = element('div', { id: 'hud-votes' }, this.window);
  }

  get isOpen() {
    return this.#ballot !== null;
  }

  /** Whether it shows the player's own business, as against a vote that goes on beside the game. */
  get isInFront() {
    return this.#ballot !== null && (!this.#ballot.asked || this.#ballot.closesAt === null);
  }

  get #poll() {
    return this.#ballot?.asked ? this.#polls.get(this.#ballot.name) : undefined;
  }

  /** @param {string[] | {name: string, params?: unknown[], values?: string[] | string}} message */
  receive(message) {
    if (Array.isArray(message)) {
      if (typeof this.#ballot?.values !== 'string') return;
      this.#ballot.values = message;
      this.#render();
      return;
    }
    const template = this.params.templates?.[message.name];
    if (!template) return;
    const { name, params } = message;
    const [title, values, timeOff] = template;
    this.#ask(this.#make(name, [this.wording.title(name, title, params), message.values ?? values, timeOff], true));
  }

  /** @param {import('./poll.js').PollNews[]} open Every vote that is open on the host. */
  receivePolls(open) {
    for (const poll of this.#polls.values()) {
      if (open.some((news) => poll.isSame(news))) continue;
      this.#polls.delete(poll.name);
      poll.end();
      // The next vote of this name may have been asked already.
      if (!open.some(({ name }) => name === poll.name)) this.withdraw(poll.name);
    }
    for (const news of open) (this.#polls.get(news.name) ?? this.#addPoll(news))?.update(news, this.game.you);
    this.#showProgress();
  }

  /** Drops a question that the host no longer asks. @param {string} name */
  withdraw(name) {
    this.#waiting = this.#waiting.filter((ballot) => ballot.name !== name);
    if (this.#ballot?.name === name) this.#close();
  }

  /** Opens the player's menu, or closes whatever is open. */
  toggle(open = !this.isOpen) {
    if (!open) this.#close();
    else if (!this.isOpen) this.#showMenu();
  }

  /** @param {number} digit 1 to 7 choose, 8 and 9 turn the page, 0 closes. */
  press(digit) {
    if (digit === 0) this.#close();
    else if (digit <= PAGE_SIZE) this.#choose(this.#page * PAGE_SIZE + digit - 1);
    else if (this.#hasPage(this.#page + (digit === 8 ? -1 : 1))) {
      this.#page += digit === 8 ? -1 : 1;
      this.#render();
    }
  }

  #showMenu() {
    const entries = [
      ...this.menu.map(([name, template]) => ({ title: template[0], open: () => this.#show(this.#make(name, template, false)) })),
      ...[...this.#polls.values()].map((poll) => ({ title: poll.title, open: () => this.#reopen(poll) })),
    ];
    if (!entries.length) return;
    const menu = this.#make('', ['Menu', entries.map(({ title }) => title), true], false);
    this.#show({ ...menu, onChoice: (index) => entries[index].open() });
  }

  /** @param {import('./poll.js').PollNews} news */
  #addPoll(news) {
    const { name, params, options } = news;
    const template = this.params.templates?.[name];
    if (!template) return undefined;
    const labels = options.map((option) => this.wording.option(name, option).label);
    /** @type {Poll} */
    const poll = new Poll(news, this.wording.title(name, template[0], params), labels, () => this.#reopen(poll));
    this.#polls.set(name, poll);
    this.root.append(poll.button);
    return poll;
  }

  /** @param {Poll} poll */
  #reopen(poll) {
    const { name, title, options, closesAt } = poll;
    if (this.#polls.get(name) !== poll) return this.#close();
    this.#ask({ name, title, values: options, closesAt, asked: true }, true);
  }

  /**
   * @param {string} name
   * @param {[string, (string[] | string)?, boolean?]} template
   * @param {boolean} asked
   * @returns {Ballot}
   */
  #make(name, [title, values, timeOff], asked) {
    const time = name === HOST_VOTE.name ? HOST_VOTE.time : this.params.time;
    const closesAt = timeOff ? null : performance.now() + time;
    return { name, title, values: values ?? [], closesAt, asked };
  }

  /** @param {Ballot} ballot @param {boolean} [atOnce] */
  #ask(ballot, atOnce = false) {
    const open = this.#ballot;
    this.#waiting = this.#waiting.filter(({ name }) => name !== ballot.name).slice(0, MAX_WAITING);
    if (!open?.asked || open.name === ballot.name) this.#show(ballot);
    else if (open.closesAt !== null && !atOnce) this.#waiting.push(ballot);
    else {
      // A question with no deadline can wait.
      this.#waiting.unshift(open);
      this.#show(ballot);
    }
  }

  /** @param {Ballot | null} ballot */
  #show(ballot) {
    this.#ballot = ballot;
    this.#page = 0;
    if (typeof ballot?.values === 'string') this.send(ballot.values);
    this.#render();
  }

  #close() {
    this.#waiting = this.#waiting.filter(({ closesAt }) => closesAt === null || closesAt > performance.now());
    this.#waiting.sort((a, b) => Number(a.closesAt === null) - Number(b.closesAt === null));
    this.#show(this.#waiting.shift() ?? null);
  }

  get #values() {
    return Array.isArray(this.#ballot?.values) ? this.#ballot.values : [];
  }

  /** @param {number} page */
  #hasPage(page) {
    return page >= 0 && page * PAGE_SIZE < this.#values.length;
  }

  /** @param {number} index */
  #choose(index) {
    if (!this.#ballot || index >= this.#values.length) return;
    if (this.#ballot.onChoice) return this.#ballot.onChoice(index);
    const poll = this.#poll;
    if (poll && !poll.mayAnswer) return;
    if (poll) poll.answer = this.#values[index];
    this.send([this.#ballot.name, this.#values[index]]);
    this.#close();
  }

  #render() {
    const ballot = this.#ballot;
    this.window.hidden = !ballot;
    this.root.classList.toggle('in-front', this.isInFront);
    this.window.classList.toggle('prominent', Boolean(ballot?.asked) && this.isInFront);
    this.window.replaceChildren(...(ballot ? this.#content(ballot) : []));
    this.#showProgress();
  }

  /** @param {Ballot} ballot */
  #content({ name, title, values, onChoice }) {
    const { titleClass, listClass, navClass, navActiveClass } = this.elems;
    /** @param {number} digit @param {string} className @param {(Node | string)[]} label */
    const button = (digit, className, ...label) =>
      element('button', { className, onclick: () => this.press(digit) }, element('kbd', {}, String(digit)), ...label);

    const choices = this.#values.slice(this.#page * PAGE_SIZE, (this.#page + 1) * PAGE_SIZE).map((value, index) => {
      const { label, color } = onChoice ? { label: value, color: undefined } : this.wording.option(name, value);
      return button(index + 1, 'vote-choice', colored(element('span', {}, label), color), element('b'));
    });
    const empty = Array.isArray(values) ? 'Nothing to choose from.' : 'Loading…';
    const close = { className: 'vote-close', ariaLabel: 'Close', title: 'Close (Esc)', onclick: () => this.#close() };
    return [
      element('div', { className: titleClass }, element('span', {}, title), this.#countdown.root, element('button', close, '×')),
      element('div', { className: listClass }, ...choices, !choices.length && empty),
      element(
        'div',
        { className: navClass },
        this.#hasPage(this.#page - 1) && button(8, navActiveClass, 'Back'),
        this.#hasPage(this.#page + 1) && button(9, `${navActiveClass} vote-more`, 'More'),
      ),
    ];
  }

  /** Changes the buttons in place: a click is lost if its button is replaced between press and release. */
  #showProgress() {
    const poll = this.#poll;
    for (const other of this.#polls.values()) other.button.hidden = other === poll;
    if (poll) {
      const most = Math.max(1, ...poll.counts);
      this.window.querySelectorAll('b').forEach((count, place) => {
        const choice = /** @type {HTMLButtonElement} */ (count.parentElement);
        const value = this.#values[this.#page * PAGE_SIZE + place];
        const votes = poll.counts[poll.options.indexOf(value)] ?? 0;
        count.textContent = String(votes);
        choice.style.setProperty('--share', `${(100 * votes) / most}%`);
        choice.disabled = !poll.mayAnswer;
        choice.ariaPressed = String(value === poll.answer);
      });
    }
    this.#countdown.runUntil(poll?.closesAt ?? this.#ballot?.closesAt ?? null);
  }
}
