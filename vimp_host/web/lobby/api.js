/** The SDK's calls and storage, for this page's own server. */

import * as sdk from '../sdk/api.js';

export const SITE = new URL('../..', import.meta.url);

/** @param {string} method @param {string} path Under `api/`. @param {sdk.Extras} [extras] */
export function api(method, path, extras) {
  return sdk.call(SITE, method, path, extras);
}

/** @param {string} key @param {() => Storage} [storage] */
export function recall(key, storage) {
  return sdk.recall(SITE, key, storage);
}

/** @param {string} key @param {unknown} value @param {() => Storage} [storage] */
export function remember(key, value, storage) {
  sdk.remember(SITE, key, value, storage);
}

/**
 * Calls `listener` when another tab remembers something under `key`.
 * @param {string} key
 * @param {() => void} listener
 */
export function onRemembered(key, listener) {
  addEventListener('storage', (event) => event.key === sdk.storageKey(SITE, key) && listener());
}
