import { PLAYING } from '../net/inputs.js';
import { Gamepads } from './gamepad.js';
import { HeldKeys } from './held-keys.js';
import { listenToKeyboard } from './keyboard.js';
import { listenToMouse } from './mouse.js';
import { Pointer } from './pointer.js';
import { Sticks, stronger } from './sticks.js';
import { TouchControls } from './touch.js';

/** Hands what a player does on any device to the client, and to the game's script. */
export class Controls {
  /** Whether the page lets the player act at all. */
  #live = false;
  /** @type {string | undefined} The key that the touch screen's second stick holds. */
  #trigger;

  /**
   * @param {import('../match.js').Match} match
   * @param {import('../ui/hud.js').Hud} hud
   * @param {import('../sdk/client.js').Client} client
   */
  constructor(match, hud, client) {
    const { config } = match.game;
    const { controls, canvasManager } = config.modules;
    this.match = match;
    this.hud = hud;
    this.client = client;
    this.keys = new HeldKeys(config, (name, down) => this.#sendKey(name, down));
    this.touch = new TouchControls(controls, this.keys);
    this.gamepads = new Gamepads(controls, this.keys, hud);
    this.sticks = new Sticks(controls, this.keys, (tilt) => client.tilt(tilt));
    listenToKeyboard(controls, this.keys, hud);
    hud.onTyping = () => this.keys.releaseAll();
    hud.bottom.append(this.touch.root);
    // A hidden page draws no frames, and so would never let go.
    document.addEventListener('visibilitychange', () => this.#useSticks(false));

    const { canvases, main } = match.stage;
    const canvas = canvases.find(({ element }) => element.id === canvasManager.pointerCanvas) ?? main;
    if (controls.pointer) {
      const inKeySet = () => controls.pointer.keySets?.includes(this.keys.keySet) ?? true;
      const isLive = () => this.#live && inKeySet() && !hud.chat.isOpen && !hud.hasDialogOpen;
      this.pointer = new Pointer(controls.pointer, canvas, isLive, (x, y, flags) => this.#sendAim(x, y, flags));
      canvas.element.classList.add('aimable');
    }
    // After the pointer, so that a click is aimed before it fires.
    listenToMouse(canvas.element, this.keys);
  }

  /** @param {boolean} live */
  enable(live) {
    this.#live = live;
    this.keys.enable(live);
    if (!live) this.sticks.release();
    this.pointer?.update();
  }

  /** @param {number} keySet */
  useKeySet(keySet) {
    this.sticks.release();
    this.client.world.setPlaying(keySet === PLAYING);
    this.keys.useKeySet(keySet);
    this.touch.showActivePad();
    this.pointer?.resend();
  }

  update() {
    this.gamepads.poll();
    if (this.hud.hasDialogOpen) this.keys.releaseAll();
    this.#useSticks(this.#live && !this.hud.hasDialogOpen);
  }

  /** @param {boolean} areLive */
  #useSticks(areLive) {
    const { touch, gamepads, sticks, keys } = this;
    const { me } = this.match.game;
    if (areLive) sticks.update(stronger(touch.left, gamepads.left), stronger(touch.right, gamepads.right), me?.angle);
    else sticks.release();
    this.pointer?.tilt(sticks.aim, me);
    this.pointer?.update();
    const trigger = sticks.aim === touch.right ? touch.trigger : undefined;
    if (this.#trigger && !trigger) keys.set(this.#trigger, false);
    if (trigger) keys.set(trigger, true);
    this.#trigger = trigger;
  }

  /** @param {string} name @param {boolean} down */
  #sendKey(name, down) {
    const { isPlaying } = this.keys;
    // A shot goes where the mouse is now, not where it was last reported.
    if (down && this.pointer?.options.hover) this.pointer.update(true);
    this.client.key(name, down, isPlaying);
    if (isPlaying) this.match.stage.hooks.onKey?.(name, down);
  }

  /** @param {number} x @param {number} y @param {number} flags */
  #sendAim(x, y, flags) {
    this.client.aim(x, y, flags);
    if (this.keys.isPlaying) this.match.stage.hooks.onAim?.(x, y, flags);
  }
}
