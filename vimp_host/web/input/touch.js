import { element } from '../ui/dom.js';
import { stickCommands, touchLayout } from './touch-layout.js';

/** The on-screen stick and buttons of the active key set. */
export class TouchControls {
  root = element('div', { id: 'touch', className: 'touch-only' });
  /** @type {import('./touch-layout.js').TouchLayout[]} */
  #layouts;
  /** @type {HTMLElement[]} */
  #pads;
  /** @type {[number, number]} */
  #tilt = [0, 0];
  /** @type {string[]} */
  #steering = [];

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
  }

  /**
   * Called on every frame, as steering depends on where the actor faces.
   * @param {number | undefined} heading
   */
  update(heading) {
    // Hidden pads stay in the page, so that a thumb on the stick outlasts a respawn.
    this.#pads.forEach((pad, index) => pad.classList.toggle('active', index === this.keys.keySet));
    const stick = this.#layouts[this.keys.keySet]?.stick;
    const steering = stick ? stickCommands(stick, ...this.#tilt, heading) : [];
    for (const name of this.#steering) if (!steering.includes(name)) this.keys.set(name, false);
    for (const name of steering) this.keys.set(name, true);
    this.#steering = steering;
  }

  /** @param {import('./touch-layout.js').TouchLayout} layout @param {number} keySet */
  #pad({ stick, buttons }, keySet) {
    const turns = stick ? [] : ['left', 'right'].flatMap((turn) => buttons.filter(({ name }) => name === turn));
    const actions = buttons.filter((button) => !turns.includes(button));
    return element(
      'div',
      { className: keySet === 0 ? 'touch-pad watching' : 'touch-pad' },
      stick ? this.#stick() : element('div', { className: 'touch-turns' }, ...turns.map(this.#button, this)),
      element('div', { className: 'touch-buttons' }, ...actions.map(this.#button, this)),
    );
  }

  /** @param {{name: string, label: string}} button */
  #button({ name, label }) {
    const button = element('div', { className: 'touch-button', role: 'button' }, label);
    button.dataset.key = name;
    whileTouched(button, (touch) => touch?.type === 'pointermove' || this.keys.set(name, touch !== null));
    return button;
  }

  #stick() {
    const knob = element('div', { className: 'touch-knob' });
    const stick = element('div', { className: 'touch-stick' }, knob);
    whileTouched(stick, (touch) => {
      const { left, top, width } = stick.getBoundingClientRect();
      const radius = width / 2;
      const [x, y] = touch ? [touch.clientX - left - radius, touch.clientY - top - radius] : [0, 0];
      const reach = Math.max(radius * 0.6, Math.hypot(x, y));
      this.#tilt = [x / reach, y / reach];
      knob.style.translate = this.#tilt.map((tilt) => `${tilt * radius * 0.6}px`).join(' ');
    });
    return stick;
  }
}

/**
 * Follows one finger from landing on a control until it lifts, when the listener gets null.
 * @param {HTMLElement} control
 * @param {(touch: PointerEvent | null) => unknown} listener
 */
function whileTouched(control, listener) {
  /** @type {number | null} */
  let finger = null;
  const lift = () => {
    finger = null;
    control.classList.remove('held');
    listener(null);
  };
  control.addEventListener('pointerdown', (event) => {
    finger = event.pointerId;
    control.classList.add('held');
    listener(event);
  });
  addEventListener('pointermove', (event) => event.pointerId === finger && listener(event));
  addEventListener('pointerup', (event) => event.pointerId === finger && lift());
  addEventListener('pointercancel', (event) => event.pointerId === finger && lift());
  addEventListener('blur', () => finger !== null && lift());
}

/** Marks the page for touch on a phone, or once a finger is used on anything else. */
export function detectTouch() {
  const { classList } = document.documentElement;
  classList.toggle('touch', matchMedia('(pointer: coarse)').matches);
  addEventListener('pointerdown', (event) => event.pointerType === 'touch' && classList.add('touch'));
}
