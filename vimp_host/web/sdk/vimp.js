// The SDK's public names. types.d.ts declares them.

export { VimpError } from './api.js';
export { lobby } from './lobby.js';
export { connect } from './room.js';
