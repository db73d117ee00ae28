/** Draws what declares a look instead of bringing its own code. */

/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {import('../game-api.js').Row} Row */
/**
 * @typedef {object} Look
 * @property {'box' | 'circle' | 'line'} shape
 * @property {number} width
 * @property {number} height
 * @property {number} radius
 * @property {string} color
 * @property {string | null} [image]
 * @property {string | null} [bar]
 */

const OUTLINE = 'rgb(8 12 20 / 60%)';
const SHADOW = 'rgb(4 8 16 / 30%)';

/** How far a look reaches from its centre. @param {Look} look */
export function reach(look) {
  return look.shape === 'circle' ? look.radius : Math.max(look.width, look.height ?? 0) / 2;
}

/**
 * @param {Context} ctx @param {Look} look @param {Row} row @param {string} color
 * @param {HTMLImageElement | null} image
 */
export function drawLook(ctx, look, row, color, image) {
  if (look.shape === 'line') return drawLine(ctx, look, row, color);
  const size = reach(look);
  const [width, height] = look.shape === 'circle' ? [2 * size, 2 * size] : [look.width, look.height];
  const thickness = Math.min(width, height);
  const angle = row.angle ?? 0;
  ctx.translate(row.x, row.y);
  ctx.rotate(angle);
  if (image) return ctx.drawImage(image, -width / 2, -height / 2, width, height);

  // The light stays at the top left however the shape turns.
  const [awayX, awayY] = [Math.cos(Math.PI / 4 - angle), Math.sin(Math.PI / 4 - angle)].map((part) => part * thickness);
  outline(ctx, look, awayX * 0.16, awayY * 0.16);
  ctx.fillStyle = SHADOW;
  ctx.fill();
  outline(ctx, look, 0, 0);
  ctx.fillStyle = color;
  ctx.fill();
  ctx.lineWidth = thickness * 0.07;
  ctx.strokeStyle = OUTLINE;
  ctx.stroke();
  outline(ctx, look, -awayX * 0.08, -awayY * 0.08, 0.62);
  ctx.fillStyle = 'rgb(255 255 255 / 18%)';
  ctx.fill();
  if (row.angle === undefined) return;
  ctx.beginPath();
  ctx.moveTo(width / 2 - thickness * 0.1, 0);
  ctx.lineTo(width / 2 - thickness * 0.4, thickness * 0.22);
  ctx.lineTo(width / 2 - thickness * 0.4, -thickness * 0.22);
  ctx.fillStyle = OUTLINE;
  ctx.fill();
}

/**
 * An event: a line that fades, or a shape that swells and fades.
 * @param {Context} ctx @param {Look} look @param {Row} row @param {string} color
 * @param {HTMLImageElement | null} image @param {number} progress From 0 to 1.
 */
export function drawFlash(ctx, look, row, color, image, progress) {
  ctx.globalAlpha *= 1 - progress;
  if (look.shape === 'line' || image) return drawLook(ctx, look, row, color, image);
  ctx.translate(row.x, row.y);
  ctx.rotate(row.angle ?? 0);
  outline(ctx, look, 0, 0, 0.6 + 0.5 * Math.sqrt(progress));
  ctx.fillStyle = color;
  ctx.fill();
}

/** A crate with its corner at the origin. @param {Context} ctx @param {number} width @param {number} height */
export function drawCrate(ctx, width, height) {
  const plank = Math.min(width, height) * 0.13;
  ctx.fillStyle = '#a9773f';
  ctx.fillRect(0, 0, width, height);
  ctx.beginPath();
  ctx.rect(plank / 2, plank / 2, width - plank, height - plank);
  ctx.moveTo(plank / 2, height - plank / 2);
  ctx.lineTo(width - plank / 2, plank / 2);
  ctx.lineWidth = plank;
  ctx.strokeStyle = '#d3a05f';
  ctx.stroke();
  ctx.lineWidth = plank / 3;
  ctx.strokeStyle = OUTLINE;
  ctx.strokeRect(0, 0, width, height);
}

/** @param {Context} ctx @param {Look} look @param {number} x @param {number} y */
function outline(ctx, look, x, y, scale = 1) {
  ctx.beginPath();
  if (look.shape === 'circle') return ctx.arc(x, y, look.radius * scale, 0, 2 * Math.PI);
  const [width, height] = [look.width * scale, look.height * scale];
  ctx.roundRect(x - width / 2, y - height / 2, width, height, Math.min(width, height) * 0.18);
}

/** @param {Context} ctx @param {Look} look @param {Row} row @param {string} color */
function drawLine(ctx, look, row, color) {
  ctx.beginPath();
  ctx.moveTo(row.x, row.y);
  ctx.lineTo(row.x2, row.y2);
  ctx.lineCap = 'round';
  ctx.lineWidth = look.width;
  ctx.strokeStyle = color;
  ctx.stroke();
}
