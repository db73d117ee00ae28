/** The screen that ends a match: ranks, tie-breakers, rating changes and the rematch. */

import { button, element, modal, note, redrawer, row, swatch, table } from './dom.js';

/** @typedef {import('./menu.js').RoomState} RoomState */

/**
 * @typedef {object} Standing
 * @property {number | null} id
 * @property {string} name
 * @property {string} team
 * @property {number} score
 * @property {number} rank
 * @property {number[]} tieBreakers
 * @property {'winner' | 'loser' | 'draw'} outcome
 * @property {boolean} bot
 * @property {boolean} left
 */

const OUTCOMES = { winner: 'Winner', loser: 'Loser', draw: 'Draw' };
const HEADLINES = { winner: 'You won!', loser: 'You lost', draw: 'A draw' };

/**
 * @param {Record<string, any>} info
 * @param {import('./menu.js').Request} request
 */
export function resultsScreen(info, request) {
  const [headline, body, footer] = [
    element('span', {}, 'Results'),
    element('div'),
    element('div', { className: 'actions' }),
  ];
  const countdown = element('p', { className: 'muted note' });
  const dialog = modal('results', [headline], body, countdown, footer);
  const drawBody = redrawer(body, (/** @type {RoomState} */ state) => [
    standings(info, state),
    ratingStatus(state),
  ]);
  const drawFooter = redrawer(footer, (/** @type {RoomState} */ state) => actions(state, request));
  /** @type {RoomState['results']} */
  let shown = null;
  let timer = 0;

  /** @param {number | null | undefined} seconds */
  function countDown(seconds) {
    clearInterval(timer);
    countdown.textContent = '';
    if (seconds == null) return;
    const deadline = performance.now() + seconds * 1000;
    const show = () => {
      countdown.textContent = `Next match in ${Math.max(0, Math.round((deadline - performance.now()) / 1000))} s`;
    };
    timer = setInterval(show, 1000);
    show();
  }

  /** @param {RoomState} state */
  function update({ results, ratings, you, roster }) {
    if (results !== shown) countDown(results?.seconds);
    if (results) {
      const own = ownRow(results.rows, you);
      const placed = own?.outcome === 'loser' && !info.is_coop && !info.team_game && !info.losers_not_ranked;
      headline.textContent = !own
        ? 'Results'
        : placed
          ? `You came ${ordinal(own.rank)}`
          : HEADLINES[own.outcome];
      drawBody({ results, ratings, you, roster });
      drawFooter({ results, you, roster });
      if (!shown) dialog.showModal();
    } else dialog.close();
    shown = results;
  }

  return { dialog, update };
}

/** @param {number} rank */
function ordinal(rank) {
  /** @type {Record<string, string>} */
  const suffixes = { one: 'st', two: 'nd', few: 'rd' };
  return rank + (suffixes[new Intl.PluralRules('en', { type: 'ordinal' }).select(rank)] ?? 'th');
}

/**
 * @param {Standing[]} rows
 * @param {number | undefined} you
 */
function ownRow(rows, you) {
  // A game id is reused, so the row of someone who left may carry a newcomer's.
  return rows.find(({ id, left }) => id === you && !left);
}

/**
 * @param {Record<string, any>} info
 * @param {RoomState} state
 */
function standings(info, { results, ratings, you, roster = [] }) {
  const rows = results?.rows ?? [];
  const changes = ratings?.changes ?? {};
  const rated = Object.keys(changes).length > 0;
  const teams = new Set(rows.map(({ team }) => team)).size > 1;
  const unranked = info.losers_not_ranked || info.is_coop;

  const lines = rows.map((standing) => {
    const present = standing.left ? undefined : roster.find(({ id }) => id === standing.id);
    const remarks = [teams && standing.team, standing.bot && 'bot', standing.left && 'left'].filter(Boolean);
    const parts = standing.tieBreakers.join(', ');
    const cells = [
      unranked ? OUTCOMES[standing.outcome] : String(standing.rank),
      [
        present && swatch(present.color),
        standing.name,
        !unranked && standing.outcome === 'winner' && element('span', { className: 'badge' }, 'Winner'),
        remarks.length > 0 && element('small', { className: 'muted' }, remarks.join(', ')),
      ],
      [
        standing.score.toLocaleString(undefined, { maximumFractionDigits: 2 }),
        // In a game with no tie-breaker every tie would read "(0)".
        hasTieBreakers(info, rows) &&
          parts &&
          element('small', { className: 'muted', title: info.tie_breaker_description }, `(${parts})`),
      ],
      ...(rated ? [ratingCell(standing.left ? undefined : changes[String(standing.id)])] : []),
    ];
    return row(cells, standing === ownRow(rows, you) ? 'you' : '');
  });
  const broken = info.tie_breaker_description && rows.some(({ tieBreakers }) => tieBreakers.length);
  return element(
    'div',
    {},
    table([unranked ? 'Result' : 'Rank', 'Player', 'Score', ...(rated ? ['Rating'] : [])], lines),
    broken && note(`Ties: ${info.tie_breaker_description}`),
  );
}

/**
 * @param {Record<string, any>} info
 * @param {Standing[]} rows
 */
function hasTieBreakers(info, rows) {
  return Boolean(info.tie_breaker_description) || rows.some(({ tieBreakers }) => tieBreakers.some(Boolean));
}

/** @param {{rating: number, change: number} | undefined} rating */
function ratingCell(rating) {
  if (!rating) return [element('span', { className: 'muted' }, '—')];
  const change = rating.change.toLocaleString(undefined, { maximumFractionDigits: 1, signDisplay: 'always' });
  return [
    String(Math.round(rating.rating)),
    element('small', { className: rating.change < 0 ? 'error' : 'gain' }, change),
  ];
}

/** @param {RoomState} state */
function ratingStatus({ ratings }) {
  if (!ratings) return null;
  if (!ratings.saved) return note(ratings.failed ? 'The result could not be saved.' : 'Saving the result…');
  return note(
    Object.keys(ratings.changes).length
      ? 'Result and ratings saved.'
      : 'Result saved. This match was not rated.',
  );
}

/**
 * @param {RoomState} state
 * @param {import('./menu.js').Request} request
 */
function actions({ results, you, roster = [] }, request) {
  const asked = results?.rematch ?? [];
  const names = roster.filter(({ id }) => asked.includes(id)).map(({ name }) => name);
  return [
    names.length > 0 && element('span', { className: 'muted ready' }, `Ready: ${names.join(', ')}`),
    element('a', { className: 'button', href: new URL('../..', import.meta.url).href }, 'Lobby'),
    button('Rematch', () => request('rematch'), {
      className: 'primary',
      disabled: asked.includes(you ?? -1),
    }),
  ];
}
