/** Shows the player's own shot as the trigger is pulled, by following the host's rules for firing. */

/** @import {Game, Row} from '../../../vimp_host/web/game-api.js' */

/** As `EARLY_PRESS` in game.py. */
const EARLY_PRESS = 0.15;
/** The host has surely answered by then: it drops players whose round trip is over a second. */
const ANSWER_WITHIN = 1.5;
const HALF_LENGTH = 4;
const HALF_WIDTH = 3;

const seconds = () => performance.now() / 1000;

export class OwnGun {
  #keyDown = false;
  #pointerDown = false;
  #pressedAt = -Infinity;
  #loadedAt = 0;
  /** @type {number | null} Where a press pointed. */
  #pressedAngle = null;
  /** @type {number[]} When each shot that the host has yet to confirm was shown. */
  #shown = [];
  /** @type {string | null} The weapon just picked, until the panel has had time to agree. */
  #picked = null;
  #pickedAt = -Infinity;

  /** @param {Game} game @param {(angle: number) => void} show */
  constructor(game, show) {
    this.game = game;
    this.show = show;
  }

  get weapon() {
    return (seconds() - this.#pickedAt < ANSWER_WITHIN ? this.#picked : this.game.panel.activeWeapon) ?? 'w1';
  }

  /** @param {string} name @param {boolean} down */
  onKey(name, down) {
    if (name === 'fire') {
      this.#keyDown = down;
      if (down) this.#press(null);
    } else if (down && (name === 'nextWeapon' || name === 'prevWeapon')) {
      this.#picked = this.weapon === 'w1' ? 'w2' : 'w1';
      this.#pickedAt = seconds();
    }
  }

  /** @param {number} x @param {number} y @param {boolean} down */
  onAim(x, y, down) {
    const { me } = this.game;
    const pressed = down && !this.#pointerDown;
    this.#pointerDown = down;
    if (me && pressed) this.#press(Math.atan2(y - me.y, x - me.x));
  }

  update() {
    const { me, panel, config } = this.game;
    const [now, pressedAngle, weapon] = [seconds(), this.#pressedAngle, this.weapon];
    this.#pressedAngle = null;
    if (!me?.health) this.#pressedAt = -Infinity;
    if (!me || this.#pressedAt === -Infinity || now < this.#loadedAt) return;
    const held = this.#keyDown || this.#pointerDown;
    const firesAt = Math.max(this.#loadedAt, this.#pressedAt);
    const fires = held || firesAt - this.#pressedAt <= EARLY_PRESS;
    if (!held || weapon !== 'w1') this.#pressedAt = -Infinity;
    if (!fires) return;
    // Counted from when it was due, or a held trigger would fall a frame further behind the host with each shot.
    this.#loadedAt = Math.max(firesAt, now - 0.1) + config.prediction.weapons[weapon].reload / 1000;
    if (weapon !== 'w1') this.#pickedAt = -Infinity;
    if (weapon !== 'w1' || Number(panel.w1) < 1) return;
    this.#shown = [...this.#unconfirmed(), now];
    this.show(pressedAngle ?? me.angle + me.turret);
  }

  /** The host reports a shot of ours. @returns {boolean} Whether it has been shown already. */
  confirm() {
    this.#shown = this.#unconfirmed();
    return this.#shown.shift() !== undefined;
  }

  #unconfirmed() {
    return this.#shown.filter((time) => seconds() - time < ANSWER_WITHIN);
  }

  /** @param {number | null} angle */
  #press(angle) {
    this.#pressedAt = seconds();
    this.#pressedAngle = angle;
    this.update();
  }
}

/**
 * How far a shot from our tank would fly among the walls, tanks and crates as they are drawn.
 * @param {Game} game @param {Row} me @param {number} angle
 */
export function reachOfShot({ map, entities, config, you }, me, angle) {
  if (!map) return 0;
  let reach = map.wallDistance(me.x, me.y, angle, config.prediction.weapons.w1.range, me.level);
  for (const [id, tank] of entities.tank ?? []) {
    if (id === you || tank.level !== me.level) continue;
    reach = Math.min(reach, boxDistance(me, angle, tank, [-HALF_LENGTH, HALF_LENGTH, -HALF_WIDTH, HALF_WIDTH]));
  }
  for (const [id, crate] of entities[config.mapSetId] ?? []) {
    const size = map.data.physicsDynamic?.[id];
    if (!size || (crate.level ?? 0) !== me.level) continue;
    reach = Math.min(reach, boxDistance(me, angle, crate, [0, size.width * map.scale, 0, size.height * map.scale]));
  }
  return reach;
}

/** @param {Row} from @param {number} angle @param {Row} box @param {number[]} edges In the box's own axes. */
function boxDistance(from, angle, box, [left, right, top, bottom]) {
  const [dx, dy, cos, sin] = [from.x - box.x, from.y - box.y, Math.cos(box.angle), Math.sin(box.angle)];
  const across = [left, right].map((edge) => (edge - dx * cos - dy * sin) / Math.cos(angle - box.angle));
  const down = [top, bottom].map((edge) => (edge - dy * cos + dx * sin) / Math.sin(angle - box.angle));
  const enters = Math.max(0, Math.min(...across), Math.min(...down));
  return enters <= Math.min(Math.max(...across), Math.max(...down)) ? enters : Infinity;
}
