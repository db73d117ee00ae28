// The tanks scene as a Colyseus room with Rapier. Usage: node colyseus.js SCENE_FILE
//
// Every choice that is open goes Colyseus's way: one solver pass as in our Box2D step, state copied once a
// patch and only for bodies that are awake, and a patch's shots in one message. It has no chat, scores,
// rounds, journal or lag compensation, and sends nothing for prediction.

import { readFileSync } from 'node:fs';
import { Room, Server } from '@colyseus/core';
import { Encoder, schema } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import RAPIER from '@dimforge/rapier2d-compat';

const scene = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const { drive, gun } = scene;
const DT = 1 / scene.stepRate;
const MOST_CATCH_UP = 0.25;
const KEYS = ['forward', 'back', 'left', 'right', 'gunLeft', 'gunRight', 'fire'];

const pose = { x: 'float32', y: 'float32', angle: 'float32' };
const Tank = schema({ ...pose, turret: 'float32', health: 'uint8', team: 'uint8' }, 'Tank');
const Crate = schema(pose, 'Crate');
const State = schema({ tanks: { map: Tank }, crates: [Crate] }, 'State');

let ticks = 0;

class Tanks extends Room {
  maxClients = scene.players;
  patchRate = 1000 / scene.frameRate;
  state = new State();
  players = new Map();
  crates = [];
  shots = [];
  time = 0;

  onCreate() {
    this.world = new RAPIER.World({ x: 0, y: 0 });
    Object.assign(this.world, { timestep: DT, numSolverIterations: 1, lengthUnit: scene.unitsPerMeter });
    for (const { x, y, width, height } of scene.walls) {
      const shape = RAPIER.ColliderDesc.cuboid(width / 2, height / 2).setFriction(scene.wallFriction);
      this.world.createCollider(shape.setTranslation(x + width / 2, y + height / 2));
    }
    for (const spec of scene.crates) {
      const crate = { body: this.addBody(spec), row: new Crate(spec) };
      this.crates.push(crate);
      this.state.crates.push(crate.row);
    }

    this.onMessage('key', (client, { name, down }) => {
      if (KEYS.includes(name)) this.players.get(client.sessionId).keys[name] = down ? 1 : 0;
    });
    let owed = 0;
    this.setSimulationInterval((elapsed) => {
      for (owed = Math.min(owed + elapsed / 1000, MOST_CATCH_UP); owed >= DT; owed -= DT) this.step();
    }, 1000 * DT);
  }

  onJoin(client) {
    const seat = this.players.size;
    const team = seat % scene.spawns.length;
    const spawn = scene.spawns[team][Math.floor(seat / scene.spawns.length)];
    const row = new Tank({ ...spawn, turret: 0, health: 100, team });
    const body = this.addBody({ ...scene.tank, ...spawn });
    const keys = Object.fromEntries(KEYS.map((name) => [name, 0]));
    const player = { seat, row, body, keys, throttle: 0, turret: 0, loadedAt: 0 };
    body.userData = player;
    this.players.set(client.sessionId, player);
    this.state.tanks.set(client.sessionId, row);
  }

  onLeave(client) {
    this.world.removeRigidBody(this.players.get(client.sessionId).body);
    this.players.delete(client.sessionId);
    this.state.tanks.delete(client.sessionId);
  }

  onDispose() {
    this.world.free();
  }

  onBeforePatch() {
    for (const { body, row, turret } of this.players.values()) {
      copyPose(body, row);
      row.turret = turret;
    }
    for (const { body, row } of this.crates) if (!body.isSleeping()) copyPose(body, row);
    if (this.shots.length) {
      this.broadcast('shots', this.shots);
      this.shots = [];
    }
  }

  addBody({ x, y, angle, width, height, density, friction, damping, spinDamping }) {
    const motion = RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y).setRotation(angle);
    const body = this.world.createRigidBody(motion.setLinearDamping(damping).setAngularDamping(spinDamping));
    const shape = RAPIER.ColliderDesc.cuboid(width / 2, height / 2);
    this.world.createCollider(shape.setDensity(density).setFriction(friction), body);
    return body;
  }

  step() {
    ticks++;
    this.time += DT;
    for (const player of this.players.values()) {
      move(player);
      if (player.keys.fire && this.time >= player.loadedAt) this.shoot(player);
    }
    this.world.step();
  }

  shoot(player) {
    player.loadedAt = this.time + gun.reload / 1000;
    const angle = player.body.rotation() + player.turret;
    const from = player.body.translation();
    const ray = new RAPIER.Ray(from, { x: Math.cos(angle), y: Math.sin(angle) });
    const hit = this.world.castRay(ray, gun.range, true, undefined, undefined, undefined, player.body);
    const to = ray.pointAt(hit ? hit.timeOfImpact : gun.range);
    const target = hit?.collider.parent();
    target?.applyImpulse({ x: ray.dir.x * gun.impulse, y: ray.dir.y * gun.impulse }, true);
    const victim = target?.userData?.row;
    if (victim && victim.team !== player.row.team) victim.health = Math.max(0, victim.health - gun.damage);
    // Whole hundredths, because MessagePack would spend nine bytes on each fraction.
    const line = [from.x, from.y, to.x, to.y].map((value) => Math.round(value * 100));
    this.shots.push([...line, player.seat, victim ? 1 : 0]);
  }
}

/** The control law of plugins/tanks/entities.py. */
function move(player) {
  const { body, keys } = player;
  const angle = body.rotation();
  const velocity = body.linvel();
  const spin = body.angvel();
  player.throttle += (keys.forward - drive.reverse * keys.back - player.throttle) * drive.pickup * DT;
  const speed = player.throttle * drive.topSpeed;
  velocity.x += (Math.cos(angle) * speed - velocity.x) * drive.grip * DT;
  velocity.y += (Math.sin(angle) * speed - velocity.y) * drive.grip * DT;
  body.setLinvel(velocity, true);
  body.setAngvel(spin + ((keys.right - keys.left) * drive.turnSpeed - spin) * drive.steering * DT, true);
  if (keys.gunLeft !== keys.gunRight) {
    const turret = player.turret + (keys.gunRight - keys.gunLeft) * drive.turretSpeed * DT;
    player.turret = turret - 2 * Math.PI * Math.round(turret / (2 * Math.PI));
  }
}

function copyPose(body, row) {
  const { x, y } = body.translation();
  row.x = x;
  row.y = y;
  row.angle = body.rotation();
}

await RAPIER.init();
Encoder.BUFFER_SIZE = 16 * 1024;
const transport = new WebSocketTransport();
const server = new Server({
  transport,
  greet: false,
  express: (app) => app.get('/metrics', (_, response) => response.send(`colyseus_ticks_total ${ticks}\n`)),
});
server.define('tanks', Tanks);
await server.listen(0, '127.0.0.1');
console.log(`http://127.0.0.1:${transport.server.address().port}/`);
