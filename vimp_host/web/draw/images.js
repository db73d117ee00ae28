/** A game's images, each fetched once, when it is first asked for. */
export class Images {
  /** @type {Map<string, {image: HTMLImageElement | null, settled: Promise<void>}>} */
  #entries = new Map();

  /** @type {Map<string, HTMLCanvasElement>} By colour and name. */
  #keyed = new Map();

  /** @param {URL} folder @param {string[]} [present] The names that the host has; no other is asked for. */
  constructor(folder, present) {
    this.present = present;
    this.folder = folder;
  }

  /** @param {string | null | undefined} name @returns {HTMLImageElement | null} Null while loading, or if missing. */
  get(name) {
    return name ? this.#entry(name).image : null;
  }

  /**
   * An image with one colour made transparent.
   * @param {string | undefined} name @param {string} color As #rrggbb. @returns {HTMLCanvasElement | null}
   */
  without(name, color) {
    const image = this.get(name);
    if (!image) return null;
    const canvas = this.#keyed.get(color + name) ?? erase(image, parseInt(color.slice(1), 16));
    this.#keyed.set(color + name, canvas);
    return canvas;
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

/** @param {HTMLImageElement} image @param {number} rgb */
function erase(image, rgb) {
  const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  ctx.drawImage(image, 0, 0);
  const pixels = ctx.getImageData(0, 0, canvas.width, canvas.height);
  const { data } = pixels;
  for (let at = 0; at < data.length; at += 4) {
    if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === rgb) data[at + 3] = 0;
  }
  ctx.putImageData(pixels, 0, 0);
  return canvas;
}
