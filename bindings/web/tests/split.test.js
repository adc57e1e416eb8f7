import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { init } from 'sinew';
import { joinStreams } from '../src/wasm/split.js';
import { failure, PACKAGE } from './support.js';

const file = readFileSync(join(PACKAGE, 'dist/wasm/core.wasm'));

test("a module's file is valid WebAssembly, and so is what it holds", () => {
  assert.ok(WebAssembly.validate(file));
  assert.ok(
    WebAssembly.Module.exports(new WebAssembly.Module(/** @type {BufferSource} */ (joinStreams(file)))).length > 100,
  );
});

test('a damaged file is refused, and a plain module is taken as it is', async () => {
  const overwritten = Buffer.from(file).fill(1, 20000, 120000);
  for (const damaged of [file.subarray(0, 30), file.subarray(0, -1), overwritten])
    await assert.rejects(init(damaged), failure('UNSUPPORTED', /damaged/));
  assert.match(await init(joinStreams(file)), /^\d+\.\d+/);
});
