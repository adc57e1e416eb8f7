// A module as it is downloaded. Its code is dealt out into streams, one of opcodes and one for the operands of each,
// which compress far better apart than mixed. tools/split.js deals it out, and this puts it together again.
//
// The file is an empty module with one custom section. That holds the size of a payload, and then the payload in blocks.
// A block is its length, a count of pairs, the pairs and its bytes. Each pair is a byte that the block does not otherwise
// use, and the two that it stands for; gzip alone gains nothing from so short a repeat.
//
// The payload is the number of functions, the real module's size, the length of each stream, and the streams. Sizes,
// lengths and that number have 4 bytes, little-endian.

/** The streams that belong to no opcode. */
export const [HEAD, OPCODES, DECLARATIONS, TAIL] = [0, 1, 2, 3];
/** Past the stream of each opcode come those of the vector ones. Locals and constants go by the opcode that follows. */
export const [VECTOR, LOCALS, CONSTANTS] = [0x50, 0xb0, 0x130];
export const STREAM_COUNT = CONSTANTS + 0x80;
export const LONGEST_MEANING = 255;
export const SECTION = 'sinew';
/** Past the module's header, the section's id, its padded size and its name. */
export const CONTENT_AT = 15 + SECTION.length;

/**
 * Passes on one LEB128 number of a stream, and returns it; or so many bytes, and returns the last.
 * @typedef {(stream: number, length?: number) => number} Move
 */

/** @type {(move: Move, stream: number) => void} */
function moveAddress(move, stream) {
  move(OPCODES); // the alignment
  move(stream);
}

/**
 * Goes through one function's body. `next` gives the opcode after the number that is about to move.
 * @type {(move: Move, next: () => number) => void}
 */
export function walkBody(move, next) {
  for (let count = 2 * move(DECLARATIONS); count--;) move(DECLARATIONS);
  for (let depth = 1; depth;) {
    const op = move(OPCODES, 1);
    if (op === 0x0b) depth--;
    else if (op >= 0x20 && op <= 0x22) move(LOCALS + (next() & 0x7f));
    else if (op === 0x41) move(CONSTANTS + (next() & 0x7f));
    else if (op >= 0x28 && op <= 0x3e) moveAddress(move, op);
    else if (op >= 0x02 && op <= 0x04) {
      move(OPCODES);
      depth++;
    } else if (op === 0x0e) for (let count = move(op) + 1; count--;) move(op);
    else if (op === 0x11) {
      move(op);
      move(op);
    } else if (op === 0x43 || op === 0x44) move(op, 4 * (op - 0x42));
    else if ((op >= 0x0c && op <= 0x10 && op !== 0x0f) || (op >= 0x23 && op <= 0x42)) move(op);
    else if (op === 0xfc) {
      const bulk = move(OPCODES); // memory.copy names two memories, and memory.fill one
      if (bulk === 10 || bulk === 11) move(OPCODES, 12 - bulk);
    } else if (op === 0xfd) {
      const vector = move(OPCODES);
      if (vector <= 11 || (vector >= 84 && vector <= 93)) moveAddress(move, VECTOR + vector);
      if (vector === 12 || vector === 13) move(VECTOR + vector, 16);
      if ((vector >= 21 && vector <= 34) || (vector >= 84 && vector <= 91)) move(VECTOR + vector, 1);
    }
  }
}

/** Writes a number as LEB128 in 5 bytes, so that room can be left for it. @type {(to: Uint8Array, at: number, value: number) => void} */
export function putPadded(to, at, value) {
  for (let i = 0; i < 5; i++) to[at + i] = ((value >>> (7 * i)) & 0x7f) | (i < 4 ? 0x80 : 0);
}

/** @type {(bytes: Uint8Array, at: number) => number} */
const numberAt = (bytes, at) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(at, true);

/** @type {(file: Uint8Array) => Uint8Array} */
function readPayload(file) {
  const payload = new Uint8Array(numberAt(file, CONTENT_AT));
  let used = 0;
  for (let at = CONTENT_AT + 4; at < file.length;) {
    const meanings = Array.from({ length: 256 }, (_, byte) => [byte]);
    let length = numberAt(file, at);
    at += 4;
    for (let pairs = file[at++]; pairs--; at += 3) {
      const meaning = (meanings[file[at]] = [...meanings[file[at + 1]], ...meanings[file[at + 2]]]);
      if (meaning.length > LONGEST_MEANING) throw new RangeError();
    }
    while (length--) {
      const meaning = meanings[file[at++]];
      for (let i = 0; i < meaning.length; i++) payload[used++] = meaning[i];
    }
  }
  if (used !== payload.length) throw new RangeError();
  return payload;
}

/** The module in a file, or no bytes if that is damaged. A plain module is its own. @type {(file: Uint8Array) => Uint8Array} */
export function joinStreams(file) {
  if (String.fromCharCode(...file.subarray(15, CONTENT_AT)) !== SECTION) return file;
  try {
    const payload = readPayload(file);
    const number = (/** @type {number} */ index) => numberAt(payload, 4 * index);
    const places = [4 * (2 + STREAM_COUNT)];
    for (let stream = 0; stream < STREAM_COUNT; stream++) places.push(places[stream] + number(2 + stream));
    const module = new Uint8Array(number(1));
    let at = 0;
    const move = (/** @type {number} */ stream, length = -1) => {
      let value = 0;
      if (length >= 0) while (length--) module[at++] = value = payload[places[stream]++];
      else
        for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7)
          value |= ((byte = module[at++] = payload[places[stream]++]) & 0x7f) << shift;
      if (at > module.length) throw new RangeError();
      return value;
    };
    const next = () => payload[places[OPCODES]];
    move(HEAD, number(2 + HEAD));
    for (let count = number(0); count--;) {
      const start = (at += 5);
      walkBody(move, next);
      putPadded(module, start - 5, at - start);
    }
    move(TAIL, number(2 + TAIL));
    return module;
  } catch {
    return new Uint8Array();
  }
}
