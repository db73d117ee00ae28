/** The game page, fed by a replay, with a bar to steer it. */

import { openPage } from '../page.js';
import { ClientPort, ServerPort } from '../wire/codes.js';
import { ReplayBar } from './bar.js';

const socket = new WebSocket(new URL('watch', location.href.replace(/^http/, 'ws')));
const page = openPage({ send: () => {}, replay: true });
const bar = new ReplayBar((request) => socket.send(JSON.stringify([ClientPort.ROOM_REQUEST, request])));
// The game's own drawing code must be there before the first events are.
let loaded = Promise.resolve();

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
  if (port === ServerPort.MISC) return bar.show(payload.replay);
  page.receive(port, payload, data.length);
  if (port === ServerPort.CONFIG_DATA) await page.visit?.filesLoaded;
}
