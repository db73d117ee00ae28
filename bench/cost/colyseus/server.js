// Serves one scene with Colyseus. Usage: node server.js SCENE_FILE
//
// Every choice that is open goes Colyseus's way. Its rooms have no chat, scores, rounds, journal or lag
// compensation, and send nothing for prediction. They copy their state once a patch, and not once a step.

import { readFileSync } from 'node:fs';
import { Room, Server } from '@colyseus/core';
import { Encoder } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';

const scene = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const MOST_CATCH_UP = 0.25;
let ticks = 0;

class SteppedRoom extends Room {
  maxClients = scene.players;
  patchRate = 1000 / scene.frameRate;
  dt = 1 / scene.stepRate;

  startStepping() {
    let owed = 0;
    this.setTimestep((elapsed) => {
      for (owed = Math.min(owed + elapsed / 1000, MOST_CATCH_UP); owed >= this.dt; owed -= this.dt) {
        ticks++;
        this.step();
      }
    }, 1000 * this.dt);
  }
}

Encoder.BUFFER_SIZE = scene.bufferBytes;
const { defineRoom } = await import(`./${scene.game}.js`);
const transport = new WebSocketTransport();
const server = new Server({
  transport,
  greet: false,
  express: (app) => app.get('/metrics', (_, response) => response.send(`colyseus_ticks_total ${ticks}\n`)),
});
server.define(scene.game, defineRoom(SteppedRoom, scene));
await server.listen(0, '127.0.0.1');
console.log(`http://127.0.0.1:${transport.server.address().port}/`);
