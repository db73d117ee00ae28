/**
 * Tells at what time on the host's clock an input sent now will be applied. That is about one round trip
 * after the newest frame, and the predictor runs that far ahead.
 */

const CLOCK_GAIN = 0.03;
const CLOCK_JUMP = 1000;
const MAX_LATENESS = 50;
const TRIP_GAIN = 0.5;
const RTT_TOLERANCE = 30;

export class Lead {
  /** @type {number | null} The host's clock minus ours, less the time that a frame travels. */
  #offset = null;
  #trip = 0;
  /** @type {number | null} */
  #rtt = null;
  #isRefined = false;

  /** Milliseconds to add to the page's clock. */
  get value() {
    return (this.#offset ?? 0) + this.#trip;
  }

  /** Takes effect with the next frame. @param {number} rtt */
  setRtt(rtt) {
    this.#rtt = rtt;
  }

  /** @param {number} serverTime @param {number} now */
  observeFrame(serverTime, now) {
    const change = serverTime - now - (this.#offset ?? Infinity);
    // A frame is never early, so one that seems far ahead shows that those before it were held up.
    if (this.#offset === null || change > MAX_LATENESS || change < -CLOCK_JUMP)
      this.#offset = serverTime - now;
    else this.#offset += Math.max(change, -MAX_LATENESS) * CLOCK_GAIN;
    if (this.#rtt === null) return;
    // A ping says less than inputs do, so it counts only if there have been none since the last one.
    if (!this.#isRefined && (!this.#trip || Math.abs(this.#rtt - this.#trip) > RTT_TOLERANCE))
      this.#trip = this.#rtt;
    this.#rtt = null;
    this.#isRefined = false;
  }

  /**
   * Learns from an input that reached the host between two of its frames.
   * @param {number} sentAt On the page's clock. @param {number} after @param {number} by On the host's.
   */
  observeInput(sentAt, after, by) {
    const expected = sentAt + this.value;
    const miss = Math.min(Math.max(expected, after), by) - expected;
    this.#trip = Math.max(0, this.#trip + Math.min(miss, MAX_LATENESS) * TRIP_GAIN);
    this.#isRefined = true;
  }
}
