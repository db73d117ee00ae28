// The rules of plugins/cells. Each client has a `StateView`, kept by a grid: it changes only when a camera or an
// entity crosses into another square.

import { StateView, schema, t } from '@colyseus/schema';

const SQUARE = 200;
const STEPS_A_BEAT = 12;
const PELLET_RADIUS = 7;
const THORN_RADIUS = 52;

const place = () => ({ x: t.float32(), y: t.float32() });
const Pellet = schema({ ...place(), tint: t.uint32() }, 'Pellet');
const Thorn = schema(place(), 'Thorn');
const Cell = schema({ ...place(), angle: t.float32(), radius: t.float32() }, 'Cell');
const State = schema({ pellets: t.map(Pellet).view(), thorns: t.map(Thorn).view(), cells: t.map(Cell).view() }, 'State');

export const defineRoom = (SteppedRoom, { edge, pellets, mass: MASS, radius: RADIUS, speed, tints, view }) =>
  class Cells extends SteppedRoom {
    state = new State();
    players = new Map();
    side = Math.ceil(edge / SQUARE);
    squares = Array.from({ length: this.side ** 2 }, () => ({ pellets: new Set(), thorns: new Set(), cells: new Set(), views: new Set() }));
    missing = pellets;
    steps = 0;
    nextId = 0;

    onCreate() {
      for (let count = 0; count < pellets / 75; count++) this.add('thorns', this.randomPlace(200), Thorn);
      this.sow(pellets);
      this.onMessage('aim', (client, [x, y]) => Object.assign(this.players.get(client.sessionId), { aimX: x, aimY: y }));
      this.startStepping();
    }

    onJoin(client) {
      const player = { view: (client.view = new StateView()), area: [0, 0, -1, -1], aimX: 0, aimY: 0, cell: null, diedAt: 0 };
      this.players.set(client.sessionId, player);
      this.spawn(player);
    }

    onLeave(client) {
      const player = this.players.get(client.sessionId);
      this.look(player, [0, 0, -1, -1]);
      if (player.cell) this.remove('cells', player.cell);
      this.players.delete(client.sessionId);
    }

    onBeforePatch() {
      for (const player of this.players.values()) {
        const { cell } = player;
        if (!cell) continue;
        const { x, y, angle, radius, row } = cell;
        row.x = x;
        row.y = y;
        row.angle = angle;
        row.radius = radius;
        const zoom = (RADIUS / radius) ** 0.3;
        this.look(player, this.areaAround(x, y, view.width / 2 / zoom, view.height / 2 / zoom));
      }
    }

    step() {
      for (const player of this.players.values()) if (player.cell) this.move(player);
      if (++this.steps % STEPS_A_BEAT) return;
      this.sow(30);
      for (const player of this.players.values()) {
        if (player.cell) this.feed(player.cell);
        else if ((this.steps - player.diedAt) * this.dt >= 2) this.spawn(player);
      }
    }

    move({ cell, aimX, aimY }) {
      if (Math.hypot(aimX - cell.x, aimY - cell.y) > 12) cell.angle = Math.atan2(aimY - cell.y, aimX - cell.x);
      const step = speed * (RADIUS / cell.radius) ** 0.2 * this.dt;
      const [x, y] = [cell.x + Math.cos(cell.angle) * step, cell.y + Math.sin(cell.angle) * step];
      if (x > 74 && x < edge - 74) cell.x = x;
      if (y > 74 && y < edge - 74) cell.y = y;
      const [from, to] = [cell.square, this.squareAt(cell)];
      if (from === to) return;
      from.cells.delete(cell);
      (cell.square = to).cells.add(cell);
      for (const each of from.views) if (!to.views.has(each)) each.remove(cell.row);
      for (const each of to.views) if (!from.views.has(each)) each.add(cell.row);
    }

    feed(me) {
      const away = (other) => Math.hypot(other.x - me.x, other.y - me.y);
      const [left, top, right, bottom] = this.areaAround(me.x, me.y, me.radius + THORN_RADIUS, me.radius + THORN_RADIUS);
      let isTorn = false;
      for (let row = top; row <= bottom; row++) {
        for (let column = left; column <= right; column++) {
          const square = this.squares[row * this.side + column];
          for (const pellet of square.pellets) {
            if (away(pellet) > me.radius + PELLET_RADIUS) continue;
            this.remove('pellets', pellet);
            me.mass++;
            this.missing++;
          }
          for (const other of square.cells) {
            if (me.mass <= 1.2 * other.mass || away(other) >= me.radius - other.radius / 3) continue;
            me.mass += 0.8 * other.mass;
            this.remove('cells', other);
            Object.assign(other.player, { cell: null, diedAt: this.steps });
          }
          for (const thorn of square.thorns) isTorn ||= me.radius > 66 && away(thorn) <= me.radius + THORN_RADIUS;
        }
      }
      me.mass = Math.max(MASS, me.mass * (1 - 0.03 * isTorn - Math.min(0.01, me.mass / 2_000_000)));
      me.radius = RADIUS * Math.sqrt(me.mass / MASS);
    }

    spawn(player) {
      player.cell = this.add('cells', { ...this.randomPlace(100), angle: 0, radius: RADIUS }, Cell);
      Object.assign(player.cell, { mass: MASS, player });
    }

    sow(most) {
      for (let left = Math.min(most, this.missing); left > 0; left--, this.missing--) {
        this.add('pellets', { ...this.randomPlace(50), tint: tints[this.nextId % tints.length] }, Pellet);
      }
    }

    add(kind, fields, Row) {
      // Short keys, since Colyseus sends one with each entity that comes into view.
      const thing = { ...fields, id: (this.nextId++).toString(36), row: new Row(fields), square: this.squareAt(fields) };
      this.state[kind].set(thing.id, thing.row);
      thing.square[kind].add(thing);
      for (const each of thing.square.views) each.add(thing.row);
      return thing;
    }

    remove(kind, thing) {
      thing.square[kind].delete(thing);
      this.state[kind].delete(thing.id);
    }

    /** Makes a player's view that of another range of squares. */
    look(player, area) {
      const { area: old, view: own } = player;
      if (area.every((side, index) => side === old[index])) return;
      for (const square of this.squaresIn(old, area)) {
        square.views.delete(own);
        for (const things of [square.pellets, square.thorns, square.cells]) for (const { row } of things) own.remove(row);
      }
      for (const square of this.squaresIn(area, old)) {
        square.views.add(own);
        for (const things of [square.pellets, square.thorns, square.cells]) for (const { row } of things) own.add(row);
      }
      player.area = area;
    }

    *squaresIn([left, top, right, bottom], except) {
      for (let row = top; row <= bottom; row++) {
        for (let column = left; column <= right; column++) {
          const isExcepted = column >= except[0] && row >= except[1] && column <= except[2] && row <= except[3];
          if (!isExcepted) yield this.squares[row * this.side + column];
        }
      }
    }

    areaAround(x, y, halfX, halfY) {
      return [x - halfX, y - halfY, x + halfX, y + halfY].map((at) => Math.max(0, Math.min(Math.floor(at / SQUARE), this.side - 1)));
    }

    randomPlace(margin) {
      return { x: margin + Math.random() * (edge - 2 * margin), y: margin + Math.random() * (edge - 2 * margin) };
    }

    squareAt({ x, y }) {
      return this.squares[Math.floor(y / SQUARE) * this.side + Math.floor(x / SQUARE)];
    }
  };
