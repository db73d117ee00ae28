/** The list of open rooms. */

import { element, note } from '../room/dom.js';
import { validValue } from '../room/fields.js';

/** @typedef {import('./lobby.js').Game} Game */
/** @typedef {import('./lobby.js').Room} Room */

/**
 * This site's page plays on any host of the lobby, and the browser keeps its identity and preferences here.
 * @param {Room} room
 */
export function roomAddress({ id }) {
  return new URL(`../../play?room=${encodeURIComponent(id)}`, import.meta.url).href;
}

/** @param {string} code */
export function languageName(code) {
  try {
    return new Intl.DisplayNames(navigator.languages, { type: 'language' }).of(code) ?? code;
  } catch {
    return code;
  }
}

/**
 * @param {Room[]} rooms
 * @param {Game[]} games
 */
export function roomList(rooms, games) {
  const busiestFirst = rooms.toSorted((a, b) => b.players - a.players);
  const items = busiestFirst.flatMap((room) =>
    games.filter(({ id }) => id === room.game).map((game) => roomItem(room, game)),
  );
  return items.length ? element('ul', {}, items) : note('No room is open. Quick play opens one.');
}

/**
 * @param {Room} room
 * @param {Game} game
 */
function roomItem(room, game) {
  const { players, maxPlayers, bots } = room;
  const details = [
    room.map,
    bots > 0 && `${bots} ${bots === 1 ? 'bot' : 'bots'}`,
    room.language && languageName(room.language),
    ...unusualOptions(room, game),
  ];
  const join = element(
    'a',
    { className: 'button', href: roomAddress(room), ariaLabel: `Join ${game.title} on ${room.map}` },
    'Join',
  );
  return element(
    'li',
    {},
    element(
      'div',
      {},
      element('strong', {}, game.title),
      element('small', { className: 'muted' }, details.filter(Boolean).join(' · ')),
    ),
    element(
      'span',
      { className: players ? 'seats taken' : 'seats', title: 'Players' },
      `${players} / ${maxPlayers}`,
    ),
    players < maxPlayers ? join : element('button', { disabled: true }, 'Full'),
  );
}

/**
 * @param {Room} room
 * @param {Game} game
 */
function unusualOptions({ options, expansions }, { info }) {
  /** @type {import('../room/fields.js').Field[]} */
  const fields = info.options;
  const changed = fields.map((field) => {
    const value = options[field.name] ?? false;
    if (value === validValue(field)) return null;
    const item = field.items?.find(({ name }) => name === value);
    return value === true ? field.label : `${field.label}: ${item?.label ?? 'off'}`;
  });
  /** @type {{name: string, label: string}[]} */
  const offered = info.expansions;
  return [...changed, ...offered.filter(({ name }) => expansions.includes(name)).map(({ label }) => label)];
}
