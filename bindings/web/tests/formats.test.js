import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as core from 'sinew';
import * as studio from 'sinew/studio';
import * as tools from 'sinew/tools';
import { cardFbx, redPng, walkBvh } from './motion-files.js';
import { failure, near, position, scratchFolder, SHARED, WITH_SHARED } from './support.js';

/** @type {(model: core.Model, clip: core.Key, time: number) => core.Pose} */
function poseAt(model, clip, time) {
  const animator = new core.Animator(model);
  animator.baseLayer.playAnim(clip);
  animator.update(time);
  return animator.pose;
}

/** @type {(t: import('node:test').TestContext, files: Record<string, string | Buffer>) => (name: string) => string} */
function saved(t, files) {
  const folder = scratchFolder(t);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return (name) => join(folder, name);
}

for (const [entry, { loadModel }] of Object.entries({ core, tools, studio })) {
  test(`${entry}: a BVH file plays, by its file's name and in the unit asked for`, async (t) => {
    const path = saved(t, { 'größe 1.bvh': walkBvh })('größe 1.bvh');
    const model = await loadModel(path, { onWarning: assert.ifError });
    near(position(poseAt(model, 'größe 1', 0.5), 'Head'), [0.6, 1.3, 0]);
    const options = { scale: 0.1, clipName: 'Walk', onWarning: assert.ifError };
    near(position(poseAt(await loadModel(Buffer.from(walkBvh), options), 'Walk', 0.5), 'Head'), [6, 13, 0]);
  });

  test(`${entry}: an FBX file plays, with its mesh, and its clip has the file's name as an alias`, async (t) => {
    const path = saved(t, { 'Slide.fbx': cardFbx(), 'red.png': redPng })('Slide.fbx');
    const properties = [{ name: 'glow', rest: [3] }];
    const model = await loadModel(path, { properties, onWarning: assert.ifError });
    assert.deepEqual([model.clips[0].name, model.clips[0].alias], ['mixamo.com', 'Slide']);
    assert.equal(model.findClip('Slide'), model.clips[0]);
    assert.deepEqual(model.properties, properties);
    const { positions } = poseAt(model, 'Slide', 0.5).deform(0);
    const xs = positions.filter((_, i) => i % 3 === 0);
    near([Math.min(...xs), Math.max(...xs)], [1, 2]);
    assert.equal((await loadModel(path, { skipMeshes: true })).parts.length, 0);
  });

  test(`${entry}: faults and repairs are told once, with their place in the original file`, async () => {
    const load = (/** @type {string} */ text, options = {}) =>
      loadModel(Buffer.from(text), { name: 'a.bvh', ...options });
    await assert.rejects(load(walkBvh.replace('0 30 0', '0 x 0')), failure('DATA', /^a\.bvh:(?!.*a\.bvh).*\b8\b/));
    await assert.rejects(load(walkBvh, { limits: { nodes: 2 } }), failure('LIMIT', /\(the option limits\.nodes\)$/));
    /** @type {core.Problem[]} */
    const warnings = [];
    await load(walkBvh.replace('Frames: 3', 'Frames: 9'), { onWarning: warnings.push.bind(warnings) });
    assert.equal(warnings.length, 1);
    assert.match(warnings[0].message, /\b9\b/);
  });
}

test("a take's model and clips may be FBX and BVH files, each with its own options", async (t) => {
  const take = {
    model: 'Slow.fbx',
    clips: [{ file: 'Fast.fbx', name: 'Dash', to: 0.75 }],
    duration: 1,
    script: [{ do: 'playAnim', clip: 'Dash' }],
  };
  const path = saved(t, {
    'Slow.fbx': cardFbx(),
    'Fast.fbx': cardFbx(800, 'unneeded.png'),
    'red.png': redPng,
    'walk.bvh': walkBvh,
    'a.take.json': JSON.stringify(take),
  });
  const [dash, walk] = await Promise.all(
    ['a.take.json', 'walk.bvh'].map((name) => studio.loadTake(path(name), { onWarning: assert.ifError })),
  );
  for (const each of [dash, walk]) each.advance(0.5);
  near(position(dash.animator.pose, 'Card'), [4, 0, 0]);
  near(position(walk.animator.pose, 'Hips'), [1, 1, 0]);

  const clips = dash.animator.clips.map((name) => dash.animator.findClip(name));
  const converted = await core.loadModel(await studio.writeModel(dash.models[0], { clips }));
  dash.dispose();
  assert.equal(studio.clipCurves(clips[clips.length - 1])[0].channel, 'TRANSLATION');
  near(converted.findClip('Dash').duration, 0.75);
  near(position(poseAt(converted, 'Dash', 0.5), 'Card'), [4, 0, 0]);
});

test("an FBX file's texture stays in its folder unless that is allowed", async (t) => {
  const path = saved(t, { 'red.png': redPng });
  mkdirSync(path('inner'));
  symlinkSync('../red.png', path('inner/red.png'));
  writeFileSync(path('inner/card.fbx'), cardFbx());
  for (const allowOutside of [false, true]) {
    const onWarning = t.mock.fn();
    const model = await studio.loadModel(path('inner/card.fbx'), { allowOutside, onWarning });
    assert.equal(Buffer.from(await studio.writeModel(model)).includes(redPng), allowOutside);
    assert.equal(onWarning.mock.callCount(), allowOutside ? 0 : 1);
  }
});

test('the public files play the same through a GLB as when they are read directly', WITH_SHARED, async () => {
  const all = readdirSync(join(SHARED, 'motion'), { recursive: true, encoding: 'utf8' });
  const files = all.filter((name) => /\.(fbx|bvh)$/i.test(name));
  assert.ok(files.length > 20);
  for (const name of files) {
    const models = await Promise.all([core, tools].map(({ loadModel }) => loadModel(join(SHARED, 'motion', name))));
    const [handed, direct] = models.map(({ nodes, clips, parts }) => ({
      nodes: nodes.map(({ name, parent, targets }) => ({ name, parent, targets })),
      clips: clips.map(({ name, alias, duration }) => ({ name, alias, duration: Math.fround(duration) })),
      parts: parts.map(({ node, vertexCount }) => ({ node, vertexCount })),
    }));
    assert.deepEqual(handed, direct, name);
    for (const [clip, { duration }] of models[0].clips.entries()) {
      const [got, want] = models.map((model) => poseAt(model, clip, 0.37 * duration));
      near(got.matrices(), want.matrices());
      for (const part of direct.parts.keys()) near(got.deform(part).positions, want.deform(part).positions);
    }
    for (const model of models) model.dispose();
  }
});
