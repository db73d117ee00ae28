// The tanks scene with Rapier. It has one solver pass, as our Box2D step does. Only bodies that are awake are
// copied, and a patch's shots go in one message.

import { schema, t } from '@colyseus/schema';
import RAPIER from '@dimforge/rapier2d-compat';

const KEYS = ['forward', 'back', 'left', 'right', 'gunLeft', 'gunRight', 'fire'];

const pose = () => ({ x: t.float32(), y: t.float32(), angle: t.float32() });
const Tank = schema({ ...pose(), turret: t.float32(), health: t.uint8(), team: t.uint8() }, 'Tank');
const Crate = schema(pose(), 'Crate');
const State = schema({ tanks: t.map(Tank), crates: t.array(Crate) }, 'State');

await RAPIER.init();

export const defineRoom = (SteppedRoom, { drive, gun, ...scene }) =>
  class Tanks extends SteppedRoom {
    state = new State();
    players = new Map();
    crates = [];
    shots = [];
    time = 0;

    onCreate() {
      this.world = new RAPIER.World({ x: 0, y: 0 });
      Object.assign(this.world, { timestep: this.dt, numSolverIterations: 1, lengthUnit: scene.unitsPerMeter });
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
      this.startStepping();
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
      this.time += this.dt;
      for (const player of this.players.values()) {
        move(player, drive, this.dt);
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
  };

/** The control law of plugins/tanks/entities.py. */
function move(player, drive, dt) {
  const { body, keys } = player;
  const angle = body.rotation();
  const velocity = body.linvel();
  const spin = body.angvel();
  player.throttle += (keys.forward - drive.reverse * keys.back - player.throttle) * drive.pickup * dt;
  const speed = player.throttle * drive.topSpeed;
  velocity.x += (Math.cos(angle) * speed - velocity.x) * drive.grip * dt;
  velocity.y += (Math.sin(angle) * speed - velocity.y) * drive.grip * dt;
  body.setLinvel(velocity, true);
  body.setAngvel(spin + ((keys.right - keys.left) * drive.turnSpeed - spin) * drive.steering * dt, true);
  if (keys.gunLeft !== keys.gunRight) {
    const turret = player.turret + (keys.gunRight - keys.gunLeft) * drive.turretSpeed * dt;
    player.turret = turret - 2 * Math.PI * Math.round(turret / (2 * Math.PI));
  }
}

function copyPose(body, row) {
  const { x, y } = body.translation();
  row.x = x;
  row.y = y;
  row.angle = body.rotation();
}
