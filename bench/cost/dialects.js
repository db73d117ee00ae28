// How a scripted player talks to each server. While it plays, none of them decodes a frame.
//
//   createRoom()              gives whatever `join` needs
//   join(room, seat, player)  gives the open socket; calls player.onFrame() for each frame
//   key(player, name, down)   gives the message to send
//   replay(messages)          decodes one player's messages, and yields {tanks: [[id, x, y]], shots} for each

import { once } from 'node:events';
import { pack, unpack } from '@colyseus/msgpackr';
import { Protocol, SchemaSerializer } from '@colyseus/sdk';
import WebSocket from 'ws';
import { FrameReader } from '../../vimp_host/web/wire/frames.js';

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

function vimpKey(player, name, down) {
  const view = down ? `:${Math.max(0, player.frameSeq - VIEW_DELAY)}` : '';
  return `[5,"${player.sent}:${down ? 'down' : 'up'}:${name}${view}",${Math.round(performance.now())}]`;
}

const vimp = (url, protocols) => ({
  createRoom: () => post(`${url}api/rooms`, { game: 'tanks' }),

  async join(room, seat, player) {
    const { token } = await post(`${url}api/guest`);
    const answers = {
      0: () => [0, { extended: true }],
      1: () => [1, { name: `Player${seat}`, model: 'm1', token }],
      2: () => [2],
      3: () => [3],
      4: () => [4],
      10: (id) => [8, id],
      19: () => [7, ['teamChange', `team${1 + (seat % 2)}`]],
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

  *replay(messages) {
    const reader = new FrameReader(JSON.parse(messages[0].data)[1].snapshot);
    for (const { data, isBinary } of messages) {
      const { tank = {}, shot = [] } = isBinary ? reader.read(new Uint8Array(data).buffer).snapshot : {};
      const tanks = Object.entries(tank).flatMap(([id, row]) => (row ? [[id, row[0], row[1]]] : []));
      yield { tanks, shots: shot.length };
    }
  },
});

const colyseus = (url) => ({
  createRoom: () => post(`${url}matchmake/create/tanks`),

  async join(room, seat, player) {
    // Creating a room reserves its first seat.
    const { processId, roomId, sessionId } = seat ? await post(`${url}matchmake/joinById/${room.roomId}`) : room;
    return open(`${url}${processId}/${roomId}?sessionId=${sessionId}`, [], player, (socket, data) => {
      if (data[0] === Protocol.ROOM_STATE_PATCH) player.onFrame();
      else if (data[0] === Protocol.JOIN_ROOM) socket.send(Buffer.of(Protocol.JOIN_ROOM));
    });
  },

  key: (_, name, down) => Buffer.concat([Buffer.of(Protocol.ROOM_DATA), pack('key'), pack({ name, down })]),

  *replay(messages) {
    const serializer = new SchemaSerializer();
    for (const { data } of messages) {
      const at = { offset: 1 };
      let [tanks, shots] = [[], 0];
      if (data[0] === Protocol.JOIN_ROOM) {
        // The schema follows two short strings: a token and the serializer's name.
        for (let skipped = 0; skipped < 2; skipped++) at.offset += 1 + data[at.offset];
        serializer.handshake(data, at);
      } else if (data[0] === Protocol.ROOM_STATE) {
        serializer.setState(data, at);
      } else if (data[0] === Protocol.ROOM_STATE_PATCH) {
        serializer.patch(data, at);
        tanks = [...serializer.getState().tanks.entries()].map(([id, { x, y }]) => [id, x, y]);
      } else if (data[0] === Protocol.ROOM_DATA) {
        shots = unpack(data.subarray(1 + pack('shots').length)).length;
      }
      yield { tanks, shots };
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
  compact: (url) => vimp(url, ['vimp.compact']),
  format5: (url) => vimp(url, []),
  colyseus,
  floor,
};
