// What the readers of every frame format share.

const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });

export class FrameError extends Error {
  /** @param {'wrongVersion' | 'truncated' | 'badDelta'} reason */
  constructor(reason) {
    super(`cannot read the frame: ${reason}`);
    this.reason = reason;
  }
}

export class Cursor {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.view = new DataView(buffer);
    this.at = 0;
  }

  get done() {
    return this.at >= this.view.byteLength;
  }

  /** Moves on, and gives the offset that it left. @param {number} size */
  take(size) {
    this.at += size;
    if (this.at > this.view.byteLength) throw new FrameError('truncated');
    return this.at - size;
  }

  u8() {
    return this.view.getUint8(this.take(1));
  }

  u16() {
    return this.view.getUint16(this.take(2));
  }

  u32() {
    return this.view.getUint32(this.take(4));
  }

  f32() {
    return this.view.getFloat32(this.take(4));
  }

  f64() {
    return this.view.getFloat64(this.take(8));
  }

  /** A set of numbers below `limit`, seven a byte. @param {number} limit */
  bitSet(limit) {
    const members = [];
    for (let first = 0; first < (limit || 1); first += 7) {
      const byte = this.u8();
      for (let bit = 0; bit < 7; bit++) if (byte & (1 << bit)) members.push(first + bit);
      if (members[members.length - 1] >= limit) break;
      if (byte < 0x80) return members;
    }
    throw new FrameError('badDelta');
  }

  /** @param {number} bits How many it may have, up to 53. */
  varint(bits) {
    const limit = 2 ** bits;
    for (let number = 0, weight = 1; weight < limit; weight *= 0x80) {
      const byte = this.u8();
      number += (byte & 0x7f) * weight;
      if (byte >= 0x80) continue;
      if (number < limit) return number;
      break;
    }
    throw new FrameError('badDelta');
  }

  /** @param {number} length In bytes. */
  text(length) {
    return UTF8.decode(new Uint8Array(this.view.buffer, this.take(length), length));
  }
}

/** @param {number} value @returns {any} */
export const finite = (value) => (Number.isFinite(value) ? value : null);
