import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as studio from 'sinew/studio';
import * as tools from 'sinew/tools';
import { example, failure, limb, near, position, splitModel } from './support.js';

const { Animator, loadModel, writeModel } = tools;
const { model, clips } = await limb(tools.createModel);
const [slide, stretch, grin] = clips;

/** @type {(clip: tools.Clip, time: number, of?: tools.Model) => tools.Pose} */
function poseAt(clip, time, of = model) {
  const animator = new Animator(of);
  animator.baseLayer.playAnim(clip, { playback: 'ONCE_FORWARD' });
  animator.update(time);
  return animator.pose;
}

/** @type {(clip: tools.Clip) => string[]} */
const channels = (clip) => tools.clipCurves(clip).map(({ channel, of }) => `${channel} ${of}`);
/** @type {(glb: Uint8Array) => any} */
const jsonOf = (glb) => JSON.parse(Buffer.from(glb).toString('utf8', 20, 20 + Buffer.from(glb).readUInt32LE(12)));

test('renaming, trimming and a change of speed carry the events along', () => {
  const late = tools.renameClip(tools.trimClip(slide, 0.25), 'late');
  assert.deepEqual([late.name, late.duration, late.events], ['late', 0.75, [{ ...slide.events[0], time: 0.25 }]]);
  near(position(poseAt(late, 0.25), 'Root'), [2, 0, 0]);
  assert.equal(tools.trimClip(slide, 0, 0.25).events.length, 0);
  const back = tools.changeClipSpeed(late, -0.5);
  assert.deepEqual([back.duration, back.events[0].time], [1.5, 1]);
  near(position(poseAt(back, 0.5), 'Root'), [3, 0, 0]);
  assert.deepEqual([slide.name, slide.duration], ['slide', 1]);
});

test('curves are resampled, added, and dropped or kept by mask and kind', () => {
  near(tools.clipCurves(tools.resampleClip(slide, 4))[0].times, [0, 0.25, 0.5, 0.75, 1]);
  const all = tools.addCurves(stretch, tools.clipCurves(grin));
  near(poseAt(all, 0.5).weights('Face'), [0.25, 0.5]);
  assert.deepEqual(channels(tools.dropCurves(all, { kinds: ['WEIGHTS', 'PROPERTIES'] })), channels(stretch));
  for (const mask of [{ Hand: true }, model.createMask({ Hand: true })])
    assert.deepEqual(channels(tools.keepCurves(all, { mask })), ['TRANSLATION 2']);
});

test('a loop is closed, with or without its travel, and a clip is made to play in place', () => {
  const closed = tools.closeLoop(slide, { seconds: 0.5 });
  near(
    [0.5, 1].map((time) => position(poseAt(closed, time), 'Root')[0]),
    [2, 0],
  );
  near(position(poseAt(tools.closeLoop(slide, { rootNode: 'Root', rootParts: ['X'] }), 1), 'Root'), [4, 0, 0]);
  near(position(poseAt(tools.makeInPlace(slide, 'Root'), 0.5), 'Root'), [0, 0, 0]);
  near(position(poseAt(tools.makeInPlace(slide, 'Root', ['Y']), 0.5), 'Root'), [2, 0, 0]);
});

test('mistakes are named, and so is the module that has the tools', async () => {
  const any = (/** @type {unknown} */ value) => /** @type {any} */ (value);
  assert.throws(() => tools.trimClip(slide, 0, 7), failure('ARGUMENT', /\b7\b/));
  assert.throws(() => tools.trimClip(any('slide'), 0), failure('ARGUMENT', /clip must be a sinew Clip/));
  assert.throws(() => tools.dropCurves(slide, { kinds: [any('MORPH')] }), failure('ARGUMENT', /WEIGHTS/));
  assert.throws(() => tools.makeInPlace(slide, 'Rot'), failure('NOT_FOUND', /"Root"/));
  const plain = await limb();
  assert.throws(() => tools.trimClip(plain.clips[0], 0), failure('ARGUMENT', /from 'sinew\/tools'$/));
  await assert.rejects(writeModel(plain.model), failure('ARGUMENT', /from 'sinew\/tools'$/));
});

test('a written model loads back and plays the same, with the clips given and their events', async () => {
  for (const { loadModel, writeModel, trimClip } of [tools, studio]) {
    const hero = await loadModel(example('character.glb'));
    const run = trimClip(hero.findClip('Run'), 0.1).withEvents([{ time: 0.25, name: 'step', foot: 'é' }]);
    const again = await loadModel(await writeModel(hero, { clips: [run] }));
    assert.deepEqual(
      again.clips.map(({ name, events }) => ({ name, events })),
      [{ name: 'Run', events: run.events }],
    );
    const [got, want] = [poseAt(again.clips[0], 0.3, again), poseAt(run, 0.3, hero)];
    for (const part of hero.parts.keys()) near(got.deform(part).positions, want.deform(part).positions);
    assert.equal((await loadModel(await writeModel(hero))).clips.length, hero.clips.length);
    assert.equal((await loadModel(await writeModel(hero, { clips: [] }))).clips.length, 0);
  }
});

test('the source gives what the model does not hold', async () => {
  const { gltf, bin } = splitModel('a.bin');
  const cameras = [{ type: 'perspective', perspective: { yfov: 1, znear: 0.5 } }];
  const source = Buffer.from(JSON.stringify({ ...JSON.parse(`${gltf}`), cameras }));
  const files = { 'a.bin': bin };
  const mover = await loadModel(source, { files });
  assert.equal(jsonOf(await writeModel(mover)).cameras, undefined);
  assert.deepEqual(jsonOf(await writeModel(mover, { source, files })).cameras, cameras);
  await assert.rejects(writeModel(mover, { source: 'nowhere.glb' }), failure('FILE', /nowhere\.glb/));
  const arm = await loadModel(example('arm.glb'));
  const [fromPath, fromBytes] = await Promise.all(
    [example('arm.glb'), readFileSync(example('arm.glb'))].map((each) => writeModel(arm, { source: each })),
  );
  assert.deepEqual(fromPath, fromBytes);
});
