import { element } from './dom.js';

const PERIOD = 1000;

/** Measures the link and the page, and shows the last second's figures. */
export class Overlay {
  root = element('dl', { id: 'overlay', hidden: true });
  /** @type {number | null} */
  rtt = null;
  #period = newPeriod(performance.now());
  /** @type {number | null} */
  #lastSnapshot = null;

  toggle() {
    this.root.hidden = !this.root.hidden;
  }

  /** @param {number} count */
  countBytes(count) {
    this.#period.bytes += count;
  }

  /** @param {number} now */
  countSnapshot(now) {
    this.#period.snapshots += 1;
    this.#period.gap = Math.max(this.#period.gap, now - (this.#lastSnapshot ?? now));
    this.#lastSnapshot = now;
  }

  /**
   * @param {number} started When work on this frame began.
   * @param {number | null} error The prediction's, in world units.
   */
  countFrame(started, error) {
    const now = performance.now();
    const period = this.#period;
    period.frames += 1;
    period.script += now - started;
    if (error !== null) period.error = Math.max(period.error ?? 0, error);
    if (now - period.start < PERIOD) return;
    this.#period = newPeriod(now);
    const seconds = (now - period.start) / 1000;
    const figures = {
      Ping: this.rtt === null ? '—' : `${Math.round(this.rtt)} ms`,
      Snapshots: `${Math.round(period.snapshots / seconds)}/s`,
      'Longest gap': `${Math.round(Math.max(period.gap, now - (this.#lastSnapshot ?? now)))} ms`,
      Received: `${(period.bytes / seconds / 1000).toFixed(1)} kB/s`,
      'Prediction error': period.error?.toFixed(2) ?? '—',
      Drawing: `${Math.round(period.frames / seconds)} fps`,
      Script: `${(period.script / period.frames).toFixed(1)} ms`,
    };
    this.root.replaceChildren(
      ...Object.entries(figures).flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]),
    );
  }
}

/** @param {number} start */
function newPeriod(start) {
  return { start, bytes: 0, snapshots: 0, gap: 0, frames: 0, script: 0, error: /** @type {number | null} */ (null) };
}
