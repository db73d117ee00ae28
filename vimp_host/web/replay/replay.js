/** The game page, fed by a replay, with a bar to steer it. */

import { openPage } from '../page.js';
import { ClientPort, ServerPort } from '../wire/codes.js';
import { ReplayBar } from './bar.js';

const socket = new WebSocket(new URL('watch', location.href.replace(/^http/, 'ws')));
const page = openPage({ send: () => {}, replay: true });
const bar = new ReplayBar((request) => socket.send(JSON.stringify([ClientPort.ROOM_REQUEST, request])));
// The game's own drawing code must be there before the first events are.
let loaded = Promise.resolve();
let hasEnded = false;

document.body.append(bar.root);
socket.binaryType = 'arraybuffer';
socket.addEventListener('message', ({ data }) => {
  loaded = loaded.then(() => receive(data));
});
socket.addEventListener('close', () => {
  bar.root.remove();
  page.end('The replay has been stopped.', [{ label: 'Try again', url: location.href }]);
});

/** @param {string | ArrayBuffer} data */
async function receive(data) {
  if (typeof data !== 'string') return page.receiveFrame(data);
  const [port, payload] = JSON.parse(data);
  if (port === ServerPort.MISC) return steer(payload);
  page.receive(port, payload, data.length);
  if (port === ServerPort.CONFIG_DATA) await page.visit?.filesLoaded;
}

/** @param {{replay?: import('./bar.js').Status, chat?: any[], cut?: boolean}} news */
function steer({ replay, chat, cut }) {
  const hud = page.visit?.hud;
  if (replay) bar.show(replay);
  if (!hud) return;
  if (cut) {
    for (const line of [hud.informer, hud.toast]) line.hide();
    // Bare keys hide their cells.
    page.receive(ServerPort.PANEL_DATA, Object.keys(hud.config.modules.panel.keys ?? {}));
  }
  if (chat) {
    hud.chat.lines.replaceChildren();
    for (const line of chat) hud.chat.receive(line);
  }
  if (replay && replay.ended !== hasEnded) {
    hasEnded = replay.ended;
    // A match that was left unfinished has only its scores to show.
    if (hud.results.exist) hud.results.toggle(hasEnded || hud.results.matchIsOver);
    hud.stat.toggle(hasEnded && !hud.results.exist);
  }
}
