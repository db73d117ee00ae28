import { readLink } from './address.js';
import { call, confirmIdentity, recall } from './api.js';
import { checkOptions } from './mistakes.js';

/** @import * as Declared from './types.js' */

/** @type {typeof Declared.lobby} */
export function lobby(url, options = {}) {
  checkOptions('lobby', options, ['token']);
  const { site } = readLink(url);
  /** @type {Promise<string | null> | null} */
  let known = options.token === undefined ? null : Promise.resolve(options.token);
  const token = () =>
    (known ??= confirmIdentity(site, recall(site, 'token')).then(
      (identity) => identity.token,
      (error) => {
        known = null;
        throw error;
      },
    ));
  const path = (/** @type {string} */ game) => `games/${encodeURIComponent(game)}`;

  return {
    token,
    games: () => call(site, 'GET', 'games'),
    rooms: (game) => call(site, 'GET', game ? `rooms?${new URLSearchParams({ game })}` : 'rooms'),
    room: (id) => call(site, 'GET', `rooms/${encodeURIComponent(id)}`),
    createRoom: async (game, wishes) => call(site, 'POST', 'rooms', { body: { ...wishes, game }, token: await token() }),
    quickPlay: async (game) => call(site, 'POST', 'quick-play', { body: { game }, token: await token() }),
    leaderboard: (game, board = 'all', limit = 10) =>
      call(site, 'GET', `${path(game)}/leaderboard?${new URLSearchParams({ board, limit: String(limit) })}`),
    profile: async (game) => call(site, 'GET', `${path(game)}/profile`, { token: await token() }),
    savePreferences: async (game, body) => call(site, 'PATCH', `${path(game)}/preferences`, { body, token: await token() }),
  };
}
