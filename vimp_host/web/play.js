/** The page at /play: joins the page to a socket. */

import { Connection } from './connection.js';
import { identity, identityToken, loginAddress } from './lobby/identity.js';
import { openPage } from './page.js';
import { CloseCode } from './wire/codes.js';

const RESTART_POLL = 300;
const RESTART_PATIENCE = 60000;
/** @type {Set<number>} */
const NO_RETURN = new Set([CloseCode.BANNED, CloseCode.ROOM_CLOSED, CloseCode.NO_SUCH_ROOM, CloseCode.INVALID_ORIGIN]);
const LOBBY = { label: 'Back to the lobby', url: './' };

const socketUrl = new URL('game', location.href);
const room = new URLSearchParams(location.search).get('room');
socketUrl.protocol = socketUrl.protocol.replace('http', 'ws');
if (room) socketUrl.searchParams.set('room', room);

/** @type {import('./page.js').Seat | undefined} Carried over a dev reload in this tab's history entry. */
const rejoin = history.state?.rejoin;
history.replaceState(null, '');

/** @type {Connection | undefined} */
let connection;
const page = openPage({ send: (port, payload) => connection?.send(port, payload), token: identityToken, rejoin });
page.notices.wait('Connecting…');

const { mustLogIn, loginUrl } = await identity();
if (mustLogIn) {
  const signIn = loginUrl ? [{ label: 'Sign in', url: loginAddress(loginUrl) }] : [];
  page.end('You need to sign in to play on this server.', [...signIn, LOBBY]);
} else {
  connection = new Connection(socketUrl, {
    receive: (port, payload, size) => page.receive(port, payload, size),
    receiveFrame: (frame) => page.receiveFrame(frame),
    interrupted: () => page.interrupt('Reconnecting…'),
    ended: (code, reason) => (code === CloseCode.RESTARTING ? comeBack(reason) : page.end(reason, waysBack(code))),
  });
}

addEventListener('pagehide', () => connection?.leave());
// The back button can revive this page, whose seat is gone.
addEventListener('pageshow', (event) => event.persisted && location.reload());

/** @param {number} code */
function waysBack(code) {
  // The room may have moved to another host since this page was loaded.
  const { protocol, host, pathname, search } = connection?.url ?? socketUrl;
  const url = `${protocol.replace('ws', 'http')}//${host}${pathname.replace(/game$/, 'play')}${search}`;
  return NO_RETURN.has(code) ? [LOBBY] : [{ label: 'Join again', url }, LOBBY];
}

/** Reloads once the server answers, which also brings the game's new scripts and styles. @param {string} reason */
async function comeBack(reason) {
  page.interrupt(reason);
  const patience = performance.now() + RESTART_PATIENCE;
  do {
    await new Promise((resolve) => setTimeout(resolve, RESTART_POLL));
    if (performance.now() > patience) return page.end('The server did not come back.', waysBack(CloseCode.RESTARTING));
  } while (!(await fetch(location.href, { cache: 'no-store' }).catch(() => null))?.ok);
  history.replaceState({ rejoin: page.seat }, '');
  location.reload();
}
