/** The screen that ends a match: ranks, tie-breakers, rating changes and the rematch. */

import { Teams } from '../teams.js';
import { button, element, sheet, note, redrawer, row, swatch, table } from './dom.js';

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
 * @property {string} [color] The team's, where teams are what counts.
 */

/** @typedef {RoomState & {rows: Standing[]}} Table */
/** @typedef {RoomState & {rematch: number[] | null}} Votes */

const OUTCOMES = { winner: 'Winner', loser: 'Loser', draw: 'Draw' };
const HEADLINES = { winner: 'You won!', loser: 'You lost', draw: 'A draw' };

/**
 * @param {Record<string, any>} config
 * @param {import('./menu.js').Request} request
 */
export function resultsScreen(config, request) {
  const teams = new Teams(config);
  // Rival teams stand together whether or not the game is rated as such.
  const info = { ...config.info, team_game: config.info?.team_game || teams.rivals };
  const [headline, victor, body, footer] = [
    element('span', {}, 'Results'),
    element('small', { className: 'muted' }),
    element('div'),
    element('div', { className: 'actions' }),
  ];
  const countdown = element('p', { className: 'muted note' });
  // It is shown without being modal, because chat and the vote on the next map go on around it.
  const dialog = sheet('results', [headline, ' ', victor], body, countdown, footer);
  dialog.removeAttribute('closedby');
  const drawBody = redrawer(body, (/** @type {Table} */ state) => [
    standings(info, state),
    ratingStatus(state),
  ]);
  const drawFooter = redrawer(footer, (/** @type {Votes} */ state) => actions(state, request));
  let shown = false;

  /** @param {RoomState} state */
  function update({ results, ratings, you, roster }) {
    if (results) {
      const { rows, rematch, seconds } = results;
      countdown.textContent = seconds === null ? '' : `Next match in ${seconds} s`;
      const labelled = rows.map((standing) => ({
        ...standing,
        team: teams.label(standing.team),
        color: info.team_game ? teams.byName(standing.team)?.color : undefined,
      }));
      headline.textContent = verdict(info, ownRow(rows, you));
      victor.textContent = (teams.rivals && winningTeam(labelled)) || '';
      drawBody({ rows: labelled, ratings, you, roster });
      // With no countdown the next match has already begun.
      drawFooter({ rematch: seconds === null ? null : rematch, you, roster });
      // Unlike show(), this leaves the focus with someone who is typing.
      if (!shown) {
        dialog.open = true;
        body.querySelector('.you')?.scrollIntoView({ block: 'nearest' });
      }
    } else dialog.close();
    shown = Boolean(results);
  }

  return { dialog, update };
}

/**
 * @param {Record<string, any>} info
 * @param {Standing | undefined} own
 */
function verdict(info, own) {
  if (!own) return 'Results';
  const placed = own.outcome === 'loser' && !info.is_coop && !info.team_game && !info.losers_not_ranked;
  return placed ? `You came ${ordinal(own.rank)}` : HEADLINES[own.outcome];
}

/** @param {Standing[]} rows */
function winningTeam(rows) {
  const winners = new Set(rows.filter(({ outcome }) => outcome === 'winner').map(({ team }) => team));
  const scores = [...new Map(rows.map(({ team, score }) => [team, score])).values()];
  const tied = scores[0] === scores[1] ? ' on a tie-breaker' : '';
  return winners.size === 1 && `${[...winners][0]} wins ${scores.join('–')}${tied}`;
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
 * @param {Table} state
 */
function standings(info, { rows, ratings, you, roster = [] }) {
  const changes = ratings?.changes ?? {};
  const rated = Object.keys(changes).length > 0;
  const teams = new Set(rows.map(({ team }) => team)).size;
  // Ranks count players, so the losers of two teams would come fourth or sixth.
  const unranked = info.losers_not_ranked || info.is_coop || (info.team_game && teams === 2);

  const lines = rows.map((standing) => {
    const present = standing.left ? undefined : roster.find(({ id }) => id === standing.id);
    const remarks = [teams > 1 && standing.team, standing.bot && 'bot', standing.left && 'left'].filter(Boolean);
    const parts = tieBreakers(info, rows, standing);
    const cells = [
      unranked ? OUTCOMES[standing.outcome] : String(standing.rank),
      [
        present && swatch(standing.color ?? present.color),
        standing.name,
        !unranked && standing.outcome === 'winner' && element('span', { className: 'badge' }, 'Winner'),
        remarks.length > 0 && element('small', { className: 'muted' }, remarks.join(', ')),
      ],
      [
        standing.score.toLocaleString(undefined, { maximumFractionDigits: 2 }),
        parts && element('small', { className: 'muted', title: info.tie_breaker_description }, `(${parts})`),
      ],
      ...(rated ? [ratingCell(standing.left ? undefined : changes[String(standing.id)])] : []),
    ];
    return row(cells, standing === ownRow(rows, you) ? 'you' : '');
  });
  const broken = info.tie_breaker_description && rows.some((standing) => tieBreakers(info, rows, standing));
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
 * @param {Standing} standing
 */
function tieBreakers(info, rows, standing) {
  // Without these checks a game that breaks no ties would show "(0)", and a team would be tied with itself.
  const used = info.tie_breaker_description || rows.some((other) => other.tieBreakers.some(Boolean));
  const together = info.team_game || info.is_coop;
  const contested = rows.some(
    ({ score, team, rank }) =>
      score === standing.score && !(together && team === standing.team && rank === standing.rank),
  );
  return used && contested ? standing.tieBreakers.join(', ') : '';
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
 * @param {Votes} state
 * @param {import('./menu.js').Request} request
 */
function actions({ rematch: asked, you, roster = [] }, request) {
  if (!asked) return [];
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
