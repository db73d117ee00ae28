// What test_layout.py does inside the page: it sets each scene, and reports what lies on what.

const PARTS = [
  '#toolbar button, .panel-cell, #hud-corner > *, #hud-notes > *, .informer, #chat',
  '.stat, .results, .vote, .tally, .touch-stick, .touch-button, #game-windows, #game-buttons',
  // Whatever a game's own script adds.
  "#hud > :not([id^='hud-']), body > :not(#hud, #stage, dialog, .screen)",
].join(',');
const SMALLEST_CONTROL = 28;

const shown = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.offsetWidth && node.offsetHeight);
const nameOf = (node) => node.id || node.dataset.key || node.className || node.textContent;
const sharedByCircles = (a, b) =>
  (a.right - a.left + b.right - b.left - Math.hypot(a.left + a.right - b.left - b.right, a.top + a.bottom - b.top - b.bottom)) / 2;
const sharedByBoxes = (a, b) =>
  Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
const shared = (a, b) => (a.isRound && b.isRound ? sharedByCircles : sharedByBoxes)(a, b);
const isRound = (node) => node.matches('.touch-button') && getComputedStyle(node).borderRadius === '50%';

/** The part of it that is not cut off by the corner's end. */
function boxOf(node) {
  const { left, top, right, bottom } = node.getBoundingClientRect();
  return { left, top, right, bottom: Math.min(bottom, node.closest('#hud-corner')?.getBoundingClientRect().bottom ?? bottom) };
}

function* faults(needed) {
  const middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2 - 16);
  if (shown('.game-window').length > 1 && middle.closest('#game-windows')) yield 'the windows cover the actor';
  const parts = shown(PARTS).map((node) => ({ name: nameOf(node), isRound: isRound(node), ...boxOf(node) }));
  for (const [index, part] of parts.entries()) {
    if (part.left < 0 || part.top < 0 || part.right > innerWidth || part.bottom > innerHeight) yield `${part.name} leaves the screen`;
    for (const other of parts.slice(index + 1)) if (shared(part, other) > 0.5) yield `${part.name} lies on ${other.name}`;
  }
  for (const node of shown('.stat, .vote, .results-body, .game-rows, .game-button')) {
    if (node.scrollWidth > node.clientWidth + 1) yield `${nameOf(node)} is too narrow`;
  }
  for (const selector of needed) {
    if (!shown(selector).length) yield `${selector} is missing`;
    for (const node of shown(selector)) {
      const { left, top, bottom, width, height } = node.getBoundingClientRect();
      if (!node.matches('button, a, input, .touch-button, .touch-stick, .results-body')) continue;
      const reached = [top + 3, bottom - 3].every((y) => node.contains(document.elementFromPoint(left + width / 2, y)));
      if (!reached || Math.min(width, height) < SMALLEST_CONTROL) yield `${nameOf(node)} is out of reach`;
    }
  }
}

/** A step is a message from the host, a key, or something to click or to hide. */
export function check(scenes) {
  return scenes.flatMap(({ name, touch, steps, needed }) => {
    // The page's clock stands still, so the last scene's announcement or refusal would never pass.
    for (const node of document.querySelectorAll('#bulletins .announcement, #refusal')) node.hidden = true;
    document.documentElement.classList.toggle('touch', touch);
    for (const step of steps) {
      if (step === 'F3') dispatchEvent(new KeyboardEvent('keydown', { code: step }));
      else if (step.hide) document.querySelector(step.hide).hidden = true;
      else if (typeof step === 'string') document.querySelector(step).click();
      else globalThis.sockets.at(-1).onmessage({ data: JSON.stringify(step) });
    }
    return [...faults(needed)].map((fault) => `${name}${touch ? ' by touch' : ''}: ${fault}`);
  });
}
