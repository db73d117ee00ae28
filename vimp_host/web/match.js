import { REFERENCE_WIDTH } from './draw/canvas.js';
import { Director } from './draw/director.js';
import { Images } from './draw/images.js';
import { Stage } from './draw/stage.js';
import { Sounds } from './looks/sounds.js';
import { Pace } from './pace.js';
import { Mixer } from './sound/mixer.js';

const LONGEST_STEP = 0.1;

/** Turns a client's world into pictures and sounds. */
export class Match {
  /** @type {string[]} */
  displays = [];
  pace = new Pace();
  #director = new Director();
  #drawnAt = performance.now();

  /**
   * @param {import('./sdk/client.js').Client} client
   * @param {URL} assets The game's folder.
   * @param {import('./game-api.js').Game['setPreference']} setPreference
   */
  constructor(client, assets, setPreference) {
    const { world, teams } = client;
    const { config } = world.game;
    const images = new Images(new URL('img/', assets), config.images);
    this.images = images;
    this.world = world;
    this.timeline = world.timeline;
    this.sounds = new Sounds(config.looks);
    this.mixer = new Mixer(config.parts?.sounds ?? {}, new URL('sounds/', assets), this.sounds.files);
    /** @type {import('./game-api.js').Game} */
    this.game = Object.assign(world.game, /** @satisfies {Partial<import('./game-api.js').Game>} */ ({
      send: (name, args) => client.act(name, args),
      setPreference,
      accolades: {},
      preferences: {},
      hasDisplay: (uid) => this.displays.includes(uid),
      teamColor: (team) => teams.color(team),
      image: (name) => images.get(name),
      playSound: (name, options) => this.mixer.play(name, options),
      loopSound: (id, name, options) => this.mixer.loop(id, name, options),
    }));
    this.stage = new Stage(this.game, teams, images);
    world.onData = () => this.stage.hooks.onData?.();
    world.onWalls = (cells) => this.stage.repaintNear(cells);
  }

  get predictor() {
    return this.world.predictor;
  }

  showMap() {
    const { map } = this.world.game;
    if (map) this.stage.setMap(map);
    this.forgetEffects();
  }

  forgetEffects() {
    this.mixer.stopLoops();
    this.stage.cast.flashes = [];
    this.stage.hooks.reset?.();
  }

  /** @param {Record<string, any>} preferences @param {string[]} displays */
  setPreferences(preferences, displays) {
    this.game.preferences = preferences;
    this.displays = displays;
    this.stage.repaint();
  }

  /** @param {import('./wire/sync.js').Frame} frame @param {number} now */
  noteFrame(frame, now) {
    this.pace.noteSnapshot(now - frame.serverTime);
    if (frame.player?.jumped) this.stage.camera.cut();
  }

  /** @param {number} now */
  draw(now) {
    const { game, stage, world } = this;
    const { camera, hooks } = stage;
    const dt = Math.min(LONGEST_STEP, (now - this.#drawnAt) / 1000);
    this.#drawnAt = now;
    const sample = world.update(now);
    this.#moveCamera(sample, dt);
    // Somebody with no actor cannot walk to the rest of the map.
    stage.main.showsWholeMap = world.isPlaying && !game.config.movement && !world.own && game.players.get(game.you ?? -1)?.key === null;

    for (const { key, type, id, row } of sample.events) {
      if (type === 'add' || type === 'enter') stage.cast.introduce(key, Number(id), type === 'add');
      if (type === 'enter' || type === 'leave') hooks.sight?.[key]?.(row, type, Number(id));
      else if (hooks.events?.[key]) hooks.events[key](row, type, id);
      else if (type === 'event') {
        stage.cast.flash(key, row);
        this.sounds.note(key, row, camera);
      }
    }
    this.sounds.play(this.mixer, game.entities);
    hooks.update?.(dt);
    // Painting terrain for a guessed place would only hold up the first frame and the first ping.
    if (sample.camera || game.me) stage.draw(dt, sample.camera);
    const zoom = camera.gameZoom * (stage.main.options.dynamicCamera ? camera.zoom : 1);
    this.mixer.update({ x: camera.x, y: camera.y, magnification: ((stage.main.width || 1) / REFERENCE_WIDTH) * zoom }, now);
  }

  /** @param {import('./net/timeline.js').Sample} sample @param {number} dt */
  #moveCamera({ camera: eye, cameraReset, cameraJumped, shake }, dt) {
    const { camera, main } = this.stage;
    const director = this.#director;
    const predicted = this.world.followed(eye);
    const { x, y } = predicted ?? eye ?? camera;
    director.follow({ x, y }, eye, cameraReset, dt);
    const jumped = Math.hypot(director.x - camera.x, director.y - camera.y) > (main.view.right - main.view.left) / 4;
    if (cameraReset || jumped) camera.reset();
    if (cameraJumped && !predicted) camera.cut();
    if (shake && !matchMedia('(prefers-reduced-motion: reduce)').matches) camera.startShake(shake);
    camera.follow(director.x, director.y, dt);
    camera.gameZoom = director.zoom;
  }
}
