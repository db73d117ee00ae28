/** Records where the browser's prediction and the host disagree, to help an author find out why. */

import { wrapAngle } from './fields.js';

/**
 * @typedef {object} Violation
 * @property {number} seq The frame.
 * @property {number} serverTime
 * @property {string[]} fields Those that were past their threshold.
 * @property {number[]} predicted
 * @property {number[]} authoritative
 * @property {number[]} delta
 */

/**
 * @typedef {object} Report
 * @property {number} samples
 * @property {number} violations
 * @property {number} dropped Violations whose records have made way for newer ones.
 * @property {number[]} maxDelta
 * @property {Violation[]} records
 */

export class Divergence {
  #names;
  #thresholds;
  #angles;
  #capacity;
  #report;

  /**
   * @param {{thresholds?: number[], defaultThreshold?: number, angles?: number[], capacity?: number}} options
   * @param {string[]} names The fields of the player block.
   * @param {number[]} angles Which of them are angles, unless the options say.
   */
  constructor(options, names, angles) {
    this.#names = names;
    this.#thresholds = names.map((_, index) => options.thresholds?.[index] ?? options.defaultThreshold ?? 1);
    this.#angles = options.angles ?? angles;
    this.#capacity = options.capacity ?? 64;
    this.#report = this.#emptyReport();
  }

  /**
   * @param {number} seq @param {number} serverTime
   * @param {number[]} predicted @param {number[]} authoritative
   */
  compare(seq, serverTime, predicted, authoritative) {
    const report = this.#report;
    const delta = predicted.map((value, index) => {
      const gap = value - authoritative[index];
      return this.#angles.includes(index) ? wrapAngle(gap) : gap;
    });
    report.samples++;
    report.maxDelta = delta.map((gap, index) => Math.max(Math.abs(gap), report.maxDelta[index]));
    const fields = this.#names.filter((_, index) => !(Math.abs(delta[index]) <= this.#thresholds[index]));
    if (!fields.length) return;
    report.violations++;
    report.records.push({ seq, serverTime, fields, predicted, authoritative, delta });
    if (report.records.length > this.#capacity) {
      report.records.shift();
      report.dropped++;
    }
  }

  /** Returns what has been seen since the last call. */
  drain() {
    const report = this.#report;
    this.#report = this.#emptyReport();
    return report;
  }

  /** @returns {Report} */
  #emptyReport() {
    return { samples: 0, violations: 0, dropped: 0, maxDelta: this.#names.map(() => 0), records: [] };
  }
}
