/** The room's page of the menu: its link and players for everyone, and its controls for the host. */

import { button, element, note, redrawer, swatch } from './dom.js';
import { boundControls, fieldControl, group, validValue } from './fields.js';

/** @typedef {import('./menu.js').RoomState} RoomState */
/** @typedef {import('./menu.js').Request} Request */

/**
 * @param {Record<string, any>} info
 * @param {Request} request
 */
export function roomPanel(info, request) {
  const [players, match, options] = [element('div'), element('div'), element('div')];
  const drawPlayers = redrawer(players, (/** @type {RoomState} */ state) => [playerList(state, request)]);
  const drawMatch = redrawer(match, (/** @type {RoomState} */ state) => [matchControls(state, request)]);
  const drawOptions = redrawer(options, (/** @type {RoomState} */ state) => [
    optionControls(info, state, request),
  ]);
  return {
    root: element('div', {}, invitation(), match, options, players),
    update: (/** @type {RoomState} */ { you, host, roster, map, maps, bots, options }) => {
      drawPlayers({ you, host, roster });
      drawMatch({ you, host, map, maps, bots });
      drawOptions({ you, host, options });
    },
  };
}

/** @param {RoomState} state */
function isHost({ you, host }) {
  return host != null && host === you;
}

function invitation() {
  const link = element('input', {
    readOnly: true,
    value: location.href.split('#')[0],
    ariaLabel: 'Link to this room',
  });
  const copy = button('Copy', async () => {
    link.select();
    // The clipboard is closed to plain HTTP, which is how a game on a home network is reached.
    const copied = await navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    );
    copy.textContent = copied || document.execCommand('copy') ? 'Copied' : 'Copy';
  });
  return group('Invite', [element('div', { className: 'inline' }, link, copy)]);
}

/**
 * @param {RoomState} state
 * @param {Request} request
 */
function playerList(state, request) {
  const people = (state.roster ?? []).filter(({ bot }) => !bot);
  const items = people.map(({ id, name, color }) =>
    element(
      'li',
      { className: 'inline' },
      swatch(color),
      element(
        'span',
        { className: 'name' },
        name,
        id === state.host && element('span', { className: 'badge' }, 'Host'),
      ),
      isHost(state) &&
        id !== state.you && [
          button('Hand over host', () => request('handOver', id), { value: String(id) }),
          button('Remove', () => request('remove', id), { value: String(id), className: 'danger' }),
        ],
    ),
  );
  const canVote = state.host != null && !isHost(state);
  return group('Players', [
    element('ul', {}, items),
    canVote && note('To ask for another host, type /changehost in the chat.'),
  ]);
}

/**
 * @param {RoomState} state
 * @param {Request} request
 */
function matchControls(state, request) {
  if (!isHost(state)) return null;
  const items = (state.maps ?? []).map((name) => ({ name, label: name }));
  const map = { name: 'map', label: 'Map', type: 'select', items };
  const bots = element('input', {
    type: 'number',
    name: 'bots',
    min: '0',
    required: true,
    value: String(state.bots ?? 0),
  });
  bots.onchange = () => bots.reportValidity() && request('bots', bots.valueAsNumber);
  return group('Match', [
    element(
      'div',
      { className: 'columns' },
      items.length > 1 && fieldControl(map, state.map, (name) => request('map', name)),
      element('label', { className: 'field' }, element('span', {}, 'Bots'), bots),
    ),
    button('Restart the match', () => request('restart')),
  ]);
}

/**
 * @param {Record<string, any>} info
 * @param {RoomState} state
 * @param {Request} request
 */
function optionControls(info, state, request) {
  /** @type {import('./fields.js').Field[]} */
  const fields = info.options ?? [];
  if (!fields.length) return null;
  // A box that is absent from the room's options is unticked, whatever its default.
  const values = Object.fromEntries(
    fields.map((field) => [field.name, validValue(field, state.options?.[field.name] ?? false)]),
  );
  const apply = button('Apply and restart', () => request('options', values), {
    className: 'primary',
    disabled: true,
  });
  const controls = boundControls(fields, values, () => (apply.disabled = false));
  const section = group('Options', [...controls, isHost(state) && apply]);
  if (section) section.disabled = !isHost(state);
  return section;
}
