const NAMED_COLORS = new Map([
  ['red', '#ff6b5e'],
  ['blue', '#55a8ff'],
  ['green', '#5fd68b'],
  ['yellow', '#ffd65a'],
  ['purple', '#bb8cff'],
  ['orange', '#ff9f4a'],
]);
const PALETTE = [...NAMED_COLORS.values()];
const NEUTRAL = '#9eabbd';

/** The teams' colours and shown names. */
export class Teams {
  /** @param {Record<string, any>} config */
  constructor({ teams = {}, spectatorTeam, teamLooks = {} }) {
    const playing = Object.keys(teams).filter((name) => name !== spectatorTeam);
    /** @type {{id: number, name: string, label: string, playing: boolean, color: string}[]} */
    this.all = Object.entries(teams).map(([name, id]) => {
      const stock = NAMED_COLORS.get(name.toLowerCase()) ?? PALETTE[playing.indexOf(name) % PALETTE.length];
      const label = name.charAt(0).toUpperCase() + name.slice(1);
      return { id, name, label, playing: name !== spectatorTeam, color: stock ?? NEUTRAL, ...teamLooks[name] };
    });
    this.rivals = playing.length > 1;
  }

  /** @param {number} id */
  byId(id) {
    return this.all.find((team) => team.id === id);
  }

  /** @param {unknown} name */
  byName(name) {
    return this.all.find((team) => team.name === name);
  }

  /** @param {number} id */
  color(id) {
    return this.byId(id)?.color ?? NEUTRAL;
  }

  /** @param {unknown} name */
  label(name) {
    return this.byName(name)?.label ?? String(name);
  }
}
