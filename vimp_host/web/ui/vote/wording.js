import { fill } from '../../sdk/wording.js';

const BOTS_VOTE = '@bots';

/** Puts votes in the words that players see: a team goes by its label. */
export class Wording {
  /**
   * @param {import('../../sdk/teams.js').Teams} teams
   * @param {Map<number, {name: string}>} players
   */
  constructor(teams, players) {
    this.teams = teams;
    this.players = players;
  }

  /** @param {string} name @param {string} template @param {unknown[]} [params] */
  title(name, template, params = []) {
    const shown = params.map((param, index) => {
      if (name === BOTS_VOTE) return index === 2 && param ? `(${this.teams.label(param)})` : param;
      const isPlayer = [...this.players.values()].some((player) => player.name === param);
      return isPlayer || isAboutMaps(name) ? param : (this.teams.byName(param)?.label ?? param);
    });
    return fill(template, shown).trim();
  }

  /** @param {string} name @param {string} option @returns {{label: string, color?: string}} */
  option(name, option) {
    const team = isAboutMaps(name) ? undefined : this.teams.byName(option);
    return { label: team?.label ?? String(option), color: this.teams.rivals ? team?.color : undefined };
  }
}

/** @param {string} name */
function isAboutMaps(name) {
  return name.startsWith('mapChange');
}
