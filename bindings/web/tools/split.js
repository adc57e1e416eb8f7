// usage: split.js MODULE.wasm OUTPUT.wasm
//
// Deals a module's code out into the streams that src/wasm/split.js describes.
import { readFileSync, writeFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import {
  CONSTANTS,
  CONTENT_AT,
  HEAD,
  joinStreams,
  LOCALS,
  LONGEST_MEANING,
  OPCODES,
  putPadded,
  SECTION,
  STREAM_COUNT,
  TAIL,
  walkBody,
} from '../src/wasm/split.js';

const CODE_SECTION = 10;
/** A pair that is rarer than this does not earn its byte. */
const FEWEST_USES = 250;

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

function next() {
  let end = at;
  while (module[end] & 0x80) end++;
  return module[end + 1];
}

/** @type {(value: number) => Uint8Array} */
function padded(value) {
  const bytes = new Uint8Array(5);
  putPadded(bytes, 0, value);
  return bytes;
}

/** @type {(value: number) => number[]} */
const fourBytes = (value) => [0, 8, 16, 24].map((shift) => (value >>> shift) & 0xff);

/** Gives each unused byte to the commonest pair in turn, if that compresses better. @type {(plain: number[]) => Buffer} */
function writeBlock(plain) {
  const used = new Set(plain);
  const lengths = Array(256).fill(1);
  const pairs = [];
  let bytes = plain;
  for (let code = 0; code < 256; code++) {
    if (used.has(code)) continue;
    const uses = new Uint32Array(1 << 16);
    for (let i = 1; i < bytes.length; i++) uses[(bytes[i - 1] << 8) | bytes[i]]++;
    const best = uses.reduce((best, count, pair) => (count > uses[best] ? pair : best), 0);
    const [first, second] = [best >> 8, best & 0xff];
    if (uses[best] < FEWEST_USES || (lengths[code] = lengths[first] + lengths[second]) > LONGEST_MEANING) break;
    const shorter = [];
    for (let i = 0; i < bytes.length; i++)
      shorter.push(bytes[i] === first && bytes[i + 1] === second && ++i ? code : bytes[i]);
    pairs.push(code, first, second);
    bytes = shorter;
  }
  const paired = Buffer.from([...fourBytes(bytes.length), pairs.length / 3, ...pairs, ...bytes]);
  const unpaired = Buffer.from([...fourBytes(plain.length), 0, ...plain]);
  return deflateRawSync(paired).length < deflateRawSync(unpaired).length ? paired : unpaired;
}

while (module[at++] !== CODE_SECTION) at = readNumber() + at;
const before = module.subarray(0, at);
readNumber();
const count = readNumber();
const code = [padded(count)];
for (let index = 0; index < count; index++) {
  const [size, start] = [readNumber(), at];
  walkBody(move, next);
  if (at !== start + size)
    throw new Error(`${input}: function ${index} has an instruction that split.js does not know`);
  code.push(padded(size), module.subarray(start, at));
}
const codeSize = padded(Buffer.concat(code).length);
streams[HEAD] = [...before, ...codeSize, ...code[0]];
streams[TAIL] = [...module.subarray(at)];
const joined = Buffer.concat([before, codeSize, ...code, module.subarray(at)]);

const numbers = [count, joined.length, ...streams.map((stream) => stream.length)].flatMap(fourBytes);
const parts = [HEAD, OPCODES, OPCODES + 1, LOCALS, CONSTANTS].map((first, i, all) =>
  streams.slice(first, all[i + 1]).flat(),
);
const blocks = [numbers, ...parts];
const size = blocks.reduce((sum, block) => sum + block.length, 0);
const head = [...module.subarray(0, 8), 0, ...padded(0), SECTION.length, ...Buffer.from(SECTION), ...fourBytes(size)];
const file = Buffer.concat([Buffer.from(head), ...blocks.map(writeBlock)]);
putPadded(file, 9, file.length - (CONTENT_AT - SECTION.length - 1));
if (!joined.equals(joinStreams(file))) throw new Error(`${input} does not come back from its streams`);
writeFileSync(output, file);
