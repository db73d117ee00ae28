/** The create-room form, generated from what a game declares. */

import { element, sheet } from '../room/dom.js';
import { boundControls, group } from '../room/fields.js';
import { recall, remember } from './api.js';
import { roomOpener } from './opener.js';
import { languageName } from './rooms.js';

/** @typedef {import('./lobby.js').Game} Game */
/** @typedef {import('../room/fields.js').Field} Field */

const MINUTE = 60_000;
const LENGTHS = [0.5, 1, 2, 3, 5, 10, 15, 20, 30, 60].map((minutes) => minutes * MINUTE);
const NUMBERS = ['maxPlayers', 'bots', 'roundTime', 'mapTime'];

/**
 * It starts from the last choices here. One that the game no longer allows falls back to its default.
 * @param {Game} game
 */
export function creationDialog(game) {
  const key = `room.${game.id}`;
  const values = { room: {}, options: {}, expansions: {}, ...recall(key) };
  const fields = roomFields(game);
  /** @type {Field[]} */
  const expansions = game.info.expansions.map((/** @type {Field} */ item) => ({ ...item, type: 'checkbox' }));
  const ofType = (/** @type {string} */ type) =>
    boundControls(
      fields.filter((field) => field.type === type),
      values.room,
    );
  const submit = element('button', { className: 'primary' }, 'Create and join');
  const opener = roomOpener(submit);
  const form = element(
    'form',
    {},
    group('Room', [element('div', { className: 'columns' }, ofType('select')), ...ofType('checkbox')]),
    group('Options', boundControls(game.info.options, values.options)),
    group('Expansions', boundControls(expansions, values.expansions)),
    element('div', { className: 'actions' }, opener.problem, submit),
  );

  form.onchange = opener.clear;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const chosen = fields.map(({ name }) => [
      name,
      NUMBERS.includes(name) ? Number(values.room[name]) : values.room[name],
    ]);
    const body = {
      ...Object.fromEntries(chosen),
      game: game.id,
      options: values.options,
      expansions: expansions.map(({ name }) => name).filter((name) => values.expansions[name]),
    };
    const refusal = await opener.open('rooms', body, () => remember(key, values));
    const culprit = form.elements.namedItem(refusal?.field ?? '');
    if (culprit instanceof HTMLElement) culprit.focus();
  };

  const dialog = sheet('create', [`New ${game.title} room`], form);
  dialog.onclose = () => dialog.remove();
  return dialog;
}

/**
 * @template {string | number} Value
 * @param {string} name
 * @param {string} label
 * @param {Value[]} choices
 * @param {Value} preset
 * @param {(value: Value) => string} [describe]
 * @returns {Field}
 */
function select(name, label, choices, preset, describe = String) {
  const items = choices.map((value) => ({ name: String(value), label: describe(value) }));
  return { name, label, type: 'select', default: String(preset), items };
}

/**
 * @param {Game} game
 * @returns {Field[]}
 */
function roomFields(game) {
  const { info } = game;
  const advised = (/** @type {number} */ count) => {
    if (count === info.suggest_player_number) return `${count} (best)`;
    return info.not_recommend_player_number?.includes(count) ? `${count} (not recommended)` : String(count);
  };
  const paced = (/** @type {string} */ speed) =>
    `${speed[0].toUpperCase()}${speed.slice(1)} (+${info[`${speed}_additional_time`]} s)`;
  const languages = offeredLanguages(info.language_dependency);
  const unrated = game.ratesPrivateRooms ? '' : ', and matches are not rated';
  return [
    select('maxPlayers', 'Players', game.playerCounts, game.automaticPlayerCount, advised),
    select('bots', 'Bots', [...Array(game.maxBots + 1).keys()], game.bots),
    ...game.roomForm.map((setting) => settingField(game, setting)),
    ...(game.hasSpeeds ? [select('speed', 'Speed', ['fast', 'medium', 'slow'], 'medium', paced)] : []),
    ...(languages.length
      ? [select('language', 'Language', languages, firstSpoken(languages), languageName)]
      : []),
    { name: 'private', label: `Private: only people with the link can join${unrated}`, type: 'checkbox' },
  ];
}

/**
 * @param {Game} game
 * @param {Game['roomForm'][number]} setting
 * @returns {Field}
 */
function settingField(game, { name, label, default: preset, min = 0, max = Infinity }) {
  if (name === 'map') return select(name, label, game.maps, preset);
  if (typeof preset === 'boolean') return { name, label, type: 'checkbox', default: preset };
  const lengths = [...new Set([preset, ...LENGTHS.filter((length) => min <= length && length <= max)])];
  const inWords = (/** @type {number} */ ms) => (ms % MINUTE ? `${ms / 1000} s` : `${ms / MINUTE} min`);
  return select(
    name,
    label,
    lengths.sort((a, b) => a - b),
    preset,
    inWords,
  );
}

function spokenLanguages() {
  return [...new Set(navigator.languages.map((tag) => tag.split('-')[0]))];
}

/** @param {boolean | string[]} dependency */
function offeredLanguages(dependency) {
  return dependency === true ? [...new Set([...spokenLanguages(), 'en'])] : dependency || [];
}

/** @param {string[]} offered */
function firstSpoken(offered) {
  return [...navigator.languages, ...spokenLanguages()].find((code) => offered.includes(code)) ?? offered[0];
}
