// usage: split.js MODULE.wasm OUTPUT.wasm
//
// Deals a module's code out into the streams that src/wasm/split.js describes.
import { readFileSync, writeFileSync } from 'node:fs';
import { HEAD, joinStreams, NUMBERS_AT, putPadded, SECTION, STREAM_COUNT, TAIL, walkBody } from '../src/wasm/split.js';

const CODE_SECTION = 10;

const [input, output] = process.argv.slice(2);
const module = readFileSync(input);
/** @type {number[][]} */
const streams = Array.from({ length: STREAM_COUNT }, () => []);
let at = 8;

function readNumber() {
  let value = 0;
  for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) value |= ((byte = module[at++]) & 0x7f) << shift;
  return value;
}

/** @type {import('../src/wasm/split.js').Move} */
function move(stream, length) {
  const start = at;
  const value = length === undefined ? readNumber() : module[(at += length) - 1];
  streams[stream].push(...module.subarray(start, at));
  return value;
}

/** @type {(value: number) => Uint8Array} */
function padded(value) {
  const bytes = new Uint8Array(5);
  putPadded(bytes, 0, value);
  return bytes;
}

while (module[at++] !== CODE_SECTION) at = readNumber() + at;
const before = module.subarray(0, at);
readNumber();
const count = readNumber();
const code = [padded(count)];
for (let index = 0; index < count; index++) {
  const [size, start] = [readNumber(), at];
  walkBody(move);
  if (at !== start + size)
    throw new Error(`${input}: function ${index} has an instruction that split.js does not know`);
  code.push(padded(size), module.subarray(start, at));
}
const codeSize = padded(Buffer.concat(code).length);
streams[HEAD] = [...before, ...codeSize, ...code[0]];
streams[TAIL] = [...module.subarray(at)];
const joined = Buffer.concat([before, codeSize, ...code, module.subarray(at)]);

const numbers = new Uint32Array([count, joined.length, ...streams.map((stream) => stream.length)]);
const head = [...module.subarray(0, 8), 0, ...padded(0), SECTION.length, ...Buffer.from(SECTION)];
const file = Buffer.concat([Buffer.from(head), Buffer.from(numbers.buffer), Buffer.from(streams.flat())]);
putPadded(file, 9, file.length - (NUMBERS_AT - SECTION.length - 1));
if (!joined.equals(joinStreams(file))) throw new Error(`${input} does not come back from its streams`);
writeFileSync(output, file);
