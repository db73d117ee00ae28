import { colored, element } from './dom.js';

/** @typedef {(string | number | null)[]} Cells */
/** @typedef {{id: string, team: number, cells: Cells, body: number}} Line */
/** @typedef {[column: number, descending?: boolean]} SortKey */

/** A table of more lines than this is rebuilt at most once in `CROWD_DELAY` milliseconds. */
const CROWD = 40;
const CROWD_DELAY = 400;

/** The room's table of players by team. It is only built while it is open. */
export class Scoreboard {
  /** @type {Map<string, Line>} */
  #lines = new Map();
  /** @type {Map<number, Cells[]>} */
  #heads = new Map();
  /** @type {SortKey | null} The column that the player clicked. */
  #chosen = null;
  #due = 0;

  /**
   * @param {Record<string, any>} config
   * @param {import('../sdk/teams.js').Teams} teams
   * @param {() => number | null} you
   */
  constructor(config, teams, you) {
    this.params = config.modules.stat.params ?? {};
    this.teams = teams;
    this.you = you;
    this.root = element('div', { id: config.modules.stat.elems.stat, className: 'stat', hidden: true });
  }

  get isOpen() {
    return !this.root.hidden;
  }

  toggle(open = !this.isOpen) {
    this.root.hidden = !open;
    this.#render();
  }

  /** @param {[[string, number, Cells | null, number?][], [number, Cells, number?][], boolean?]} update */
  receive([rows, heads, full]) {
    if (full) this.#lines.clear();
    for (const [id, team, cells, body] of rows) {
      if (cells) this.#lines.set(`${team}/${id}`, { id, team, cells, body: body ?? 0 });
      else this.#lines.delete(`${team}/${id}`);
    }
    for (const [team, cells, index] of heads) {
      const head = this.#heads.get(team) ?? [];
      head[index ?? 0] = cells;
      this.#heads.set(team, head);
    }
    if (this.#lines.size <= CROWD) this.#render();
    else if (this.isOpen) this.#due ||= setTimeout(() => this.#render(), CROWD_DELAY);
  }

  #render() {
    clearTimeout(this.#due);
    this.#due = 0;
    if (!this.isOpen) return;
    const { bodies = Object.fromEntries(this.teams.all.map((team) => [team.id, `stat-${team.name}`])) } = this.params;
    const tables = Object.entries(bodies).map(([team, id]) => this.#table(Number(team), id));
    this.root.replaceChildren(...tables.filter((table) => table !== null));
  }

  /** @param {number} teamId @param {string} id */
  #table(teamId, id) {
    const { columns = [], heads = {}, headLabels = {}, sortList = {} } = this.params;
    const lines = [...this.#lines.values()].filter((line) => line.team === teamId);
    const { label = id, playing = true } = this.teams.byId(teamId) ?? {};
    if (!lines.length && !playing) return null;
    /** @type {SortKey[]} */
    const order = this.#chosen ? [this.#chosen] : (sortList[id] ?? []);
    lines.sort((a, b) => a.body - b.body || compare(a.cells, b.cells, order, this.#chosen !== null));

    /** @param {Cells} cells @param {string} className */
    const row = (cells, className) => {
      const texts = Array.from(columns.length ? columns : cells, (_, index) => String(cells[index] ?? ''));
      return element('tr', { className }, ...texts.map((text) => element('td', {}, text)));
    };
    const totals = (heads[teamId] && this.#heads.get(teamId)?.filter(Boolean)) || [['']];
    const color = this.teams.rivals ? this.teams.color(teamId) : undefined;
    const head = totals.map((/** @type {Cells} */ [count, ...rest]) =>
      colored(row([count === '' ? label : `${label} · ${count}`, ...rest], 'stat-head'), color),
    );
    for (const [column, text] of Object.entries(heads[teamId] ? headLabels : {})) {
      head[0].cells[Number(column)]?.prepend(element('small', {}, text));
    }
    const body = lines.map((line) => {
      const own = Number(line.id) === this.you();
      return row(line.cells, `${own ? 'is-self' : ''} ${line.cells.slice(1).includes('dead') ? 'is-dead' : ''}`);
    });
    const labels = playing && element('tr', {}, ...columns.map(this.#columnHeading, this));
    const className = playing ? '' : 'watchers';
    return element('table', { id, className }, element('thead', {}, ...head, labels), element('tbody', {}, ...body));
  }

  /** @param {string} label @param {number} column */
  #columnHeading(label, column) {
    const [chosen, descending] = this.#chosen ?? [];
    const direction = descending ? 'descending' : 'ascending';
    const heading = element('th', { ariaSort: chosen === column ? direction : null }, label);
    // A click would be lost whenever an update rebuilt the table between press and release.
    heading.onpointerdown = () => {
      this.#chosen = [column, chosen === column ? !descending : column > 0];
      this.#render();
    };
    return heading;
  }
}

/**
 * Cells compare as integers; a column that the player picked also sorts its text.
 * @param {Cells} a @param {Cells} b @param {SortKey[]} order @param {boolean} alsoText
 */
function compare(a, b, order, alsoText) {
  for (const [column, descending] of order) {
    let difference = ~~Number(a[column]) - ~~Number(b[column]);
    if (alsoText) difference ||= String(a[column] ?? '').localeCompare(String(b[column] ?? ''));
    if (difference) return descending ? -difference : difference;
  }
  return 0;
}
