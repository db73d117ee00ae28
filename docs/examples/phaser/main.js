// Holdout, drawn by Phaser. In this folder: npm install, then vimp-host serve holdout --page .
import * as Phaser from 'phaser';
import { connect } from 'vimp-host';

const KEYS = { W: 'up', A: 'left', S: 'down', D: 'right', SPACE: 'fire', R: 'ready' };
const HELP = 'WASD runs, the mouse shoots, R skips a pause';

export const room = await connect(location.href, { name: 'Ann' });

class Holdout extends Phaser.Scene {
  create() {
    this.walls = this.add.graphics();
    this.things = this.add.graphics();
    this.status = this.add.text(12, 12, '', { backgroundColor: '#000a', padding: 6 }).setScrollFactor(0);
    this.drawWalls();
    room.on('map', () => this.drawWalls());
    room.on('close', ({ reason }) => (this.farewell = reason));

    for (const [button, key] of Object.entries(KEYS)) {
      this.input.keyboard.addKey(button).on('down', () => room.hold(key)).on('up', () => room.release(key));
    }
    this.game.events.on('blur', () => room.release());
  }

  drawWalls() {
    const { columns, rows, step } = room.map;
    this.walls.clear().fillStyle(0x4a5878);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        if (room.map.isWall(column, row)) this.walls.fillRect(column * step, row * step, step, step);
      }
    }
  }

  update(now) {
    const pointer = this.input.activePointer;
    const { x, y } = pointer.positionToCamera(this.cameras.main);
    room.aim(pointer.isDown ? x : null, y);

    room.update(now); // Your survivor is predicted, and the rest is interpolated.
    this.cameras.main.centerOn(room.camera.x, room.camera.y);
    this.things.clear();
    const { crates, ...others } = room.entities;
    for (const [id, { x, y, angle }] of crates) {
      const { width, height } = room.map.data.physicsDynamic[id];
      this.things.save().translateCanvas(x, y).rotateCanvas(angle).fillStyle(0x9a6b3f).fillRect(0, 0, width, height).restore();
    }
    for (const [key, rows] of Object.entries(others)) {
      const { radius = 8, color } = room.config.looks[key];
      for (const [id, it] of rows) {
        const css = key === 'survivor' ? room.players.get(id)?.color : color;
        this.things.fillStyle(css?.startsWith('#') ? parseInt(css.slice(1), 16) : 0xffd700).fillCircle(it.x, it.y, radius);
      }
    }
    for (const { key, row } of room.events) {
      if (key !== 'shot') continue;
      const line = this.add.line(0, 0, row.x, row.y, row.x2, row.y2, 0xffe9a0).setOrigin(0);
      this.tweens.add({ targets: line, alpha: 0, duration: 150, onComplete: () => line.destroy() });
    }
    const { health, wave, score } = room.panel;
    this.status.setText(this.farewell ?? [`wave ${wave ?? 0}, health ${health ?? 0}, score ${score ?? 0}`, HELP]);
  }
}

export const game = new Phaser.Game({ scene: Holdout, backgroundColor: '#1b2230', scale: { mode: Phaser.Scale.RESIZE } });
