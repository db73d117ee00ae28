// Everything that is public in the SDK. The code takes its types from here, and the type checker holds it to them.

/** Joins a room, and resolves once its first frame has come. `url` is a server's link or a room's. */
export function connect(url: string | URL, options?: ConnectOptions): Promise<Room>;

/** The lobby of the server at `url`. Without a `token`, it acts as a guest. */
export function lobby(url: string | URL, options?: { token?: string | null }): Lobby;

/** Why the server refused a call or a join. */
export class VimpError extends Error {
  private constructor();
  /** An HTTP status, a close code, or 0 if the server was not reached. */
  readonly code: number;
  /** The field at fault. */
  readonly field: string | null;
  /** Where to log in, on a server that requires it. */
  readonly loginUrl: string | null;
}

export interface ConnectOptions {
  name?: string;
  /** By default, the smallest. */
  team?: string;
  /** A room's id, in place of the link's. */
  room?: string;
  /** A guest's token or your own JWT; null to play with none. By default, a guest's, which a browser keeps. */
  token?: string | null;
  /** Answers to the game's own fields of the join form. */
  form?: Record<string, unknown>;
  /** Whether to run the server's `move.js`. By default a browser does, and Node does not. */
  predict?: boolean;
}

/** An entity or an event, by the names of its fields. */
export type Row = Record<string, any>;

export interface Room {
  /** Your player's id, which is also your actor's. */
  readonly you: number;
  /** Your predicted actor as of the last `update`, or null if you have none. */
  readonly me: Row | null;
  /** By snapshot key and id, as of the last `update`. `me` is among them. */
  readonly entities: Readonly<Record<string, ReadonlyMap<number, Row>>>;
  /** What happened between the last two calls of `update`. */
  readonly events: readonly WorldEvent[];
  /** Where the game wants you to look, as of the last `update`. */
  readonly camera: Readonly<{ x: number; y: number; zoom: number }>;
  readonly map: GameMap;
  readonly players: ReadonlyMap<number, Player>;
  readonly teams: readonly Team[];
  /** Each player's row, by id: `name`, `score`, `deaths` and the game's own columns. */
  readonly scoreboard: ReadonlyMap<number, Row>;
  /** Your panel's values by name; null for a hidden one. */
  readonly panel: Readonly<Record<string, string | null>>;
  /** Your `player.data`. A change replaces it, and each object on the way. */
  readonly data: Readonly<Record<string, any>>;
  /** The room's `room.data`, likewise. */
  readonly roomData: Readonly<Record<string, any>>;
  /** Your open windows, by name. */
  readonly windows: ReadonlyMap<string, any>;
  /** The latest of each item of the room's news, such as `scores`, `results`, `votes` and `rtt`. */
  readonly news: Readonly<Record<string, any>>;
  /** The client config. */
  readonly config: Readonly<Record<string, any>>;
  /** The address of the game's `assets/` folder, with a slash at the end. */
  readonly assets: string;
  readonly token: string | null;

  /** Brings the world to the moment to draw. `now` is on the clock of `performance.now()`. */
  update(now?: number): void;
  /** Keys stay held through deaths, rounds and breaks in the link. */
  hold(...keys: string[]): void;
  /** With no keys, lets go of all. */
  release(...keys: string[]): void;
  /** Down for one tick. */
  press(key: string): void;
  /** Holds the pointer down on a point in the world. `aim(null)` lets go. */
  aim(x: number | null, y?: number, doubleTap?: boolean): void;
  /** Has the pointer over a point, unpressed. */
  hover(x: number, y: number): void;
  /** Holds the stick at a tilt, each part from -1 to 1. `steer(0, 0)` lets go. */
  steer(x: number, y: number): void;
  /** Calls one of the game's actions. */
  send(action: string, args?: Record<string, unknown>): void;
  /** A chat line or a command. */
  say(text: string): void;
  vote(name: string, option: string): void;
  /** Asks something of the room, such as `'rematch'`. */
  request(name: string, value?: unknown): void;
  /** Returns a function that stops the listening. */
  on<Name extends keyof RoomEvents>(name: Name, listener: (detail: RoomEvents[Name]) => void): () => void;
  /** Gives up the seat. */
  leave(): void;
}

export interface RoomEvents {
  chat: ChatLine;
  refusal: { action: string; reason: string };
  /** `data` or `roomData` has changed. */
  data: void;
  /** There is a new map, or its walls have changed. */
  map: void;
  /** Entities have gone with no event for each, as for a new round. */
  reset: void;
  /** The link is down, and the seat is being reclaimed. */
  interrupt: void;
  /** The seat is back. `moved` says that the room is on another host now. */
  resume: { moved: boolean };
  /** The stay is over, other than by `leave`. */
  close: { code: number; reason: string };
  /** Every message of the protocol but frames. */
  message: { port: number; payload: any };
}

export interface ChatLine {
  readonly text: string;
  /** Null for a line from the host. */
  readonly name: string | null;
  readonly team: number | null;
  readonly toTeam: boolean;
}

export interface WorldEvent {
  readonly key: string;
  /** `add` and `remove` are of the world; `enter` and `leave` only of your sight. */
  readonly type: 'event' | 'add' | 'remove' | 'enter' | 'leave';
  readonly id: number | null;
  readonly row: Row;
}

export interface Player {
  readonly id: number;
  readonly name: string;
  readonly team: number;
  readonly color: string;
  readonly bot: boolean;
  /** The snapshot key of their actor; null if they have none, or it is out of sight. */
  readonly key: string | null;
}

export interface Team {
  readonly id: number;
  readonly name: string;
  readonly label: string;
  readonly color: string;
  /** False for the spectators. */
  readonly playing: boolean;
}

export interface GameMap {
  /** The map as it was authored, unscaled. */
  readonly data: Readonly<Record<string, any>>;
  readonly scale: number;
  /** A tile's edge, in world units. */
  readonly step: number;
  readonly columns: number;
  readonly rows: number;
  readonly levels: number;
  /** The tile's id; -1 outside the map. */
  tile(column: number, row: number, level?: number): number;
  isWall(column: number, row: number, level?: number): boolean;
  hasFloor(column: number, row: number, level?: number): boolean;
  /** How far a ray goes; `length` if it meets no wall. */
  wallDistance(x: number, y: number, angle: number, length: number, level?: number): number;
}

export interface Lobby {
  /** The token with which it acts. Give it to `connect`, to be the host of a room that you created. */
  token(): Promise<string | null>;
  games(): Promise<Record<string, any>[]>;
  rooms(game?: string): Promise<Listing[]>;
  room(id: string): Promise<Listing>;
  createRoom(game: string, wishes?: Record<string, unknown>): Promise<Listing>;
  quickPlay(game: string): Promise<Listing>;
  leaderboard(game: string, board?: string, limit?: number): Promise<{ place: number; nick: string; score: number }[]>;
  profile(game: string): Promise<Record<string, any>>;
  savePreferences(game: string, changes: Record<string, unknown>): Promise<Record<string, any>>;
}

export interface Listing {
  readonly id: string;
  readonly url: string;
  readonly game: string;
  readonly map: string;
  readonly players: number;
  readonly bots: number;
  readonly maxPlayers: number;
  readonly private: boolean;
  readonly [more: string]: any;
}
