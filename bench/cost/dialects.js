// How a scripted player talks to each server. While it plays, none of them decodes a frame.
//
//   createRoom()              gives whatever `join` needs
//   join(room, seat, player)  gives the open socket; calls player.onFrame() for each frame
//   key(player, name, down)   gives the message to send
//   aim(player, x, y)         the same, for the pointer
//   replay(messages)          decodes one player's messages, and yields {actors: [[id, x, y]], shots, pellets} for each

import { once } from 'node:events';
import { decode } from '@colyseus/schema';
import { Protocol, SchemaSerializer } from '@colyseus/sdk';
import { pack, unpack } from 'msgpackr';
import WebSocket from 'ws';
import { SYNC_FORMAT_VERSION } from '../../vimp_host/web/wire/codes.js';
import { FrameReader } from '../../vimp_host/web/wire/frames.js';
import { SyncReader } from '../../vimp_host/web/wire/sync.js';

// A browser draws about this many frames behind the newest, and says so for lag compensation.
const VIEW_DELAY = 3;

async function post(url, body = {}) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return response.json();
}

async function open(url, protocols, player, receive) {
  const socket = new WebSocket(url.replace('http', 'ws'), protocols, { perMessageDeflate: false });
  socket.on('upgrade', (response) => (player.tcp = response.socket));
  socket.on('message', (data, isBinary) => {
    player.tape?.push({ data, isBinary });
    receive(socket, data, isBinary);
  });
  await once(socket, 'open');
  return socket;
}

const HOVERING = 4;
const drawnFrame = (player) => Math.max(0, player.frameSeq - VIEW_DELAY);
const vimpInput = (player, text) => `[5,"${player.sent}:${text}",${Math.round(performance.now())}]`;
const vimpKey = (player, name, down) => vimpInput(player, down ? `down:${name}:${drawnFrame(player)}` : `up:${name}`);

function* replaySync(schema, frames) {
  const reader = new SyncReader(schema);
  let pellets = 0;
  for (const frame of frames) {
    const changes = frame ? reader.read(frame).changes : [];
    const of = (...keys) => changes.filter(({ key }) => keys.includes(key));
    for (const { type } of of('pellet')) pellets += { add: 1, enter: 1, remove: -1, leave: -1 }[type] ?? 0;
    yield { actors: of('tank', 'cell').map(({ id, values: [x, y] }) => [id, x, y]), shots: of('shot').length, pellets };
  }
}

function* replayOlder(schema, frames) {
  const reader = new FrameReader(schema);
  for (const frame of frames) {
    const { tank = {}, shot = [] } = frame ? reader.read(frame).snapshot : {};
    yield { actors: Object.entries(tank).flatMap(([id, row]) => (row ? [[id, row[0], row[1]]] : [])), shots: shot.length };
  }
}

const vimp = (url, game, protocols) => ({
  createRoom: () => post(`${url}api/rooms`, { game }),

  async join(room, seat, player) {
    const { token } = await post(`${url}api/guest`);
    const answers = {
      0: () => [0, { extended: true }],
      1: () => [1, { name: `Player${seat}`, ...(game === 'tanks' && { model: 'm1' }), token }],
      2: () => [2],
      3: () => [3],
      4: () => [4],
      10: (id) => [8, id, Math.round(performance.now())],
      ...(game === 'tanks' && { 19: () => [7, ['teamChange', `team${1 + (seat % 2)}`]] }),
    };
    return open(`${url}game?room=${room.id}`, protocols, player, (socket, data, isBinary) => {
      if (isBinary) {
        player.frameSeq = data.readUInt32BE(2);
        return player.onFrame();
      }
      const [port, payload] = JSON.parse(data);
      if (answers[port]) socket.send(JSON.stringify(answers[port](payload)));
    });
  },

  key: vimpKey,
  aim: (player, x, y) => vimpInput(player, `aim:${x}:${y}:${HOVERING}:${drawnFrame(player)}`),

  replay(messages) {
    const frames = messages.map(({ data, isBinary }) => isBinary && new Uint8Array(data).buffer);
    const isSync = messages.some(({ data, isBinary }) => isBinary && data[1] === SYNC_FORMAT_VERSION);
    return (isSync ? replaySync : replayOlder)(JSON.parse(messages[0].data)[1].snapshot, frames);
  },
});

const colyseusMessage = (type, payload) => Buffer.concat([Buffer.of(Protocol.ROOM_DATA), pack(type), pack(payload)]);

const colyseus = (url, game) => ({
  createRoom: () => post(`${url}matchmake/create/${game}`),

  async join(room, seat, player) {
    // Creating a room reserves its first seat.
    const { processId, roomId, sessionId } = seat ? await post(`${url}matchmake/joinById/${room.roomId}`) : room;
    return open(`${url}${processId}/${roomId}?sessionId=${sessionId}`, [], player, (socket, data) => {
      if (data[0] === Protocol.ROOM_STATE_PATCH) player.onFrame();
      else if (data[0] === Protocol.JOIN_ROOM) socket.send(Buffer.of(Protocol.JOIN_ROOM));
    });
  },

  key: (_, name, down) => colyseusMessage('key', { name, down }),
  aim: (_, x, y) => colyseusMessage('aim', [x, y]),

  *replay(messages) {
    const serializer = new SchemaSerializer();
    let pellets = 0;
    for (const { data } of messages) {
      const at = { offset: 1 };
      let [actors, shots] = [[], 0];
      if (data[0] === Protocol.JOIN_ROOM) {
        // The schema follows two short strings: a token and the serializer's name.
        for (let skipped = 0; skipped < 2; skipped++) at.offset += 1 + data[at.offset];
        const length = decode.number(data, at);
        serializer.handshake(data.subarray(0, at.offset + length), at);
      } else if (data[0] === Protocol.ROOM_STATE) {
        serializer.setState(data, at);
      } else if (data[0] === Protocol.ROOM_STATE_PATCH) {
        serializer.patch(data, at);
        const state = serializer.getState();
        actors = [...(state.tanks ?? state.cells ?? [])].map(([id, { x, y }]) => [id, x, y]);
        pellets = state.pellets?.size;
      } else if (data[0] === Protocol.ROOM_DATA) {
        shots = unpack(data.subarray(1 + pack('shots').length)).length;
      }
      yield { actors, shots, pellets };
    }
  },
});

const floor = (url) => ({
  createRoom: (number) => number,
  join: (room, _, player) => open(`${url}${room}`, [], player, () => player.onFrame()),
  key: vimpKey,
  replay: () => [],
});

export const DIALECTS = {
  // Each version of vimp-host picks the one that its own page speaks.
  page: (url, game) => vimp(url, game, ['vimp.sync', 'vimp.compact']),
  format5: (url, game) => vimp(url, game, []),
  colyseus,
  floor,
};
