import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PACKAGE, SHARED, WITH_SHARED } from './support.js';

const CASES = join(SHARED, 'conformance');

function run(/** @type {string} */ folder) {
  const program = [process.execPath, join(PACKAGE, 'tests/sample.js')].map((word) => JSON.stringify(word)).join(' ');
  return spawnSync('python3', [join(CASES, 'run'), program, join(CASES, folder)], { encoding: 'utf8' });
}

test('the conformance cases', WITH_SHARED, async (t) => {
  const folders = readdirSync(CASES, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const { name } of folders) {
    await t.test(name, () => {
      const { status, stdout, stderr } = run(name);
      assert.equal(status, 0, stdout + stderr);
    });
  }
});
