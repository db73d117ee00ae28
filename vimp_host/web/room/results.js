/** The screen that ends a match: the host's headline, the standings and the rematch. */

import { SITE } from '../lobby/api.js';
import { button, element, note, redrawer, sheet } from './dom.js';
import { reason, signed, standings } from './standings.js';

/** @typedef {import('./standings.js').Standing} Standing */

/**
 * @typedef {object} Outcome
 * @property {Standing[]} rows
 * @property {string} headline
 * @property {boolean} teams Whether teams were ranked as teams.
 * @property {number[]} rematch
 * @property {number | null} seconds Null for a match that was cut short: the next is being played.
 */

/**
 * @typedef {object} Ratings
 * @property {boolean} saved
 * @property {boolean} [failed]
 * @property {import('./standings.js').Rating[]} [rows] In the order of the outcome's.
 * @property {string | null} [unrated]
 */

export class Results {
  /** @type {Pick<import('./menu.js').RoomState, 'results' | 'you' | 'roster'> & {ratings?: Ratings | null}} */
  #state = {};
  /** Tells one match's results from the next one's. */
  #shown = '';
  #headline = element('span', {}, 'Results');
  #subhead = element('small', { className: 'muted' });
  #body = element('div', { className: 'results-body', tabIndex: 0, role: 'group', ariaLabel: 'Standings' });
  #status = note('');
  #next = element('span', { className: 'muted next' });
  /** All that is said of a match that was cut short, unless the player asks for more. */
  #passingLine = element('span');
  #isReplay;

  /**
   * @param {Record<string, any>} config
   * @param {import('../sdk/teams.js').Teams} teams
   * @param {import('./menu.js').Request | null} request Null in a replay.
   * @param {(line: Node) => void} toast
   */
  constructor(config, teams, request, toast) {
    this.toast = toast;
    this.#isReplay = !request;
    this.rematch = button('Rematch', () => request?.('rematch'), { className: 'primary' });
    const lobby = element('a', { className: 'button', href: SITE.href }, 'Lobby');
    this.footer = element('div', { className: 'actions' }, this.#next, request && [lobby, this.rematch]);
    // It is shown without being modal, because chat and the vote on the next map go on around it.
    this.dialog = sheet('results', [this.#headline, ' ', this.#subhead], this.#body, this.#status, this.footer);
    this.dialog.removeAttribute('closedby');
    // The vote on the next map, the ratings' line and turning the phone all take room from the rows.
    new ResizeObserver(() => this.#showOwnRow()).observe(this.#body);
    this.drawBody = redrawer(this.#body, (/** @type {import('./standings.js').Sheet} */ data) => [
      standings(config, teams, data),
    ]);
  }

  get exist() {
    return Boolean(this.#state.results);
  }

  get matchIsOver() {
    return this.#state.results?.seconds != null;
  }

  /** False too while another window has its place. */
  get isOpen() {
    return this.dialog.offsetParent !== null;
  }

  /** @param {boolean} open */
  toggle(open) {
    // Unlike show(), this leaves the focus with someone who is typing.
    this.dialog.open = open;
    this.#showOwnRow();
  }

  #showOwnRow() {
    this.#body.querySelector('.you')?.scrollIntoView({ block: 'nearest' });
  }

  focus() {
    this.dialog.querySelector('h2')?.focus();
  }

  /** @param {Record<string, any>} news */
  update(news) {
    const wasInRoom = 'results' in this.#state;
    if (this.#state.results && news.results === null) delete this.#state.ratings;
    const { results, you } = Object.assign(this.#state, news);
    const before = this.#shown;
    this.#shown = results ? JSON.stringify([this.matchIsOver, results.rows.map(({ name, score }) => [name, score])]) : '';
    if (results) this.#draw(results);
    if (this.#shown === before) return;
    this.toggle(this.matchIsOver);
    const concernsYou = wasInRoom || results?.rows.some(({ id }) => id === you);
    if (results && !this.matchIsOver && concernsYou) this.toast(this.#passingLine);
  }

  /** @param {Outcome} results */
  #draw({ rows, headline, teams, rematch, seconds }) {
    const { ratings, you, roster = [] } = this.#state;
    const own = rows.findIndex(({ id }) => id !== null && id === you);
    const rated = ratings?.rows?.length === rows.length ? ratings.rows : [];
    const personal = !this.#isReplay && rows[own]?.headline;
    this.#headline.textContent = personal || headline || 'Results';
    this.#subhead.textContent = personal && personal !== headline ? headline : '';
    this.drawBody({ rows, asTeams: teams, ratings: rated, own, roster });
    this.#status.textContent = ratingStatus(ratings);
    this.#status.hidden = !ratings;

    const ready = roster.filter(({ id }) => rematch.includes(id)).map(({ name }) => name);
    this.#next.textContent = `Next match in ${seconds}\u00a0s${ready.length ? `\nReady: ${ready.join(', ')}` : ''}`;
    this.footer.hidden = seconds === null;
    this.rematch.disabled = rematch.includes(you ?? -1);
    this.#passingLine.textContent = `Last match: ${headline || 'cut short'}. ${briefStatus(ratings, rated[own])}`.trim();
  }
}

/** @param {Ratings | null | undefined} ratings */
function ratingStatus(ratings) {
  if (!ratings) return '';
  if (ratings.failed) return 'The result could not be saved.';
  if (ratings.unrated) return ratings.unrated;
  if (!ratings.saved) return 'Saving the result…';
  const anyRated = ratings.rows?.some((rating) => rating && 'rating' in rating);
  return anyRated ? 'Result and ratings saved.' : 'Result saved, but not rated.';
}

/** @param {Ratings | null | undefined} ratings @param {import('./standings.js').Rating | undefined} own */
function briefStatus(ratings, own) {
  if (!own || ratings?.unrated) return ratingStatus(ratings);
  if ('why' in own) return `Not rated for you: ${reason(own.why)}.`;
  return `Your rating: ${Math.round(own.rating)} (${signed(own.change)}).`;
}
