import { element } from '../ui/dom.js';
import { followPress } from './press.js';
import { touchLayout } from './touch-layout.js';

/** The on-screen sticks and buttons of the active key set. */
export class TouchControls {
  root = element('div', { id: 'touch', className: 'touch-only' });
  /** @type {import('./touch-layout.js').TouchLayout[]} */
  #layouts;
  /** @type {HTMLElement[]} */
  #pads;
  left = [0, 0];
  right = [0, 0];

  /**
   * @param {Record<string, any>} controls
   * @param {import('./held-keys.js').HeldKeys} keys
   */
  constructor(controls, keys) {
    this.keys = keys;
    this.#layouts = (controls.keySetList ?? []).map((/** @type {unknown} */ _, /** @type {number} */ index) =>
      touchLayout(controls, index),
    );
    this.#pads = this.#layouts.map((layout, index) => this.#pad(layout, index));
    this.root.append(...this.#pads);
    this.showActivePad();
  }

  /** Hidden pads stay in the page, so that a thumb on the stick outlasts a respawn. */
  showActivePad() {
    this.#pads.forEach((pad, index) => pad.classList.toggle('active', index === this.keys.keySet));
  }

  /** The key that the second stick holds while it aims. */
  get trigger() {
    return this.#layouts[this.keys.keySet]?.trigger;
  }

  /** @param {import('./touch-layout.js').TouchLayout} layout @param {number} keySet */
  #pad({ stick, twin, buttons }, keySet) {
    const turns = stick ? [] : ['left', 'right'].flatMap((turn) => buttons.filter(({ name }) => name === turn));
    const actions = buttons.filter((button) => !turns.includes(button));
    const group = element('div', { className: 'touch-buttons' }, ...actions.map(this.#button, this));
    return element(
      'div',
      { className: keySet === 0 ? 'touch-pad watching' : 'touch-pad' },
      stick ? this.#stick('left') : element('div', { className: 'touch-turns' }, ...turns.map(this.#button, this)),
      twin ? element('div', { className: 'touch-aiming' }, group, this.#stick('right')) : group,
    );
  }

  /** @param {{name: string, label: string}} button */
  #button({ name, label }) {
    const button = element('div', { className: 'touch-button', role: 'button' }, label);
    button.dataset.key = name;
    button.classList.toggle('of-game', name in this.keys.playerKeys);
    button.classList.toggle('wordy', /\S{8}/.test(label));
    followPress(button, {
      down: () => (button.classList.add('held'), this.keys.set(name, true)),
      up: () => (button.classList.remove('held'), this.keys.set(name, false)),
    });
    return button;
  }

  /** @param {'left' | 'right'} side */
  #stick(side) {
    const knob = element('div', { className: 'touch-knob' });
    const stick = element('div', { className: 'touch-stick' }, knob);
    /** @param {PointerEvent} [touch] */
    const tilt = (touch) => {
      const { left, top, width } = stick.getBoundingClientRect();
      const radius = width / 2;
      const [x, y] = touch ? [touch.clientX - left - radius, touch.clientY - top - radius] : [0, 0];
      const reach = Math.max(radius * 0.6, Math.hypot(x, y));
      this[side] = [x / reach, y / reach];
      knob.style.translate = this[side].map((part) => `${part * radius * 0.6}px`).join(' ');
    };
    followPress(stick, { down: tilt, move: tilt, up: tilt });
    return stick;
  }
}
