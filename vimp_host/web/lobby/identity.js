/** Who this browser is: a guest's signed token, or the JWT that an operator's login page handed over. */

import { confirmIdentity, VimpError } from '../sdk/api.js';
import { recall, SITE } from './api.js';

/**
 * @typedef {object} Identity
 * @property {string | null} token
 * @property {string | null} [name] The nick in an operator's token.
 * @property {boolean} [guest]
 * @property {boolean} [mustLogIn]
 * @property {string} [refusal] Why the token that this browser has is no good.
 * @property {string | null} [loginUrl]
 */

/** @type {Promise<Identity> | undefined} */
let known;

/** The token for the auth reply and the API. Without one a guest still plays, unrated. */
export async function identityToken() {
  return (await identity()).token;
}

export function identity() {
  return (known ??= identify());
}

/** @returns {Promise<Identity>} */
async function identify() {
  const saved = takeTokenFromAddress() ?? recall('token');
  try {
    return await confirmIdentity(SITE, saved);
  } catch (error) {
    if (error instanceof VimpError && error.code === 401) {
      const refusal = saved ? error.message : undefined;
      return { token: null, mustLogIn: true, refusal, loginUrl: error.loginUrl };
    }
    known = undefined;
    return { token: saved };
  }
}

/** A login page sends the player back to `#token=JWT`, a part of the address that no server logs. */
function takeTokenFromAddress() {
  const handed = new URLSearchParams(location.hash.slice(1));
  const token = handed.get('token') ?? handed.get('access_token');
  if (token) history.replaceState(null, '', location.pathname + location.search);
  return token;
}

/**
 * The operator's login page, with this page as the one to come back to.
 * @param {string} loginUrl
 */
export function loginAddress(loginUrl) {
  return loginUrl.replace('{return}', encodeURIComponent(location.href));
}
