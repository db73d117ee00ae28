// Every number and code of the protocol. It mirrors vimp_host/wire/codes.py.

export const SNAPSHOT_FORMAT_VERSION = 5;
export const DELTA_FORMAT_VERSION = 133;
export const SYNC_FORMAT_VERSION = 134;
export const ENGINE_API_VERSION = 4;
export const RESUME_VERSION = 1;
export const HOT_FLAGS = Object.freeze({ GAME: 1, CAMERA: 2, PREDICTED: 4, FRAMES: 8 });

/** What the host sends. */
export const ServerPort = Object.freeze({
  CONFIG_DATA: 0,
  AUTH_DATA: 1,
  AUTH_RESULT: 2,
  MAP_DATA: 3,
  FIRST_SHOT_DATA: 4,
  SHOT_DATA: 5,
  SOUND_DATA: 6,
  GAME_INFORM_DATA: 7,
  TECH_INFORM_DATA: 8,
  MISC: 9,
  PING: 10,
  CLEAR: 11,
  CONSOLE: 12,
  PANEL_DATA: 13,
  STAT_DATA: 14,
  CHAT_DATA: 15,
  VOTE_DATA: 16,
  KEYSET_DATA: 17,
  ACCOLADES_DATA: 18,
  SESSION_DATA: 19,
  RESUME_RESULT: 20,
  ROOM_DATA: 21,
  GAME_DATA: 22,
  REFUSAL: 23,
});

/** What a client sends. */
export const ClientPort = Object.freeze({
  CONFIG_READY: 0,
  AUTH_RESPONSE: 1,
  MODULES_READY: 2,
  MAP_READY: 3,
  FIRST_SHOT_READY: 4,
  KEYS_DATA: 5,
  CHAT_DATA: 6,
  VOTE_DATA: 7,
  PONG: 8,
  RESUME_REQUEST: 9,
  LEAVE: 10,
  ROOM_REQUEST: 11,
  ACTION: 12,
});

/** Why a socket was closed. */
export const CloseCode = Object.freeze({
  NORMAL: 1000,
  GOING_AWAY: 1001,
  TOO_BIG: 1009,
  RESTARTING: 1012,
  STALE_HOST: 4000,
  INVALID_ORIGIN: 4001,
  KICK_FOR_MAX_LATENCY: 4003,
  KICK_FOR_MISSED_PINGS: 4004,
  KICK_IDLE: 4005,
  ROOM_FULL: 4006,
  HANDSHAKE_TIMEOUT: 4008,
  TOO_MANY_CONNECTIONS: 4009,
  KICKED: 4010,
  BANNED: 4011,
  ROOM_CRASHED: 4012,
  ROOM_CLOSED: 4013,
  TOO_SLOW: 4014,
  NO_SUCH_ROOM: 4015,
  REPLACED: 4016,
  SERVER_BUSY: 4017,
  RESUME_REFUSED: 4018,
  GAVE_WAY: 4019,
  NEEDS_SYNC: 4020,
});

/** @type {Readonly<Record<number, string>>} */
export const CLOSE_REASONS = Object.freeze({
  [CloseCode.NORMAL]: 'You left the room.',
  [CloseCode.GOING_AWAY]: 'The server is shutting down.',
  [CloseCode.TOO_BIG]: 'Your client sent a message that is too large.',
  [CloseCode.RESTARTING]: 'The server is restarting.',
  [CloseCode.STALE_HOST]: 'The room has moved to another server.',
  [CloseCode.INVALID_ORIGIN]: 'This server does not accept players from the site that you are on.',
  [CloseCode.KICK_FOR_MAX_LATENCY]: 'Your connection is too slow for this room.',
  [CloseCode.KICK_FOR_MISSED_PINGS]: 'Your connection stopped answering.',
  [CloseCode.KICK_IDLE]: 'You were idle for too long.',
  [CloseCode.ROOM_FULL]: 'The room is full.',
  [CloseCode.HANDSHAKE_TIMEOUT]: 'Joining took too long.',
  [CloseCode.TOO_MANY_CONNECTIONS]: 'Too many connections came from your address. Try again in a minute.',
  [CloseCode.KICKED]: 'You were removed from the room.',
  [CloseCode.BANNED]: 'You are banned from this server.',
  [CloseCode.ROOM_CRASHED]: 'The room stopped because of an error.',
  [CloseCode.ROOM_CLOSED]: 'The room was closed.',
  [CloseCode.TOO_SLOW]: 'Your connection could not keep up with the game.',
  [CloseCode.NO_SUCH_ROOM]: 'There is no such room. It may have ended.',
  [CloseCode.REPLACED]: 'You carried on in another window or on another device.',
  [CloseCode.SERVER_BUSY]: 'The server is busy. Try again soon.',
  [CloseCode.RESUME_REFUSED]: 'Your seat is no longer held. Join again.',
  [CloseCode.GAVE_WAY]: 'The room was full, and a newcomer needed the place from which you were watching.',
  [CloseCode.NEEDS_SYNC]: 'This game needs the vimp.sync subprotocol, which your client does not speak.',
});

/** Full-screen notices, on port 8. */
export const TechCode = Object.freeze({
  FULL_SERVER: 0,
  ANOTHER_DEVICE: 1,
  LOADING: 2,
  KICK_IDLE: 3,
  KICK_FOR_MAX_LATENCY: 4,
  KICK_FOR_MISSED_PINGS: 5,
  ROOM_FULL: 6,
});

/** Passing notices, on port 7. */
export const GameCode = Object.freeze({
  WINNER_TEAM: 0,
  ROUND_START: 1,
  GAME_OVER: 2,
});

/** The parts that a frame's header carries. */
export const FrameFlag = Object.freeze({
  CAMERA: 1,
  RESET: 2,
  SHAKE: 4,
  PLAYER: 8,
});

/** The engine's system lines. */
export const ChatCode = Object.freeze({
  TEAM_FULL: 's:0',
  YOUR_TEAM: 's:1',
  NEW_TEAM: 's:2',
  NOW_SPECTATOR: 's:3',
  KILL: 's:4',
  JOINED: 's:5',
  LEFT: 's:6',
  HOST_CHANGED: 's:7',
  HOST_LOST: 's:8',
  HOST_LAGGING: 's:9',
  HOST_INACTIVE: 's:10',
  HOST_POOR_CONNECTION: 's:11',
  VOTE_CREATED: 'v:0',
  VOTE_STARTED: 'v:1',
  VOTE_ACCEPTED: 'v:2',
  VOTE_UNAVAILABLE: 'v:3',
  VOTE_PASSED: 'v:4',
  VOTE_FAILED: 'v:5',
  HOST_VOTE_USAGE: 'v:6',
  HOST_VOTE_BY_HOST: 'v:7',
  HOST_VOTE_NO_MASTER: 'v:8',
  HOST_VOTE_COOLDOWN: 'v:9',
  HOST_VOTE_NO_SUCCESSOR: 'v:10',
  HOST_VOTE_RUNNING: 'v:11',
  HOST_VOTE_REFUSED: 'v:12',
  HOST_VOTE_PASSED: 'v:13',
  HOST_VOTE_FAILED: 'v:14',
  HOST_VOTE_CANCELLED: 'v:15',
  CURRENT_MAP: 'm:0',
  NEXT_MAP: 'm:1',
  UNKNOWN_COMMAND: 'c:0',
  RANK: 'c:1',
  BAD_NAME: 'n:0',
  RENAMED: 'n:1',
});
