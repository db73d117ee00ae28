/** Calls to a server's JSON API, and what a browser keeps for that server. A `site` ends in a slash. */

/** @import * as Declared from './types.js' */
/** @typedef {{body?: unknown, token?: string | null}} Extras */

const TIMEOUT_MS = 5000;

/** @implements {Declared.VimpError} */
export class VimpError extends Error {
  name = 'VimpError';

  /** @param {number} code @param {string} message @param {{field?: string, loginUrl?: string | null}} [details] */
  constructor(code, message, { field, loginUrl } = {}) {
    super(message);
    this.code = code;
    this.field = field ?? null;
    this.loginUrl = loginUrl ?? null;
  }
}

/** @param {URL} site @param {string} method @param {string} path Under `api/`. @param {Extras} [extras] @returns {Promise<any>} */
export async function call(site, method, path, { body, token } = {}) {
  let response;
  try {
    response = await fetch(new URL(`api/${path}`, site), {
      method,
      headers: { 'Content-Type': 'application/json', ...(token ? { Authorization: `Bearer ${token}` } : {}) },
      body: body === undefined ? null : JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return await response.json();
  } catch {
    // A browser does not tell a page whether it was CORS that stopped a request.
    const hint = isForeign(site) ? ` If it is running, it needs --allow-origin ${location.origin}` : '';
    throw new VimpError(0, `The server cannot be reached.${hint}`);
  }
  const refusal = await response.json().catch(() => null);
  throw new VimpError(response.status, refusal?.error ?? `The server answered ${response.status}.`, refusal ?? {});
}

/**
 * The server answers a good token with itself, and any other with a new guest's. The browser keeps the answer.
 * @param {URL} site @param {string | null} token
 * @returns {Promise<{token: string | null, name: string | null, guest: boolean}>}
 */
export async function confirmIdentity(site, token) {
  const identity = await call(site, 'POST', 'guest', { token });
  remember(site, 'token', identity.token);
  return identity;
}

/**
 * What `remember` kept, or null. A browser may refuse storage, and outside one nothing is kept.
 * @param {URL} site @param {string} key @returns {any}
 */
export function recall(site, key, storage = () => localStorage) {
  try {
    return globalThis.location ? JSON.parse(storage().getItem(storageKey(site, key)) ?? 'null') : null;
  } catch {
    return null;
  }
}

/** @param {URL} site @param {string} key @param {unknown} value */
export function remember(site, key, value, storage = () => localStorage) {
  try {
    if (globalThis.location) storage().setItem(storageKey(site, key), JSON.stringify(value));
  } catch {
    // It lasts until the page closes.
  }
}

/** One origin's storage may serve many servers, and none may get another's token. @param {URL} site @param {string} key */
export function storageKey(site, key) {
  return `vimp.1:${isForeign(site) ? site.href : site.pathname}:${key}`;
}

/** @param {URL} site */
function isForeign(site) {
  return Boolean(globalThis.location) && location.origin !== site.origin;
}
