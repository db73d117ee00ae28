const SLOW_FRAME = 25;
const BACKLOG = 80;
/** The usual age may rise this much with each snapshot, so that a slower link is not a backlog for ever. */
const DRIFT = 0.5;

/**
 * A browser puts drawing before socket messages, so a slow device would fall ever further behind the host.
 * While snapshots arrive late, each slow frame is followed by a rest in which they catch up.
 */
export class Pace {
  #usualAge = Infinity;
  #behind = false;
  #drawnAt = Infinity;

  /** @param {number} age When a snapshot was handled, on the page's clock, minus when it was sent, on the host's. */
  noteSnapshot(age) {
    this.#usualAge = Math.min(age, this.#usualAge + DRIFT);
    this.#behind = age > this.#usualAge + BACKLOG;
  }

  /** @param {number} now */
  mayDraw(now) {
    const rest = this.#behind && now - this.#drawnAt > SLOW_FRAME;
    this.#drawnAt = rest ? Infinity : now;
    return !rest;
  }
}
