import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Animator, init, loadModel } from 'sinew';
import * as studio from 'sinew/studio';
import { serve } from '../tools/server.js';
import {
  example,
  failure,
  near,
  PACKAGE,
  position,
  scratchFolder,
  SHARED,
  splitModel,
  WITH_SHARED,
} from './support.js';

/** @param {import('sinew').Model} model */
function assertMoves(model) {
  const animator = new Animator(model);
  animator.baseLayer.playAnim('Mover');
  animator.update(0.5);
  near(position(animator.pose, 'Mover'), [1, 0, 0]);
}

test('a start that failed can be tried again', async () => {
  await assert.rejects(init(Buffer.from('<!doctype html>')), failure('FILE', /not WebAssembly/));
  await assert.rejects(init('nowhere.wasm'), failure('FILE', /nowhere\.wasm/));
  assert.equal(await init(), JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8')).version);
});

test('buffers come from the caller, from beside a file, and from beside a URL', async (t) => {
  const { gltf, bin } = splitModel('data/größe%20%231.bin');
  const path = 'data/größe #1.bin';
  const unaligned = Buffer.concat([Buffer.alloc(3), bin]).subarray(3);
  assertMoves(await loadModel(gltf, { files: { [path]: unaligned } }));
  assertMoves(
    await loadModel(new Blob([gltf]), { files: async (asked) => (asked === path ? new Blob([bin]) : undefined) }),
  );

  const folder = scratchFolder(t);
  mkdirSync(join(folder, 'data'));
  writeFileSync(join(folder, '100% a#b.gltf'), gltf);
  writeFileSync(join(folder, path), bin);
  const server = await serve(0, folder);
  t.after(server.close);
  const sources = [
    join(folder, '100% a#b.gltf'),
    pathToFileURL(join(folder, '100% a#b.gltf')),
    `${server.url}100%25%20a%23b.gltf?v=2`,
  ];
  for (const model of await Promise.all(sources.map((source) => loadModel(source)))) assertMoves(model);
  await assert.rejects(loadModel(`${server.url}other.glb`), failure('FILE', /other\.glb.*404/));
});

test('a missing buffer is named, with the reason', async () => {
  const { gltf } = splitModel('constructor');
  await assert.rejects(loadModel(gltf), failure('FILE', /"constructor".*the option "files"/));
  await assert.rejects(loadModel(gltf, { files: {} }), failure('FILE', /"constructor".*not among the files/));
  await assert.rejects(
    loadModel(gltf, { files: () => Promise.reject(new Error('offline')) }),
    failure('FILE', /offline/),
  );
});

test("a model's URIs stay in its folder unless that is allowed", async (t) => {
  const folder = scratchFolder(t);
  mkdirSync(join(folder, 'inner'));
  writeFileSync(join(folder, 'outer.bin'), splitModel('').bin);
  symlinkSync('../outer.bin', join(folder, 'inner/link.bin'));
  const model = join(folder, 'inner/model.gltf');
  const takes = ['inner/model.gltf', model].map((path, index) => {
    writeFileSync(join(folder, `${index}.take.json`), JSON.stringify({ model: path, duration: 1 }));
    return join(folder, `${index}.take.json`);
  });
  for (const uri of ['../outer.bin', 'link.bin']) {
    writeFileSync(model, splitModel(uri).gltf);
    const refusal = failure('FILE', /model's folder.*; to permit that, set the option allowOutside$/);
    await assert.rejects(loadModel(model), refusal);
    assertMoves(await loadModel(model, { allowOutside: true }));
    for (const source of [model, ...takes]) {
      await assert.rejects(studio.loadTake(source), refusal);
      assertMoves((await studio.loadTake(source, { allowOutside: true })).models[0]);
    }
  }
  writeFileSync(model, splitModel(join(folder, 'outer.bin')).gltf);
  assertMoves(await loadModel(model, { allowOutside: true }));
});

test("a take's own paths may lead anywhere, by links too", async (t) => {
  const folder = scratchFolder(t);
  symlinkSync(example('character.glb'), join(folder, 'fox.glb'));
  symlinkSync(example('character.graph.json'), join(folder, 'graph.json'));
  writeFileSync(join(folder, 'a.take.json'), JSON.stringify({ model: 'fox.glb', graph: 'graph.json', duration: 1 }));
  assert.equal((await studio.loadTake(join(folder, 'a.take.json'))).animator.getParameter('aim'), false);
});

test('a pipe is refused, not waited for', async (t) => {
  const folder = scratchFolder(t);
  execFileSync('mkfifo', [join(folder, 'pipe.bin')]);
  writeFileSync(join(folder, 'model.gltf'), splitModel('pipe.bin').gltf);
  await assert.rejects(loadModel(join(folder, 'model.gltf')), failure('FILE', /pipe\.bin.*not a regular file/));
});

test('a URI with a host is refused before anything is asked for', async (t) => {
  const server = await serve(0, scratchFolder(t));
  t.after(server.close);
  const files = t.mock.fn(() => undefined);
  for (const uri of [`${server.url}a.bin`, `${server.url.slice('http:'.length)}a.bin`]) {
    await assert.rejects(loadModel(splitModel(uri).gltf, { files, allowOutside: true }), failure('FILE', /network/));
  }
  assert.equal(files.mock.callCount(), 0);
});

test('damaged files, limits and misspelt options are refused', async () => {
  const bytes = readFileSync(example('arm.glb'));
  await assert.rejects(loadModel(bytes.subarray(0, 999), { name: 'cut.glb' }), failure('DATA', /cut\.glb/));
  await assert.rejects(loadModel(new ArrayBuffer(0)), failure('DATA', /empty/));
  await assert.rejects(loadModel(bytes, { limits: { nodes: 2 } }), failure('LIMIT', /\(the option limits\.nodes\)$/));
  await assert.rejects(loadModel(bytes, { limits: { fileBytes: 9 } }), failure('LIMIT', /limits\.fileBytes\)$/));
  await assert.rejects(loadModel(bytes, /** @type {object} */ ({ skipMesh: true })), failure('ARGUMENT', /skipMeshes/));
  await assert.rejects(loadModel(/** @type {any} */ (7)), failure('ARGUMENT', /a file must be/));
});

test('numbers with many digits are read exactly', async () => {
  const model = await loadModel(example('arm.glb'));
  assert.equal(model.createMask('{"arm_base": {"weight": 0.2500000000000000000000000001e0}}').weight('arm_base'), 0.25);
});

test('a Draco file plays without its meshes', WITH_SHARED, async () => {
  const take = join(SHARED, 'conformance/compressed/CesiumMan-Draco.take.json');
  const model = await loadModel(join(take, '..', JSON.parse(readFileSync(take, 'utf8')).model), { skipMeshes: true });
  assert.deepEqual([model.clips.length, model.parts.length], [1, 0]);
});

test('the studio plays a take, until its script is skipped', async () => {
  const [scripted, free] = await Promise.all([0, 1].map(() => studio.loadTake(example('arm.take.json'))));
  free.skipScript();
  for (let step = 0; step < 30; step++) for (const take of [scripted, free]) take.advance(0.1);
  assert.deepEqual(
    [scripted, free].map(({ animator }) => animator.findLayer('Wrist').weight),
    [1, 0],
  );
  const [{ pose }] = free.characters;
  free.dispose();
  for (const use of [() => pose.matrices(), () => free.animator.update(0)])
    assert.throws(use, failure('ARGUMENT', /disposed/));
  const { clips } = await loadModel(example('arm.glb'));
  assert.throws(() => scripted.animator.setClip(clips[0]), failure('ARGUMENT', /'sinew' and 'sinew\/studio'/));
});
