/** Optional render modes, and which may be combined. game/info/displays.py has the same rules. */

/**
 * @typedef {object} Display
 * @property {string} uid
 * @property {string | null} [label]
 * @property {string | null} [group]
 * @property {Record<string, string[]>} [enabledWhen]
 * @property {string[]} [requires]
 * @property {string[]} [conflictsWith]
 * @property {string[]} [implies]
 * @property {boolean} [impliesLock]
 */

/**
 * Why a uid cannot be chosen. `related` are the uids to blame; a gate has its `owner` and the choices it allows.
 * @typedef {{reason: string, related: string[], owner?: string}} Obstacle
 */

export const LEGACY_DISPLAY_EXPAND = new Map([['hide-both', ['hide-threatened', 'hide-influence']]]);
const MAX_ROUNDS = 32;

/** @param {string[]} selection */
function prepare(selection) {
  return selection
    .filter((uid) => !uid.startsWith('#'))
    .flatMap((uid) => LEGACY_DISPLAY_EXPAND.get(uid) ?? [uid]);
}

/**
 * @param {string[]} a
 * @param {string[]} b
 */
function same(a, b) {
  return a.length === b.length && a.every((uid, index) => uid === b[index]);
}

/**
 * @param {string[]} uids
 * @param {(earlier: string, later: string) => boolean} clash
 */
function keepLast(uids, clash) {
  return uids.filter((uid, index) => !uids.slice(index + 1).some((later) => clash(uid, later)));
}

/** Answers questions about a selection: a list of active uids, empty for the default look. */
export class DisplayRules {
  /** @param {Display[]} declared */
  constructor(declared) {
    this.displays = new Map(
      declared.filter(({ uid }) => !uid.startsWith('#')).map((each) => [each.uid, each]),
    );
    /** @type {Map<string, string[]>} */
    this.groups = new Map();
    for (const { uid, group } of declared) {
      if (group != null) this.groups.set(group, [...(this.groups.get(group) ?? []), uid]);
    }
    for (const [group, members] of this.groups) {
      if (!members.includes(`#${group}`)) members.unshift(`#${group}`);
    }
  }

  /**
   * Repairs a selection. Where two uids cannot both stay, the later one does.
   * @param {string[]} selection
   */
  sanitize(selection) {
    let active = prepare(selection).filter((uid) => this.displays.has(uid));
    active = keepLast(active, (a, b) => a === b || this.#shareGroup(a, b));
    active = keepLast(active, (a, b) => this.#conflict(a, b));
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const before = active;
      active = this.#passing(this.#withImplied(active));
      if (same(active, before)) break;
    }
    while (!same(active, this.#passing(active))) active = this.#passing(active);
    return active;
  }

  /** @param {string[]} selection */
  validate(selection) {
    const active = prepare(selection);
    const extraMembers = active.flatMap((uid, index) => {
      const first = active.slice(0, index).find((other) => this.#shareGroup(uid, other));
      return first === undefined ? [] : [{ uid, reason: 'duplicateGroup', related: [first] }];
    });
    const failures = active.flatMap((uid) =>
      (this.displays.has(uid) ? this.#failures(uid, active) : [{ reason: 'unknown' }]).map(({ reason }) => ({
        uid,
        reason,
      })),
    );
    const errors = [...extraMembers, ...failures];
    return errors.length ? { ok: false, errors } : { ok: true };
  }

  /**
   * @param {string[]} selection
   * @param {'sanitize' | 'assert'} [mode]
   */
  resolveIncoming(selection, mode = 'sanitize') {
    if (mode === 'sanitize') return this.sanitize(selection);
    const problems = this.validate(selection).errors?.map(({ uid, reason }) => `${uid} (${reason})`);
    if (problems) throw new Error(`INVALID_DISPLAY_COMBINATION: ${problems.join(', ')}`);
    return prepare(selection);
  }

  /**
   * What a renderer asks, given a list of uids or the older single one.
   * @param {{altDisplays?: string[], altDisplay?: string}} options
   */
  selectionState({ altDisplays, altDisplay }) {
    const active = this.sanitize(altDisplays ?? (altDisplay === undefined ? [] : [altDisplay]));
    const hasDisplay = (/** @type {string} */ uid) => active.includes(uid);
    return { active, groupChoice: this.groupChoice(active), hasDisplay };
  }

  /** @param {string[]} active */
  groupChoice(active) {
    const choice = (/** @type {string} */ group) => active.findLast((uid) => this.#group(uid) === group);
    return Object.fromEntries([...this.groups.keys()].map((group) => [group, choice(group) ?? `#${group}`]));
  }

  /** @param {string[]} active */
  availability(active) {
    const entries = [...this.displays.keys()].map((uid) => {
      const reasons = [...new Set(this.obstacles(uid, active).map(({ reason }) => reason))];
      return /** @type {const} */ ([uid, { selectable: reasons.length === 0, reasons }]);
    });
    return Object.fromEntries(entries);
  }

  /**
   * @param {string} uid
   * @param {string[]} active
   * @returns {Obstacle[]}
   */
  obstacles(uid, active) {
    const lockers = active.filter((other) => {
      const display = this.displays.get(other);
      return display?.impliesLock && display.implies?.includes(uid);
    });
    if (active.includes(uid) && lockers.length) return [{ reason: 'impliesLock', related: lockers }];
    const others = active.filter((other) => other !== uid && !this.#shareGroup(uid, other));
    const supposed = [...others, uid];
    return [
      ...others.flatMap((other) => this.#closedGate(other, supposed)),
      ...this.#failures(uid, supposed),
    ];
  }

  /** The quick-cycle button's steps. Only a lone toggle or a lone group has any. */
  get cycleSteps() {
    const uids = [...this.displays.keys()];
    const simple =
      uids.length === 1 || (uids.length > 1 && uids.every((uid) => this.#shareGroup(uid, uids[0])));
    return simple ? [[], ...uids.map((uid) => [uid])] : [];
  }

  /** @param {string[]} active */
  nextCycleStep(active) {
    const steps = this.cycleSteps;
    const current = Math.max(
      0,
      steps.findIndex((step) => same(step, active)),
    );
    return steps.length ? steps[(current + 1) % steps.length] : active;
  }

  /**
   * @param {string} uid
   * @param {string[]} active
   * @returns {Obstacle[]}
   */
  #failures(uid, active) {
    const missing = (this.displays.get(uid)?.requires ?? []).filter((needed) => !active.includes(needed));
    const rivals = active.filter((other) => other !== uid && this.#conflict(uid, other));
    return [
      ...this.#closedGate(uid, active),
      ...missing.map((needed) => ({ reason: 'requires', related: [needed] })),
      ...(rivals.length ? [{ reason: 'conflictsWith', related: rivals }] : []),
    ];
  }

  /**
   * @param {string} uid
   * @param {string[]} active
   * @returns {Obstacle[]}
   */
  #closedGate(uid, active) {
    const choice = this.groupChoice(active);
    const gates = Object.entries(this.displays.get(uid)?.enabledWhen ?? {});
    const closed = gates.find(([group, allowed]) => !allowed.includes(choice[group]));
    return closed ? [{ reason: 'enabledWhen', related: closed[1], owner: uid }] : [];
  }

  /** @param {string[]} active */
  #passing(active) {
    return active.filter((uid) => this.#failures(uid, active).length === 0);
  }

  /** @param {string[]} active */
  #withImplied(active) {
    // A set visits what is added while it is read, which makes this a breadth-first walk.
    const reached = new Set(active);
    for (const uid of reached) this.displays.get(uid)?.implies?.forEach((implied) => reached.add(implied));
    return [...reached];
  }

  /** @param {string} uid */
  #group(uid) {
    return this.displays.get(uid)?.group ?? null;
  }

  /**
   * @param {string} a
   * @param {string} b
   */
  #shareGroup(a, b) {
    return this.#group(a) !== null && this.#group(a) === this.#group(b);
  }

  /**
   * @param {string} a
   * @param {string} b
   */
  #conflict(a, b) {
    return Boolean(
      this.displays.get(a)?.conflictsWith?.includes(b) || this.displays.get(b)?.conflictsWith?.includes(a),
    );
  }
}
