/** @type {Record<string, string[]>} The first is the default. */
const CHOICES = {
  mode: ['topDown', 'sideScroller', 'cockpit'],
  panningModel: ['HRTF', 'equalpower'],
  distanceModel: ['inverse', 'linear', 'exponential'],
};
const NUMBERS = {
  virtualElevation: 180,
  innerRadius: 40,
  verticalFactor: 0.2,
  refDistance: 200,
  maxDistance: 1200,
  rolloffFactor: 0.9,
};

/** @typedef {typeof NUMBERS & PannerOptions & {mode: string}} Spatial */

/**
 * A game's `spatial` table, with the default in place of each missing or bad value.
 * @param {Record<string, any>} [given]
 * @returns {Spatial}
 */
export function spatialSettings(given = {}) {
  /** @type {any} */
  const settings = {};
  for (const [key, choices] of Object.entries(CHOICES)) {
    const usual = key === 'panningModel' && settings.mode === 'sideScroller' ? 'equalpower' : choices[0];
    settings[key] = choices.includes(given[key]) ? given[key] : usual;
  }
  for (const [key, usual] of Object.entries(NUMBERS)) {
    settings[key] = Number.isFinite(given[key]) && given[key] >= 0 ? given[key] : usual;
  }
  if (!settings.refDistance || settings.maxDistance <= settings.refDistance) {
    [settings.refDistance, settings.maxDistance] = [NUMBERS.refDistance, NUMBERS.maxDistance];
  }
  return settings;
}

/**
 * Where to put a sound that is (dx, dy) from the camera.
 * @param {Spatial} spatial @param {number} dx @param {number} dy
 * @param {number} magnification The picture's size against one 1920 pixels wide and unzoomed.
 * @returns {[number, number, number]}
 */
export function pannerPosition({ mode, virtualElevation, innerRadius, verticalFactor }, dx, dy, magnification) {
  const elevation = virtualElevation / magnification;
  // Close sounds are drawn to the middle, so that one passing the listener does not jump between the ears.
  const edge = innerRadius ? Math.min(1, Math.hypot(dx, dy) / (innerRadius / magnification)) : 1;
  const spread = edge * edge * (3 - 2 * edge);
  const [x, y] = [dx * spread, dy * spread];
  if (mode === 'topDown') return [x, -elevation, y];
  return [x, mode === 'sideScroller' ? -y * verticalFactor : -y, -elevation];
}
