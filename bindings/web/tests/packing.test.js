import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { init } from 'sinew';
import { unpack } from '../src/wasm/unpack.js';
import { failure, PACKAGE } from './support.js';

const file = readFileSync(join(PACKAGE, 'dist/wasm/core.wasm'));

test("a module's file is valid WebAssembly, and so is what it holds", async () => {
  assert.ok(WebAssembly.validate(file));
  const module = new WebAssembly.Module(/** @type {BufferSource} */ (await unpack(file)));
  assert.ok(WebAssembly.Module.exports(module).length > 100);
});

test('a damaged file is refused, and a plain module is taken as it is', async () => {
  const overwritten = [0, 1, 0xff].map((byte) => Buffer.from(file).fill(byte, 20000, 100000));
  // The last lies among the messages, where only the checksum tells.
  const flipped = [10000, file.length - 500].map((at) => file.map((byte, i) => (i === at ? byte ^ 1 : byte)));
  for (const damaged of [file.subarray(0, 30), file.subarray(0, -1), ...overwritten, ...flipped])
    await assert.rejects(init(damaged), failure('UNSUPPORTED', /damaged/));
  assert.match(await init(await unpack(file)), /^\d+\.\d+/);
});
