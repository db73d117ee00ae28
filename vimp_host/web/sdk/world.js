import { nameValues } from '../net/fields.js';
import { GameMap } from '../net/game-map.js';
import { Predictor } from '../net/predictor.js';
import { Projectiles } from '../net/projectiles.js';
import { changedRoster } from '../net/roster.js';
import { Timeline } from '../net/timeline.js';
import { GameData } from '../wire/patches.js';
import { SyncReader } from '../wire/sync.js';

/** @import {Game, Player} from '../game-api.js' */

/** The match as one client sees it: frames come in, and `update` gives the moment to draw. */
export class World {
  /** @type {Predictor | null} */
  predictor = null;
  /** @type {number | null} The fractional frame that is on the screen. */
  view = null;
  isPlaying = false;
  /** @type {import('../wire/sync.js').PlayerBlock | null} This player's actor, as it came in its present class. */
  own = null;
  /** @type {Map<string, any>} */
  windows = new Map();
  /** Called when `game.data`, `game.roomData` or both have been replaced. */
  onData = () => {};
  /** @type {(cells: [column: number, row: number][]) => void} Called when the game has opened or closed those. */
  onWalls = () => {};
  /** @type {number | null} The moment on the host's clock that `game.me` shows, if it is predicted. */
  #predictedTime = null;
  /** @type {Player[]} */
  #roster = [];
  #held = new GameData();
  /** @type {Record<string, boolean> | null} */
  #walls = null;

  /** @param {Record<string, any>} config */
  constructor(config) {
    this.reader = new SyncReader(config.snapshot);
    this.timeline = new Timeline(config);
    /** @type {Pick<Game, 'config' | 'entities' | 'players' | 'you' | 'me' | 'panel' | 'data' | 'roomData'> & {map: GameMap | null}} */
    this.game = {
      config,
      map: null,
      entities: Object.fromEntries(Object.keys(config.snapshot).map((key) => [key, new Map()])),
      players: new Map(),
      you: null,
      me: null,
      panel: {},
      data: Object.create(null),
      roomData: Object.create(null),
    };
    this.projectiles = config.projectiles ? new Projectiles(this.game) : null;
  }

  /** Before the first map. @param {{move: import('../net/motion.js').Move, moves?: import('../net/motion.js').Move[]}} module */
  predictWith({ move, moves }) {
    this.predictor = new Predictor(this.game.config, moves ?? move);
  }

  /** @param {Record<string, any>} data */
  setMap(data) {
    this.game.map = new GameMap(data);
    this.#held.walls = {};
    this.predictor?.setMap(data);
    this.timeline.reset();
    this.clear(null);
  }

  /** @param {string[] | null} keys */
  clear(keys) {
    this.timeline.clear(keys);
    this.predictor?.reset();
    this.projectiles?.clear();
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.predictor?.reset();
  }

  /** @param {string[]} entries */
  setPanel(entries) {
    const { config, panel } = this.game;
    for (const entry of entries) {
      const [key, ...value] = entry.split(':');
      panel[config.modules.panel.keys?.[key] ?? key] = value.length ? value.join(':') : null;
    }
  }

  /** @param {Record<string, any>} news Of port 21. Where it has only the roster's changes, it gains the whole. */
  receiveNews(news) {
    if ('you' in news) this.game.you = news.you === null ? null : Number(news.you);
    if (news.rosterChanges) news.roster = changedRoster(this.#roster, news.rosterChanges);
    if (news.roster) this.#setRoster(news.roster);
    if (typeof news.rtt !== 'number') return;
    this.predictor?.setRtt(news.rtt);
    this.projectiles?.lead.setRtt(news.rtt);
  }

  /** It shows only with the next patch or frame, so that a resume does not blink. */
  forgetData() {
    this.#held = new GameData();
  }

  /** @param {Parameters<GameData['apply']>[0]} patches */
  patchData(patches) {
    this.#held.apply(patches);
    this.#showData();
  }

  /** @param {ArrayBuffer} data @param {number} now */
  receiveFrame(data, now) {
    const frame = this.reader.read(data);
    if (frame.player?.key !== this.own?.key) this.own = frame.player;
    this.timeline.push(frame, now);
    this.predictor?.reconcile(frame, now);
    this.projectiles?.receive(frame, now);
    this.#showData();
    return frame;
  }

  /** Brings `game.entities` and `game.me` to that moment. @param {number} now */
  update(now) {
    const sample = this.timeline.sample(now);
    this.view = sample.view;
    Object.assign(this.game.entities, sample.entities);
    this.#findActors(sample.actors);
    this.#placeOwnActor(sample.actors, now);
    this.projectiles?.place(sample, now, this.#predictedTime);
    return sample;
  }

  /** The actor, if a camera should follow that and not the host's older `eye`. @param {import('../wire/sync.js').Eye | null} eye */
  followed(eye) {
    return this.predictor && !eye?.isPointed ? this.game.me : null;
  }

  /** @param {Player[]} roster */
  #setRoster(roster) {
    const { players, config } = this.game;
    const before = new Map(players);
    this.#roster = roster;
    players.clear();
    for (const row of roster) players.set(row.id, { ...row, key: config.view ? (before.get(row.id)?.key ?? null) : row.key });
  }

  #showData() {
    const { game } = this;
    const { data, room, walls, windows } = this.#held;
    this.windows = windows;
    if (walls !== this.#walls) this.#setWalls(walls);
    if (data === game.data && room === game.roomData) return;
    Object.assign(game, { data, roomData: room });
    this.onData();
  }

  /** @param {Record<string, boolean>} walls */
  #setWalls(walls) {
    const { map } = this.game;
    this.#walls = walls;
    const changed = map?.setToggled(Object.keys(walls));
    if (!map || !changed?.length) return;
    this.predictor?.setToggled(map.toggled.keys());
    this.onWalls(changed);
  }

  /**
   * The roster is ahead of what is drawn, and in a game with a view it keeps each actor's class secret.
   * @param {Map<number, string>} actors
   */
  #findActors(actors) {
    const { players, you, config } = this.game;
    for (const [id, player] of players) {
      player.key = (id === you && this.own?.key) || (actors.get(id) ?? (config.view ? null : player.key));
    }
  }

  /** Puts the prediction in place of the host's older row. @param {Map<number, string>} actors @param {number} now */
  #placeOwnActor(actors, now) {
    const { game, predictor } = this;
    const { id = -1, key = null } = (this.isPlaying && game.players.get(game.you ?? -1)) || {};
    game.me = game.entities[key ?? '']?.get(id) ?? null;
    this.#predictedTime = null;
    if (!key) return;
    // Copies, as the tables are the timeline's own.
    const copy = (/** @type {string} */ of) => (game.entities[of] = new Map(game.entities[of]));
    const predicted = predictor?.sample(now);
    if (predictor && predicted) this.#predictedTime = predictor.time;
    predictor?.place(game.entities, now);
    const former = actors.get(id) ?? key;
    if (former !== key) copy(former).delete(id);
    if (predictor && predicted) game.me = Object.fromEntries(predictor.fieldNames.map((name) => [name, predicted[name]]));
    else if (former !== key && this.own?.values) game.me = nameValues(game.config.snapshot[key].fields, this.own.values);
    else return;
    copy(key).set(id, game.me);
  }
}
