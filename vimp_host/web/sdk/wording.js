/** Puts the host's coded messages into words. */

import { ChatCode } from '../wire/codes.js';

/** @type {string[]} */
const LINES_ABOUT_TEAMS = [ChatCode.TEAM_FULL, ChatCode.YOUR_TEAM, ChatCode.NEW_TEAM];

/**
 * Fills `{0}`, `{1}` and so on. A placeholder with no value stays as written.
 * @param {string} template
 * @param {unknown[] | null} [params]
 */
export function fill(template, params) {
  return template.replace(/\{(\d+)\}/g, (placeholder, index) => String(params?.[index] ?? placeholder));
}

/**
 * The text of the chat code `group:index:p0,p1`, or null if it is not to be shown.
 * @param {string} code @param {Record<string, any>} config @param {import('./teams.js').Teams} teams
 */
export function systemLine(code, config, teams) {
  const { messages, defaultMessages } = config.modules.chat.params;
  const [group, index, ...rest] = code.split(':');
  const template = messages?.[group]?.[index] ?? defaultMessages?.[group]?.[index];
  // With one team there is no news in having joined it.
  if (!template || (!teams.rivals && code.startsWith(`${ChatCode.NEW_TEAM}:`))) return null;
  const params = (rest.length ? rest.join(':').split(',') : []).map((param) => param.replace(/%(25|3A|2C)/g, decodeURIComponent));
  return fill(template, LINES_ABOUT_TEAMS.includes(`${group}:${index}`) ? params.map((name) => teams.label(name)) : params);
}
