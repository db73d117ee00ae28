import { animate, element } from './dom.js';
import { caption, minutesAndSeconds } from './text.js';

const LOW_SHARE = 0.25;

/** @typedef {{name: string, elem?: string, type: string, label?: string, max?: number, blocks?: number}} Field */

class Cell {
  /** @type {string | null} */
  #shown = null;

  /** @param {Field} field */
  constructor(field) {
    this.field = field;
    this.value = element('span', { className: 'panel-number' });
    this.blocks = field.type === 'bar' ? makeBlocks(field.blocks ?? 30) : [];
    this.root = element(
      'div',
      { id: field.elem ?? `panel-${field.name}`, className: `panel-cell panel-${field.type}`, hidden: true },
      field.type !== 'time' && element('span', { className: 'panel-label' }, field.label ?? caption(field.name)),
      field.type === 'bar' && element('span', { className: 'panel-blocks' }, ...this.blocks),
      this.value,
    );
  }

  /** @param {string | null} value */
  show(value) {
    if (value === this.#shown) return;
    this.#shown = value;
    this.root.hidden = value === null;
    if (value === null) return;
    const { type, max = 100 } = this.field;
    this.value.textContent = type === 'time' ? minutesAndSeconds(Number(value)) : value;
    if (type !== 'bar') return;
    const share = Number(value) / max;
    this.blocks.forEach((block, index) => block.classList.toggle('full', index < share * this.blocks.length));
    this.root.classList.toggle('low', share <= LOW_SHARE);
  }
}

/** @param {number} count */
function makeBlocks(count) {
  return Array.from({ length: count }, (_, index) => {
    const block = element('i');
    block.style.setProperty('--place', String(index / count));
    return block;
  });
}

/** The player's own numbers: bars, values, the round's time and weapons. */
export class Panel {
  /** @param {{containerId: string, keys?: Record<string, string>, fields?: Field[], scoreLabel?: string}} config */
  constructor({ containerId, keys = {}, fields = [], scoreLabel }) {
    this.names = keys;
    this.cells = new Map(fields.map((field) => [field.name, new Cell(field)]));
    this.root = element('div', { id: containerId, className: 'panel' });
    this.teamScores = element('span', { className: 'panel-teams' });
    const label = scoreLabel ? element('span', { className: 'panel-label' }, scoreLabel) : null;
    this.scores = element('div', { className: 'panel-cell panel-scores', hidden: true }, label, this.teamScores);
    this.root.append(...[...this.cells.values()].map((cell) => cell.root), this.scores);
  }

  /** @param {Record<string, number> | null} scores By team name. @param {import('../sdk/teams.js').Teams} teams */
  showScores(scores, teams) {
    const numbers = Object.entries(scores ?? {}).map(([team, score]) => {
      const number = element('span', { className: 'panel-number', title: teams.label(team) }, String(score));
      number.style.color = teams.byName(team)?.color ?? '';
      return number;
    });
    this.teamScores.replaceChildren(...numbers);
    this.scores.hidden = !scores;
  }

  /** @param {Record<string, string | null>} values */
  show(values) {
    for (const [name, cell] of this.cells) cell.show(values[name] ?? null);
    if ('activeWeapon' in values) this.#select(this.names[values.activeWeapon ?? '']);
  }

  refill() {
    animate(this.root, 'refill');
  }

  /** @param {string | undefined} weapon */
  #select(weapon) {
    for (const [name, cell] of this.cells) cell.root.classList.toggle('active', name === weapon);
  }
}
