/** How snakes looks and sounds. How it moves is in entities.py, and nowhere here. */

import { Bodies, distance, radiusOf } from './bodies.js';
import { paintGround } from './ground.js';
import { disc, drawFace, drawName, drawScales, inView, stamp, strokeSpine } from './sprites.js';
import { Standings } from './standings.js';

/** @import {Row, Setup} from '../../../vimp_host/web/game-api.js' */

const FOOD_COLORS = ['#ffd166', '#ff6b9d', '#5eead4', '#7cb8ff', '#c4a1ff', '#b6f36b'];
const CROWNS = ['#ffd23f', '#d5dde8', '#d99058'];
const SPROUT_SECONDS = 0.35;
const SWALLOWED_WITHIN = 60;
const MOST_SPARKS = 300;

/** @type {Setup} */
export default function setup(game) {
  const standings = new Standings(game);
  let bodies = new Bodies(game);
  let time = 0;
  /** @type {Map<number | null, number>} When each new piece of food came. */
  const sprouts = new Map();
  /** @type {{x: number, y: number, vx: number, vy: number, life: number, color: string, eater?: number}[]} */
  let sparks = [];

  const isPlain = () => game.preferences.alternateUI;
  /** @param {number} id */
  const colorOf = (id) => game.players.get(id)?.color ?? '#9aa7b8';
  /** @param {Row} food @param {number} id */
  const foodColor = (food, id) => game.players.get(food.owner)?.color ?? FOOD_COLORS[id % FOOD_COLORS.length];

  /** The first three of today's leaderboard wear crowns. @param {number} id */
  const crownOf = (id) => CROWNS[(game.accolades.places?.[id]?.daily ?? 0) - 1];

  /** @param {number} x @param {number} y @param {string} color @param {number} speed */
  function spark(x, y, color, speed) {
    const angle = Math.random() * 2 * Math.PI;
    sparks.push({ x, y, vx: Math.cos(angle) * speed, vy: Math.sin(angle) * speed, life: 0.6, color });
  }

  /** @param {Row} food @param {number} id */
  function swallow({ x, y, ...food }, id) {
    for (const [eater, snake] of game.entities.snake) {
      // The own head is drawn ahead of the host's, so it has gone past by now.
      if (distance({ x, y }, snake) > SWALLOWED_WITHIN * (eater === game.you ? 1.5 : 1)) continue;
      sparks.push({ x, y, vx: 0, vy: 0, life: 0.25, color: foodColor(food, id), eater });
      if (eater === game.you) game.playSound('eat', { rate: 0.85 + (snake.length % 8) * 0.06 });
      return;
    }
  }

  return {
    entities: {
      food(ctx, food, id, view) {
        if (!inView(view, food, 30)) return;
        const grown = Math.min(1, (time - (sprouts.get(id) ?? -Infinity)) / SPROUT_SECONDS);
        const radius = Math.min(9, 2 + 1.8 * Math.sqrt(food.worth)) * grown;
        if (isPlain()) disc(ctx, food.x, food.y, radius, foodColor(food, id));
        else stamp(ctx, 'glow', foodColor(food, id), food, radius * (3 + 0.35 * Math.sin(time * 4 + id)));
      },
      // A body is drawn in one piece, with its head.
      segment() {},
      snake(ctx, snake, id, view) {
        const [radius, color] = [radiusOf(snake), colorOf(id)];
        const spine = bodies.spine(id, snake, radius / 2);
        if (!spine.some((point) => inView(view, point, 2 * radius))) return;
        if (snake.ghost) ctx.globalAlpha = 0.45 + 0.15 * Math.sin(time * 14);
        if (snake.boosting) strokeSpine(ctx, spine, radius * (3.1 + 0.3 * Math.sin(time * 25)), `${color}50`);
        if (isPlain() || snake.ghost) strokeSpine(ctx, spine, 2 * radius, color);
        else drawScales(ctx, view, spine, radius, color);
        drawFace(ctx, snake, radius, time + id);
      },
    },
    events: {
      food(food, type, id) {
        if (type === 'add') return void sprouts.set(id, time);
        sprouts.delete(id);
        swallow(food, Number(id));
      },
      crash({ x, y, owner }) {
        for (let count = 0; count < 28; count++) spark(x, y, colorOf(owner), 60 + Math.random() * 260);
        game.playSound('crash', { x, y });
      },
    },
    update(dt) {
      time += dt;
      bodies.update(dt);
      standings.update();
      sparks = sparks.filter((it) => (it.life -= dt) > 0).slice(-MOST_SPARKS);
      for (const it of sparks) {
        const mouth = game.entities.snake.get(it.eater ?? -1);
        if (mouth) [it.vx, it.vy] = [(mouth.x - it.x) / (it.life + dt), (mouth.y - it.y) / (it.life + dt)];
        it.x += it.vx * dt;
        it.y += it.vy * dt;
      }
    },
    reset() {
      bodies = new Bodies(game);
      sparks = [];
      sprouts.clear();
    },
    paintMap: (ctx, area) => area.level === 0 && paintGround(ctx, area, game),
    drawAbove(ctx, view, level) {
      if (level) return;
      for (const it of sparks) stamp(ctx, 'glow', it.color, it, 4 + 22 * it.life);
      for (const [id, snake] of game.entities.snake) {
        if (!inView(view, snake, 60)) continue;
        ctx.save();
        ctx.translate(snake.x, snake.y - radiusOf(snake) * 1.3 - 4);
        ctx.scale(1 / view.scale, 1 / view.scale);
        drawName(ctx, game.players.get(id)?.name ?? '', crownOf(id));
        ctx.restore();
      }
    },
    drawRadar(ctx, view) {
      for (const [id, snake] of game.entities.snake) {
        strokeSpine(ctx, bodies.spine(id, snake, 40), 2.5 / view.scale, colorOf(id));
        if (id === game.you) disc(ctx, snake.x, snake.y, 2.5 / view.scale, 'white');
      }
    },
    showLabel: () => false,
  };
}
