// A module as it is downloaded. Its code is dealt out into streams, one of opcodes and one for the operands of each,
// which compress far better apart than mixed. tools/split.js deals it out, and this puts it together again.
//
// The file is an empty module with one custom section. That holds the number of functions, the real module's size, the
// length of each stream, and the streams. Each number has 4 bytes, little-endian.

/** The streams that belong to no opcode. */
export const [HEAD, OPCODES, LOCALS, ALIGNMENTS, DECLARATIONS, TAIL] = [0, 1, 0x20, 0x27, 0x100, 0x101];
/** A stream for each opcode, and from here on for each vector opcode that has operands. */
const VECTOR = 0x102;
export const STREAM_COUNT = VECTOR + 0x60;
export const SECTION = 'sinew';
/** Past the module's header, the section's id, its padded size and its name. */
export const NUMBERS_AT = 15 + SECTION.length;

/**
 * Passes on one LEB128 number of a stream, and returns it; or so many bytes, and returns the last.
 * @typedef {(stream: number, length?: number) => number} Move
 */

/** @type {(move: Move, stream: number) => void} */
function moveAddress(move, stream) {
  move(ALIGNMENTS);
  move(stream);
}

/** Goes through one function's body. @type {(move: Move) => void} */
export function walkBody(move) {
  for (let count = 2 * move(DECLARATIONS); count--;) move(DECLARATIONS);
  for (let depth = 1; depth;) {
    const op = move(OPCODES, 1);
    if (op === 0x0b) depth--;
    else if (op >= 0x20 && op <= 0x22) move(LOCALS);
    else if (op >= 0x28 && op <= 0x3e) moveAddress(move, op);
    else if (op >= 0x02 && op <= 0x04) {
      move(op);
      depth++;
    } else if (op === 0x0e) for (let count = move(op) + 1; count--;) move(op);
    else if (op === 0x11) {
      move(op);
      move(op);
    } else if (op === 0x43 || op === 0x44) move(op, 4 * (op - 0x42));
    else if ((op >= 0x0c && op <= 0x10 && op !== 0x0f) || (op >= 0x23 && op <= 0x42)) move(op);
    else if (op === 0xfc) {
      const bulk = move(OPCODES); // memory.copy names two memories, and memory.fill one
      if (bulk === 10 || bulk === 11) move(op, 12 - bulk);
    } else if (op === 0xfd) {
      const vector = move(OPCODES);
      if (vector <= 11 || (vector >= 84 && vector <= 93)) moveAddress(move, VECTOR + vector);
      if (vector === 12 || vector === 13) move(VECTOR + vector, 16);
      if ((vector >= 21 && vector <= 34) || (vector >= 84 && vector <= 91)) move(op, 1);
    }
  }
}

/** Writes a number as LEB128 in 5 bytes, so that room can be left for it. @type {(to: Uint8Array, at: number, value: number) => void} */
export function putPadded(to, at, value) {
  for (let i = 0; i < 5; i++) to[at + i] = ((value >>> (7 * i)) & 0x7f) | (i < 4 ? 0x80 : 0);
}

/** The module in a file, or no bytes if that is damaged. A plain module is its own. @type {(file: Uint8Array) => Uint8Array} */
export function joinStreams(file) {
  if (String.fromCharCode(...file.subarray(15, NUMBERS_AT)) !== SECTION) return file;
  try {
    const view = new DataView(file.buffer, file.byteOffset + NUMBERS_AT, file.length - NUMBERS_AT);
    const number = (/** @type {number} */ index) => view.getUint32(4 * index, true);
    const places = [NUMBERS_AT + 4 * (2 + STREAM_COUNT)];
    for (let stream = 0; stream < STREAM_COUNT; stream++) places.push(places[stream] + number(2 + stream));
    if (places[STREAM_COUNT] !== file.length) throw new RangeError();
    const module = new Uint8Array(number(1));
    let at = 0;
    const move = (/** @type {number} */ stream, length = -1) => {
      let value = 0;
      if (length >= 0) while (length--) module[at++] = value = file[places[stream]++];
      else
        for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7)
          value |= ((byte = module[at++] = file[places[stream]++]) & 0x7f) << shift;
      if (at > module.length) throw new RangeError();
      return value;
    };
    move(HEAD, number(2 + HEAD));
    for (let count = number(0); count--;) {
      const start = (at += 5);
      walkBody(move);
      putPadded(module, start - 5, at - start);
    }
    move(TAIL, number(2 + TAIL));
    return module;
  } catch {
    return new Uint8Array();
  }
}
