/** The page at /play: joins the page to a socket. */

import { keepSeat, seatAsLuggage, takeKeptSeat } from './kept-seat.js';
import { identity, identityToken, loginAddress } from './lobby/identity.js';
import { openPage } from './page.js';
import { socketAddress } from './sdk/address.js';
import { Connection, LINK_LOST } from './sdk/connection.js';
import { asThisPlayer, OWN_SITE, ownSiteIsUp, siteOf } from './sites.js';
import { ClientPort, CloseCode, ServerPort } from './wire/codes.js';

const RESTART_POLL = 300;
const RESTART_PATIENCE = 60000;
/** @type {Set<number>} */
const NO_RETURN = new Set([CloseCode.BANNED, CloseCode.ROOM_CLOSED, CloseCode.NO_SUCH_ROOM, CloseCode.INVALID_ORIGIN]);
const LOBBY = { label: 'Back to the lobby', url: './' };

const socketUrl = socketAddress(new URL('.', location.href), new URLSearchParams(location.search).get('room'));

/** @type {Connection | undefined} */
let connection;
/** @type {string | undefined} The site that a stopping host named, as it closed the room. */
let elsewhere;
let timedOutAtForm = false;
/** Whether the next page in this tab should carry on as this player. */
let mayReturn = true;
const page = openPage({ send, token: identityToken, hasNick: () => Boolean(name), rejoin: takeKeptSeat() });
page.notices.wait('Connecting…');

// A reload cannot be told from closing the tab, so both have the seat held.
addEventListener('pagehide', () => {
  noteSeat();
  mayReturn = false;
  connection?.suspend();
});
// By `pagehide`, Firefox has closed the socket with a code that gives up the seat.
addEventListener('beforeunload', () => page.seat && connection?.standBy());
// The back button can revive this page, whose socket is closed.
addEventListener('pageshow', (event) => event.persisted && location.reload());
// A phone may discard a hidden tab without a word.
document.addEventListener('visibilitychange', () => (document.hidden ? noteSeat() : mayReturn && keepSeat()));
addEventListener('click', (event) => {
  if (!goesToLobby(event)) return;
  mayReturn = false;
  connection?.leave();
});

const { name, mustLogIn, refusal, loginUrl } = await identity();
if (mustLogIn) {
  const signIn = loginUrl ? [{ label: 'Sign in', url: loginAddress(loginUrl) }] : [];
  page.end(refusal ?? 'You need to sign in to play on this server.', [...signIn, LOBBY]);
} else {
  /** @type {import('./sdk/connection.js').Listener} */
  const listener = {
    receive,
    receiveFrame: (frame) => page.receiveFrame(frame),
    interrupted: () => page.interrupt('Reconnecting…'),
    seated,
    unsent: (lines) => page.visit?.hud.chat.showUnsent(lines),
    ended,
  };
  connection = new Connection(socketUrl, listener, Boolean(page.options.rejoin?.resumeKey));
  for (const line of page.options.rejoin?.unsent ?? []) connection.send(ClientPort.CHAT_DATA, line);
}

/** @param {number} port @param {any} payload @param {number} size */
function receive(port, payload, size) {
  page.receive(port, payload, size);
  if (port !== ServerPort.ROOM_DATA) return;
  if (payload.elsewhere) elsewhere = `${payload.elsewhere}/`;
  if (payload.hostLeft) void leaveDeadSite(false);
}

/** @param {boolean} moved */
function seated(moved) {
  const { rejoin } = page.options;
  if (moved || rejoin?.moved) page.bulletins.showMoved();
  delete rejoin?.moved;
  // A default room goes by another id on its new host. The invite link and a reload both follow the address.
  if (moved) history.replaceState(null, '', roomPath());
  void leaveDeadSite(moved);
}

/** If the page's own host has gone, so have its lobby, its files and its API. @param {boolean} moved */
async function leaveDeadSite(moved) {
  const site = await liveSite();
  const { seat } = page;
  if (site === OWN_SITE || !seat || !connection || !mayReturn || page.notices.hasEnded) return;
  mayReturn = false;
  connection.suspend();
  page.interrupt('Moving to another server…');
  const luggage = seatAsLuggage({ ...seat, resumeKey: connection.resumeKey, moved });
  location.replace(await asThisPlayer(site + roomPath(), luggage));
}

function noteSeat() {
  const { seat } = page;
  if (!mayReturn || !seat) return;
  const resumeKey = connection?.resumeKey ?? page.options.rejoin?.resumeKey;
  keepSeat({ ...seat, resumeKey, unsent: connection?.unsent ?? seat.unsent });
}

/** Whether it follows a link to the lobby, in this tab. @param {MouseEvent} event */
function goesToLobby({ target, defaultPrevented, ctrlKey, metaKey, shiftKey, altKey }) {
  const link = target instanceof Element ? target.closest('a') : null;
  const here = !(defaultPrevented || ctrlKey || metaKey || shiftKey || altKey || link?.target);
  return here && link?.pathname.endsWith('/');
}

/** @param {number} port @param {any} [payload] */
function send(port, payload) {
  if (timedOutAtForm && port === ClientPort.AUTH_RESPONSE) reloadAs({ values: { ...payload, token: undefined } });
  else connection?.send(port, payload);
}

/** @param {number} code @param {string} reason */
async function ended(code, reason) {
  if (code === CloseCode.RESTARTING) comeBack(reason);
  // Somebody who takes their time over the form need never know.
  else if (code === CloseCode.HANDSHAKE_TIMEOUT && page.visit?.isAtForm) timedOutAtForm = true;
  // The room moved while we were at its form.
  else if (code === CloseCode.STALE_HOST && page.visit?.isAtForm) location.replace(await link(await liveSite(), roomPath()));
  else {
    // After any other ending the seat has gone, and whether to take another is for the player to say.
    mayReturn &&= code === LINK_LOST;
    if (!mayReturn) keepSeat();
    page.end(reason, await waysBack(code));
  }
}

/** @param {import('./kept-seat.js').Seat} seat */
function reloadAs(seat) {
  page.options.rejoin = seat;
  location.reload();
}

/** @param {number} code */
async function waysBack(code) {
  const site = await liveSite();
  const lobby = { ...LOBBY, url: await link(site, '') };
  if (NO_RETURN.has(code) || page.visit?.isBarred) return [lobby];
  return [{ label: 'Join again', url: await link(site, roomPath()) }, lobby];
}

/** This site's page plays a room on any host, so another is used only if this one has gone. */
async function liveSite() {
  const other = elsewhere ?? siteOf(connection?.url ?? socketUrl);
  return other === OWN_SITE || (await ownSiteIsUp()) ? OWN_SITE : other;
}

/** @param {string} site @param {string} path */
async function link(site, path) {
  return site === OWN_SITE ? site + path : asThisPlayer(site + path);
}

function roomPath() {
  return `play${(connection?.url ?? socketUrl).search}`;
}

/** Reloads once the server answers, which also brings the game's new scripts and styles. @param {string} reason */
async function comeBack(reason) {
  page.interrupt(reason);
  const patience = performance.now() + RESTART_PATIENCE;
  do {
    await new Promise((resolve) => setTimeout(resolve, RESTART_POLL));
    if (performance.now() > patience) return page.end('The server did not come back.', await waysBack(CloseCode.RESTARTING));
  } while (!(await fetch(location.href, { cache: 'no-store' }).catch(() => null))?.ok);
  location.reload();
}
