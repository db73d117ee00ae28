/** The table of a match's results: ranks, scores, tie-breakers and rating changes. */

import { element, note, swatch } from './dom.js';

/**
 * @typedef {object} Standing
 * @property {number | null} id Its player's, if they are in the room.
 * @property {string} name
 * @property {string} team
 * @property {number} score
 * @property {number} rank
 * @property {number[]} tieBreakers
 * @property {'winner' | 'loser' | 'draw' | 'finished'} outcome
 * @property {string} headline For its player. Empty if the match's says it all.
 * @property {boolean} bot
 * @property {boolean} left
 */

/** @typedef {{rating: number, change: number} | {why: string} | null} Rating */

/**
 * @typedef {object} Sheet
 * @property {Standing[]} rows
 * @property {boolean} asTeams
 * @property {Rating[]} ratings In the order of the rows.
 * @property {number} own The index of the reader's row, or -1.
 * @property {{id: number, color: string}[]} roster
 */

const OUTCOMES = { winner: 'Winner', loser: 'Loser', draw: 'Draw', finished: '' };

/**
 * @param {Record<string, any>} config
 * @param {import('../sdk/teams.js').Teams} teams
 * @param {Sheet} sheet
 */
export function standings(config, teams, { rows, asTeams, ratings, own, roster }) {
  const info = config.info ?? {};
  const byTeam = asTeams && teams.rivals;
  const sides = [...new Set(rows.map(({ team }) => team))].map((name) => rows.filter(({ team }) => team === name));
  const rivals = info.is_coop ? [] : byTeam ? sides.map(([best]) => best) : rows;
  const hasPlaces = !byTeam && !info.is_coop;
  const hasRatings = ratings.some((rating) => rating && 'rating' in rating);

  /** @param {Standing} standing */
  const scoreCell = (standing) => {
    const parts = tieBreakers(info, rivals, standing);
    const score = standing.score.toLocaleString(undefined, { maximumFractionDigits: 2 });
    return cell('number', score, parts && element('small', { className: 'muted' }, `(${parts})`));
  };

  /** @param {Standing} standing */
  const playerRow = (standing) => {
    const index = rows.indexOf(standing);
    const rating = ratings[index];
    const color = teams.rivals ? teams.byName(standing.team)?.color : roster.find(({ id }) => id === standing.id)?.color;
    const remarks = [!byTeam && sides.length > 1 && teams.label(standing.team), standing.bot && 'bot', standing.left && 'left'];
    return element(
      'tr',
      { className: index === own ? 'you' : '' },
      hasPlaces && cell('place', info.losers_not_ranked ? OUTCOMES[standing.outcome] : String(standing.rank)),
      cell(
        'name',
        !byTeam && swatch(color ?? 'transparent'),
        element('bdi', {}, standing.name),
        hasPlaces && !info.losers_not_ranked && winnerBadge(standing),
        remarks.some(Boolean) && element('small', { className: 'muted' }, remarks.filter(Boolean).join(', ')),
        rating && 'why' in rating && element('small', { className: 'muted why' }, `Not rated: ${reason(rating.why)}`),
      ),
      byTeam ? cell('number') : scoreCell(standing),
      hasRatings && ratingCell(rating),
    );
  };

  /** @param {Standing[]} members */
  const teamRows = (members) => {
    const [best] = members;
    const name = element('th', { scope: 'rowgroup', className: 'name' }, teams.label(best.team), winnerBadge(best));
    const head = element('tr', { className: 'team' }, name, scoreCell(best), hasRatings && cell('number'));
    head.style.color = teams.byName(best.team)?.color ?? '';
    return element('tbody', {}, head, members.map(playerRow));
  };

  const headings = element(
    'tr',
    {},
    hasPlaces && heading('place', info.losers_not_ranked ? 'Result' : 'Rank'),
    heading('name', byTeam ? 'Team' : 'Player'),
    heading('number', (byTeam && config.modules?.panel.scoreLabel) || 'Score'),
    hasRatings && heading('number', 'Rating'),
  );
  const bodies = byTeam ? sides.map(teamRows) : element('tbody', {}, rows.map(playerRow));
  const hasTies = info.tie_breaker_description && rivals.some((standing) => tieBreakers(info, rivals, standing));
  return element(
    'div',
    {},
    element('table', {}, element('thead', {}, headings), bodies),
    hasTies && note(`Ties: ${info.tie_breaker_description}`),
  );
}

/** @param {number} change */
export function signed(change) {
  return change.toLocaleString(undefined, { maximumFractionDigits: 1, signDisplay: 'exceptZero' });
}

/** The host's reason for not rating somebody, as the end of a sentence. @param {string} why */
export function reason(why) {
  return why.charAt(0).toLowerCase() + why.slice(1).replace(/\.$/, '');
}

/** @param {string} className @param {string} text */
function heading(className, text) {
  return element('th', { scope: 'col', className }, text);
}

/** @param {string} className @param {import('./dom.js').Child[]} content */
function cell(className, ...content) {
  return element('td', { className }, content);
}

/** @param {Standing} standing */
function winnerBadge({ outcome }) {
  return outcome === 'winner' && element('span', { className: 'badge' }, 'Winner');
}

/**
 * @param {Record<string, any>} info
 * @param {Standing[]} rivals
 * @param {Standing} standing
 */
function tieBreakers(info, rivals, standing) {
  // Without this check a game that breaks no ties would show "(0)".
  const used = info.tie_breaker_description || rivals.some((other) => other.tieBreakers.some(Boolean));
  const contested = rivals.some((other) => other !== standing && other.score === standing.score);
  return used && contested ? standing.tieBreakers.join(', ') : '';
}

/** @param {Rating | undefined} rating */
function ratingCell(rating) {
  if (!rating || 'why' in rating) return cell('number muted', '—');
  const change = element('small', { className: ['error', 'muted', 'gain'][Math.sign(rating.change) + 1] }, signed(rating.change));
  return cell('number', String(Math.round(rating.rating)), change);
}
