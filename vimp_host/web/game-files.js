import { element } from './ui/dom.js';

const BY_KEY = ['entities', 'events', 'sight'];

/**
 * Loads what a game brings to the page. A file that fails is reported and the stock page stands in for it.
 * @param {import('./match.js').Match} match
 * @param {URL} assets
 * @param {boolean} predict
 * @param {(problem: string) => void} report
 */
export async function loadGameFiles(match, assets, predict, report) {
  const { game: about, movement } = match.game.config;
  /** @param {string} name @param {(module: any) => unknown} use */
  const load = (name, use) =>
    import(new URL(name, assets).href).then(use).catch((error) => {
      report(describe(name, error));
      // An import does not say where a syntax error is. A script element does, in the event below.
      if (error instanceof SyntaxError) document.head.append(element('script', { type: 'module', src: new URL(name, assets).href }));
    });
  addEventListener('error', (event) => {
    const { filename, lineno, error } = event;
    if (!filename?.startsWith(assets.href)) return;
    if (error instanceof SyntaxError) event.preventDefault();
    report(`${filename.slice(assets.href.length)}:${lineno}\n${error}`);
  });

  const href = new URL('style.css', assets).href;
  if (about?.style) document.head.append(element('link', { rel: 'stylesheet', href }));
  await Promise.all([
    predict && movement && load('move.js', (module) => match.world.predictWith(module)),
    about?.script &&
      load('client.js', async ({ default: setup }) => {
        if (typeof setup !== 'function') throw new TypeError('it must have `export default function setup(game)`');
        const hooks = (await setup(match.game)) ?? {};
        for (const mistake of unknownKeys(hooks, Object.keys(match.game.config.snapshot))) console.warn(mistake);
        match.stage.hooks = guarded(hooks, 'client.js', report);
        match.stage.repaint();
      }),
  ]);
}

/**
 * The same hooks, but each reports its first error instead of throwing.
 * @param {Record<string, any>} hooks @param {string} path @param {(problem: string) => void} report
 * @returns {Record<string, any>}
 */
export function guarded(hooks, path, report) {
  /** @param {string} name @param {Function} hook */
  const guard = (name, hook) => {
    let reported = false;
    return (/** @type {unknown[]} */ ...args) => {
      try {
        return hook.apply(hooks, args);
      } catch (error) {
        if (!reported) report(describe(`${path} ${name}`, error));
        reported = true;
        return undefined;
      }
    };
  };
  const entries = members(hooks).map(([name, hook]) => {
    if (typeof hook === 'function') return [name, guard(name, hook)];
    return [name, BY_KEY.includes(name) ? guarded(hook ?? {}, `${path} ${name}`, report) : hook];
  });
  return Object.fromEntries(entries);
}

/**
 * The host checks the keys that are written out. This finds those that a script works out.
 * @param {Record<string, any>} hooks @param {string[]} keys
 */
export function unknownKeys(hooks, keys) {
  return BY_KEY.flatMap((table) =>
    Object.keys(hooks[table] ?? {})
      .filter((key) => !keys.includes(key))
      .map((key) => `client.js: ${table} has '${key}', which is no class's key. Use one of: ${keys.join(', ')}.`),
  );
}

/** With the methods of its class, if it has one. @param {any} object @returns {[string, any][]} */
function members(object) {
  const names = new Set(Object.keys(object));
  for (let base = Object.getPrototypeOf(object); base && base !== Object.prototype; base = Object.getPrototypeOf(base)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(base))) if (value) names.add(name);
  }
  return [...names].map((name) => [name, object[name]]);
}

/** It starts with the game's own line, and leaves out the page's. @param {string} place @param {any} error */
function describe(place, error) {
  const frames = [...String(error?.stack ?? '').matchAll(/\/games\/[^/]+\/(\S+?:\d+):\d+/g)];
  const [line, ...callers] = new Set(frames.map((frame) => frame[1]));
  return [line, `${place}: ${error}`, ...callers.map((caller) => `Called from ${caller}`)].filter(Boolean).join('\n');
}
