import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { loadModel, writeModel } from 'sinew/tools';
import { dracoFile, meshoptFile } from './compressed-files.js';
import { walkBvh } from './motion-files.js';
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

test("the core's files, each gzipped, come to at most a tenth more than release 1.0's", (t) => {
  const released = 140799;
  const files = new Set(['wasm/core.wasm', 'index.js']);
  for (const file of files) {
    const text = file.endsWith('.js') ? readFileSync(join(PACKAGE, 'dist', file), 'utf8') : '';
    for (const [, imported] of text.matchAll(/(?:from|import)"\.\/(.*?)"/g)) files.add(imported);
  }
  const core = [...files];
  const size = core.reduce((sum, file) => sum + gzipSync(readFileSync(join(PACKAGE, 'dist', file))).length, 0);
  t.diagnostic(`the core is ${size} bytes gzipped`);
  assert.ok(core.length > 2 && size <= 1.1 * released, `${size} bytes`);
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

  await t.test("type-checks the manual's TypeScript beside three.js", () => {
    symlinkSync(join(ROOT, 'node_modules/@types'), join(project, 'node_modules/@types'));
    const [program] = blocksOf(join(ROOT, 'docs/web.md'), 'ts');
    writeFileSync(join(project, 'three.ts'), `${program}\n// @ts-expect-error: it is typed\nmixer.root.update();\n`);
    const options = ['--strict', '--noEmit', '--skipLibCheck', '--module', 'nodenext', '--types', 'three'];
    run(project, join(ROOT, 'node_modules/.bin/tsc'), ...options, 'three.ts');
  });

  await t.test('goes through a bundler, which finds every file that it names', () => {
    const program = `import * as core from 'sinew';
      import * as studio from 'sinew/studio';
      import * as tools from 'sinew/tools';
      import coreWasm from 'sinew/core.wasm';
      import studioWasm from 'sinew/studio.wasm';
      import toolsWasm from 'sinew/tools.wasm';
      await Promise.all([core.init(coreWasm), studio.init(studioWasm), tools.init(toolsWasm)]);
      for (const { loadModel } of [core, studio]) console.log((await loadModel('walk.bvh')).clips[0].name);`;
    writeFileSync(join(project, 'walk.bvh'), walkBvh);
    writeFileSync(join(project, 'app.mjs'), program);
    const options = ['--bundle', '--format=esm', '--target=es2022', '--loader:.wasm=binary', '--outfile=bundle.mjs'];
    run(project, join(ROOT, 'node_modules/.bin/esbuild'), 'app.mjs', ...options);
    assert.equal(run(project, process.execPath, 'bundle.mjs'), 'walk\nwalk\n');
    const named = readFileSync(join(project, 'bundle.mjs'), 'utf8').matchAll(/new URL\("(.*?)", import\.meta\.url/g);
    const paths = [...named].map((match) => match[1]).sort();
    assert.deepEqual(paths, ['../wasm/studio.wasm', '../wasm/tools.wasm', './wasm/core.wasm']);
  });

  await t.test('names the package that a compressed file needs, and takes a decoder in its place', () => {
    const program = `import { loadModel } from 'sinew';
      import { setDecoders } from 'sinew/decoders';
      const attempt = (file) => loadModel(file).then((model) => model.parts.length, (e) => e.status + ' ' + e.message);
      console.log(await attempt('draco.glb'), await attempt('meshopt.glb'));
      const { MeshoptDecoder } = await import(process.argv[2]);
      setDecoders({ meshopt: () => MeshoptDecoder, draco: () => ({}) });
      console.log(await attempt('meshopt.glb'), await attempt('draco.glb'));`;
    writeFileSync(join(project, 'draco.glb'), dracoFile().glb());
    writeFileSync(join(project, 'meshopt.glb'), meshoptFile().glb());
    writeFileSync(join(project, 'compressed.mjs'), program);
    const decoder = pathToFileURL(join(ROOT, 'node_modules/meshoptimizer/meshopt_decoder.mjs')).href;
    const [without, given] = run(project, process.execPath, 'compressed.mjs', decoder).split('\n');
    assert.match(without, /^UNSUPPORTED draco\.glb: .*KHR_draco_mesh_compression.*`npm install draco3dgltf`/);
    assert.match(without, / UNSUPPORTED meshopt\.glb: .*EXT_meshopt_compression.*`npm install meshoptimizer`/);
    assert.match(given, /^1 UNSUPPORTED .* for "draco" is not its decoder$/);
  });
});
