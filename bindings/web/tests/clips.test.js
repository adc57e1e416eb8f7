import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animator, loadModel } from 'sinew';
import { example, failure, limb, near, position, splitModel } from './support.js';

const { model, clips } = await limb();

/** A clip as Mixamo names it, from a file of its own, that moves `Root` to x = 2 * `factor`. */
async function download(/** @type {string} */ name, factor = 1) {
  const gltf = JSON.parse(`${splitModel('a.bin', 'Root').gltf}`);
  gltf.animations[0].name = 'mixamo.com';
  const files = { 'a.bin': new Float32Array([0, 1, 0, 0, 0, 2 * factor, 0, 0]) };
  return (await loadModel(Buffer.from(JSON.stringify(gltf)), { name, files })).clips[0];
}

/** @type {(animator: Animator, state: string) => number} */
function halfWay(animator, state) {
  animator.baseLayer.play(state);
  animator.update(0.5);
  return position(animator.pose, 'Root')[0];
}

test('clips of one name, assigned to different states, all play', async () => {
  const downloads = await Promise.all([download('Walk.glb'), download('Run.glb', 2), download('Run.glb', 3)]);
  const animator = new Animator(model);
  downloads.forEach((clip, i) => animator.baseLayer.assignAnimation(`State ${i}`, clip));
  near(
    [0, 1, 2].map((i) => halfWay(animator, `State ${i}`)),
    [1, 2, 3],
  );
  assert.deepEqual(animator.clips, ['mixamo.com', 'Run', 'mixamo.com 2']);

  const clone = animator.clone();
  clone.baseLayer.assignAnimation('Again', downloads[2]);
  clone.addLayer('Top').playOneShot(downloads[1]);
  assert.deepEqual([clone.clips, clone.findLayer('Top').oneShot], [animator.clips, 'Run']);
});

test('an index or a Clip picks one of two that an animator has under one name', async () => {
  const downloads = await Promise.all([download('Walk.glb'), download('Run.glb', 2)]);
  const animator = new Animator(model, { clips: downloads });
  [...downloads, 0, 'Walk'].forEach((clip, i) => animator.baseLayer.assignAnimation(`${i}`, clip));
  near(
    ['0', '1', '2', '3'].map((state) => halfWay(animator, state)),
    [1, 2, 1, 1],
  );
  assert.equal(animator.clips.length, 2);
});

test('a clip that the animator has is not added again, unless it has been replaced', async () => {
  const walk = await download('Walk.glb');
  const animator = new Animator(model, { clips: [...clips, walk] });
  const layer = animator.baseLayer;
  layer.assignAnimation('Slide', clips[0]);
  layer.assignAnimation('Walk', walk);
  layer.setReference(clips[1]);
  assert.equal(animator.clips.length, 4);
  animator.setClip(await download('Walk.glb', 2));
  layer.assignAnimation('Old', walk);
  near(
    ['Slide', 'Walk', 'Old'].map((state) => halfWay(animator, state)),
    [2, 2, 1],
  );
});

test('a call that fails adds no clip', async () => {
  const animator = new Animator(model);
  const walk = await download('Walk.glb');
  assert.throws(() => animator.baseLayer.assignAnimation('Walk', walk, NaN), failure('ARGUMENT', /NaN/));
  assert.throws(() => animator.baseLayer.playAnim(walk, { playbackRate: -1 }), failure('ARGUMENT', /-1/));
  const { clips: strangers } = await loadModel(example('arm.glb'));
  assert.throws(() => animator.baseLayer.assignAnimation('Pick', strangers[0]), /arm_/);
  assert.deepEqual([animator.clips, animator.baseLayer.states], [[], []]);
});

test('a load picks and names a clip, and so does binding', async () => {
  const arm = await loadModel(example('arm.glb'), { clip: 'pick', clipName: 'Grab' });
  assert.deepEqual(
    arm.clips.map(({ name, alias }) => [name, alias]),
    [['Grab', null]],
  );
  await assert.rejects(loadModel(example('arm.glb'), { clip: 'pik' }), failure('NOT_FOUND', /"pick"/));
  assert.equal(model.bindClip(await download('Walk.glb'), { name: 'Stroll' }).name, 'Stroll');
});
