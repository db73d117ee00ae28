/**
 * Fills `{0}`, `{1}` and so on. A placeholder with no value stays as written.
 * @param {string} template
 * @param {unknown[] | null} [params]
 */
export function fill(template, params) {
  return template.replace(/\{(\d+)\}/g, (placeholder, index) => String(params?.[index] ?? placeholder));
}

/**
 * Splits `group:index:p0,p1` and undoes the escapes in its parameters.
 * @param {string} line
 */
export function parseSystemLine(line) {
  const [group, index, ...rest] = line.split(':');
  const params = rest.length ? rest.join(':').split(',') : [];
  return {
    group,
    index: Number(index),
    params: params.map((param) => param.replace(/%(25|3A|2C)/g, decodeURIComponent)),
  };
}

/**
 * Turns `nextWeapon` or `next_weapon` into `Next weapon`.
 * @param {string} name
 */
export function caption(name) {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ').toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  const whole = Math.max(0, Math.floor(seconds) || 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}
