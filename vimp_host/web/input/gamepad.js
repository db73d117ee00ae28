import { BUTTONS, FIRST_CODE, gamepadLayout, windowsButton } from './gamepad-layout.js';
import { stronger } from './sticks.js';

/** @type {Record<string, string | undefined>} */
const ARROW_KEYS = { '↑': 'ArrowUp', '↓': 'ArrowDown', '←': 'ArrowLeft', '→': 'ArrowRight' };

/** Reads every gamepad that has the standard mapping, as if they were one. */
export class Gamepads {
  left = [0, 0];
  right = [0, 0];
  #pressed = BUTTONS.map(() => false);
  #isConnected = false;
  #windowsButton;

  /**
   * @param {Record<string, any>} controls
   * @param {import('./held-keys.js').HeldKeys} keys
   * @param {import('../ui/hud.js').Hud} hud
   */
  constructor(controls, keys, hud) {
    this.keys = keys;
    this.hud = hud;
    this.#windowsButton = windowsButton(controls);
    keys.keySets.forEach((keySet, index) => {
      const layout = Object.entries(gamepadLayout(controls, index));
      for (const [button, name] of layout) keySet[FIRST_CODE + BUTTONS.indexOf(button)] = name;
    });
    for (const type of ['gamepadconnected', 'gamepaddisconnected']) addEventListener(type, () => this.#count(true));
    this.#count(false);
  }

  /** A gamepad sends no events, so this is called on every frame. */
  poll() {
    if (this.#isConnected) this.#read(connectedPads().filter(isStandard));
  }

  /** @param {Gamepad[]} pads */
  #read(pads) {
    [this.left, this.right] = [0, 2].map((axis) => pads.map(({ axes }) => axes.slice(axis, axis + 2)).reduce(stronger, [0, 0]));
    BUTTONS.forEach((button, index) => {
      const down = pads.some(({ buttons }) => buttons[index]?.pressed);
      if (down === this.#pressed[index]) return;
      this.#pressed[index] = down;
      if (down && this.hud.takesKeys && this.#workWindows(button)) return;
      if (button === 'Start' && down) this.#toggleHelp();
      else if (button === 'Back') this.hud.stat.toggle(down);
      else this.keys.set(FIRST_CODE + index, down && this.hud.takesKeys);
    });
  }

  /** @param {string} button @returns {boolean} Whether the game's windows took the press. */
  #workWindows(button) {
    const { windows } = this.hud;
    const arrow = ARROW_KEYS[button];
    if (button === this.#windowsButton) return windows.focusNext();
    if (!windows.hasFocus) return false;
    if (arrow) windows.moveFocus(arrow);
    else if (button === 'A') /** @type {HTMLElement} */ (document.activeElement).click();
    else if (button === 'B') this.hud.closeTopmost();
    else return false;
    return true;
  }

  /** @param {boolean} tell */
  #count(tell) {
    const { hud } = this;
    const pads = connectedPads();
    const wasConnected = this.#isConnected;
    this.#isConnected = pads.some(isStandard);
    if (!this.#isConnected) this.#read([]);
    hud.device.useGamepad(this.#isConnected);
    hud.windows.nameKey(this.#isConnected ? this.#windowsButton : 'F4');
    if (!tell || hud.replay || wasConnected) return;
    if (this.#isConnected) hud.toast.show('Gamepad connected. Start shows its buttons.');
    else if (pads.length) hud.toast.show('This browser does not know the layout of that gamepad.');
  }

  #toggleHelp() {
    const help = document.querySelector('dialog#help');
    if (help instanceof HTMLDialogElement) help.close();
    else if (this.hud.takesKeys) this.hud.showHelp();
  }
}

/** @param {Gamepad} pad */
const isStandard = (pad) => pad.mapping === 'standard';

function connectedPads() {
  try {
    return navigator.getGamepads().flatMap((pad) => (pad?.connected ? [pad] : []));
  } catch {
    return []; // A frame may be denied them, and so may a page without HTTPS.
  }
}
