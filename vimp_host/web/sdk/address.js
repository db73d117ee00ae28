const PAGE = /\/(play|game|[^/]*\.html)?\/?$/;

/**
 * Reads the lobby's link, a room's link or a socket's address, under any path prefix.
 * @param {string | URL} link
 * @returns {{site: URL, room: string | null}}
 */
export function readLink(link) {
  const url = parse(link);
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) {
    throw new TypeError(`"${link}" is not a server's link. One looks like http://127.0.0.1:3002/`);
  }
  const site = new URL(`${url.origin.replace(/^ws/, 'http')}${url.pathname.replace(PAGE, '')}/`);
  return { site, room: url.searchParams.get('room') };
}

/** @param {URL} site @param {string | null} room */
export function socketAddress(site, room) {
  const url = new URL('game', site.href.replace(/^http/, 'ws'));
  if (room) url.searchParams.set('room', room);
  return url;
}

/** @param {unknown} link */
function parse(link) {
  try {
    return typeof link === 'string' || link instanceof URL ? new URL(link, globalThis.location?.href) : null;
  } catch {
    return null;
  }
}
