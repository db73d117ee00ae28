import { element } from '../ui/dom.js';
import { callOf } from './button.js';
import { neighbour, printedOn } from './keys.js';
import { Presses } from './presses.js';
import { arrange, Rows } from './rows.js';
import { GameWindow } from './window.js';

const CONTROLS = '.game-button, input';

/** All that a game shows from Python: its windows in one stack, and its HUD buttons. */
export class Windows {
  stack = element('div', { id: 'game-windows', hidden: true });
  bar = element('div', { id: 'game-buttons', role: 'group', ariaLabel: 'Actions', hidden: true });
  /** Called when the keyboard starts to go to a prompt. */
  onTyping = () => {};
  /** @type {Map<string, GameWindow>} */
  #open = new Map();
  /** @type {unknown} */
  #shown;
  #key = 'F4';

  /** @param {import('./button.js').Images} images @param {import('./window.js').Send} send */
  constructor(images, send) {
    this.images = images;
    this.send = send;
    this.buttons = new Rows(this.bar, images);
    this.presses = new Presses([this.stack, this.bar], (call) => send(call.action, call.arguments));
    for (const root of [this.stack, this.bar]) {
      root.onkeydown = (event) => this.#move(event);
      // A click leaves the keyboard where it was: with the game, or in a box.
      root.onmousedown = (event) => void (event.target instanceof HTMLInputElement || event.preventDefault());
      root.oncontextmenu = (event) => event.target instanceof HTMLInputElement;
    }
    this.stack.addEventListener('focusin', () => this.isTyping && this.onTyping());
  }

  get isTyping() {
    return this.#focused?.input === document.activeElement;
  }

  get hasFocus() {
    return Boolean(this.#focused) || this.bar.contains(document.activeElement);
  }

  /** The newest prompt's box. */
  get prompt() {
    return this.#inSight.map(({ input }) => input).findLast(isInSight);
  }

  /** What Esc closes: the window that has the focus, or else the newest. */
  get closable() {
    const windows = this.#focused ? [this.#focused] : this.#inSight;
    return this.isTyping ? undefined : windows.findLast(({ shown }) => shown?.closable);
  }

  /** How far from the screen's right edge the windows reach, if one of them is there to stay. */
  get lastingWidth() {
    const stays = this.#inSight.some(({ shown }) => !shown?.closable && shown?.vote === undefined);
    return stays ? innerWidth - this.stack.getBoundingClientRect().left : 0;
  }

  get #focused() {
    return [...this.#open.values()].find(({ root }) => root.contains(document.activeElement));
  }

  get #inSight() {
    return [...this.#open.values()].filter(({ root }) => isInSight(root));
  }

  /** The newest window first, and the HUD's buttons last. */
  get #groups() {
    return [...this.#inSight.map(({ root }) => root).reverse(), this.bar].filter((root) => controlsIn(root).length);
  }

  /** @param {Map<string, import('./window.js').WindowShown | import('./button.js').ButtonShown>} all By name. */
  show(all) {
    if (all === this.#shown) return;
    this.#shown = all;
    const focused = this.hasFocus ? /** @type {HTMLElement} */ (document.activeElement) : null;
    const group = this.#focused?.root ?? this.bar;
    const place = focused ? controlsIn(group).indexOf(focused) : -1;
    this.presses.during(() => {
      const old = this.#open;
      const buttons = [];
      this.#open = new Map();
      for (const [name, shown] of all) {
        if (shown.kind === 'button') buttons.push(shown);
        else {
          const window = old.get(name) ?? new GameWindow(name, this.images, this.send);
          window.show(shown);
          window.nameKey(this.#key);
          this.#open.set(name, window);
        }
      }
      const windows = [...this.#open.values()];
      arrange(this.stack, windows.map(({ root }) => root));
      this.stack.style.setProperty('--most-columns', String(Math.max(1, ...windows.map(({ shown }) => shown?.columns ?? 1))));
      this.stack.hidden = !windows.length;
      const opened = [...this.#open].findLast(([name]) => !old.has(name))?.[1];
      if (opened && !focused) this.stack.scrollTop = opened.root.offsetTop - windows[0].root.offsetTop;
      this.buttons.show(buttons);
      this.bar.hidden = !buttons.length;
    });
    if (!focused || focused === document.activeElement) return;
    // The focus stays on a row that has moved, and passes from one that has gone to the one in its place.
    const controls = controlsIn(group);
    (isInSight(focused) ? focused : (controls[place] ?? controls.at(-1)))?.focus({ preventScroll: true });
  }

  /** Takes the keyboard to the newest window, and from there to each of the others in turn. False if there is none. */
  focusNext() {
    const groups = this.#groups;
    const next = groups[(groups.findIndex((root) => root.contains(document.activeElement)) + 1) % groups.length];
    const controls = next ? controlsIn(next) : [];
    (controls.find((control) => control.matches('input, [aria-pressed]')) ?? controls[0])?.focus();
    return controls.length > 0;
  }

  /** @param {string} arrow The name of an arrow key. */
  moveFocus(arrow) {
    neighbour(controlsIn(this.#focused?.root ?? this.bar), /** @type {Element} */ (document.activeElement), arrow)?.focus();
  }

  /** Sets what a window names as the way to reach it. @param {string} key */
  nameKey(key) {
    this.#key = key;
    for (const window of this.#open.values()) window.nameKey(key);
  }

  /** The button that has this key as its hotkey. @param {KeyboardEvent} event */
  buttonFor(event) {
    const key = printedOn(event);
    return key ? this.#groups.flatMap(controlsIn).find((it) => it.ariaKeyShortcuts === key && callOf(it)) : undefined;
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const { key } = event;
    if (!key.startsWith('Arrow') || (this.isTyping && /Left|Right/.test(key))) return;
    event.preventDefault();
    this.moveFocus(key);
  }
}

/** @param {HTMLElement} node */
function isInSight(node) {
  return node.offsetParent !== null;
}

/** @param {HTMLElement} root */
function controlsIn(root) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(CONTROLS))].filter(isInSight);
}
