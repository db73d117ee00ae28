import { counted, find, keepInStep, setText, showRows, showTickTimes } from './views.js';

/**
 * @typedef {import('./views.js').Room} Room
 * @typedef {import('./views.js').Player} Player
 * @typedef {{kind: string, value: string, reason: string, expiresAt: number | null}} Ban
 * @typedef {{load: number, busy: string | null, databaseProblem: string | null, connections: number,
 *   otherHosts: string[], rooms: Room[], bans: Ban[], games: {id: string, version: string}[]}} State
 */

const TOKEN = 'vimp.adminToken';
const REFRESH_INTERVAL = 1000;
const OUTCOME_TIME = 8000;

const part = (/** @type {string} */ selector) => find(document, selector);
let outcomeTimer = 0;

/** @param {string} path @param {object} [body] With one, it is a POST. */
async function call(path, body) {
  const response = await fetch(`api/admin/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` },
    body: body && JSON.stringify(body),
  }).catch(() => Promise.reject(new Error('The server cannot be reached.')));
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (response.status === 401) signOut();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {string} path @param {object} body @param {string} success */
async function act(path, body, success) {
  const failure = await call(path, body).then(
    () => '',
    (error) => error.message,
  );
  setText(part('#outcome'), failure || success);
  part('#outcome').className = failure ? 'error' : '';
  clearTimeout(outcomeTimer);
  if (!failure) outcomeTimer = setTimeout(() => setText(part('#outcome'), ''), OUTCOME_TIME);
  await refresh();
  return !failure;
}

async function refresh() {
  if (!sessionStorage.getItem(TOKEN)) return;
  try {
    const state = await call('state');
    if (sessionStorage.getItem(TOKEN)) show(state);
  } catch (error) {
    setText(part('#trouble'), /** @type {Error} */ (error).message);
  }
}

/** @param {boolean} signedIn */
function showSignedIn(signedIn) {
  part('#sign-in').hidden = signedIn;
  for (const selector of ['main', '#sign-out', '#summary']) part(selector).hidden = !signedIn;
}

function signOut() {
  sessionStorage.removeItem(TOKEN);
  showSignedIn(false);
}

/** @param {State} state */
function show({ load, busy, databaseProblem, connections, otherHosts, rooms, bans, games }) {
  showSignedIn(true);
  const figures = [counted(rooms.length, 'room'), counted(connections, 'connection'), `${Math.round(load * 100)}% busy`];
  setText(part('#summary'), figures.join(' · '));
  const database = databaseProblem && `The database is unavailable: ${databaseProblem}`;
  setText(part('#trouble'), [busy, database].filter(Boolean).join(' '));

  const newLink = () => document.createElement('a');
  part('#hosts').hidden = !otherHosts.length;
  keepInStep(part('#hosts'), new Map(otherHosts.map((url) => [url, url])), newLink, (link, url) => {
    Object.assign(link, { className: 'button', href: `${url}/admin` });
    setText(link, `Another host: ${url}`);
  });

  const newCard = () => part('#room').content.firstElementChild.cloneNode(true);
  keepInStep(part('#rooms'), new Map(rooms.map((room) => [room.id, room])), newCard, showRoom);
  showRows(
    part('#bans'),
    bans.map(({ kind, value, reason, expiresAt }) => [
      `${kind} ${value}`,
      {
        cells: [value, reason, expiresAt ? `until ${new Date(expiresAt * 1000).toLocaleString()}` : 'for ever'],
        actions: { Lift: () => act('bans/remove', { kind, value }, `${value} is no longer banned.`) },
      },
    ]),
  );
  showRows(
    part('#games'),
    games.map(({ id, version }) => [
      id,
      { cells: [id, version], actions: { Reload: () => act(`games/${id}/reload`, {}, `${id} is reloaded.`) } },
    ]),
  );
}

/** @param {HTMLElement} card @param {Room} room */
function showRoom(card, room) {
  const crowd = room.asleep ? ['asleep'] : [counted(room.players.length, 'player'), counted(room.bots, 'bot')];
  const kind = room.id === room.game ? 'default room' : `${room.private ? 'private ' : ''}room ${room.id}`;
  setText(find(card, 'h2'), room.game);
  setText(find(card, 'header p'), [kind, room.map, ...crowd].join(' · '));
  find(card, 'a').href = `play?room=${encodeURIComponent(room.id)}`;
  find(card, 'header button').onclick = () => {
    if (confirm(`Close this room, with ${counted(room.players.length, 'player')} in it?`)) {
      act(`rooms/${room.id}/close`, {}, 'The room is closed.');
    }
  };
  showTickTimes(find(card, 'figure'), room);
  showRows(
    find(card, 'tbody'),
    room.players.map((player) => [String(player.seat), playerRow(`rooms/${room.id}/players/${player.seat}`, player)]),
  );
}

/** @param {string} path @param {Player} player */
function playerRow(path, { name, team, score, rtt, address, account, muted }) {
  const mute = () => act(`${path}/mute`, { muted: !muted }, `${name} is ${muted ? 'no longer ' : ''}muted.`);
  return {
    cells: [name, team, String(score), rtt === null ? '' : `${rtt} ms`, address ?? 'reconnecting', account ?? ''],
    actions: {
      [muted ? 'Unmute' : 'Mute']: mute,
      Kick: () => act(`${path}/kick`, {}, `${name} is kicked.`),
      Ban: () => askAboutBan(path, name),
    },
  };
}

/** @param {string} path @param {string} name */
function askAboutBan(path, name) {
  const dialog = part('#ban-dialog');
  const form = find(dialog, 'form');
  form.reset();
  setText(find(form, 'h2'), `Ban ${name}`);
  find(form, '[type=button]').onclick = () => dialog.close();
  form.onsubmit = () => {
    const { reason, seconds, address } = form.elements;
    const by = address.checked ? ['account', 'address'] : ['account'];
    act(`${path}/ban`, { reason: reason.value, seconds: Number(seconds.value) || null, by }, `${name} is banned.`);
  };
  dialog.showModal();
}

/** @param {string} selector @param {(values: Record<string, any>) => Promise<boolean>} submit */
function onSubmit(selector, submit) {
  const form = part(selector);
  form.onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (await submit(Object.fromEntries(new FormData(form)))) form.reset();
  };
}

onSubmit('#announce', (values) => act('announce', values, 'Announced.'));
onSubmit('#new-ban', (values) => act('bans', values, `${values.value} is banned.`));
onSubmit('#sign-in', async ({ token }) => {
  sessionStorage.setItem(TOKEN, token);
  await refresh();
  return true;
});
part('#sign-out').onclick = signOut;

if (!sessionStorage.getItem(TOKEN)) signOut();
setInterval(() => document.hidden || refresh(), REFRESH_INTERVAL);
refresh();
