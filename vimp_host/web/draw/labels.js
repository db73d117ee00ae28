const MAX_NAMES = 256;
const NAME_HEIGHT = 18;
const FONT = '600 12px system-ui, sans-serif';
const DARK = 'rgb(8 12 20 / 80%)';
const BAR_COLORS = Array.from({ length: 11 }, (_, tenth) => `hsl(${tenth * 12.5} 75% 58%)`);

/** Names and bars, the same size at any zoom. Outlined text is slow to draw, so each name is drawn once. */
export class Labels {
  /** @type {Map<string, HTMLCanvasElement>} */
  #names = new Map();

  /**
   * @param {CanvasRenderingContext2D} ctx In device pixels.
   * @param {number} ratio Device pixels to a CSS pixel.
   * @param {number} x The middle of the label's lower edge.
   * @param {number} y
   * @param {{name?: string, color: string, bar?: number}} label `bar` is from 0 to 100.
   */
  draw(ctx, ratio, x, y, { name, color, bar }) {
    [x, y] = [Math.round(x), Math.round(y)];
    if (bar !== undefined) {
      const share = Math.min(1, Math.max(0, bar / 100));
      y -= Math.round(5 * ratio);
      ctx.fillStyle = DARK;
      ctx.fillRect(x - 16 * ratio, y, 32 * ratio, 5 * ratio);
      ctx.fillStyle = BAR_COLORS[Math.round(share * 10)];
      ctx.fillRect(x - 15 * ratio, y + ratio, 30 * ratio * share, 3 * ratio);
    }
    if (!name) return;
    const picture = this.#picture(name, color, ratio);
    ctx.drawImage(picture, x - (picture.width >> 1), y - picture.height);
  }

  /** @param {string} name @param {string} color @param {number} ratio */
  #picture(name, color, ratio) {
    const key = `${ratio.toFixed(2)}/${color}/${name}`;
    const known = this.#names.get(key);
    if (known) return known;
    if (this.#names.size >= MAX_NAMES) this.#names.clear();
    const canvas = document.createElement('canvas');
    const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    ctx.font = FONT;
    canvas.width = Math.ceil((ctx.measureText(name).width + 6) * ratio);
    canvas.height = Math.ceil(NAME_HEIGHT * ratio);
    ctx.scale(ratio, ratio);
    Object.assign(ctx, { font: FONT, lineJoin: 'round', lineWidth: 3, strokeStyle: DARK, fillStyle: color });
    ctx.strokeText(name, 3, 14);
    ctx.fillText(name, 3, 14);
    this.#names.set(key, canvas);
    return canvas;
  }
}
