/** How tanks looks and sounds. How it moves is in entities.py, and nowhere here. */

import { Hints, colorOf, drawHeadlights, drawHiddenTanks, drawRadar, drawSight } from './aids.js';
import { Effects, inView, placeOf } from './effects.js';
import { OwnGun, reachOfShot } from './gun.js';
import { MUZZLE, drawBomb, drawSupply, drawTank } from './sprites.js';
import { paintMap } from './terrain.js';

/** @import {Row, Setup} from '../../../vimp_host/web/game-api.js' */

const PRINT_SPACING = 4;
const SMOKES_BELOW = 41;
const BURNS_FOR = 12;
const THROW_SECONDS = 0.25;
const TURRET_EASING = 16;

/** What a tank's picture remembers from one frame to the next. @param {Row} tank */
function newMotion(tank) {
  const { x, y, turret, health } = tank;
  const printed = { ...tank };
  return { x, y, turret, health, printed, speed: 0, travelled: 0, recoil: 0, hurt: 0, smokeAt: 0, burnsUntil: 0 };
}

/** @type {Setup} */
export default function setup(game) {
  const bombSpec = game.config.prediction.weapons.w2;
  /** @type {Map<number, ReturnType<newMotion>>} */
  const motions = new Map();
  /** @type {Map<number | null, {x: number, y: number, time: number}>} Where and when each bomb was thrown. */
  const throws = new Map();
  const hints = new Hints(game);
  let effects = new Effects();
  const gun = new OwnGun(game, (angle) => {
    const me = /** @type {Row} */ (game.me);
    const reach = reachOfShot(game, me, angle);
    showShot(Number(game.you), me, me.x + Math.cos(angle) * reach, me.y + Math.sin(angle) * reach);
  });

  /** @param {number} owner @param {Row} from @param {number} x2 @param {number} y2 */
  function showShot(owner, from, x2, y2) {
    const angle = Math.atan2(y2 - from.y, x2 - from.x);
    const barrel = Math.min(MUZZLE, Math.hypot(x2 - from.x, y2 - from.y));
    const [tank, motion] = [game.entities.tank?.get(owner), motions.get(owner)];
    const { level } = placeOf(tank ?? from);
    effects.shot({ x: from.x + Math.cos(angle) * barrel, y: from.y + Math.sin(angle) * barrel, level }, x2, y2);
    if (tank && motion) Object.assign(motion, { recoil: 1, turret: angle - tank.angle });
    game.playSound('shot', { x: from.x, y: from.y, rate: 0.92 + Math.random() * 0.16 });
  }

  /** @param {Row} tank @param {number} id @param {number} dt */
  function follow(tank, id, dt) {
    const motion = motions.get(id) ?? newMotion(tank);
    motions.set(id, motion);
    const at = placeOf(tank);
    const gone = (tank.x - motion.x) * Math.cos(tank.angle) + (tank.y - motion.y) * Math.sin(tank.angle);
    motion.travelled += gone;
    motion.speed += (Math.min(100, Math.abs(gone) / (dt || 1)) - motion.speed) * 8 * dt;
    const unprinted = Math.hypot(tank.x - motion.printed.x, tank.y - motion.printed.y);
    if (unprinted >= PRINT_SPACING) {
      const jumped = unprinted > 6 * PRINT_SPACING;
      if (!jumped && game.preferences.tracks !== false) effects.print(motion.printed, tank);
      motion.printed = { ...tank };
    }
    const swing = tank.turret - motion.turret;
    const easing = id === game.you ? 1 : Math.min(1, TURRET_EASING * dt);
    motion.turret += Math.atan2(Math.sin(swing), Math.cos(swing)) * easing;
    motion.recoil = Math.max(0, motion.recoil - 5 * dt);
    motion.hurt = tank.health < motion.health ? 0.07 : motion.hurt - dt;
    if (motion.health && !tank.health) {
      motion.burnsUntil = effects.time + BURNS_FOR;
      effects.explosion(at, 17);
      game.playSound('blast', { x: at.x, y: at.y, rate: 1.2 });
    }
    const burning = effects.time < motion.burnsUntil;
    const smoking = tank.health ? tank.health < SMOKES_BELOW : burning;
    if (smoking && effects.time > motion.smokeAt && game.preferences.smoke !== false) {
      motion.smokeAt = effects.time + (burning ? 0.07 : 0.12);
      effects.smoke(at, burning);
    }
    Object.assign(motion, { x: tank.x, y: tank.y, health: tank.health });
    if (id === game.you && tank.health && game.preferences.engine !== false) {
      game.loopSound(id, 'engine', { rate: 0.8 + motion.speed / 80, volume: 0.5 + motion.speed / 120 });
    }
  }

  return {
    entities: {
      supply(ctx, { x, y }) {
        ctx.translate(x, y);
        drawSupply(ctx, effects.time);
      },
      tank(ctx, tank, id, view) {
        if (inView(view, tank, 10)) drawTank(ctx, tank, colorOf(game, id), motions.get(id) ?? newMotion(tank));
      },
      bomb(ctx, bomb, id) {
        const from = throws.get(id) ?? { x: bomb.x, y: bomb.y, time: -Infinity };
        const age = effects.time - from.time;
        const flown = Math.min(1, age / THROW_SECONDS);
        ctx.translate(from.x + (bomb.x - from.x) * flown, from.y + (bomb.y - from.y) * flown);
        drawBomb(ctx, bombSpec.radius * flown, Math.min(1, (age * 1000) / bombSpec.fuse), colorOf(game, bomb.owner));
      },
    },
    events: {
      shot(shot) {
        if (shot.owner !== game.you || !gun.confirm()) showShot(shot.owner, shot, shot.x2, shot.y2);
        if (!shot.struck) return;
        effects.sparks({ x: shot.x2, y: shot.y2, level: shot.level });
        game.playSound('hit', { x: shot.x2, y: shot.y2 });
      },
      bomb(bomb, type, id) {
        if (type === 'remove') return void throws.delete(id);
        const { x, y } = game.entities.tank?.get(bomb.owner) ?? bomb;
        throws.set(id, { x, y, time: effects.time });
        game.playSound('fuse', { x: bomb.x, y: bomb.y });
      },
      blast(blast) {
        effects.explosion(placeOf(blast), bombSpec.radius);
        game.playSound('blast', { x: blast.x, y: blast.y });
      },
    },
    update(dt) {
      const tanks = game.entities.tank ?? new Map();
      effects.update(dt);
      for (const id of motions.keys()) if (!tanks.has(id)) motions.delete(id);
      for (const [id, tank] of tanks) follow(tank, id, dt);
      gun.update();
      hints.update(dt, gun.weapon);
    },
    reset() {
      effects = new Effects();
      motions.clear();
      throws.clear();
    },
    onKey: (name, down) => gun.onKey(name, down),
    onAim: (x, y, flags) => gun.onAim(x, y, Boolean(flags & 1)),
    paintMap: (ctx, area) => paintMap(game, ctx, area),
    drawBelow(ctx, view, level) {
      effects.drawMarks(ctx, view, level);
      if (game.hasDisplay('headlights')) drawHeadlights(game, ctx, view, level);
      if (level) drawHiddenTanks(game, ctx, level);
      if (game.me?.health && placeOf(game.me).level === level) drawSight(game, ctx, game.me);
    },
    drawAbove: (ctx, view, level) => effects.drawFire(ctx, view, level),
    drawRadar: (ctx, view) => drawRadar(game, ctx, view),
    showLabel(player, tank) {
      const { names } = game.preferences;
      const ours = player.team === game.players.get(Number(game.you))?.team;
      return tank.health > 0 && names !== 'nobody' && (names !== 'team' || ours);
    },
  };
}
