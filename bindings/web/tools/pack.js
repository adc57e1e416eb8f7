// usage: pack.js PACKER.wasm UNPACKER.wasm MODULE.wasm OUTPUT.wasm
//
// Writes a module as it is downloaded: the unpacker, with the packed module in a custom section. See packing/.
import { readFileSync, writeFileSync } from 'node:fs';
import { SECTION, unpack } from '../src/wasm/unpack.js';

/** @type {(value: number) => number[]} */
const leb128 = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >> 7)]);

const [packer, unpacker, module] = process.argv.slice(2, 5).map((path) => readFileSync(path));
const { exports } = (await WebAssembly.instantiate(packer)).instance;
const c = /** @type {Record<string, (size?: number) => number>} */ (exports);
const memory = Buffer.from(/** @type {WebAssembly.Memory} */ (exports.memory).buffer);
memory.set(module, c.module());
const packed = memory.subarray(c.packed(), c.packed() + c.pack(module.length));

const section = Buffer.concat([Buffer.of(SECTION.length), Buffer.from(SECTION), packed]);
const file = Buffer.concat([unpacker, Buffer.of(0, ...leb128(section.length)), section]);
if (!module.equals(await unpack(file))) throw new Error(`${process.argv[4]} does not unpack as it was`);
writeFileSync(process.argv[5], file);
