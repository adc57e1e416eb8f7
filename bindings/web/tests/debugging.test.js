import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as core from 'sinew';
import * as cooked from 'sinew/cooked';
import * as full from 'sinew/full';
import * as studio from 'sinew/studio';
import { failure, fighter, near } from './support.js';

test('a layer says why it stays, and inspecting does not update', async () => {
  const animator = await fighter(core);
  assert.equal(animator.baseLayer.why('Hurt'), '"ANY" to "Hurt": it needs hit == true, and hit is false');
  animator.baseLayer.play('First');
  animator.setTrigger('attack');
  const before = animator.save();
  const { verdict, reason } = animator.inspect().filter(({ to }) => to === 'Second')[0];
  assert.equal(verdict, 'WINDOW');
  assert.match(reason, /window of 0\.5 to 0\.75 is still to come.*attack will have lapsed/);
  assert.deepEqual(animator.save(), before);
  assert.throws(() => animator.baseLayer.why(/** @type {any} */ (1)), failure('ARGUMENT', /state/));
});

test('a recording replays as a take', async () => {
  const animator = await fighter(studio);
  animator.update(0.7);
  const recording = new studio.Recording(animator, { model: 'game.sinew' });
  animator.addLayer('Arm', 0.5, { UpperArm_R: { children: true } }).playAnim('Wave');
  animator.setTrigger('attack');
  const steps = [0.01, 0.2, 0.033];
  const poses = steps.map((dt) => (animator.update(dt), animator.pose.matrices()));
  assert.deepEqual([recording.frameCount, recording.fault], [3, null]);

  const files = { 'game.sinew': studio.cookRecording(recording) };
  const take = await studio.loadTake(Buffer.from(recording.take()), { files });
  poses.forEach((pose, frame) => {
    if (frame) take.advance(steps[frame]);
    near(take.animator.pose.matrices(), pose, 1e-6);
  });
});

test('a recording that has stopped by itself says why', async () => {
  const animator = await fighter(full);
  const recording = new full.Recording(animator, { model: 'a.glb', graph: 'a.json', keys: { skipUnknown: true } });
  animator.update(0.5);
  animator.setClip(animator.findClip('Wave'));
  animator.update(0.25);
  assert.equal(recording.fault?.status, 'UNSUPPORTED');
  assert.throws(() => recording.take(), failure('UNSUPPORTED', /before frame 1/));
  animator.dispose();
  const { graph, skipUnknown, script } = JSON.parse(recording.take({ partial: true }));
  assert.deepEqual([graph, skipUnknown, script.slice(1)], ['a.json', true, [{ do: 'update', dt: 0.5 }]]);
  recording.dispose();
  assert.throws(() => recording.fault, failure('ARGUMENT', /disposed/));
});

test('the entry points that cannot record say which can', async () => {
  for (const entry of [core, cooked]) {
    const animator = new entry.Animator(await entry.createModel({ nodes: [{ name: 'Root' }] }));
    assert.throws(() => new full.Recording(animator, { model: 'a.glb' }), /import everything from 'sinew\/full'/);
  }
});
