/** A page outlives the host that served it. This finds out, and takes the player to one that is up. */

import { SITE } from './lobby/api.js';
import { identityToken } from './lobby/identity.js';

const PATIENCE = 4000;
/** A proxy may send one request to a host that is stopping, and the next to another. */
const TRIES = 3;

/** This page's own, with a slash at the end. */
export const OWN_SITE = SITE.href;

/** @param {URL | string} address Of a host's game socket or game page. */
export function siteOf(address) {
  return new URL('.', address).href.replace(/^ws/, 'http');
}

/** Whether this page's address still leads to a host that is staying. */
export async function ownSiteIsUp() {
  for (let tries = 0; tries < TRIES; tries += 1) {
    const answer = await fetch(`${OWN_SITE}readyz`, { signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
    if (answer && answer.status < 500) return true;
  }
  return false;
}

/** A page may not fetch from another site, but it may open a socket. @param {string} site @returns {Promise<boolean>} */
export function answers(site) {
  const socket = new WebSocket(`${site.replace(/^http/, 'ws')}game?room=-&resume=1`);
  const asking = new Promise((resolve) => {
    socket.onopen = () => resolve(true);
    socket.onerror = () => resolve(false);
    setTimeout(resolve, PATIENCE, false);
  });
  return asking.finally(() => socket.close());
}

/**
 * A browser keeps its identity, and so its preferences, by site. They travel in the part that no server sees.
 * @param {string} address @param {Record<string, string>} [luggage]
 */
export async function asThisPlayer(address, luggage = {}) {
  const token = await identityToken();
  const fragment = String(new URLSearchParams({ ...(token && { token }), ...luggage }));
  return fragment ? `${address}#${fragment}` : address;
}
