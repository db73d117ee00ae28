/** A game's images, each fetched once, when it is first asked for. */
export class Images {
  /** @type {Map<string, {image: HTMLImageElement | null, settled: Promise<void>}>} */
  #entries = new Map();

  /** @param {URL} folder @param {string[]} [present] The names that the host has; no other is asked for. */
  constructor(folder, present) {
    this.present = present;
    this.folder = folder;
  }

  /** @param {string | null | undefined} name @returns {HTMLImageElement | null} Null while loading, or if missing. */
  get(name) {
    return name ? this.#entry(name).image : null;
  }

  /** @param {string[]} names Resolves when each has loaded or failed. */
  async load(names) {
    await Promise.all(names.map((name) => this.#entry(name).settled));
  }

  /** @param {string} name */
  #entry(name) {
    const known = this.#entries.get(name);
    if (known) return known;
    const image = new Image();
    /** @type {Promise<void>} */
    const settled = new Promise((resolve) => {
      image.onload = () => resolve(void (entry.image = image));
      image.onerror = () => resolve(console.warn(`The image ${name} is missing; plain colours stand in.`));
    });
    const entry = { image: /** @type {HTMLImageElement | null} */ (null), settled };
    if (this.present?.includes(name) === false) image.dispatchEvent(new Event('error'));
    else image.src = new URL(name.split('/').map(encodeURIComponent).join('/'), this.folder).href;
    this.#entries.set(name, entry);
    return entry;
  }
}
