import { colored, element } from './dom.js';
import { fill } from './text.js';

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
  #page = 0;
  #timer = 0;

  /**
   * @param {Record<string, any>} config
   * @param {import('../teams.js').Teams} teams
   * @param {(payload: string | [string, string]) => void} send
   */
  constructor(config, teams, send) {
    this.elems = config.modules.vote.elems;
    this.params = config.modules.vote.params ?? {};
    /** @type {[string, [string, (string[] | string)?, boolean?]][]} */
    this.menu = this.params.menu ?? [];
    this.teams = teams;
    this.send = send;
    this.countdown = element('span', { className: 'vote-countdown' });
    this.root = element('div', { id: this.elems.voteId, className: 'vote', hidden: true });
  }

  get isOpen() {
    return this.#ballot !== null;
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
    const [title, values, timeOff] = template;
    this.#ask(this.#make(message.name, [fill(title, message.params), message.values ?? values, timeOff], true));
  }

  /** Drops a question that the host no longer asks. @param {string} name */
  withdraw(name) {
    this.#waiting = this.#waiting.filter((ballot) => ballot.name !== name);
    if (this.#ballot?.name === name) this.#close();
  }

  /** Opens the player's menu, or closes whatever is open. */
  toggle(open = !this.isOpen) {
    if (!open) this.#close();
    else if (this.menu.length && !this.isOpen) {
      const titles = this.menu.map(([, [title]]) => title);
      const onChoice = (/** @type {number} */ index) => this.#show(this.#make(...this.menu[index], false));
      this.#show({ ...this.#make('', ['Menu', titles, true], false), onChoice });
    }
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

  /** @param {Ballot} ballot */
  #ask(ballot) {
    const open = this.#ballot;
    this.#waiting = this.#waiting.filter(({ name }) => name !== ballot.name).slice(0, MAX_WAITING);
    if (!open?.asked || open.name === ballot.name) this.#show(ballot);
    else if (open.closesAt !== null) this.#waiting.push(ballot);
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
    this.#countDown();
  }

  #close() {
    this.#waiting = this.#waiting.filter(({ closesAt }) => closesAt === null || closesAt > performance.now());
    this.#waiting.sort((a, b) => Number(a.closesAt === null) - Number(b.closesAt === null));
    this.#show(this.#waiting.shift() ?? null);
  }

  #countDown() {
    clearTimeout(this.#timer);
    this.countdown.textContent = '';
    if (this.#ballot?.closesAt == null) return;
    const left = this.#ballot.closesAt - performance.now();
    if (left <= 0) return this.#close();
    this.countdown.textContent = `${Math.ceil(left / 1000)} s`;
    this.#timer = setTimeout(() => this.#countDown(), Math.ceil(left % 1000) || 1000);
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
    this.send([this.#ballot.name, this.#values[index]]);
    this.#close();
  }

  #render() {
    const ballot = this.#ballot;
    this.root.hidden = !ballot;
    if (!ballot) return;
    const { titleClass, listClass, navClass, navActiveClass } = this.elems;
    /** @param {number} digit @param {Node | string} label @param {string} [className] */
    const button = (digit, label, className = '') =>
      element('button', { className, onclick: () => this.press(digit) }, element('kbd', {}, String(digit)), label);

    const choices = this.#values.slice(this.#page * PAGE_SIZE, (this.#page + 1) * PAGE_SIZE).map((value, index) => {
      const team = ballot.name === 'teamChange' ? this.teams.byName(value) : undefined;
      return button(index + 1, colored(element('span', {}, team?.label ?? String(value)), team?.color));
    });
    const empty = Array.isArray(ballot.values) ? 'Nothing to choose from.' : 'Loading…';
    this.root.classList.toggle('prominent', ballot.asked && ballot.closesAt === null);
    this.root.replaceChildren(
      element('div', { className: titleClass }, element('span', {}, ballot.title), this.countdown),
      element('div', { className: listClass }, ...choices, !choices.length && empty),
      element(
        'div',
        { className: navClass },
        this.#hasPage(this.#page - 1) && button(8, 'Back', navActiveClass),
        this.#hasPage(this.#page + 1) && button(9, 'More', navActiveClass),
        button(0, 'Close', navActiveClass),
      ),
    );
  }
}
