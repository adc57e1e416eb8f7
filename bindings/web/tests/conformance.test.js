import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { sample } from './sample.js';
import { scratchFolder, SHARED, WITH_SHARED } from './support.js';

const CASES = resolve(SHARED, 'conformance');

/** Plays a take, for the frames that its case checks. */
function answer(/** @type {string} */ take) {
  const lines = readFileSync(take.replace(/\.take\.json$/, '.expect.jsonl'), 'utf8');
  const checked = lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return sample(
    take,
    checked.map(({ frame }) => frame),
    checked.some(({ meshes }) => meshes),
  );
}

/**
 * The cases' runner starts `PROGRAM sample TAKE` for each, and Node starts slowly. So the takes are played here, and the
 * program only prints what they gave.
 * @param {string} folder
 * @param {string} answers an empty folder
 */
async function run(folder, answers) {
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.take.json')))
    writeFileSync(join(answers, name), await answer(join(folder, name)));
  const program = `sh -c 'cat "\${2##*/}"' sh`;
  return spawnSync('python3', [join(CASES, 'run'), program, folder], { cwd: answers, encoding: 'utf8' });
}

test('the conformance cases', WITH_SHARED, async (t) => {
  const folders = readdirSync(CASES, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const { name } of folders) {
    await t.test(name, async (t) => {
      const { status, stdout, stderr } = await run(join(CASES, name), scratchFolder(t));
      assert.equal(status, 0, stdout + stderr);
    });
  }
});
