import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadModel, writeModel } from 'sinew/tools';
import { example, PACKAGE, ROOT, scratchFolder } from './support.js';

/** @type {(cwd: string, command: string, ...words: string[]) => string} */
function run(cwd, command, ...words) {
  const { status, stdout, stderr } = spawnSync(command, words, { cwd, encoding: 'utf8' });
  assert.equal(status, 0, `${command} ${words.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

/** @type {(file: string, language: string) => string[]} */
function blocksOf(file, language) {
  const blocks = readFileSync(file, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'));
  return [...blocks].map((block) => block[1]);
}

test("the core's files, each gzipped, come to at most 185 KB", (t) => {
  const files = new Set(['wasm/core.wasm', 'index.js']);
  for (const file of files) {
    const text = file.endsWith('.js') ? readFileSync(join(PACKAGE, 'dist', file), 'utf8') : '';
    for (const [, imported] of text.matchAll(/(?:from|import)"\.\/(.*?)"/g)) files.add(imported);
  }
  const core = [...files];
  const size = core.reduce((sum, file) => sum + gzipSync(readFileSync(join(PACKAGE, 'dist', file))).length, 0);
  t.diagnostic(`the core is ${size} bytes gzipped`);
  assert.ok(core.length > 2 && size <= 185000, `${size} bytes`);
});

test('the packed tarball, in an empty project', async (t) => {
  const project = scratchFolder(t);
  const tarball = run(PACKAGE, 'npm', 'pack', '--silent', '--pack-destination', project).trim();
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  run(project, 'npm', 'install', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
  cpSync(example(''), project, { recursive: true });
  for (const clip of ['Walk', 'Run']) {
    const model = await loadModel(example('character.glb'), { skipMeshes: true, clip, clipName: 'mixamo.com' });
    writeFileSync(join(project, `${clip}.glb`), await writeModel(model));
  }
  const pages = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  const programs = [...pages.map((name) => join(ROOT, 'docs', name)), join(PACKAGE, 'README.md')].flatMap((page) =>
    blocksOf(page, 'js'),
  );

  await t.test("runs the manual's programs, which print what their comments say", () => {
    assert.ok(programs.length > 3);
    programs.forEach((program, index) => {
      writeFileSync(join(project, `manual${index}.js`), program);
      const promised = [...program.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map((line) => `${line[1]}\n`);
      assert.equal(run(project, process.execPath, `manual${index}.js`), promised.join(''));
    });
  });

  await t.test('type-checks them and a consumer, with its own declarations checked too', () => {
    cpSync(join(PACKAGE, 'tests/consumer.ts'), join(project, 'consumer.ts'));
    const settings = { strict: true, noEmit: true, checkJs: true, module: 'nodenext', target: 'es2022', types: [] };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions: settings }));
    run(project, join(ROOT, 'node_modules/.bin/tsc'));
  });
});
