import { element } from '../ui/dom.js';

/**
 * @typedef {object} Status Times are in milliseconds from the recording's start.
 * @property {number} time
 * @property {number} length
 * @property {number} tick
 * @property {number[]} rounds
 * @property {boolean} paused
 * @property {boolean} seeking
 * @property {boolean} ended
 * @property {number} speed
 * @property {number[]} speeds
 * @property {[number, string][]} players
 * @property {number | null} following
 * @property {boolean | null} showsAll Null if the game hides nothing.
 * @property {string | null} problem
 */

const SKIP = 5000;

/** Pause, seek, speed, and the choice of player and of what is shown. Space pauses, and the side arrows skip. */
export class ReplayBar {
  #pause = element('button', { type: 'button', className: 'primary' }, 'Pause');
  #seek = element('input', { type: 'range', min: '0', step: 'any', ariaLabel: 'Position' });
  #marks = element('datalist', { id: 'replay-rounds' });
  #time = element('output');
  #tick = element('output', { className: 'muted' });
  #speed = element('select', { ariaLabel: 'Speed' });
  #player = element('select', { ariaLabel: 'Player' });
  #sight = element('select', { ariaLabel: 'Show', className: 'sight' });
  #problem = element('p', { className: 'error', role: 'alert', hidden: true });
  /** @type {Status | null} */
  #status = null;
  #dragging = false;
  /** A list that was worked with the mouse gives Space back. */
  #usedPointer = false;

  /** @param {(request: Record<string, unknown>) => void} ask */
  constructor(ask) {
    const parts = [this.#pause, this.#seek, this.#marks, this.#time, this.#tick, this.#speed, this.#player, this.#sight];
    this.root = element('footer', { id: 'replay', hidden: true }, ...parts, this.#problem);
    this.#sight.append(new Option('Everything', 'true'), new Option('Their view', 'false'));
    this.#seek.setAttribute('list', this.#marks.id);

    const toggle = () => ask({ paused: !this.#status?.paused });
    this.#pause.addEventListener('click', toggle);
    this.#seek.addEventListener('pointerdown', () => (this.#dragging = true));
    addEventListener('pointerup', () => (this.#dragging = false));
    this.#seek.addEventListener('input', () => ask({ seek: this.#seek.valueAsNumber }));
    this.#speed.addEventListener('change', () => ask({ speed: Number(this.#speed.value) }));
    this.#player.addEventListener('change', () => ask({ follow: Number(this.#player.value) }));
    this.#sight.addEventListener('change', () => ask({ showsAll: this.#sight.value === 'true' }));
    this.root.addEventListener('change', ({ target }) => this.#usedPointer && /** @type {HTMLElement} */ (target).blur());
    this.root.addEventListener('pointerdown', () => (this.#usedPointer = true));
    this.root.addEventListener('keydown', () => (this.#usedPointer = false));
    addEventListener('keydown', (event) => {
      const skip = { ArrowLeft: -SKIP, ArrowRight: SKIP }[event.key];
      // The side arrows skip even from a list, which keeps Space and the other two.
      const pauses = event.key === ' ' && !(event.target instanceof HTMLSelectElement);
      if (!this.#status || event.altKey || event.metaKey || !(skip || pauses)) return;
      event.preventDefault();
      if (skip) ask({ seek: this.#status.time + skip });
      else if (event.target !== this.#pause) toggle();
    });
  }

  /** @param {Status} status */
  show(status) {
    const before = this.#status;
    /** @param {keyof Status} name */
    const changed = (name) => JSON.stringify(status[name]) !== JSON.stringify(before?.[name]);
    this.#status = status;
    this.root.hidden = false;
    if (!before) {
      this.#seek.max = String(status.length);
      this.#marks.append(...status.rounds.map((time) => new Option('', String(time))));
      this.#speed.append(...status.speeds.map((speed) => new Option(`${speed}×`, String(speed))));
    }
    if (changed('players')) {
      this.#player.replaceChildren(...status.players.map(([seat, name]) => new Option(name, String(seat))));
    }
    // An open list would jump back if it were set on every frame.
    if (changed('players') || changed('following')) this.#player.value = String(status.following);
    if (changed('showsAll')) Object.assign(this.#sight, { value: String(status.showsAll), hidden: status.showsAll === null });
    if (changed('speed')) this.#speed.value = String(status.speed);
    if (changed('paused')) this.#pause.textContent = status.paused ? 'Play' : 'Pause';
    if (!this.#dragging) this.#seek.value = String(status.time);
    this.#time.value = `${clock(status.time)} / ${clock(status.length)}`;
    this.#tick.value = status.seeking ? 'seeking…' : `tick ${status.tick}`;
    this.#problem.hidden = !status.problem;
    if (changed('problem')) this.#problem.textContent = status.problem;
  }
}

/** @param {number} milliseconds */
function clock(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
