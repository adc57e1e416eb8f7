// The core has its own snprintf and strtod, and the studio has the C library's, so each checks the other.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'sinew';
import * as studio from 'sinew/studio';
import { example, ROOT } from './support.js';

/** @param {typeof core} sinew */
async function messages(sinew) {
  const model = await sinew.loadModel(example('arm.glb'));
  const animator = new sinew.Animator(model);
  const numbers = [1, 100, 0.1, 1 / 3, 1e-4, 9.9999999e-5, 1e-5, 9999999, 9999999.9, 12345678, 1e21, 5e-324, 1.7e308];
  const typed = (/** @type {string} */ text) => () => model.createGraph(`{"version": ${text}, "layers": []}`);
  const calls = [
    ...numbers.map((number) => () => (animator.speed = -number)),
    ...['2.5', '1234567.8901234567', '1e300', '0.000000000000000012345678901234567', '1e999'].map(typed),
    ...[-(2 ** 31), -7, 2 ** 31 - 1].map((index) => () => animator.setParameter(index, 0)),
    ...['\x01\x7f', 'é'.repeat(900), 'inspec', '%s%d'].map((name) => () => model.findClip(name)),
    () => model.createMask({ ['x/'.repeat(700)]: true }),
    () => sinew.loadModel(example('arm.glb'), { limits: { fileBytes: 1000 } }),
    () => sinew.loadModel(readFileSync(example('arm.glb')).subarray(0, 999)),
  ];
  /** @type {string[]} */
  const found = [];
  for (const call of calls)
    await assert.rejects(
      async () => call(),
      (error) => found.push(String(error)) > 0,
    );
  return found;
}

test("the core's messages are those that the C library prints", async () => {
  const found = await messages(core);
  assert.deepEqual(found, await messages(studio));
  assert.match(found[3], / is -0\.3333333,/);
  assert.match(found[9], / is -1\.234568e\+07,/);
});

test('the sources use no conversion that the core lacks', () => {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' });
  const conversions = files
    .filter((file) => /\.[ch]$/.test(file) && !file.startsWith('gl/'))
    .flatMap((file) => readFileSync(join(ROOT, 'src', file), 'utf8').match(/'\\?.'|"([^"\\\n]|\\.)*"/g) ?? [])
    .flatMap((text) => text.match(/%[-+ #\d.*]*[hlzjtL]*[a-zA-Z%]/g) ?? []);
  assert.ok(conversions.includes('%zu'));
  assert.deepEqual(
    conversions.filter((text) => !/^%(%|c|(\.(\d+|\*))?[sg]|(0\d)?(l|ll|z)?[dux])$/.test(text)),
    [],
  );
});
