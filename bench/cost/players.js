// The scripted players. Usage: node players.js DIALECT URL GAME ROOMS PLAYERS
//
// Prints a line once everybody gets frames. The first line on stdin starts the measurement and the second
// ends it, after which the figures are printed as JSON.

import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { DIALECTS } from './dialects.js';

const [dialectName, url, game, roomCount, playerCount] = process.argv.slice(2);
const dialect = DIALECTS[dialectName](url, game);
const KEY_INTERVAL = 100;
const FRAME_INTERVAL = 1000 / 30;
const JOIN_PATIENCE = 60_000;

let gaps = [];

function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Ten key events a second, of which one is a shot. Reversing now and then gets a tank off a wall. */
function* drive(player, random) {
  for (let gear = 'forward'; ; ) {
    const turn = random() < 0.5 ? 'left' : 'right';
    const gun = random() < 0.5 ? 'gunLeft' : 'gunRight';
    const shoot = [[gear, true], [turn, true], ['fire', true], ['fire', false], [turn, false]];
    const swivel = [[gun, true], [turn, true], [gun, false], [turn, false], [gear, false]];
    for (const [name, down] of [...shoot, ...swivel]) yield dialect.key(player, name, down);
    gear = gear === 'forward' && random() < 0.4 ? 'back' : 'forward';
  }
}

/** Ten aims a second. The pointer swings about far from the cell, so that the players stay spread over the map. */
function* steer(player, random) {
  for (let heading = 2 * Math.PI * random(); ; heading += random() - 0.5) {
    yield dialect.aim(player, Math.round(1e6 * Math.cos(heading)), Math.round(1e6 * Math.sin(heading)));
  }
}

class Player {
  frames = 0;
  frameSeq = 0;
  frameAt = 0;
  sent = 0;
  /** One player a room keeps every message, to be decoded when the measurement is over. */
  tape = null;

  onFrame() {
    const now = performance.now();
    if (this.frames++) gaps.push(now - this.frameAt);
    this.frameAt = now;
  }

  play(seed) {
    const random = seededRandom(seed);
    const messages = (game === 'tanks' ? drive : steer)(this, random);
    let due = performance.now() + random() * 10 * KEY_INTERVAL;
    const next = () => {
      this.sent++;
      this.socket.send(messages.next().value);
      setTimeout(next, Math.max(1, (due += KEY_INTERVAL) - performance.now()));
    };
    setTimeout(next, due - performance.now());
  }

  counts() {
    return { frames: this.frames, bytes: this.tcp.bytesRead, sent: this.sent, taped: this.tape?.length };
  }
}

async function fillRoom(number) {
  // Rooms open at odd moments, as they do in real life, so their frames do not fall together.
  await sleep(seededRandom(number)() * FRAME_INTERVAL);
  const room = await dialect.createRoom(number);
  const players = Array.from({ length: Number(playerCount) }, () => new Player());
  players[0].tape = [];
  for (const [seat, player] of players.entries()) {
    player.socket = await dialect.join(room, seat, player);
    player.socket.on('close', (code) => fail(`The server closed a socket with code ${code}.`));
  }
  return players;
}

/** How far each actor went between two places on a tape, and up to the second; the shots; and the pellets in view. */
function review(tape, from, to) {
  const driven = new Map();
  let [index, fired, seen] = [0, 0, 0];
  for (const { actors, shots, pellets = 0 } of dialect.replay(tape.slice(0, to))) {
    const counts = index++ >= from;
    if (counts) [fired, seen] = [fired + shots, seen + pellets / (to - from)];
    for (const [id, x, y] of actors) {
      const last = driven.get(id) ?? { x, y, distance: 0, ever: 0 };
      const step = Math.hypot(x - last.x, y - last.y);
      driven.set(id, { x, y, distance: last.distance + (counts ? step : 0), ever: last.ever + step });
    }
  }
  return { actors: [...driven.values()], shots: fired, pellets: seen };
}

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

const input = createInterface(process.stdin).on('close', () => process.exit());
const orders = input[Symbol.asyncIterator]();
const impatience = setTimeout(fail, JOIN_PATIENCE, 'Some players never got a frame.');
const players = [];
for (let number = 0; number < Number(roomCount); number++) players.push(...(await fillRoom(number)));
players.forEach((player, seed) => player.play(seed));
while (players.some((player) => !player.frames)) await sleep(20);
clearTimeout(impatience);
console.log('playing');

await orders.next();
gaps = [];
const [before, startedAt, cpuBefore] = [players.map((each) => each.counts()), performance.now(), process.cpuUsage()];
await orders.next();
const [after, endedAt, cpu] = [players.map((each) => each.counts()), performance.now(), process.cpuUsage(cpuBefore)];

const seconds = (endedAt - startedAt) / 1000;
const rates = (name) => players.map((_, index) => (after[index][name] - before[index][name]) / seconds);
const sortedGaps = Float64Array.from(gaps).sort();
const reviews = players.flatMap(({ tape }, index) => (tape ? [review(tape, before[index].taped, after[index].taped)] : []));
console.log(
  JSON.stringify({
    frameRates: rates('frames'),
    byteRates: rates('bytes'),
    keyRates: rates('sent'),
    gap: sortedGaps[Math.floor(sortedGaps.length * 0.99)] ?? seconds * 1000,
    speeds: reviews.flatMap(({ actors }) => actors.map(({ distance }) => distance / seconds)),
    pellets: reviews[0]?.pellets,
    journeys: reviews.flatMap(({ actors }) => actors.map(({ ever }) => ever)),
    shotRate: reviews.reduce((sum, { shots }) => sum + shots, 0) / seconds / players.length,
    cpu: (cpu.user + cpu.system) / 1e4 / seconds,
  }),
);
